{{- $agents := .Values.agents }}
{{- $args := list }}
{{- if $agents.enabled }}
{{- $args = list "--report-mode=AgentSendReportsNoGateway"
  (print "--control-plane-endpoint=" (required "agents.enabled needs agents.controlPlaneEndpoint" $agents.controlPlaneEndpoint))
  (print "--agent-image=" ($agents.image | default (include "flotilla.image" (list . .Values.image)))) }}
{{- end }}
{{- include "flotilla.operator" (dict "top" . "args" $args) }}
