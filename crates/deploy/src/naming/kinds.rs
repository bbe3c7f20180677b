//! The kinds of object that a reference can name.

use std::hash::{Hash, Hasher};

/// A kind of target. No two have the same name.
#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    pub group: &'static str,
    pub is_namespaced: bool,
    pub provenance: Provenance,
    /// Kinds with the same family are easily taken for each other.
    pub family: &'static str,
    /// The names that a cluster has without any manifest. A `*` stands for any text.
    pub built_in: &'static [&'static str],
}

/// Where the objects of a kind come from, in the repositories that people run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// Nearly always from manifests.
    Manifests,
    /// From manifests, or from a chart whose values name them.
    ManifestsOrValues,
    /// Operators, charts, scripts and people make them too.
    Anywhere,
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Kind {}

impl Hash for Kind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

const fn kind(name: &'static str, group: &'static str, family: &'static str, provenance: Provenance) -> Kind {
    Kind { name, group, is_namespaced: true, provenance, family, built_in: &[] }
}

impl Kind {
    const fn cluster_wide(self) -> Self {
        Self { is_namespaced: false, ..self }
    }

    const fn with(self, built_in: &'static [&'static str]) -> Self {
        Self { built_in, ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|kind| kind.name == name)
    }

    /// The other kinds of its family.
    pub fn siblings(&self) -> impl Iterator<Item = &'static Self> {
        ALL.iter()
            .copied()
            .filter(move |other| !self.family.is_empty() && other.family == self.family && *other != self)
    }
}

use Provenance::{Anywhere, Manifests, ManifestsOrValues};

const RBAC: &str = "rbac.authorization.k8s.io";
const SOURCES: &str = "source.toolkit.fluxcd.io";
const IMAGES: &str = "image.toolkit.fluxcd.io";
const EXTERNAL_SECRETS: &str = "external-secrets.io";

pub const CONFIG_MAP: &Kind = &kind("ConfigMap", "", "data", Anywhere).with(&[
    "kube-root-ca.crt",
    "openshift-service-ca.crt",
    "istio-ca-root-cert",
]);
pub const SECRET: &Kind = &kind("Secret", "", "data", Anywhere).with(&["flux-system"]);
pub const CLAIM: &Kind = &kind("PersistentVolumeClaim", "", "", Anywhere);
pub const SERVICE_ACCOUNT: &Kind = &kind("ServiceAccount", "", "", Anywhere).with(&["default"]);
pub const SERVICE: &Kind = &kind("Service", "", "", Anywhere).with(&[
    "kubernetes",
    "kube-dns",
    // Those of Flux.
    "notification-controller",
    "source-controller",
    "webhook-receiver",
]);
pub const POD: &Kind = &kind("Pod", "", "", Anywhere);
pub const DEPLOYMENT: &Kind = &kind("Deployment", "apps", "workload", Anywhere);
pub const STATEFUL_SET: &Kind = &kind("StatefulSet", "apps", "workload", Anywhere);
pub const DAEMON_SET: &Kind = &kind("DaemonSet", "apps", "workload", Anywhere);
pub const ROLLOUT: &Kind = &kind("Rollout", "argoproj.io", "workload", Anywhere);
pub const ROLE: &Kind = &kind("Role", RBAC, "role", Anywhere).with(&["extension-apiserver-*", "system:*"]);
pub const CLUSTER_ROLE: &Kind = &kind("ClusterRole", RBAC, "role", Anywhere).cluster_wide().with(&[
    "cluster-admin",
    "admin",
    "edit",
    "view",
    "system:*",
    // Those of OpenShift.
    "basic-user",
    "cluster-*-view",
    "cluster-reader",
    "registry-*",
    "self-provisioner",
    "sudoer",
]);
pub const GATEWAY: &Kind = &kind("Gateway", "gateway.networking.k8s.io", "", ManifestsOrValues);
pub const ISSUER: &Kind = &kind("Issuer", "cert-manager.io", "issuer", Anywhere);
pub const CLUSTER_ISSUER: &Kind = &kind("ClusterIssuer", "cert-manager.io", "issuer", ManifestsOrValues).cluster_wide();
pub const SECRET_STORE: &Kind = &kind("SecretStore", EXTERNAL_SECRETS, "store", ManifestsOrValues);
pub const CLUSTER_SECRET_STORE: &Kind =
    &kind("ClusterSecretStore", EXTERNAL_SECRETS, "store", ManifestsOrValues).cluster_wide();
pub const KUSTOMIZATION: &Kind =
    &kind("Kustomization", "kustomize.toolkit.fluxcd.io", "delivery", Manifests).with(&["flux-system"]);
pub const HELM_RELEASE: &Kind = &kind("HelmRelease", "helm.toolkit.fluxcd.io", "delivery", Manifests);
pub const GIT_REPOSITORY: &Kind = &kind("GitRepository", SOURCES, "source", Manifests).with(&["flux-system"]);
pub const OCI_REPOSITORY: &Kind = &kind("OCIRepository", SOURCES, "source", Manifests).with(&["flux-system"]);
pub const BUCKET: &Kind = &kind("Bucket", SOURCES, "source", Manifests).with(&["flux-system"]);
pub const HELM_REPOSITORY: &Kind = &kind("HelmRepository", SOURCES, "source", Manifests);
pub const HELM_CHART: &Kind = &kind("HelmChart", SOURCES, "source", Manifests);
pub const EXTERNAL_ARTIFACT: &Kind = &kind("ExternalArtifact", SOURCES, "source", Manifests);
pub const IMAGE_REPOSITORY: &Kind = &kind("ImageRepository", IMAGES, "image", Manifests);
pub const IMAGE_POLICY: &Kind = &kind("ImagePolicy", IMAGES, "image", Manifests);
pub const PROVIDER: &Kind = &kind("Provider", "notification.toolkit.fluxcd.io", "", Manifests);
/// Projects are in Argo CD's own namespace, wherever the Application is.
pub const APP_PROJECT: &Kind =
    &kind("AppProject", "argoproj.io", "", ManifestsOrValues).cluster_wide().with(&["default"]);

/// A reference within one object names a member of one of these. They are in no cluster's index.
pub const APPLICATION: &Kind = &kind("Application", "argoproj.io", "", Anywhere);
pub const CONTAINER: &Kind = &kind("container", "", "", Anywhere);

pub const ALL: &[&Kind] = &[
    CONFIG_MAP,
    SECRET,
    CLAIM,
    SERVICE_ACCOUNT,
    SERVICE,
    POD,
    DEPLOYMENT,
    STATEFUL_SET,
    DAEMON_SET,
    ROLLOUT,
    ROLE,
    CLUSTER_ROLE,
    GATEWAY,
    ISSUER,
    CLUSTER_ISSUER,
    SECRET_STORE,
    CLUSTER_SECRET_STORE,
    KUSTOMIZATION,
    HELM_RELEASE,
    GIT_REPOSITORY,
    OCI_REPOSITORY,
    BUCKET,
    HELM_REPOSITORY,
    HELM_CHART,
    EXTERNAL_ARTIFACT,
    IMAGE_REPOSITORY,
    IMAGE_POLICY,
    PROVIDER,
    APP_PROJECT,
];
