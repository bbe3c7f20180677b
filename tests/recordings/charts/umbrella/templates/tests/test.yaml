apiVersion: v1
kind: Secret
metadata:
  name: test
  annotations: {helm.sh/hook: test}
