apiVersion: v1
kind: ConfigMap
metadata:
  name: results
data:
{{- if hasKey .Values "refused" }}
  refused: {{ tpl (index (.Files.Lines "refused.txt") (int .Values.refused)) $ | toJson }}
{{- else }}
{{- range .Files.Lines "accepted.txt" }}
  {{ toJson . }}: {{ tpl . (merge (dict "Values" (deepCopy $.Values)) (omit $ "Values")) | toJson }}
{{- end }}
{{- end }}
