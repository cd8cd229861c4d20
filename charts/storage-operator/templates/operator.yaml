{{- include "flotilla.operator" (dict "top" . "env" (list (include "storage.namespaceEnv" . | fromYaml))) }}
