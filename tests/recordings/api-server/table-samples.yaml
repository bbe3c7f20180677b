# What `cargo xtask validation-table` builds its objects from.

# Sound values for the fields of each name, where a field's type does not give one. The first whose shape fits is taken.
fields:
  .dockercfg: ["{}", e30=]
  .dockerconfigjson: ["{}", e30=]
  aggregationRule: [{clusterRoleSelectors: [{matchLabels: {a: a}}]}]
  annotations: [{a: a}]
  appArmorProfile: [{type: RuntimeDefault}]
  awsElasticBlockStore: [{volumeID: a}]
  azureDisk: [{diskName: a, diskURI: "https://a.example.com/a.vhd"}]
  backend: [{service: {name: a, port: {number: 80}}}]
  clusterIP: [10.96.0.99]
  configMap: [{name: a}]
  configMapKeyRef: [{name: a, key: a}]
  configMapRef: [{name: a}]
  containerResource: [{name: cpu, container: a, target: {type: Utilization, averageUtilization: 1}}]
  clusterTrustBundle: [{name: a, path: a}]
  default: [{cpu: 2}]
  defaultBackend: [{service: {name: a, port: {number: 80}}}]
  defaultRequest: [{cpu: 2}]
  dnsConfig: [{nameservers: [10.0.0.1]}]
  downwardAPI: [{items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}]
  env: [[{name: A}]]
  envFrom: [[{configMapRef: {name: a}}]]
  ephemeral: [{volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}]
  except: [[10.0.1.0/24]]
  exec: [{command: [a]}]
  external: [{metric: {name: a}, target: {type: Value, value: 1}}]
  externalIPs: [[10.0.0.1]]
  fieldRef: [{fieldPath: metadata.name}]
  fileKeyRef: [{volumeName: a, path: a, key: A}]
  finalizers: [[example.com/a]]
  from: [[{podSelector: {matchLabels: {a: a}}}]]
  hard: [{cpu: 1}]
  hostAliases: [[{ip: 10.0.0.1, hostnames: [a]}]]
  hostPath: [{path: /a}]
  http: [{paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}]
  initContainers: [[{name: b, image: a, restartPolicy: Always}]]
  ipBlock: [{cidr: 10.0.0.0/16}]
  lifecycle: [{preStop: {exec: {command: [a]}}}]
  limits: [{cpu: 2}]
  livenessProbe: [{exec: {command: [a]}}]
  loadBalancerClass: [example.com/a]
  loadBalancerSourceRanges: [[10.0.0.0/16]]
  local: [{path: /a}]
  matchExpressions: [[{key: a, operator: In, values: [a]}]]
  max: [{cpu: 2}]
  metrics: [[{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 1}}}]]
  min: [{cpu: 2}]
  nfs: [{server: a, path: /a}]
  nodeAffinity: [{required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}]
  nonResourceURLs: [[/a]]
  object: [{metric: {name: a}, describedObject: {apiVersion: v1, kind: Service, name: a}, target: {type: Value, value: 1}}]
  options: [[{name: a}]]
  pods: [{metric: {name: a}, target: {type: AverageValue, averageValue: 1}}]
  policies: [[{type: Pods, value: 1, periodSeconds: 1}]]
  policyTypes: [[Ingress, Egress]]
  ports: [[{containerPort: 80}], [{port: 80}]]
  postStart: [{exec: {command: [a]}}]
  preStop: [{exec: {command: [a]}}]
  readinessProbe: [{exec: {command: [a]}}]
  requests: [{cpu: 2}]
  resource: [{name: cpu, target: {type: Utilization, averageUtilization: 1}}, {kind: A, name: a}]
  resourceFieldRef: [{containerName: a, resource: limits.cpu}]
  rollingUpdate: [{maxUnavailable: 1}]
  scaleDown: [{policies: [{type: Pods, value: 1, periodSeconds: 1}]}]
  scaleUp: [{policies: [{type: Pods, value: 1, periodSeconds: 1}]}]
  seccompProfile: [{type: RuntimeDefault}]
  secret: [{secretName: a}, {name: a}]
  secretKeyRef: [{name: a, key: a}]
  secretRef: [{name: a}]
  service: [{name: a, port: {number: 80}}, {name: a, namespace: a}]
  sources: [[{configMap: {name: a}}]]
  startupProbe: [{exec: {command: [a]}}]
  timeZone: [Europe/Oslo]
  to: [[{podSelector: {matchLabels: {a: a}}}]]
  tolerations: [[{key: a}]]
  url: ["https://a.example.com"]
  valueFrom: [{fieldRef: {fieldPath: metadata.name}}]
  volumeClaimTemplates: [[{metadata: {name: b}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]]
  volumeMounts: [[{name: a, mountPath: /a}]]

# Texts at the edges of the languages. `<64>` stands for so many letters.
texts: [
  "A=b c/../%", a, A, a_b, a.b, a.b.c, a-, -a, a--b, a., .a, a..b, ., .., ..a, "1", 1a, "1.5", " a", "a ", "a b", é, "a:b", a@b,
  <16>, <53>, <64>, <254>, <64>.b, <64>/b, b/<64>, a/b, A/b, a/B, a/b/c, a/, /a, ../a, a/../b, /a/../b, a%b, "*", "*.a.b", "*a.b", a.b.,
  None, none, 10.0.0.1, 010.0.0.1, 10.0.0.256, 10.0.1, "10.0.0.1:80", "fe80::1%a", "::ffff:010.0.0.1", 10.0.0.0/33, 10.0.0.0/016, 10.0.0.1/16,
  50%, -1%, +1%, 1.5%, "%", "http://a.example.com", "HTTPS://a.example.com", a.example.com,
  Cpu, gpu, storage, requests.cpu, limits.storage, limits.a, requests.a, count, hugepages, services.a, container,
  metadata.labels, metadata.annotations, "metadata.labels[a]", "metadata.labels[\"a\"]", metadata.generateName, spec.nodeName, spec.restartPolicy,
  spec.schedulerName, status.phase, status.podIP,
  Local, local, utc, Z, GMT+2, CEST, europe/oslo, Europe/Olso, Europe, /Europe/Oslo, "+01:00", posixrules,
  "* * * *", "0 * * * * *", "60 * * * *", "* 24 * * *", "* * 0 * *", "* * * 13 *", "* * * * 7", "* * L * *", "* * * * 1#2", "5-1 * * * *",
  "*/0 * * * *", "*/+5 * * * *", "1/2/3 * * * *", "1-2-3 * * * *", "* * * * monday", "@reboot", "@Daily", "@every 1d", "@every", " @daily", "@daily ",
  "TZ=UTC * * * * *", "{}", "[]", "null", "{a}", e30=, W10=, bnVsbA==, YQ==,
]
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: a}
template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector: {matchLabels: {a: a}}
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: a}
spec:
  selector: {matchLabels: {a: a}}
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: a}
spec:
  selector: {matchLabels: {a: a}}
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  selector: {matchLabels: {a: a}}
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: a}
spec:
  selector: {a: a}
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: a}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {ports: [{name: a, port: 80}]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: a}
subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{name: a, port: 80}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: a}
addressType: IPv4
endpoints: [{addresses: [10.0.0.1]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: a}
spec: {rules: [{host: a.example.com}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: a}
spec: {controller: example.com/a}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: a}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
---
apiVersion: v1
kind: Secret
metadata: {name: a}
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: a}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: a}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: a}
---
apiVersion: v1
kind: LimitRange
metadata: {name: a}
spec: {limits: [{type: Container}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: a}
provisioner: example.com/a
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: a}
spec: {}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: a}
value: 1
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: a}
handler: a
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: a}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: a}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: a}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: a}
subjects: [{kind: User, name: a, namespace: a}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: a}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: a}
subjects: [{kind: User, name: a, namespace: a}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: a}
webhooks:
  - name: a.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: a, namespace: a}}
    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: a}
webhooks:
  - name: a.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: a, namespace: a}}
    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: a}
spec:
  validations: [{expression: "true"}]
  matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: a}
spec: {policyName: a, validationActions: [Deny]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: A, plural: as}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}
      additionalPrinterColumns: [{name: a, type: string, jsonPath: .a}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.com}
spec: {group: example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: a}
spec: {priorityLevelConfiguration: {name: a}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: a}
spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
