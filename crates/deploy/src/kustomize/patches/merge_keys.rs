//! The lists that a strategic merge patch merges item by item. Any other list is replaced.
//!
//! Kustomize has the schema of Kubernetes 1.21, so later versions of a kind and custom resources have no such lists.

use crate::rendered::ObjectId;

/// A type of the schema that has, or leads to, a merged list.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    Other,
    /// An object of a known kind that is none of those below.
    Object,
    Metadata,
    /// A Deployment, a Job or the like, and a CronJob's template for one.
    Workload,
    WorkloadSpec,
    /// A Pod, or a template for one.
    Pod,
    PodTemplate,
    PodSpec,
    Container,
    Service,
    ServiceSpec,
    ServiceAccount,
    Webhooks,
    Status,
}

/// The type of a field, or of its items, and the keys by which they are merged. Scalars are merged without keys.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub of_type: Type,
    pub merge_keys: Option<&'static [&'static str]>,
}

impl Type {
    pub(super) fn of(id: &ObjectId) -> Self {
        let is_built_in = id.group().is_empty() || id.group().ends_with(".k8s.io");
        match (&*id.api_version, &*id.kind) {
            ("apps/v1", "Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet")
            | ("batch/v1", "Job" | "CronJob")
            | ("batch/v1beta1", "CronJob")
            | ("v1", "ReplicationController") => Self::Workload,
            ("v1", "Pod") => Self::Pod,
            ("v1", "PodTemplate") => Self::PodTemplate,
            ("v1", "Service") => Self::Service,
            ("v1", "ServiceAccount") => Self::ServiceAccount,
            (_, "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration") if id.is_cluster_scoped() => {
                Self::Webhooks
            }
            ("v1" | "policy/v1" | "policy/v1beta1" | "extensions/v1beta1", _)
            | ("autoscaling/v1" | "autoscaling/v2beta1" | "autoscaling/v2beta2", _) => Self::Object,
            (_, "Role" | "RoleBinding" | "Ingress" | "NetworkPolicy" | "Lease" | "EndpointSlice") if is_built_in => {
                Self::Object
            }
            _ if id.is_cluster_scoped() => Self::Object,
            _ => Self::Other,
        }
    }

    pub(super) fn field(self, name: &str) -> Field {
        let plain = |of_type| Field { of_type, merge_keys: None };
        let merged = |keys| Field { of_type: Self::Other, merge_keys: Some(keys) };
        match (self, name) {
            (Self::Metadata, "finalizers") => merged(&[]),
            (Self::Metadata, "ownerReferences") => merged(&["uid"]),
            (Self::WorkloadSpec, "jobTemplate") => plain(Self::Workload),
            (Self::WorkloadSpec | Self::PodTemplate, "template") => plain(Self::Pod),
            (Self::PodSpec, "containers" | "initContainers" | "ephemeralContainers") => {
                Field { of_type: Self::Container, merge_keys: Some(&["name"]) }
            }
            (Self::PodSpec, "volumes" | "imagePullSecrets")
            | (Self::Container, "env")
            | (Self::ServiceAccount, "secrets")
            | (Self::Webhooks, "webhooks") => merged(&["name"]),
            (Self::PodSpec, "hostAliases") => merged(&["ip"]),
            (Self::PodSpec, "topologySpreadConstraints") => merged(&["topologyKey", "whenUnsatisfiable"]),
            (Self::Container, "ports") => merged(&["containerPort", "protocol"]),
            (Self::Container, "volumeMounts") => merged(&["mountPath"]),
            (Self::Container, "volumeDevices") => merged(&["devicePath"]),
            (Self::ServiceSpec, "ports") => merged(&["port", "protocol"]),
            (Self::Status, "conditions") => merged(&["type"]),
            (Self::Workload, "spec") => plain(Self::WorkloadSpec),
            (Self::Pod, "spec") => plain(Self::PodSpec),
            (Self::Service, "spec") => plain(Self::ServiceSpec),
            (Self::Workload | Self::Pod | Self::Service, "status") => plain(Self::Status),
            (Self::Other, _) => plain(Self::Other),
            (_, "metadata") => plain(Self::Metadata),
            _ => plain(Self::Other),
        }
    }
}
