{{- $_ := set .Values "setEarlier" (keys .Subcharts | sortAlpha) }}
