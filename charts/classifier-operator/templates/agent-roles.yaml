{{- /* The manager binds this role to each agent, by this name. */}}
{{- include "flotilla.roles" (dict "top" . "role" "agent" "name" "classifier-operator-agent") }}

{{- $issues := or .Values.agents.enabled .Values.agents.removing }}
{{- if and (not $issues) (.Capabilities.APIVersions.Has "classifier.flotilla.dev/v1alpha1/ClassifierReport") }}
{{- range (lookup "classifier.flotilla.dev/v1alpha1" "ClassifierReport" "" "").items }}
{{- if has "classifier.flotilla.dev/agent" (.metadata.finalizers | default list) }}{{ $issues = true }}{{ end }}
{{- end }}
{{- end }}
{{- include "flotilla.roles" (dict "top" . "role" "agent-issuer" "account" (ternary "manager" "" $issues)) }}
