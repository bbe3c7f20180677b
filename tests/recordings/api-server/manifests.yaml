apiVersion: apps/v1
kind: Deployment
metadata:
  name: orchard-web
  namespace: orchard
  labels:
    app.kubernetes.io/name: orchard-web
  annotations:
    orchard.example/owner: pickers
spec:
  replicas: 3
  revisionHistoryLimit: 4
  selector:
    matchLabels:
      app: orchard-web
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 1
  template:
    metadata:
      labels:
        app: orchard-web
        tier: front
    spec:
      serviceAccountName: orchard-web
      securityContext:
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        - name: wait-for-store
          image: registry.example/tools:2
          command:
            - sh
            - -c
            - "echo state: waiting"
      containers:
        - name: web
          image: registry.example/orchard-web:1.8
          imagePullPolicy: IfNotPresent
          ports:
            - name: http-main
              containerPort: 8080
              protocol: TCP
          env:
            - name: SEASON
              value: autumn
            - name: WORKERS
              value: "4"
            - name: STORE_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: orchard-store
                  key: password
            - name: NODE
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          envFrom:
            - configMapRef:
                name: orchard-settings
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              memory: 256Mi
          readinessProbe:
            httpGet:
              path: /ready
              port: http-main
            periodSeconds: 5
          livenessProbe:
            tcpSocket:
              port: 8080
          volumeMounts:
            - name: settings
              mountPath: /etc/orchard
              readOnly: true
            - name: scratch-space
              mountPath: /tmp
      volumes:
        - name: settings
          configMap:
            name: orchard-settings
        - name: scratch-space
          emptyDir: {}
---
apiVersion: v1
kind: Pod
metadata:
  name: press-once
spec:
  restartPolicy: Never
  nodeSelector:
    kubernetes.io/os: linux
  imagePullSecrets:
    - name: registry-login
  tolerations:
    - key: orchard.example/press
      operator: Equal
      value: cider
      effect: NoSchedule
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: In
                values:
                  - north-1
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 50
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                app: press
  containers:
    - name: press
      image: registry.example/press:3
      args:
        - --crates=12
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
            - ALL
      lifecycle:
        preStop:
          exec:
            command:
              - /bin/drain
      volumeMounts:
        - name: recipes
          mountPath: /recipes/cider.txt
          subPath: cider.txt
  volumes:
    - name: recipes
      secret:
        secretName: press-recipes
        items:
          - key: cider
            path: cider.txt
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cold-store
spec:
  serviceName: cold-store
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: cold-store
  template:
    metadata:
      labels:
        app: cold-store
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: store
          image: registry.example/store:16
          volumeMounts:
            - name: crates
              mountPath: /var/crates
  volumeClaimTemplates:
    - metadata:
        name: crates
      spec:
        accessModes:
          - ReadWriteOnce
        resources:
          requests:
            storage: 20Gi
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: frost-watch
spec:
  selector:
    matchLabels:
      app: frost-watch
  updateStrategy:
    type: OnDelete
  template:
    metadata:
      labels:
        app: frost-watch
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      tolerations:
        - operator: Exists
      containers:
        - name: watch
          image: registry.example/frost:5
          volumeMounts:
            - name: sensors
              mountPath: /sensors
      volumes:
        - name: sensors
          hostPath:
            path: /var/sensors
            type: Directory
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: pickers
spec:
  selector:
    matchExpressions:
      - key: crew
        operator: Exists
  template:
    metadata:
      labels:
        crew: morning
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
      containers:
        - name: picker
          image: registry.example/picker:1
---
apiVersion: v1
kind: ReplicationController
metadata:
  name: old-pickers
spec:
  replicas: 1
  selector:
    crew: evening
  template:
    metadata:
      labels:
        crew: evening
    spec:
      containers:
        - name: picker
          image: registry.example/picker:1
---
apiVersion: batch/v1
kind: Job
metadata:
  name: count-crates
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: count
          image: registry.example/tools:2
          command: ["count", "--all"]
          volumeMounts:
            - name: ledger
              mountPath: /ledger
      volumes:
        - name: ledger
          persistentVolumeClaim:
            claimName: ledger
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: water-trees
spec:
  schedule: "30 4 * * 1-5"
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: water
              image: registry.example/tools:2
---
apiVersion: v1
kind: Service
metadata:
  name: orchard-web
  namespace: orchard
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges:
    - 192.0.2.0/24
  selector:
    app: orchard-web
  ports:
    - name: http-main
      port: 80
      targetPort: http-main
    - name: metrics
      port: 9100
      targetPort: 9100
      protocol: TCP
---
apiVersion: v1
kind: Service
metadata:
  name: cold-store
spec:
  clusterIP: None
  selector:
    app: cold-store
  ports:
    - port: 5432
---
apiVersion: v1
kind: Endpoints
metadata:
  name: weather
