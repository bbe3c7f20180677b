//! The lists that a strategic merge patch merges item by item. Any other list is replaced.
//!
//! Kustomize has the schema of Kubernetes 1.21, so later versions of a kind and custom resources have no such lists.

use yamlens_model::value::Value;

use crate::edit::written;
use crate::rendered::ObjectId;

/// A type of the schema that has, or leads to, a merged list.
#[derive(Clone, Copy)]
pub(super) enum Type<'a> {
    Other,
    /// One from the file that `openapi` names.
    Given {
        definitions: &'a Value,
        schema: &'a Value,
    },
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
pub(super) struct Field<'a> {
    pub of_type: Type<'a>,
    pub merge_keys: Option<Vec<&'a str>>,
}

impl<'a> Type<'a> {
    /// `openapi` is the user's schema, which takes the place of Kustomize's own.
    pub(super) fn of(id: &ObjectId, openapi: Option<&'a Value>) -> Self {
        if let Some(openapi) = openapi {
            return Self::given_for(id, openapi).unwrap_or(Self::Other);
        }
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

    fn given_for(id: &ObjectId, openapi: &'a Value) -> Option<Self> {
        let definitions = openapi.get("definitions")?;
        let is_it = |it: &Value| {
            [("group", id.group()), ("version", id.version()), ("kind", &id.kind)]
                .iter()
                .all(|(key, text)| it.text_at(key).unwrap_or_default() == *text)
        };
        let mut schemas = definitions.entries()?.values();
        let schema =
            schemas.find(|schema| schema.items_at("x-kubernetes-group-version-kind").iter().any(|it| is_it(it)))?;
        Some(Self::Given { definitions, schema })
    }

    pub(super) fn field(self, name: &str) -> Field<'a> {
        let plain = |of_type| Field { of_type, merge_keys: None };
        let merged = |keys: &[&'a str]| Field { of_type: Self::Other, merge_keys: Some(keys.to_vec()) };
        match (self, name) {
            (Self::Given { definitions, schema }, _) => {
                given_field(definitions, schema, name).unwrap_or(plain(Self::Other))
            }
            (Self::Metadata, "finalizers") => merged(&[]),
            (Self::Metadata, "ownerReferences") => merged(&["uid"]),
            (Self::WorkloadSpec, "jobTemplate") => plain(Self::Workload),
            (Self::WorkloadSpec | Self::PodTemplate, "template") => plain(Self::Pod),
            (Self::PodSpec, "containers" | "initContainers" | "ephemeralContainers") => {
                Field { of_type: Self::Container, merge_keys: Some(vec!["name"]) }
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

fn given_field<'a>(definitions: &'a Value, holder: &'a Value, name: &str) -> Option<Field<'a>> {
    let resolved = |schema: &'a Value| match schema.text_at("$ref") {
        Some(reference) => definitions.get(reference.strip_prefix("#/definitions/")?).map(|it| &**it),
        None => Some(schema),
    };
    let property = holder.get("properties").and_then(|it| it.get(name)).or(holder.get("additionalProperties"))?;
    let property = resolved(property)?;
    let is_merged =
        property.text_at("x-kubernetes-patch-strategy").is_some_and(|it| it.split(',').any(|it| it == "merge"));
    let mut keys: Vec<&str> = property.items_at("x-kubernetes-list-map-keys").iter().map(|key| written(key)).collect();
    if keys.is_empty() {
        keys.extend(property.text_at("x-kubernetes-patch-merge-key"));
    }
    let schema = property.get("items").and_then(|items| resolved(items)).unwrap_or(property);
    Some(Field { of_type: Type::Given { definitions, schema }, merge_keys: is_merged.then_some(keys) })
}
