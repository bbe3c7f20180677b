{{- define "who" }}umbrella{{ end }}
