{{- $_ := set .Values "setLater" true }}
# Only a comment.
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    checksum: {{ include (print .Template.BasePath "/show.yaml") . | sha256sum }}
    alert: '{{ "{{ $labels.job }}" }} ${HOME} $(date)'
spec:
  ports: [{port: {{ .Values.http }}}]
---
{{- `apiVersion: v1` }}
kind: List
items:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: listed}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: first
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: unknown-hook
  annotations: {helm.sh/hook: crd-install}
