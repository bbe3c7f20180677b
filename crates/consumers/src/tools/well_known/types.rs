//! The bundled types of a well-known tool, and what the tool does with a value of another type.
//!
//! A published schema is often stricter than its tool, and few of these tools can be run. So nothing that rests on
//! these types is an error, and a key or a word that they lack is only reported if it is a near miss.

use yamlens_model::Severity;
use yamlens_model::expectation::{Expectation, Meaning, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::validation::Validation;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::Node;

use crate::candidate::RECOGNISED_WITHIN;
use crate::structure::is_shelf_for_anchors;
use crate::{Grade, Strictness, Structure};

/// The keys of mappings whose values become environment variables.
const VARIABLES: [&str; 2] = ["env", "environment"];

/// What a tool does with a scalar of another type than its field has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coercion {
    /// It decodes into Go's types: a field for text gets the scalar as it is written, and any other refuses it.
    Decodes,
    /// It prints a number or a boolean again.
    Converts,
    /// It prints a number again, but refuses a boolean for text.
    ConvertsNumbers,
    Refuses,
}

pub(super) struct Types {
    /// The entry point in the bundled tables.
    pub name: &'static str,
    /// The types of a document with this `kind`, where they are not those of the entry point.
    pub of_kind: fn(&str) -> Option<Field>,
    pub coercion: Coercion,
    /// Paths at which the tool takes more than its schema does.
    pub untyped: &'static [&'static str],
    /// Paths that hold permission bits.
    pub file_modes: &'static [&'static str],
    /// Whether the tool puts something else in this value's place, or takes it away.
    pub computes: fn(Node<'_>) -> bool,
    /// Whether the tool takes a key that its schema lacks.
    pub takes_key: fn(&str) -> bool,
    /// Whether a word that nearly is one of a field's choices is reported.
    pub checks_choices: bool,
    pub validation: fn(Node<'_>, Path<'_>) -> Option<&'static Validation>,
}

impl Types {
    pub(super) const fn new(name: &'static str, coercion: Coercion) -> Self {
        Self {
            name,
            of_kind: |_| None,
            coercion,
            untyped: &[],
            file_modes: &[],
            computes: |_| false,
            takes_key: |_| false,
            checks_choices: true,
            validation: |_, _| None,
        }
    }

    pub(super) fn of_document(&self, root: Node<'_>) -> Option<Field> {
        let of_kind = root.get_within(RECOGNISED_WITHIN, "kind").and_then(|kind| (self.of_kind)(&kind.text()));
        of_kind.or_else(|| yamlens_schema::tool_file(self.name))
    }

    pub(super) fn is_untyped(&self, path: Path<'_>) -> bool {
        // Azure inserts what stands under `${{ if … }}:` into the collection around it.
        let is_expression = path.0.last().is_some_and(|step| step.key.as_ref().is_some_and(|key| key.contains("{{")));
        is_expression || self.untyped.iter().any(|pattern| path.matches(pattern))
    }

    pub(super) fn expectation(&self, path: Path<'_>, declared: Accepts) -> Expectation {
        if self.file_modes.iter().any(|pattern| path.matches(pattern)) {
            return Expectation::new(declared, Otherwise::Converted).meaning(Meaning::FileMode);
        }
        let is_variable = path.keys().nth_back(1).is_some_and(|key| VARIABLES.contains(&key));
        let accepts = if is_variable && declared.string { Accepts::STRING } else { declared };
        let otherwise = match self.coercion {
            Coercion::Decodes if accepts.string && !accepts.integer => Otherwise::KeptAsWritten,
            Coercion::Decodes if !accepts.string => Otherwise::Doubtful,
            Coercion::Refuses if accepts == declared => Otherwise::Doubtful,
            _ => Otherwise::Converted,
        };
        Expectation::new(accepts, otherwise)
    }
}

impl Structure for Types {
    fn strictness(&self, _field: &Field, path: Path<'_>, _file: File<'_>) -> Strictness {
        // A key with a space is a command that has `: ` in it, as in `- echo status: ok`.
        let is_cut_command = path.last_key().contains(' ');
        let unknown_fields = Grade { otherwise: is_cut_command.then_some(Severity::Warning), ..Grade::GUESSED };
        let values = if self.checks_choices { Grade::GUESSED } else { Grade::OFF };
        Strictness { values, unknown_fields, missing_fields: Grade::OFF, ..Strictness::all("the tool", Grade::GUESSED) }
    }

    fn allows_key(&self, path: Path<'_>, value: Node<'_>, _file: File<'_>) -> bool {
        is_shelf_for_anchors(path, value) || (self.takes_key)(path.last_key())
    }

    fn validation(&self, collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        (self.validation)(collection, path)
    }

    fn takes_scalars_as_written(&self) -> bool {
        self.coercion == Coercion::Decodes
    }

    fn looks_names_up(&self) -> bool {
        false
    }
}
