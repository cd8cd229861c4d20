{{- define "storage.namespaceEnv" -}}
name: MANAGER_NAMESPACE
valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
{{- end -}}
