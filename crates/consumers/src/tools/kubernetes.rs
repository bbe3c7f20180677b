//! Manifests that kubectl sends to an API server. It reads them with go-yaml v2 and turns them into JSON.

use yamlens_model::expectation::{Expectation, Meaning, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::wording::code;
use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field, Format};
use yamlens_syntax::{Child, Kind, Node};

use super::kubernetes_structure::ApiServer;
use super::well_known::is_for_a_tool;
use crate::Scalar;
use crate::candidate::{Candidate, RECOGNISED_WITHIN};
use crate::idioms::{is_boolean_word_in_place, is_octal_mode, is_timestamp};
use crate::{Consumer, Idiom, Keys, Profile, openshift_template, schemas};

pub(crate) struct Kubernetes;

pub(super) const PROFILE: Profile = Profile {
    ignores_tags: true,
    null_is_unset: true,
    keys: Keys::Printed,
    structure: &ApiServer,
    second_reader: Some((Reader::GoYamlV3, "Kustomize")),
    ..Profile::new("kubernetes", "Kubernetes", Some(Reader::Kubectl))
};

/// The most that a kind of `v1` has beside its `kind`, as a Secret does.
const MAX_TOP_FIELDS: usize = 6;
/// The workloads of Score have an `apiVersion` and `metadata`, and no `kind`.
const SCORE: &str = "score.dev/";
const MAX_SAMPLED_KEYS: usize = 8;

/// Whether a kind has at least half of the keys in a document's `spec`.
fn fits_spec(candidate: &Candidate<'_>, kind: &Field) -> bool {
    let (Some(spec), Some(fields)) = (candidate.get("spec"), kind.property("spec")) else {
        return !candidate.has("spec");
    };
    known_keys_less_unknown(spec, &fields, 3) >= 0
}

fn known_keys_less_unknown(collection: Node<'_>, field: &Field, depth: usize) -> isize {
    if depth == 0 {
        return 0;
    }
    let score = |entry: Child<'_>| match entry.key.map(|key| field.property(&key.text())) {
        Some(Some(inner)) => 1 + known_keys_less_unknown(entry.value, &inner, depth - 1),
        Some(None) => -1,
        None => field.item(0).map_or(0, |item| known_keys_less_unknown(entry.value, &item, depth - 1)),
    };
    collection.children().take(MAX_SAMPLED_KEYS).map(score).sum()
}

