{{- define "who" }}lib{{ end }}
{{- define "show" -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
  namespace: {{ .Release.Namespace }}
data:
  template: {{ .Template.Name }}
  who: {{ include "who" . }}
  values: {{ toJson .Values | quote }}
{{- end }}
