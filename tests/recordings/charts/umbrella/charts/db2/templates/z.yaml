{{- $_ := set .Values "setBySubchart" true }}
