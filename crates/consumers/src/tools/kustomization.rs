//! `kustomization.yaml` itself, which Kustomize decodes strictly, the way kubectl decodes an object.

use std::sync::LazyLock;

use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::usage::Role;
use yamlens_model::validation::{Validation, Validations};
use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::Node;

use super::kubernetes;
use crate::Scalar;
use crate::candidate::Candidate;
use crate::idioms::is_boolean_word_in_place;
use crate::{Consumer, Grade, Idiom, Profile, RepeatedKey, Strictness, Structure};

const GROUP: &str = "kustomize.config.k8s.io";

static VALIDATIONS: LazyLock<Validations> =
    LazyLock::new(|| Validations::parse(include_str!("kustomization_validation.txt")));

pub(super) struct Kustomization;

impl Consumer for Kustomization {
    fn profile(&self) -> &'static Profile {
        const {
            &Profile {
                name: "kustomization",
                label: "a kustomization",
                reader: Some(Reader::Kubectl),
                structure: &Kustomization,
                reader_name: Some("Kustomize"),
                second_reader: None,
                repeated_key: Some(RepeatedKey::LastWins("Kustomize")),
                ..kubernetes::PROFILE
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        // Flux has a resource of the same kind, often in a file of the same name.
        match candidate.root?.get_text("apiVersion").filter(|version| !version.is_empty()) {
            Some(version) => {
                let group = version.split('/').next().unwrap_or_default();
                let is_near = || group.len().abs_diff(GROUP.len()) <= 1 && strsim::osa_distance(group, GROUP) == 1;
                (group == GROUP || is_near()).then(|| "its `apiVersion` is Kustomize's".into())
            }
            None => KUSTOMIZATION_NAMES.contains(&candidate.file.name()).then(|| "it has that file name".into()),
        }
    }

    fn field_of(
        &self,
        _collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        _file: File<'_>,
    ) -> Option<Field> {
        if path.0.is_empty() { Some(yamlens_schema::kustomization()) } else { inherited }
    }

    fn expectation(&self, _path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        Some(Expectation::new(declared?, Otherwise::RejectedBy("Kustomize")))
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        is_boolean_word_in_place(scalar).then_some(Idiom::Customary)
    }
}

impl Structure for Kustomization {
    fn strictness(&self, _field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        if file.usage().has(Role::FluxKustomization) && !file.usage().has(Role::Kustomization) {
            // Flux drops a field that it does not know, and builds the rest.
            return Strictness { unknown_fields: Grade::LIKELY, ..Strictness::all("Kustomize", Grade::REJECTED) };
        }
        if path.matches("buildMetadata/*") {
            // It passes over a word that it does not know.
            return Strictness { values: Grade::SNAPSHOT, ..Strictness::all("Kustomize", Grade::REJECTED) };
        }
        Strictness { unknown_fields: Grade::REJECTED_UNLESS_NEWER, ..Strictness::all("Kustomize", Grade::REJECTED) }
    }

    fn validation(&self, _collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        path.0.is_empty().then(|| VALIDATIONS.get("Kustomization"))?
    }
}
