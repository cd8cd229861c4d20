{{- include "flotilla.operator" (dict "top" .) }}
