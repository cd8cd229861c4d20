{{- $env := list }}
{{- $envFrom := list }}
{{- with .Values.awsRegion }}{{ $env = list (dict "name" "AWS_REGION" "value" .) }}{{ end }}
{{- with .Values.credentialsSecret }}{{ $envFrom = list (dict "secretRef" (dict "name" .)) }}{{ end }}
{{- include "flotilla.operator" (dict "top" . "args" (list (print "--metering-namespace=" .Values.meteringNamespace)) "env" $env "envFrom" $envFrom) }}
