//! The fields that Kustomize's transformers change unless they are told more.

use std::sync::LazyLock;

use super::configuration::{Reference, Section};
use super::field_spec::FieldSpec;
use super::identity::TypeFilter;

pub(super) fn specs(section: Section) -> Vec<FieldSpec> {
    match section {
        Section::NamePrefix | Section::NameSuffix => vec![FieldSpec::new("", "metadata/name")],
        Section::Namespace => vec![
            FieldSpec::creating("Namespace", "metadata/name"),
            FieldSpec::creating("apiregistration.k8s.io//APIService", "spec/service/namespace"),
            FieldSpec::new(
                "apiextensions.k8s.io//CustomResourceDefinition",
                "spec/conversion/webhook/clientConfig/service/namespace",
            ),
        ],
        Section::CommonLabels => [selectors(), template_labels()].concat(),
        Section::Labels => Vec::new(),
        Section::TemplateLabels => template_labels(),
        Section::CommonAnnotations => template_metadata("annotations", "StatefulSet"),
        Section::VarReference => variables(),
        Section::Images => {
            let fields = ["containers[]/image", "initContainers[]/image", "volumes[]/image/reference"];
            let paths = ["spec", "spec/template/spec"].map(|pod| fields.map(|field| format!("{pod}/{field}")));
            paths.as_flattened().iter().map(|path| FieldSpec::creating("", path)).collect()
        }
        Section::Replicas => {
            let kinds = ["Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"];
            kinds.map(|kind| FieldSpec::creating(kind, "spec/replicas")).into()
        }
    }
}

/// An object's own `labels` or `annotations`, and those of its templates.
fn template_metadata(field: &str, stateful_set: &str) -> Vec<FieldSpec> {
    let workloads = ["v1/ReplicationController", "Deployment", "ReplicaSet", "DaemonSet", stateful_set, "batch//Job"];
    let others =
        [("batch//CronJob", "spec/jobTemplate/"), ("batch//CronJob", "spec/jobTemplate/spec/template/"), ("", "")];
    let holders = workloads.into_iter().map(|types| (types, "spec/template/")).chain(others);
    holders.map(|(types, holder)| FieldSpec::creating(types, &format!("{holder}metadata/{field}"))).collect()
}

fn template_labels() -> Vec<FieldSpec> {
    let mut specs = template_metadata("labels", "apps//StatefulSet");
    specs.push(FieldSpec::creating("apps//StatefulSet", "spec/volumeClaimTemplates[]/metadata/labels"));
    specs
}

fn selectors() -> Vec<FieldSpec> {
    let mut specs = vec![
        FieldSpec::creating("v1/Service", "spec/selector"),
        FieldSpec::creating("v1/ReplicationController", "spec/selector"),
        FieldSpec::new("batch//Job", "spec/selector/matchLabels"),
        FieldSpec::new("batch//CronJob", "spec/jobTemplate/spec/selector/matchLabels"),
        FieldSpec::new("policy//PodDisruptionBudget", "spec/selector/matchLabels"),
    ];
    for types in ["Deployment", "ReplicaSet", "DaemonSet", "apps//StatefulSet"] {
        specs.push(FieldSpec::creating(types, "spec/selector/matchLabels"));
    }
    for holder in ["spec", "spec/ingress/from", "spec/egress/to"] {
        specs.push(FieldSpec::new("networking.k8s.io//NetworkPolicy", &format!("{holder}/podSelector/matchLabels")));
    }
    let mut terms = vec!["topologySpreadConstraints".to_owned()];
    for affinity in ["podAffinity", "podAntiAffinity"] {
        terms.push(format!("affinity/{affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm"));
        terms.push(format!("affinity/{affinity}/requiredDuringSchedulingIgnoredDuringExecution"));
    }
    for types in ["apps//Deployment", "apps//StatefulSet"] {
        let path = |term| format!("spec/template/spec/{term}/labelSelector/matchLabels");
        specs.extend(terms.iter().map(|term| FieldSpec::new(types, &path(term))));
    }
    specs
}

/// A field in the pods of some kinds.
fn in_pods(kinds: &[&str], field: &str) -> Vec<FieldSpec> {
    let pod = |kind: &str| match kind {
        "Pod" | "v1/Pod" => "spec",
        "PodTemplate" => "template/spec",
        "CronJob" => "spec/jobTemplate/spec/template/spec",
        _ => "spec/template/spec",
    };
    kinds.iter().map(|kind| FieldSpec::new(kind, &format!("{}/{field}", pod(kind)))).collect()
}

fn in_containers(kinds: &[&str], fields: &[&str]) -> Vec<FieldSpec> {
    let paths = fields.iter().flat_map(|field| ["containers", "initContainers"].map(|list| format!("{list}/{field}")));
    paths.flat_map(|path| in_pods(kinds, &path)).collect()
}

fn in_kind(types: &str, paths: &[&str]) -> Vec<FieldSpec> {
    paths.iter().map(|path| FieldSpec::new(types, path)).collect()
}

fn variables() -> Vec<FieldSpec> {
    let kinds = ["DaemonSet", "Deployment", "Job", "Pod", "ReplicaSet", "StatefulSet", "CronJob"];
    [
        in_containers(&kinds, &["args", "command", "env/value", "volumeMounts/mountPath"]),
        in_pods(&kinds[..5], "volumes/nfs/server"),
        in_kind("CronJob", &["spec/jobTemplate/spec/template/volumes/nfs/server"]),
        in_kind("Deployment", &["spec/template/metadata/annotations"]),
        in_kind("Ingress", &["spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"]),
        in_kind("Service", &["spec/ports/port", "spec/ports/targetPort"]),
        in_kind("StatefulSet", &["spec/volumeClaimTemplates/spec/nfs/server"]),
        in_kind("PersistentVolume", &["spec/nfs/server"]),
        in_kind("", &["metadata/labels", "metadata/annotations"]),
    ]
    .concat()
}

