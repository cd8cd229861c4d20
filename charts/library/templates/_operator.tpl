{{/* All that every operator has. Takes top, and the manager's args, env and envFrom. */}}
{{- define "flotilla.operator" }}
{{- $manager := merge (dict "component" "manager" "account" "manager" "suffix" "") (pick . "args" "env" "envFrom") }}
{{- $_ := set (set $manager "top" .top) "values" .top.Values }}
{{- $_ := set $manager "spec" (dict "containers" (list (include "flotilla.container" $manager | fromYaml))) }}
{{- include "flotilla.crds" .top }}
{{- include "flotilla.account" $manager }}
{{- include "flotilla.deployment" $manager }}
{{- include "flotilla.monitoring" .top }}
{{- end -}}

{{/* Helm never upgrades what is in a crds folder, so the CRDs are templates. */}}
{{- define "flotilla.crds" }}
{{- if .Values.crds.install }}
{{- $annotations := "\nmetadata:\n  annotations:\n" }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{ $.Files.Get $path | replace $annotations (print $annotations "    helm.sh/resource-policy: keep\n    argocd.argoproj.io/sync-options: Delete=false,Prune=false\n") }}
{{- end }}
{{- end }}
{{- end -}}

{{/* The start of NOTES.txt. */}}
{{- define "flotilla.notes" -}}
Wait for {{ .Chart.Name }} {{ .Chart.AppVersion }}:

  kubectl rollout status --namespace {{ .Release.Namespace }} deployment/{{ include "flotilla.name" (list . "") }}
{{- end -}}
