{{- include "flotilla.account" (dict "top" . "account" "agent" "values" .Values.agent) }}
{{- range $name, $proxy := .Values.proxies }}
{{- $suffix := print "proxy-" $name }}
{{- $component := include "flotilla.name" (list $ $suffix) }}
{{- $dir := "/var/run/dns-monitor" }}
{{- $agent := dict "top" $ "component" $component "suffix" $suffix "account" "agent" "values" $.Values.agent
  "args" (list (print "--proxy=" $name) (print "--dir=" $dir))
  "volumes" (list (dict "name" "haproxy" "emptyDir" dict))
  "mounts" (list (dict "name" "haproxy" "mountPath" $dir)) }}
{{- include "flotilla.deployment" (set $agent "spec" (include "dns.proxySpec" $agent | fromYaml)) }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "flotilla.metadata" (list $ $suffix) | nindent 2 }}
  {{- with ($proxy.service).annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with omit ($proxy.service | default dict) "annotations" }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  selector: {{- include "flotilla.selector" (list $ $component) | nindent 4 }}
  ports:
  {{- range $listener, $port := $proxy.ports }}
  {{- if has (int $port) (list 8081 8443) }}
  {{- fail (printf "proxies.%s.ports.%s: the agent itself listens on %d" $name $listener (int $port)) }}
  {{- end }}
  - {name: {{ quote $listener }}, port: {{ $port }}}
  {{- end }}
{{- end }}