/// The fields that follow an object's name, in the order in which Kustomize goes through them.
pub(super) static REFERENCES: LazyLock<Vec<Reference>> = LazyLock::new(|| {
    let users_of_data =
        ["v1/Pod", "PodTemplate", "Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job", "CronJob"];
    let users_of_rest = ["Pod", "StatefulSet", "Deployment", "ReplicationController", "CronJob", "Job", "DaemonSet"];
    let role_binding = |path| in_kind("rbac.authorization.k8s.io//RoleBinding", &[path]);
    let cluster_role_binding = |path| in_kind("rbac.authorization.k8s.io//ClusterRoleBinding", &[path]);
    let rules = |kind| in_kind(kind, &["rules/resourceNames"]);
    let annotation = |name| in_kind("Ingress", &[&format!("metadata/annotations/{name}")]);
    let webhook = |kind| in_kind(&format!("admissionregistration.k8s.io//{kind}"), &["webhooks/clientConfig/service"]);
    let scaled = || vec![in_kind("HorizontalPodAutoscaler", &["spec/scaleTargetRef/name"])];
    let storage_class = vec![
        in_kind("PersistentVolume", &["spec/storageClassName"]),
        in_kind("PersistentVolumeClaim", &["spec/storageClassName"]),
        in_kind("StatefulSet", &["spec/volumeClaimTemplates/spec/storageClassName"]),
    ];
    let account =
        vec![role_binding("subjects"), cluster_role_binding("subjects"), in_pods(&users_of_rest, "serviceAccountName")];
    let config_map = vec![
        in_pods(&users_of_data, "volumes/configMap/name"),
        in_pods(&users_of_data, "volumes/projected/sources/configMap/name"),
        in_containers(&users_of_data, &["env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name"]),
        in_kind("Node", &["spec/configSource/configMap"]),
        rules("Role"),
        rules("ClusterRole"),
        annotation("nginx.ingress.kubernetes.io\\/fastcgi-params-configmap"),
    ];
    let secret = vec![
        in_pods(&users_of_data, "volumes/secret/secretName"),
        in_pods(&users_of_data, "volumes/projected/sources/secret/name"),
        in_pods(&users_of_data, "imagePullSecrets/name"),
        in_containers(&users_of_data, &["env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name"]),
        in_kind("Ingress", &["spec/tls/secretName"]),
        annotation("ingress.kubernetes.io\\/auth-secret"),
        annotation("nginx.ingress.kubernetes.io\\/auth-secret"),
        annotation("nginx.ingress.kubernetes.io\\/auth-tls-secret"),
        in_kind("ServiceAccount", &["imagePullSecrets/name"]),
        in_kind("StorageClass", &["parameters/secretName", "parameters/adminSecretName"]),
        in_kind("StorageClass", &["parameters/userSecretName", "parameters/secretRef"]),
        rules("Role"),
        rules("ClusterRole"),
        in_pods(&["serving.knative.dev/v1/Service"], "containers/env/valueFrom/secretKeyRef/name"),
        in_kind("PersistentVolume", &["spec/azureFile/secretName"]),
    ];
    let service = vec![
        in_kind("apps//StatefulSet", &["spec/serviceName"]),
        in_kind("Ingress", &["spec/rules/http/paths/backend/serviceName", "spec/backend/serviceName"]),
        in_kind("Ingress", &["spec/rules/http/paths/backend/service/name", "spec/defaultBackend/service/name"]),
        in_kind("apiregistration.k8s.io//APIService", &["spec/service/name"]),
        webhook("ValidatingWebhookConfiguration"),
        webhook("MutatingWebhookConfiguration"),
    ];
    let policy = in_kind("admissionregistration.k8s.io//ValidatingAdmissionPolicyBinding", &["spec/policyName"]);
    let targets = [
        ("storage.k8s.io/v1/StorageClass", storage_class),
        ("v1/ServiceAccount", account),
        ("rbac.authorization.k8s.io//Role", vec![role_binding("roleRef/name")]),
        (
            "rbac.authorization.k8s.io//ClusterRole",
            vec![role_binding("roleRef/name"), cluster_role_binding("roleRef/name")],
        ),
        ("v1/ConfigMap", config_map),
        ("v1/Secret", secret),
        ("v1/Service", service),
        ("scheduling.k8s.io/v1/PriorityClass", vec![in_pods(&users_of_rest, "priorityClassName")]),
        ("v1/PersistentVolume", vec![in_kind("PersistentVolumeClaim", &["spec/volumeName"]), rules("ClusterRole")]),
        ("v1/PersistentVolumeClaim", vec![in_pods(&users_of_rest, "volumes/persistentVolumeClaim/claimName")]),
        ("Deployment", scaled()),
        ("StatefulSet", scaled()),
        ("admissionregistration.k8s.io//ValidatingAdmissionPolicy", vec![policy]),
        ("ReplicaSet", scaled()),
        ("ReplicationController", scaled()),
    ];
    let references = targets.into_iter().flat_map(|(target, fields)| {
        fields.into_iter().flatten().map(move |field| Reference { target: TypeFilter::parse(target), field })
    });
    references.collect()
});