impl Consumer for Kubernetes {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let is_scalar = |key: &str| candidate.get(key).is_some_and(|value| matches!(value.kind(), Kind::Scalar(_)));
        if is_scalar("apiVersion") && is_scalar("kind") {
            return if is_for_a_tool(candidate) { None } else { Some("it has `apiVersion` and `kind`".into()) };
        }
        // One of the two may be misspelt or forgotten.
        candidate.get("metadata").filter(|metadata| metadata.kind() == Kind::Mapping)?;
        let text = |key: &str| if is_scalar(key) { candidate.get(key).map(Node::text) } else { None };
        let is_near_api_version = |key: Node<'_>| {
            key.written().len() < 16 && strsim::osa_distance(&key.written().to_lowercase(), "apiversion") <= 2
        };
        let mut keys = candidate.root?.children().take(RECOGNISED_WITHIN).filter_map(|entry| entry.key);
        let is_object = match (text("apiVersion"), text("kind")) {
            // An object has few fields at its top. OpenShift's `install-config.yaml` has many, and no `kind`.
            (Some(version), _) if version == "v1" => keys.count() <= MAX_TOP_FIELDS,
            (Some(version), _) => (version.contains("/v1") || version.contains("/v2")) && !version.starts_with(SCORE),
            (_, kind) => {
                let kind = kind?;
                // Other tools have a `Service` or a `Policy` too, and need no `apiVersion`.
                let is_built_in = yamlens_schema::kubernetes_kind(&kind).is_some_and(|it| fits_spec(candidate, &it));
                let is_custom =
                    || candidate.has("spec") && schemas::catalogued_types(&kind).any(|it| fits_spec(candidate, &it));
                is_built_in || keys.any(is_near_api_version) || is_custom()
            }
        };
        is_object.then(|| "it has `metadata`, and the `apiVersion` or the `kind` of an object".into())
    }

    fn field_of(
        &self,
        collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        file: File<'_>,
    ) -> Option<Field> {
        if is_pod_of_deployment_config(path) {
            return yamlens_schema::kubernetes("v1", "PodTemplate")?.property("template");
        }
        if !is_object(path) || collection.kind() != Kind::Mapping {
            return inherited;
        }
        let typed = match (collection.get_text("apiVersion"), collection.get_text("kind")) {
            (Some(version), Some(kind)) if openshift_template::is_template(&version, &kind) => {
                yamlens_schema::documented_kind(openshift_template::API_VERSION, &kind)
            }
            (Some(version), Some(kind)) => {
                yamlens_schema::kubernetes(&version, &kind).or_else(|| schemas::custom_resource(&version, &kind, file))
            }
            (None, Some(kind)) => yamlens_schema::kubernetes_kind(&kind),
            (_, None) => inherited,
        };
        Some(typed.unwrap_or_else(yamlens_schema::kubernetes_object))
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        // Custom resources borrow the pod's volumes, and their definitions are often not at hand.
        if declared.is_none() && path.matches("**/defaultMode") {
            return Some(Expectation::new(Accepts::INTEGER, Otherwise::Converted).meaning(Meaning::FileMode));
        }
        // A strategic merge patch may put this directive in any mapping.
        let accepts = declared?;
        // Chainsaw's assertions look like objects, and have expressions in brackets for keys.
        if path.last_key() == "$patch" || path.last_key().starts_with('(') {
            return None;
        }
        // Kustomize takes this off what a generator such as KSOPS gives it.
        if path.last_key() == "kustomize.config.k8s.io/needs-hash" {
            return None;
        }
        let meaning = match path.last_key() {
            "defaultMode" | "mode" if accepts.integer && !accepts.string => Meaning::FileMode,
            _ if accepts.format == Format::IntOrString => Meaning::NumberOrName,
            _ => Meaning::Plain,
        };
        Some(Expectation::new(accepts, Otherwise::RejectedBy("the API server")).meaning(meaning))
    }

    fn owner(&self, path: Path<'_>) -> Option<String> {
        let object = object_around(path)?;
        let name = |key: &str| {
            let text = object.get_text(key)?;
            Some(if text.chars().all(|c| c.is_ascii_alphanumeric() || c == '/') {
                text.into_owned()
            } else {
                code(&text)
            })
        };
        Some([name("kind")?].into_iter().chain(name("apiVersion")).collect::<Vec<_>>().join(", "))
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        let is_exponent = || scalar.text.contains(['e', 'E']) && !scalar.text.starts_with('0');
        // A status is the server's own output, and is ignored when it is sent back.
        if is_timestamp(scalar) && scalar.path.keys().find(|key| *key != "items") == Some("status") {
            return Some(Idiom::Customary);
        }
        match scalar.expectation?.accepts.format {
            // A quantity means the same as a number and as a string.
            Format::Quantity if is_exponent() => Some(Idiom::Required),
            Format::Time => Some(Idiom::Customary),
            _ => (is_octal_mode(scalar) || is_boolean_word_in_place(scalar)).then_some(Idiom::Customary),
        }
    }
}

/// Whether a path leads to a whole object: the document, or an item of a list of objects or of an OpenShift Template.
pub(super) fn is_object(path: Path<'_>) -> bool {
    match path.0 {
        [] => true,
        [outer @ .., items, item] if item.key.is_none() && items.is("items") && is_object(Path(outer)) => {
            items.collection.get_text("kind").is_some_and(|kind| kind.ends_with("List"))
        }
        [outer @ .., objects, item] if item.key.is_none() && objects.is("objects") && is_object(Path(outer)) => {
            openshift_template::is_template_node(objects.collection)
                && !path.value().is_some_and(openshift_template::has_legacy_kind)
        }
        _ => false,
    }
}

/// The bundled types of OpenShift's kinds leave a pod to those of Kubernetes.
fn is_pod_of_deployment_config(path: Path<'_>) -> bool {
    let [outer @ .., spec, template] = path.0 else { return false };
    template.is("template")
        && spec.is("spec")
        && spec.collection.get_text("kind").is_some_and(|kind| kind == "DeploymentConfig")
        && is_object(Path(outer))
}

/// The innermost object that a path leads into.
pub(super) fn object_around(path: Path<'_>) -> Option<Node<'_>> {
    let depth = (0..path.0.len()).rfind(|depth| is_object(Path(&path.0[..*depth])))?;
    Some(path.0[depth].collection)
}
