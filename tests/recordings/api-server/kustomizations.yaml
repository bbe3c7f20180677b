apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: orchard
namePrefix: north-
resources:
  - web.yaml
labels:
  - pairs:
      field: north
    includeSelectors: true
commonAnnotations:
  owner: pickers
images:
  - name: registry.example/web
    newName: registry.example/orchard-web
    newTag: "1.8"
replicas:
  - name: web
    count: 3
configMapGenerator:
  - name: settings
    literals:
      - SEASON=autumn
    options:
      disableNameSuffixHash: true
secretGenerator:
  - name: store
    type: Opaque
    envs:
      - store.txt
generatorOptions:
  labels:
    made: locally
---
kind: Kustomization
resources:
  - web.yaml
patches:
  - path: more-replicas.yaml
  - target:
      kind: Deployment
      name: web
    patch: |-
      - op: add
        path: /spec/paused
        value: true
replacements:
  - source:
      kind: Deployment
      fieldPath: metadata.name
    targets:
      - select:
          kind: Deployment
        fieldPaths:
          - spec.template.spec.serviceAccountName
        options:
          create: true
sortOptions:
  order: fifo
buildMetadata:
  - originAnnotations
