apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: fleet
  namespace: default
spec:
  interval: 5m
  timeout: 60s
  url: https://git.example.com/fleet.git
  provider: generic
  recurseSubmodules: true
  ref:
    branch: main
  secretRef:
    name: fleet-login
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: shop
spec:
  interval: 1h
  url: oci://registry.example.com/charts/shop
  layerSelector:
    mediaType: application/vnd.cncf.helm.chart.content.v1.tar+gzip
    operation: copy
  ref:
    tag: "1.20"
  verify:
    provider: cosign
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
spec:
  interval: 10m
  path: ./apps
  prune: true
  targetNamespace: shop
  sourceRef:
    kind: GitRepository
    name: fleet
  dependsOn:
    - name: storage
      namespace: platform
  decryption:
    provider: sops
    secretRef:
      name: age-key
  postBuild:
    substitute:
      TENANT: "4711"
    substituteFrom:
      - kind: ConfigMap
        name: settings
        optional: true
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
spec:
  interval: 30m
  releaseName: shop
  chart:
    spec:
      chart: shop
      version: "2.10"
      sourceRef:
        kind: HelmRepository
        name: charts
  install:
    crds: CreateReplace
    remediation:
      retries: 3
  upgrade:
    cleanupOnFail: true
    remediation:
      strategy: rollback
  valuesFrom:
    - kind: Secret
      name: shop-values
      valuesKey: values.yaml
  values:
    replicas: 2
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: shop
spec:
  secretName: shop-tls
  duration: 2160h
  revisionHistoryLimit: 2
  dnsNames:
    - shop.example.com
  usages:
    - server auth
  privateKey:
    algorithm: ECDSA
    size: 256
    rotationPolicy: Always
  issuerRef:
    name: public
    kind: ClusterIssuer
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata:
  name: public
spec:
  acme:
    server: https://acme.example.com/directory
    email: ops@example.com
    privateKeySecretRef:
      name: acme-account
    solvers:
      - selector:
          dnsZones:
            - example.com
        dns01:
          cnameStrategy: Follow
          cloudflare:
            apiTokenSecretRef:
              name: dns-login
              key: token
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: shop
  labels:
    release: monitoring
spec:
  sampleLimit: 5000
  selector:
    matchLabels:
      app: shop
  namespaceSelector:
    matchNames:
      - shop
  endpoints:
    - port: metrics
      interval: 30s
      scheme: https
      honorLabels: true
      relabelings:
        - action: replace
          sourceLabels:
            - __meta_kubernetes_pod_node_name
          targetLabel: node
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: shop
spec:
  groups:
    - name: shop.rules
      interval: 1m
      rules:
        - alert: ShopIsDown
          expr: absent(up)
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: The shop does not answer
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: edge
spec:
  gatewayClassName: envoy
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      hostname: shop.example.com
      allowedRoutes:
        namespaces:
          from: All
      tls:
        mode: Terminate
        certificateRefs:
          - kind: Secret
            name: shop-tls
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
spec:
  parentRefs:
    - name: edge
      sectionName: https
  hostnames:
    - shop.example.com
  rules:
    - matches:
        - method: GET
          path:
            type: PathPrefix
            value: /cart
      timeouts:
        request: 10s
      backendRefs:
        - name: shop
          port: 8080
          weight: 90
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: shop
spec:
  scaleTargetRef:
    name: shop
  pollingInterval: 15
  maxReplicaCount: 12
  fallback:
    failureThreshold: 3
    replicas: 4
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        threshold: "100"
      authenticationRef:
        name: metrics-login
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: shop
spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
  target:
    name: shop-login
    creationPolicy: Owner
    template:
      engineVersion: v2
      data:
        port: "5432"
  data:
    - secretKey: password
      remoteRef:
        key: shop/database
        property: password
  dataFrom:
    - extract:
        key: shop/mail
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
spec:
  project: default
  revisionHistoryLimit: 3
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  source:
    repoURL: https://charts.example.com
    chart: shop
    targetRevision: "2.10"
    helm:
      parameters:
        - name: replicas
          value: "3"
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - CreateNamespace=true
    retry:
      limit: 5
