{{- define "nothing" }}{{ .Values.missing }}{{ end }}
{{- define "greet" }}hi {{ . }}{{ end }}
