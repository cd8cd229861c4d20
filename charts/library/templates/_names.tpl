{{/* The name of one of the release's objects. Takes (list $ SUFFIX). */}}
{{- define "flotilla.name" -}}
{{- $top := first . -}}
{{- $release := ternary $top.Release.Name (printf "%s-%s" $top.Release.Name $top.Chart.Name) (contains $top.Chart.Name $top.Release.Name) -}}
{{- $name := printf "%s-%s" $release (last .) | trimSuffix "-" -}}
{{- if or (gt (len $name) 63) (contains "." $name) -}}
{{- printf "%s-%s" ($name | replace "." "-" | trunc 54) (sha256sum $name | trunc 8) -}}
{{- else -}}
{{- $name -}}
{{- end -}}
{{- end -}}

{{/* The labels of every object but the CRDs. Selectors use them, so they must never change. */}}
{{- define "flotilla.labels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* The labels of one workload's pods. Takes (list $ COMPONENT). */}}
{{- define "flotilla.selector" -}}
{{ include "flotilla.labels" (first .) }}
app.kubernetes.io/component: {{ last . | quote }}
{{- end -}}

{{/* The metadata of a namespaced object. Takes (list $ SUFFIX). */}}
{{- define "flotilla.metadata" -}}
name: {{ include "flotilla.name" . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "flotilla.labels" (first .) | nindent 2 }}
{{- end -}}

{{/* The reference to an image. Takes (list $ IMAGE_VALUES). */}}
{{- define "flotilla.image" -}}
{{- $image := last . -}}
{{- if $image.digest -}}
{{ $image.repository }}@{{ $image.digest }}
{{- else -}}
{{ $image.repository }}:{{ $image.tag | default (first .).Chart.AppVersion }}
{{- end -}}
{{- end -}}
