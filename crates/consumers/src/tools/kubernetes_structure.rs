//! How the API server judges an object's structure.

use std::sync::LazyLock;

use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::usage::Role;
use yamlens_model::validation::{Validation, Validations};
use yamlens_schema::{BuiltInKind, Field, KubernetesRelease, Source};
use yamlens_syntax::Node;

use super::kubernetes::{is_object, object_around};
use super::partial_objects;
use crate::purpose::{Purpose, purpose_of};
use crate::{Grade, Strictness, Structure, openshift_template, schemas};

static VALIDATIONS: LazyLock<Validations> = LazyLock::new(|| {
    Validations::parse(concat!(
        include_str!("kubernetes_validation.txt"),
        include_str!("field_languages.txt"),
        include_str!("catalogue_validation.txt")
    ))
});

const JUDGE: &str = "the API server";

/// An object with one of these annotations configures a tool, and is never sent to a cluster.
const LOCAL_MARKS: [&str; 2] = ["config.kubernetes.io/local-config", "config.kubernetes.io/function"];

/// The keys by which a strategic merge patch says how it is to be merged.
const PATCH_DIRECTIVES: [&str; 4] = ["$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/"];

pub(super) struct ApiServer;

impl Structure for ApiServer {
    fn strictness(&self, field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        let has_excerpts = !is_deployed_as_it_is(file);
        let strict = Strictness { has_excerpts, ..Strictness::all(JUDGE, Grade::REJECTED) };
        let object = object_around(path);
        let is_untyped = *field == yamlens_schema::kubernetes_object() || object.is_some_and(|it| !has_types(it, file));
        let (is_local, is_in_metadata) = (object.is_some_and(is_local), is_in_metadata(path));
        if is_untyped && is_in_metadata && !is_local && !has_excerpts && purpose_of(file) < Purpose::Test {
            // Every kind has the same `metadata`, but a server that extends the API may take other names.
            let names_are_free =
                object.is_some_and(|it| it.get_text("apiVersion").is_some_and(|it| takes_free_names(&it)));
            let values = if names_are_free && path.matches("metadata/name") { Grade::OFF } else { Grade::LIKELY };
            return Strictness { values, missing_fields: Grade::LIKELY, ..Strictness::all(JUDGE, Grade::GUESSED) };
        }
        if is_untyped || is_local {
            // Many tools that are not Kubernetes have an `apiVersion`, a `kind` and a `metadata` of their own.
            return Strictness {
                values: Grade::OFF,
                missing_fields: Grade::OFF,
                ..Strictness::all(JUDGE, Grade::GUESSED)
            };
        }
        if purpose_of(file) >= Purpose::Test {
            // A misspelt field is a slip even there, and may keep the test from testing anything.
            return Strictness {
                values: Grade::NOTED,
                missing_fields: Grade::OFF,
                ..Strictness::all(JUDGE, Grade::SNAPSHOT)
            };
        }
        if object.is_some_and(|object| object.get_text("kind").is_some_and(|kind| kind == "DeploymentConfig")) {
            // OpenShift completes its pod: a trigger supplies the image.
            return Strictness {
                missing_fields: Grade::OFF,
                values: Grade::NOTED,
                ..Strictness::all(JUDGE, Grade::SNAPSHOT)
            };
        }
        let is_list = |object: Node<'_>| object.get_text("kind").is_some_and(|kind| kind.ends_with("List"));
        if path.matches("metadata/*") && object.is_some_and(|object| is_list(object) && object.get("items").is_some()) {
            // kubectl sends a list's items, and not the list.
            return Strictness::OFF;
        }
        let has_free_name = || object.and_then(|it| it.get_text("apiVersion")).is_some_and(|it| names_users(&it));
        if path.matches("metadata/name") && (!self.keeps_identity(file) || has_free_name()) {
            return Strictness { values: Grade::OFF, ..strict };
        }
        let is_about_name = path.matches("metadata") || path.matches("metadata/name");
        if is_about_name && object.is_some_and(openshift_template::is_template_node) {
            // `oc process` does not store the Template, so any name or none will do.
            return Strictness { values: Grade::NOTED, missing_fields: Grade::NOTED, ..strict };
        }
        let is_pinned = file.settings.kubernetes_version.is_some_and(|release| release <= KubernetesRelease::NEWEST);
        if path.matches("metadata/namespace") && *field.source() != Source::Kubernetes {
            // The namespace of a cluster-scoped object is ignored, and the catalogue does not know the scopes.
            let facts = field.kind_facts();
            let values = match facts.iter().any(|facts| facts.is_cluster_scoped) {
                true => Grade::OFF,
                false if facts.is_empty() => Grade::LIKELY,
                false => Grade::REJECTED,
            };
            return Strictness { values, ..strict };
        }
        match if is_in_metadata { &Source::Kubernetes } else { field.source() } {
            Source::Kubernetes if is_pinned => strict,
            source if source.is_snapshot() => {
                Strictness { shapes: Grade::REJECTED, has_excerpts, ..Strictness::all(JUDGE, Grade::SNAPSHOT) }
            }
            _ if object.is_some_and(|object| has_defaulting_webhook(object, file)) => {
                Strictness { unknown_fields: Grade::REJECTED_UNLESS_NEWER, missing_fields: Grade::LIKELY, ..strict }
            }
            _ => Strictness { unknown_fields: Grade::REJECTED_UNLESS_NEWER, ..strict },
        }
    }

