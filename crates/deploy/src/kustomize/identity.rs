//! Tells objects apart as Kustomize does.

use std::sync::Arc;

use yamlens_model::value::{Content, Value};

use super::fields::Fields;
use crate::edit::written;
use crate::rendered::ObjectId;

/// Stands for the namespace of an object whose kind has none.
const NO_NAMESPACE: &str = "_non_namespaceable_";

impl ObjectId {
    pub(crate) fn of(object: &Value) -> Self {
        let text = |path| match object.at(path) {
            Some(value) => match &value.content {
                Content::Text(text) => text.clone(),
                _ => written(value).into(),
            },
            None => Arc::default(),
        };
        Self {
            api_version: text("apiVersion"),
            kind: text("kind"),
            name: text("metadata/name"),
            namespace: text("metadata/namespace"),
        }
    }

    pub(super) fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    pub(super) fn version(&self) -> &str {
        self.api_version.split_once('/').map_or(&self.api_version, |(_, version)| version)
    }

    /// Kustomize knows the kinds of Kubernetes 1.21, and takes any other to have a namespace.
    pub(crate) fn is_cluster_scoped(&self) -> bool {
        let kinds: &[&str] = match (self.group(), self.version()) {
            ("", "v1") => &["ComponentStatus", "Namespace", "Node", "NodeProxyOptions", "PersistentVolume"],
            ("policy", "v1beta1") => &["PodSecurityPolicy"],
            ("flowcontrol.apiserver.k8s.io", "v1beta1") => &["FlowSchema", "PriorityLevelConfiguration"],
            (group, "v1" | "v1beta1") => match group.strip_suffix(".k8s.io").unwrap_or_default() {
                "admissionregistration" => &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
                "apiextensions" => &["CustomResourceDefinition"],
                "apiregistration" => &["APIService"],
                "certificates" => &["CertificateSigningRequest"],
                "networking" => &["IngressClass"],
                "node" => &["RuntimeClass"],
                "rbac.authorization" => &["ClusterRole", "ClusterRoleBinding"],
                "scheduling" => &["PriorityClass"],
                "storage" => &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"],
                _ => &[],
            },
            _ => &[],
        };
        kinds.contains(&&*self.kind)
    }

    pub(super) fn effective_namespace(&self) -> &str {
        match &*self.namespace {
            _ if self.is_cluster_scoped() => NO_NAMESPACE,
            "" => "default",
            namespace => namespace,
        }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.name == other.name
            && self.kind == other.kind
            && self.api_version == other.api_version
            && self.effective_namespace() == other.effective_namespace()
    }
}

/// A group, a version and a kind. One that is empty stands for any.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct TypeFilter {
    pub group: Arc<str>,
    pub version: Arc<str>,
    pub kind: Arc<str>,
}

impl TypeFilter {
    pub(super) fn of(entry: &Value) -> Self {
        let [group, version, kind] = ["group", "version", "kind"].map(|name| entry.text_field(name).into());
        Self { group, version, kind }
    }

    /// From `Kind`, `version/Kind` or `group/version/Kind`.
    pub(super) fn parse(text: &str) -> Self {
        let mut parts = text.rsplitn(3, '/');
        let mut next = || Arc::from(parts.next().unwrap_or_default());
        Self { kind: next(), version: next(), group: next() }
    }

    /// The object that it asks for, with this name and namespace.
    pub(super) fn object_id(&self, name: &str, namespace: &str) -> ObjectId {
        let api_version = if self.group.is_empty() {
            self.version.clone()
        } else {
            format!("{}/{}", self.group, self.version).into()
        };
        ObjectId { api_version, kind: self.kind.clone(), name: name.into(), namespace: namespace.into() }
    }

    pub(super) fn selects(&self, id: &ObjectId) -> bool {
        fits(&self.kind, &id.kind) && fits(&self.group, id.group()) && fits(&self.version, id.version())
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        fits(&self.kind, &other.kind) && fits(&self.group, &other.group) && fits(&self.version, &other.version)
    }
}

fn fits(wanted: &str, found: &str) -> bool {
    wanted.is_empty() || wanted == found
}
