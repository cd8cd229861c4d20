{{/*
The roles that the markers generate under the name <chart>-ROLE.
Takes top and role. With account, binds them to it. With name, does not name them after the release.
*/}}
{{- define "flotilla.roles" -}}
{{- range .top.Files.Get "files/role.yaml" | splitList "---\n" | compact }}
{{- $role := fromYaml . }}
{{- if eq $role.metadata.name (printf "%s-%s" $.top.Chart.Name $.role) }}
{{- $metadata := include "flotilla.metadata" (list $.top $.role) | fromYaml | merge (pick $ "name") }}
{{- if eq $role.kind "ClusterRole" }}{{ $metadata = omit $metadata "namespace" }}{{ end }}
---
{{ set $role "metadata" $metadata | toYaml }}
{{- with $.account }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role.kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role.kind }}, name: {{ $metadata.name }}}
subjects:
- {kind: ServiceAccount, name: {{ include "flotilla.name" (list $.top .) }}, namespace: {{ $.top.Release.Namespace | quote }}}
{{- end }}
{{- end }}
{{- end }}
{{- end -}}

{{/* A service account with the roles of its name. Takes top, account and values. */}}
{{- define "flotilla.account" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "flotilla.metadata" (list .top .account) | nindent 2 }}
  {{- with (.values.serviceAccount).annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- include "flotilla.roles" (dict "top" .top "role" .account "account" .account) }}
{{- end -}}
