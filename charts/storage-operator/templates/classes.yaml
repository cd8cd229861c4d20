{{- if .Values.storageClasses.install }}
{{- range .Files.Get "files/classes.yaml" | splitList "---\n" }}
---
{{ merge (fromYaml .) (dict "metadata" (dict "labels" (include "flotilla.labels" $ | fromYaml))) | toYaml }}
{{- end }}
{{- end }}
