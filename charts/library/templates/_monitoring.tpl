{{/*
A ServiceMonitor for all of the release's pods. Their certificates are self-signed,
so Prometheus sends a token that can only read metrics, and not its own.
*/}}
{{- define "flotilla.monitoring" }}
{{- if .Values.serviceMonitor.enabled }}
{{- $name := include "flotilla.name" (list . "metrics") }}
{{- $metadata := include "flotilla.metadata" (list . "metrics") | fromYaml }}
{{- $selector := include "flotilla.selector" (list . "metrics") | fromYaml }}
---
apiVersion: v1
kind: Service
metadata: {{- merge (dict "labels" (deepCopy $selector)) $metadata | toYaml | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "flotilla.labels" . | nindent 4 }}
  ports:
  - {name: metrics, port: 8443, targetPort: 8443}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- toYaml $metadata | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  {{- toYaml $metadata | nindent 2 }}
  annotations: {kubernetes.io/service-account.name: {{ $name }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- omit $metadata "namespace" | toYaml | nindent 2 }}
rules:
- {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- omit $metadata "namespace" | toYaml | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
- {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- merge (deepCopy $metadata) (dict "labels" (.Values.serviceMonitor.labels | default dict)) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  jobLabel: app.kubernetes.io/name
  endpoints:
  - port: metrics
    scheme: https
    interval: {{ .Values.serviceMonitor.interval }}
    honorLabels: true
    tlsConfig: {insecureSkipVerify: true}
    authorization:
      credentials: {name: {{ $name }}, key: token}
{{- end }}
{{- end -}}
