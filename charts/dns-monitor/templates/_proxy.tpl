{{/* What a proxy's pod adds to the library's. Takes the workload. */}}
{{- define "dns.proxySpec" -}}
{{- $haproxy := .top.Values.haproxy -}}
terminationGracePeriodSeconds: {{ int .values.terminationGracePeriodSeconds }}
securityContext:
  # Listeners may have ports such as 443.
  sysctls: [{name: net.ipv4.ip_unprivileged_port_start, value: "0"}]
# As a sidecar, the agent holds HAProxy back until /healthz passes, and stops after it.
initContainers:
- restartPolicy: Always
  {{- include "flotilla.container" . | nindent 2 }}
containers:
- name: haproxy
  image: {{ include "flotilla.image" (list .top $haproxy.image) | quote }}
  imagePullPolicy: {{ $haproxy.image.pullPolicy }}
  command: [haproxy, -W, -db, -S, "unix@master.sock,mode,600", -f, haproxy.cfg]
  workingDir: {{ (first .mounts).mountPath }}
  volumeMounts: {{ toJson .mounts }}
  {{- with $haproxy.resources }}
  resources: {{ toJson . }}
  {{- end }}
  lifecycle:
    # Keep accepting until the Service has stopped sending.
    preStop: {sleep: {seconds: 5}}
  terminationMessagePolicy: FallbackToLogsOnError
  securityContext: {{- include "flotilla.restricted" . | nindent 4 }}
{{- end -}}
