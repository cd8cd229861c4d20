{{/*
These templates take a workload, which is a dictionary of:
  top         the chart's context
  component   what tells its pods from the release's others
  account     manager or agent, which is also the subcommand
  values      the user's settings for it
  args, env, envFrom, volumes, mounts   optional lists, to which the user's are added
*/}}

{{- define "flotilla.restricted" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
{{- end -}}

{{/* The container that runs the operator's binary. */}}
{{- define "flotilla.container" -}}
name: {{ .account }}
image: {{ include "flotilla.image" (list .top .top.Values.image) | quote }}
imagePullPolicy: {{ .top.Values.image.pullPolicy }}
args: {{- concat (list .account) (.args | default list) (.values.extraArgs | default list) | toYaml | nindent 2 }}
{{- with concat (.env | default list) (.values.extraEnv | default list) }}
env: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with concat (.envFrom | default list) (.values.extraEnvFrom | default list) }}
envFrom: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with concat (.mounts | default list) (.values.extraVolumeMounts | default list) }}
volumeMounts: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .values.resources }}
resources: {{- toYaml . | nindent 2 }}
{{- end }}
ports:
- {name: metrics, containerPort: 8443}
- {name: probes, containerPort: 8081}
startupProbe:
  httpGet: {path: /healthz, port: probes}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 600
livenessProbe:
  httpGet: {path: /healthz, port: probes}
  timeoutSeconds: 5
readinessProbe:
  httpGet: {path: /readyz, port: probes}
  periodSeconds: 5
  timeoutSeconds: 5
terminationMessagePolicy: FallbackToLogsOnError
securityContext: {{- include "flotilla.restricted" . | nindent 2 }}
{{- end -}}

{{/* A pod template. The workload's spec, which holds the containers, is laid over it. */}}
{{- define "flotilla.pod" -}}
metadata:
  labels: {{- merge (include "flotilla.selector" (list .top .component) | fromYaml) (.values.podLabels | default dict) | toYaml | nindent 4 }}
  {{- with .values.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec: {{- mergeOverwrite (include "flotilla.podSpec" . | fromYaml) .spec | toYaml | nindent 2 }}
{{- end -}}

{{- define "flotilla.podSpec" -}}
serviceAccountName: {{ include "flotilla.name" (list .top .account) }}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
{{- with .top.Values.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with concat (.volumes | default list) (.values.extraVolumes | default list) }}
volumes: {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $field, $value := pick .values "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ $field }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end -}}

{{/* A Deployment and its disruption budget. The workload also has a spec, and a suffix for the name. */}}
{{- define "flotilla.deployment" }}
{{- $selector := dict "matchLabels" (include "flotilla.selector" (list .top .component) | fromYaml) }}
{{- $byNode := dict "maxSkew" 1 "topologyKey" "kubernetes.io/hostname" "whenUnsatisfiable" "ScheduleAnyway" "labelSelector" $selector }}
{{- $_ := set .spec "topologySpreadConstraints" (.values.topologySpreadConstraints | default (list $byNode)) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "flotilla.metadata" (list .top .suffix) | nindent 2 }}
spec:
  replicas: {{ .values.replicas }}
  selector: {{- toYaml $selector | nindent 4 }}
  template: {{- include "flotilla.pod" . | nindent 4 }}
{{- if .values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "flotilla.metadata" (list .top .suffix) | nindent 2 }}
spec:
  maxUnavailable: {{ .values.podDisruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {{- toYaml $selector | nindent 4 }}
{{- end }}
{{- end -}}