subsets:
  - addresses:
      - ip: 192.0.2.17
    ports:
      - port: 443
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: weather-1
addressType: IPv4
endpoints:
  - addresses:
      - 192.0.2.17
    conditions:
      ready: true
ports:
  - name: https
    port: 443
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: orchard-web
  annotations:
    gateway.example/body-size: "8"
spec:
  ingressClassName: public-gate
  tls:
    - hosts:
        - shop.orchard.example
      secretName: orchard-tls
  rules:
    - host: shop.orchard.example
      http:
        paths:
          - path: /apples
            pathType: Prefix
            backend:
              service:
                name: orchard-web
                port:
                  number: 80
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: public-gate
spec:
  controller: gateway.example/controller
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: store-fence
spec:
  podSelector:
    matchLabels:
      app: cold-store
  policyTypes:
    - Ingress
    - Egress
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app: orchard-web
      ports:
        - protocol: TCP
          port: 5432
  egress:
    - to:
        - ipBlock:
            cidr: 192.0.2.0/24
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: orchard-settings
data:
  crates-per-row: "12"
  variety: russet
  rows.txt: |
    north: 14
    south: 9
---
apiVersion: v1
kind: Secret
metadata:
  name: orchard-store
type: Opaque
data:
  user: cGlja2Vy
stringData:
  password: not-a-real-one
---
apiVersion: v1
kind: Secret
metadata:
  name: orchard-tls
type: kubernetes.io/tls
stringData:
  tls.crt: none
  tls.key: none
---
apiVersion: v1
kind: Namespace
metadata:
  name: orchard-north
  labels:
    orchard.example/field: north
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: orchard-web
automountServiceAccountToken: false
imagePullSecrets:
  - name: registry-login
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ledger
spec:
  storageClassName: slow-disks
  volumeMode: Filesystem
  accessModes:
    - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: barn-share
spec:
  capacity:
    storage: 50Gi
  accessModes:
    - ReadWriteMany
  persistentVolumeReclaimPolicy: Retain
  nfs:
    server: barn.orchard.example
    path: /exports/barn
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: slow-disks
provisioner: disks.orchard.example
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters:
  copies: "2"
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: disks.orchard.example
spec:
  attachRequired: false
  volumeLifecycleModes:
    - Persistent
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: field-share
spec:
  hard:
    pods: "20"
    requests.cpu: "8"
    limits.memory: 16Gi
---
apiVersion: v1
kind: LimitRange
metadata:
  name: usual-sizes
spec:
  limits:
    - type: Container
      default:
        memory: 256Mi
      defaultRequest:
        memory: 64Mi
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: orchard-web
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: orchard-web
  minReplicas: 2
  maxReplicas: 9
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
  behavior:
    scaleDown:
      policies:
        - type: Pods
          value: 1
          periodSeconds: 120
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: orchard-web
spec:
  minAvailable: 50%
  selector:
    matchLabels:
      app: orchard-web
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: harvest-time
value: 5000
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: green-house
handler: green-house
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: head-picker
spec:
  holderIdentity: picker-1
  leaseDurationSeconds: 15
  renewTime: "2031-09-14T06:00:00.000000Z"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: settings-reader
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs: ["get", "list"]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: orchard:watcher
rules:
  - apiGroups: ["apps"]
    resources: ["deployments"]
    verbs:
      - watch
  - nonResourceURLs:
      - /metrics
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: settings-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: settings-reader
subjects:
  - kind: Group
    apiGroup: rbac.authorization.k8s.io
    name: pickers
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: orchard-watcher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: orchard:watcher
subjects:
  - kind: ServiceAccount
    name: orchard-web
    namespace: orchard
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: ripeness
webhooks:
  - name: ripeness.orchard.example
    admissionReviewVersions:
      - v1
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        name: ripeness
        namespace: orchard
        path: /check
    rules:
      - apiGroups: ["orchard.example"]
        apiVersions: ["v1"]
        operations:
          - CREATE
        resources: ["harvests"]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: few-replicas
spec:
  policyName: few-replicas
  validationActions:
    - Deny
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: harvests.orchard.example
spec:
  group: orchard.example
  scope: Namespaced
  names:
    kind: Harvest
    plural: harvests
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [fruit, rows]
              properties:
                fruit: {type: string, enum: [Apple, Pear, Quince]}
                crates: {type: integer, format: int32, minimum: 1}
                field: {type: string, pattern: "^[a-z]+-[0-9]+$"}
                rows:
                  type: array
                  minItems: 1
                  items:
                    type: object
                    required: [name]
                    properties: {name: {type: string}, ripe: {type: boolean}}
---
apiVersion: orchard.example/v1
kind: Harvest
metadata:
  name: first-apples
spec:
  fruit: Apple
  crates: 4000000000
  field: north-2
  rows:
    - name: by-the-gate
      ripe: true
    - name: by-the-barn
