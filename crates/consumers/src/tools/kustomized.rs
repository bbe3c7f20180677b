//! A manifest or a patch that goes through Kustomize. Kustomize reads it with go-yaml v3 and writes it out again, so
//! `NO` stays a string and `yes` becomes one, annotations are always text, and a key that is not a string is an error.

use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::usage::Role;
use yamlens_model::validation::Validation;
use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node};

use super::kubernetes::{self, Kubernetes};
use super::kubernetes_structure::ApiServer;
use crate::Scalar;
use crate::candidate::Candidate;
use crate::{Braces, Consumer, Grade, Idiom, Keys, Profile, RepeatedKey, Strictness, Structure};

pub(super) struct Kustomized;

impl Consumer for Kustomized {
    fn profile(&self) -> &'static Profile {
        const {
            let reader = Some(Reader::GoYamlV3);
            &Profile {
                name: "kustomize",
                label: "Kubernetes through Kustomize",
                reader,
                keys: Keys::Rejected,
                structure: &Kustomized,
                second_reader: None,
                repeated_key: Some(RepeatedKey::Rejected("Kustomize")),
                rejects_second_merge: true,
                merges_repeated_annotations: true,
                braces: Braces::NeverFilled,
                ..kubernetes::PROFILE
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        Kubernetes.recognise(candidate)?;
        candidate.file.usage().is_kustomized().then(|| "a deployment includes it".into())
    }

    fn field_of(
        &self,
        collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        file: File<'_>,
    ) -> Option<Field> {
        Kubernetes.field_of(collection, path, inherited, file)
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        let expectation = Kubernetes.expectation(path, declared)?;
        let is_annotation =
            path.matches("**/metadata/annotations/*") && kubernetes::is_object(Path(&path.0[..path.0.len() - 3]));
        Some(if is_annotation {
            Expectation { otherwise: Otherwise::KeptAsWritten, ..expectation }
        } else {
            expectation
        })
    }

    fn owner(&self, path: Path<'_>) -> Option<String> {
        Kubernetes.owner(path)
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        Kubernetes.idiom(scalar)
    }
}

/// The API server has the last word, but on what Kustomize has built and not on this file.
impl Structure for Kustomized {
    fn strictness(&self, field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        let strictness = ApiServer.strictness(field, path, file);
        // A kustomization's `namespace` also renames a Namespace.
        let is_namespace = || path.0[0].collection.get_text("kind").is_some_and(|kind| kind == "Namespace");
        let is_renamed = path.matches("metadata/name") && (is_namespace() || !self.keeps_identity(file));
        let is_replaced = is_renamed || path.matches("metadata/namespace");
        // Kustomize makes an empty text of a list or a mapping in an annotation, and in a label of some patches.
        let is_patch = || file.usage().has(Role::Patch);
        match path.matches("metadata/annotations/*") || (path.matches("metadata/labels/*") && is_patch()) {
            true => Strictness { shapes: Grade::SNAPSHOT, ..strictness },
            false if is_replaced => Strictness { values: Grade::OFF, ..strictness },
            false => strictness,
        }
    }

    fn allows_key(&self, path: Path<'_>, value: Node<'_>, file: File<'_>) -> bool {
        // In a patch, these take a key away. Elsewhere an empty key has more likely lost its children.
        let takes_away = match value.kind() {
            Kind::Mapping => value.get_text("$patch").is_some_and(|directive| directive == "delete"),
            Kind::Sequence => false,
            _ if value.written().is_empty() => file.usage().has(Role::Patch),
            _ => matches!(value.written(), "null" | "~"),
        };
        takes_away || ApiServer.allows_key(path, value, file)
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        ApiServer.is_object(path)
    }

    /// This is only a first answer. A finding that rests on it stays if a final object has it too.
    fn is_whole(&self, _object: Node<'_>, file: File<'_>) -> bool {
        file.usage().has(Role::Resource)
    }

    fn validation(&self, collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        ApiServer.validation(collection, path)
    }

    fn keeps_identity(&self, file: File<'_>) -> bool {
        !file.usage().has(Role::Patch)
    }

    fn looks_names_up(&self) -> bool {
        ApiServer.looks_names_up()
    }

    fn has_kinds(&self) -> bool {
        true
    }
}
