{{- $args := list }}
{{- $volumes := list }}
{{- $mounts := list }}
{{- range $i, $root := .Values.agent.roots }}
{{- $name := printf "root-%d" $i }}
{{- $args = append $args (print "--root=" $root) }}
{{- $volumes = append $volumes (dict "name" $name "hostPath" (dict "path" $root "type" "DirectoryOrCreate")) }}
{{- $mounts = append $mounts (dict "name" $name "mountPath" $root "mountPropagation" "Bidirectional") }}
{{- end }}
{{- $env := list
  (include "storage.namespaceEnv" . | fromYaml)
  (dict "name" "NODE_NAME" "valueFrom" (dict "fieldRef" (dict "fieldPath" "spec.nodeName"))) }}
{{- $agent := dict "top" . "component" "agent" "account" "agent" "values" .Values.agent "args" $args "env" $env "volumes" $volumes "mounts" $mounts }}

{{- /* The agent mounts overlays that other pods must see, and Kubernetes lets only a privileged container pass mounts on. */}}
{{- $privileged := dict "privileged" true "readOnlyRootFilesystem" true "runAsNonRoot" false "runAsUser" 0 "runAsGroup" 0 }}
{{- $container := set (include "flotilla.container" $agent | fromYaml) "securityContext" $privileged }}
{{- $_ := set $agent "spec" (dict "containers" (list $container)) }}
{{- include "flotilla.account" $agent }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "flotilla.metadata" (list . "agent") | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "flotilla.selector" (list . "agent") | nindent 6 }}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template: {{- include "flotilla.pod" $agent | nindent 4 }}
