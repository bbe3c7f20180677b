//! A module's code, and the files that it gives to `yamldecode`.

use yamlens_model::endings::is_terraform_code;
use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::validation::Validation;
use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::Node;

use super::kubernetes::{self, Kubernetes};
use super::kubernetes_structure::ApiServer;
use crate::candidate::Candidate;
use crate::idioms::is_boolean_word_in_place;
use crate::{Consumer, Grade, Idiom, Keys, Profile, Scalar, Strictness, Structure, Syntax};

/// It is no YAML itself. The texts that it makes are checked on their own.
pub(super) struct TerraformCode;

impl Consumer for TerraformCode {
    fn profile(&self) -> &'static Profile {
        const { &Profile { syntax: Syntax::Text, ..Profile::new("hcl", "Terraform code", None) } }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        is_terraform_code(candidate.file.path?).then(|| "its name ends in `.tf` or `.tofu`".into())
    }
}

pub(super) struct Decoded;

impl Consumer for Decoded {
    fn profile(&self) -> &'static Profile {
        const {
            &Profile {
                rejects_tags: true,
                null_is_unset: true,
                keys: Keys::Printed,
                structure: &Decoded,
                ..Profile::new("terraform", "data for Terraform", Some(Reader::Terraform))
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let is_decoded = candidate.file.usage().module_uses().any(|used| used.is_decoded);
        is_decoded.then(|| "a module gives it to `yamldecode`".into())
    }

    fn field_of(
        &self,
        collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        file: File<'_>,
    ) -> Option<Field> {
        let has_type = |root: Node<'_>| root.get("apiVersion").is_some() && root.get("kind").is_some();
        let is_in_object = if path.0.is_empty() { has_type(collection) } else { inherited.is_some() };
        is_in_object.then(|| Kubernetes.field_of(collection, path, inherited, file))?
    }

    /// Terraform converts a scalar to the type that a provider asks for.
    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        let expectation = Kubernetes.expectation(path, Some(declared?))?;
        Some(Expectation { otherwise: Otherwise::Converted, ..expectation })
    }

    fn owner(&self, path: Path<'_>) -> Option<String> {
        Kubernetes.owner(path)
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        is_boolean_word_in_place(scalar).then_some(Idiom::Customary)
    }
}

/// The module may merge a decoded object with others, or change it, before a cluster gets it.
impl Structure for Decoded {
    fn strictness(&self, field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        let strictness = ApiServer.strictness(field, path, file);
        let eased = |grade: Grade| if grade == Grade::OFF { grade } else { Grade::SNAPSHOT };
        Strictness {
            shapes: eased(strictness.shapes),
            unknown_fields: eased(strictness.unknown_fields),
            values: eased(strictness.values),
            missing_fields: Grade::OFF,
            ..strictness
        }
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        kubernetes::is_object(path)
    }

    fn validation(&self, collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        ApiServer.validation(collection, path)
    }
}
