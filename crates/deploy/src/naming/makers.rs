//! The objects that have a controller make another. A new one is a line in [`MAKERS`].
//!
//! Kustomize's generators and Terraform's resources need no line, since their objects are in what those render.

use std::sync::Arc;

use yamlens_model::value::Value;

use super::kinds::*;
use super::name::{Name, Written};
use super::path::{is_in_group, values_at};
use super::target::{Member, MemberKind, Members, Target};
use crate::rendered::Object;

pub(crate) struct Maker {
    group: &'static str,
    pub kind: &'static str,
    pub makes: &'static Kind,
    /// `{path}` stands for each value at that path, and `*` for any text. Of several, the first with a value counts.
    names: &'static [&'static str],
    keys: Keys,
    is_in_any_namespace: bool,
}

#[derive(Clone, Copy)]
enum Keys {
    Unknown,
    /// Those of the mappings at these paths.
    Of(&'static [&'static str]),
    /// Its operator always writes these.
    Fixed(&'static [&'static str]),
    OfExternalSecret,
}

const fn maker(group: &'static str, kind: &'static str, makes: &'static Kind, names: &'static [&'static str]) -> Maker {
    Maker { group, kind, makes, names, keys: Keys::Unknown, is_in_any_namespace: false }
}

impl Maker {
    /// Whether it makes nothing but the object that it names, as the operators of Secrets do.
    pub(crate) fn names_all_it_makes(&self) -> bool {
        self.names.iter().all(|name| name.ends_with('}'))
    }

    const fn with(self, keys: Keys) -> Self {
        Self { keys, ..self }
    }

    const fn anywhere(self) -> Self {
        Self { is_in_any_namespace: true, ..self }
    }
}

const OWN: &str = "{metadata/name}";
const FAMILY: &[&str] = &["{metadata/name}-*"];
const DATABASE_LOGIN: Keys = Keys::Fixed(&[
    "username",
    "user",
    "password",
    "dbname",
    "host",
    "hostname",
    "port",
    "pgpass",
    "uri",
    "jdbc-uri",
    "fqdn-uri",
    "fqdn-jdbc-uri",
]);
const PROMETHEUS: &str = "monitoring.coreos.com";

#[rustfmt::skip]
pub(crate) const MAKERS: &[Maker] = &[
    maker("external-secrets.io", "ExternalSecret", SECRET, &["{spec/target/name}", OWN]).with(Keys::OfExternalSecret),
    maker("external-secrets.io", "ClusterExternalSecret", SECRET, &["{spec/externalSecretSpec/target/name}", "{spec/externalSecretName}", OWN]).anywhere(),
    maker("bitnami.com", "SealedSecret", SECRET, &[OWN]).with(Keys::Of(&["spec/encryptedData", "spec/template/data"])),
    maker("cert-manager.io", "Certificate", SECRET, &["{spec/secretName}"]),
    maker("cert-manager.io", "Issuer", SECRET, &["{spec/acme/privateKeySecretRef/name}"]),
    maker("trust.cert-manager.io", "Bundle", CONFIG_MAP, &[OWN]).anywhere(),
    maker("trust.cert-manager.io", "Bundle", SECRET, &[OWN]).anywhere(),
    maker("onepassword.com", "OnePasswordItem", SECRET, &[OWN]),
    maker("isindir.github.com", "SopsSecret", SECRET, &["{spec/secretTemplates[]/name}"]),
    maker("secrets.hashicorp.com", "VaultStaticSecret", SECRET, &["{spec/destination/name}"]),
    maker("secrets.hashicorp.com", "VaultDynamicSecret", SECRET, &["{spec/destination/name}"]),
    maker("secrets.hashicorp.com", "VaultPKISecret", SECRET, &["{spec/destination/name}"]),
    maker("ricoberger.de", "VaultSecret", SECRET, &[OWN]),
    maker("secrets.doppler.com", "DopplerSecret", SECRET, &["{spec/managedSecret/name}"]).anywhere(),
    maker("secrets.infisical.com", "InfisicalSecret", SECRET, &["{spec/managedSecretReference/secretName}", "{spec/managedKubeSecretReferences[]/secretName}"]).anywhere(),
    maker("k8s.bitwarden.com", "BitwardenSecret", SECRET, &["{spec/secretName}"]),
    maker("secrets-store.csi.x-k8s.io", "SecretProviderClass", SECRET, &["{spec/secretObjects[]/secretName}"]),
    maker("secretgenerator.mittwald.de", "StringSecret", SECRET, &[OWN]),
    maker("objectbucket.io", "ObjectBucketClaim", SECRET, &[OWN]),
    maker("objectbucket.io", "ObjectBucketClaim", CONFIG_MAP, &[OWN]),
    maker("apps", "StatefulSet", CLAIM, &["{spec/volumeClaimTemplates[]/metadata/name}-*"]),
    maker("postgresql.cnpg.io", "Cluster", SECRET, &["{metadata/name}-app"]).with(DATABASE_LOGIN),
    maker("postgresql.cnpg.io", "Cluster", SECRET, &["{metadata/name}-superuser"]).with(DATABASE_LOGIN),
    maker("postgresql.cnpg.io", "Cluster", SECRET, &["{metadata/name}-ca"]),
    maker("postgresql.cnpg.io", "Cluster", SECRET, &["{metadata/name}-server"]),
    maker("postgresql.cnpg.io", "Cluster", SECRET, &["{metadata/name}-replication"]),
    maker("postgresql.cnpg.io", "Cluster", SERVICE, &["{metadata/name}-r*"]),
    maker("postgresql.cnpg.io", "Pooler", SERVICE, &[OWN]),
    maker("postgres-operator.crunchydata.com", "PostgresCluster", SECRET, FAMILY),
    maker("postgres-operator.crunchydata.com", "PostgresCluster", SERVICE, FAMILY),
    maker("acid.zalan.do", "postgresql", SECRET, &["*.credentials.postgresql.acid.zalan.do"]).anywhere(),
    maker("acid.zalan.do", "postgresql", SERVICE, &["{metadata/name}*"]),
    maker("k8s.mariadb.com", "MariaDB", SERVICE, &["{metadata/name}*"]),
    maker("dragonflydb.io", "Dragonfly", SERVICE, &[OWN]),
    maker("rabbitmq.com", "RabbitmqCluster", SECRET, FAMILY),
    maker("rabbitmq.com", "RabbitmqCluster", SERVICE, &["{metadata/name}*"]),
    maker("kafka.strimzi.io", "Kafka", SECRET, FAMILY),
    maker("kafka.strimzi.io", "Kafka", SERVICE, FAMILY),
    maker("kafka.strimzi.io", "KafkaUser", SECRET, &[OWN]),
    maker("elasticsearch.k8s.elastic.co", "Elasticsearch", SECRET, &["{metadata/name}-es-*"]),
    maker("elasticsearch.k8s.elastic.co", "Elasticsearch", SERVICE, &["{metadata/name}-es-*"]),
    maker("kibana.k8s.elastic.co", "Kibana", SERVICE, &["{metadata/name}-kb-http"]),
    maker("grafana.integreatly.org", "Grafana", SERVICE, &["{metadata/name}-service"]),
    maker(PROMETHEUS, "Prometheus", SERVICE, &["prometheus-operated"]),
    maker(PROMETHEUS, "Alertmanager", SERVICE, &["alertmanager-operated"]),
    maker("serving.knative.dev", "Service", SERVICE, &[OWN]),
    maker("serving.kserve.io", "InferenceService", SERVICE, &["{metadata/name}*"]),
    maker("flagger.app", "Canary", SERVICE, &["{spec/service/name}*", "{spec/targetRef/name}*"]),
    maker("source.extensions.fluxcd.io", "ArtifactGenerator", EXTERNAL_ARTIFACT, &["{spec/artifacts[]/name}"]),
    maker("fluxcd.controlplane.io", "FluxInstance", GIT_REPOSITORY, &["{spec/sync/name}"]),
    maker("fluxcd.controlplane.io", "FluxInstance", OCI_REPOSITORY, &["{spec/sync/name}"]),
    maker("fluxcd.controlplane.io", "FluxInstance", KUSTOMIZATION, &["{spec/sync/name}"]),
];

/// The makers that an annotation turns on, with the beginnings of such annotations.
#[rustfmt::skip]
pub(crate) const ANNOTATED: &[(Maker, &[&str])] = &[
    (maker("networking.k8s.io", "Ingress", SECRET, &["{spec/tls[]/secretName}"]), &["cert-manager.io/", "kubernetes.io/tls-acme"]),
    (maker(GATEWAY.group, "Gateway", SECRET, &["{spec/listeners[]/tls/certificateRefs[]/name}"]), &["cert-manager.io/"]),
];

/// The annotations that have a ConfigMap or a Secret copied into other namespaces, by their beginnings.
const COPYING: [&str; 4] = [
    "reflector.v1.k8s.emberstack.com/reflection-",
    "replicator.v1.mittwald.de/replicate-to",
    "kubed.appscode.com/sync",
    "config-syncer.appscode.com/sync",
];

/// The annotations and labels with which a controller puts keys into one.
const FILLING: [&str; 8] = [
    "reflector.v1.k8s.emberstack.com/reflects",
    "replicator.v1.mittwald.de/replicate-from",
    "secret-generator.v1.mittwald.de/",
    "kubernetes.io/service-account.name",
    "service.beta.openshift.io/",
    "config.openshift.io/inject-trusted-cabundle",
    "sealedsecrets.bitnami.com/patch",
    "kustomize.toolkit.fluxcd.io/ssa",
];

/// The object's own metadata, and that which makers hand on.
const METADATA: [&str; 4] =
    ["metadata", "spec/template/metadata", "spec/target/template/metadata", "spec/secretTemplate"];

fn is_marked(object: &Object, beginnings: &[&str]) -> bool {
    let holders = METADATA.iter().filter_map(|path| object.value.at(path));
    let maps = holders.flat_map(|metadata| values_at(metadata, "annotations|labels"));
    let mut keys = maps.filter_map(|map| map.entries()).flat_map(|entries| entries.keys());
    keys.any(|key| beginnings.iter().any(|beginning| key.starts_with(beginning)))
}

/// Applies what annotations say of a ConfigMap or a Secret.
pub(crate) fn follow_annotations(target: &mut Target, object: &Object) {
    if target.kind.family == SECRET.family {
        target.members.is_complete &= !is_marked(object, &FILLING);
        if is_marked(object, &COPYING) {
            target.namespace = Name::any();
        }
    }
}

pub(crate) fn made_by(object: &Object) -> Vec<Target> {
    let kind = object.kind();
    let applies = |maker: &Maker| maker.kind == kind && is_in_group(object, maker.group);
    let annotated = ANNOTATED.iter().filter(|(maker, beginnings)| applies(maker) && is_marked(object, beginnings));
    let mut targets = Vec::new();
    for maker in MAKERS.iter().filter(|maker| applies(maker)).chain(annotated.map(|(maker, _)| maker)) {
        let mut alternatives = maker.names.iter().map(|template| names(template, &object.value));
        for name in alternatives.find(|names| !names.is_empty()).unwrap_or_default() {
            let mut target = Target::new(maker.makes, name, object);
            target.members = keys(maker.keys, object);
            if maker.is_in_any_namespace {
                target.namespace = Name::any();
            }
            targets.push(target);
        }
    }
    targets
}

fn names(template: &str, object: &Arc<Value>) -> Vec<Written> {
    let Some((path, suffix)) = template.strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
        return vec![Written::implied(template, object.at("metadata/name").unwrap_or(object))];
    };
    let name = |value: &Arc<Value>| match suffix {
        "" => Written::whole(value),
        _ => Written::implied(&format!("{}{suffix}", Name::of(value)), value),
    };
    values_at(object, path).into_iter().map(name).collect()
}

fn keys(keys: Keys, object: &Object) -> Members {
    let mut members = Members::complete();
    let value = &object.value;
    match keys {
        Keys::Unknown => members.is_complete = false,
        Keys::Of(paths) => {
            paths.iter().for_each(|path| members.add_keys(value, path));
            // An empty one is there to be filled.
            members.is_complete &= !members.all.is_empty();
        }
        Keys::Fixed(keys) => {
            let name = value.at("metadata/name").unwrap_or(value);
            members
                .all
                .extend(keys.iter().map(|key| Member { kind: MemberKind::Key, name: Written::implied(key, name) }));
        }
        Keys::OfExternalSecret => {
            members.add_keys(value, "spec/target/template/data");
            // A template takes the place of what is fetched, unless it is told to merge.
            if members.all.is_empty() || value.text_at("spec/target/template/mergePolicy") == Some("Merge") {
                members.add_values(MemberKind::Key, value, "spec/data[]/secretKey");
                members.is_complete &= value.at("spec/dataFrom").is_none();
            }
            members.is_complete &= value.at("spec/target/template/templateFrom").is_none()
                && !matches!(value.text_at("spec/target/creationPolicy"), Some("Merge" | "None"));
        }
    }
    members
}