    fn allows_key(&self, path: Path<'_>, _value: Node<'_>, _file: File<'_>) -> bool {
        PATCH_DIRECTIVES.iter().any(|directive| path.last_key().starts_with(directive))
    }

    /// Tekton's CRDs require the name of a step, but its webhook has added an empty one by then.
    fn supplies_key(&self, path: Path<'_>, name: &str) -> bool {
        let is_step_name = name == "name" && (path.matches("**/steps/*") || path.matches("**/sidecars/*"));
        let version = || object_around(path)?.get_text("apiVersion");
        is_step_name && version().is_some_and(|version| version.starts_with("tekton.dev/"))
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        is_object(path)
    }

    fn is_whole(&self, object: Node<'_>, file: File<'_>) -> bool {
        is_deployed_as_it_is(file) || !partial_objects::may_be_part(object, file)
    }

    fn validation(&self, collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        if !is_object(path) {
            return is_structural_schema(path).then(|| VALIDATIONS.get("StructuralSchema"))?;
        }
        let (version, kind) = (collection.get_text("apiVersion")?, collection.get_text("kind")?);
        let is_custom = || version.contains('.') && BuiltInKind::get(&version, &kind).is_none();
        VALIDATIONS
            .get(&[&*version, " ", &*kind].concat())
            .or_else(|| VALIDATIONS.get(&[version.split_once('/')?.0, " ", &*kind].concat()))
            .or_else(|| VALIDATIONS.get(if is_custom() { "NamespacedObject" } else { "AnyObject" }))
    }

    fn looks_names_up(&self) -> bool {
        false
    }

    fn keeps_identity(&self, file: File<'_>) -> bool {
        is_deployed_as_it_is(file) || !partial_objects::looks_like_patch(file)
    }

    fn has_kinds(&self) -> bool {
        true
    }
}

/// Whether a path leads to the schema in a CRD, or on from there to that of a property or an item.
fn is_structural_schema(path: Path<'_>) -> bool {
    let [_, _, _, _, schema, inside @ ..] = path.0 else { return false };
    if !schema.is("openAPIV3Schema") {
        return false;
    }
    let mut inside = inside.iter();
    while let Some(step) = inside.next() {
        if !(step.is("items") || (step.is("properties") && inside.next().is_some())) {
            return false;
        }
    }
    path.0[0].collection.get_text("apiVersion").is_some_and(|version| version == "apiextensions.k8s.io/v1")
}

fn is_deployed_as_it_is(file: File<'_>) -> bool {
    file.settings.is_whole || file.usage().has(Role::Manifest)
}

fn is_in_metadata(path: Path<'_>) -> bool {
    (0..path.0.len()).any(|depth| path.0[depth].is("metadata") && is_object(Path(&path.0[..depth])))
}

/// OpenShift's own servers take names such as `system:admin` and `image:tag`.
fn takes_free_names(api_version: &str) -> bool {
    api_version.contains("openshift.io/")
}

/// OpenShift's groups and its constraints for pods are named as freely as roles are.
fn names_users(api_version: &str) -> bool {
    ["user.openshift.io/", "security.openshift.io/"].iter().any(|group| api_version.starts_with(group))
}

/// Whether the workspace is an operator whose webhook may add fields to this kind before the CRD asks for them.
/// Kubebuilder lists such a webhook in one place, under a path that it makes of the kind's names.
fn has_defaulting_webhook(object: Node<'_>, file: File<'_>) -> bool {
    let top = file.host.and_then(|path| file.lookup.workspace_of(path.parent()?));
    let (Some(top), Some(version), Some(kind)) = (top, object.get_text("apiVersion"), object.get_text("kind")) else {
        return false;
    };
    let path = format!("/mutate-{}-{}", version.replace(['.', '/'], "-"), kind.to_lowercase());
    let webhooks = file.lookup.read(&top.join("config/webhook/manifests.yaml"));
    webhooks.is_ok_and(|text| text.lines().any(|line| line.trim_end().ends_with(&path)))
}

fn is_local(object: Node<'_>) -> bool {
    let annotations = object.get("metadata").and_then(|metadata| metadata.get("annotations"));
    annotations.is_some_and(|annotations| LOCAL_MARKS.iter().any(|mark| annotations.get(mark).is_some()))
}

/// Whether the object is of a built-in kind, or of one whose definition is at hand.
fn has_types(object: Node<'_>, file: File<'_>) -> bool {
    match (object.get_text("apiVersion"), object.get_text("kind")) {
        (Some(version), Some(kind)) => {
            yamlens_schema::kubernetes(&version, &kind).is_some()
                || schemas::custom_resource(&version, &kind, file).is_some()
        }
        (None, Some(kind)) => yamlens_schema::kubernetes_kind(&kind).is_some(),
        (_, None) => false,
    }
}
