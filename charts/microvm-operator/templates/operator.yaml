{{- $args := list }}
{{- if .Values.allowPlaintextHosts }}{{ $args = append $args "--allow-plaintext-hosts" }}{{ end }}
{{- with .Values.watchFilter }}{{ $args = append $args (print "--watch-filter=" .) }}{{ end }}
{{- include "flotilla.operator" (dict "top" . "args" $args) }}
