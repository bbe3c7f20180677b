//! Tools that are described by a row in a table: their files, their parser, and perhaps bundled types.
//!
//! A known parser can make an error of a finding, so a name that other tools use too needs a second sign.

mod ci;
mod clusters;
mod departures;
mod development;
mod label_actions;
mod monitoring;
mod others;
mod signs;
mod talos;
mod types;

use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::place::child_field;
use yamlens_readers::Reader::{self, Psych, PyYaml, Ruamel, SnakeYaml};
use yamlens_readers::Value;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node};

use crate::candidate::Candidate;
use crate::idioms::{is_boolean_word_in_place, is_octal_mode};
use crate::{Braces, Consumer, Idiom, Profile, Scalar};
pub(super) use clusters::is_for_a_tool;
use signs::Sign;
use types::{Coercion, Types};

pub(super) struct WellKnown {
    profile: Profile,
    /// Any one of these is enough.
    signs: &'static [Sign],
    /// Where the tool departs from its parser.
    departure: fn(&Scalar<'_>) -> Option<Idiom>,
    types: Option<&'static Types>,
    /// Paths at which the tool makes text of any scalar, whatever its types say.
    text_paths: &'static [&'static str],
}

/// In the order in which they are asked. Each parser was looked up in its tool's source, its list of dependencies or its
/// error messages.
pub(super) fn all() -> impl Iterator<Item = &'static dyn Consumer> {
    let tables = [ci::TOOLS, monitoring::TOOLS, clusters::TOOLS, talos::TOOLS, development::TOOLS, others::TOOLS];
    tables.into_iter().flatten().map(|tool| tool as &dyn Consumer)
}

const fn tool(name: &'static str, label: &'static str, reader: Reader, signs: &'static [Sign]) -> WellKnown {
    let prints_point_zero = matches!(reader, PyYaml | Ruamel | Psych | SnakeYaml);
    with_profile(Profile { prints_point_zero, ..Profile::new(name, label, Some(reader)) }, signs)
}

const fn with_profile(profile: Profile, signs: &'static [Sign]) -> WellKnown {
    WellKnown { profile, signs, departure: |_| None, types: None, text_paths: &[] }
}

impl WellKnown {
    const fn but(self, departure: fn(&Scalar<'_>) -> Option<Idiom>) -> Self {
        Self { departure, ..self }
    }

    const fn typed(self, types: &'static Types) -> Self {
        Self { types: Some(types), profile: Profile { structure: types, ..self.profile }, ..self }
    }

    const fn with_text_at(self, text_paths: &'static [&'static str]) -> Self {
        Self { text_paths, ..self }
    }

    const fn trimming_templates(self) -> Self {
        Self { profile: Profile { trims_templates: true, ..self.profile }, ..self }
    }

    /// The tool fills in `{{ … }}` itself, once it has parsed the file.
    const fn filling_braces(self) -> Self {
        Self { profile: Profile { braces: Braces::FilledAfterYaml, ..self.profile }, ..self }
    }
}

/// A row is only ever met in a table, which is what lets its profile be handed out for good.
impl Consumer for &'static WellKnown {
    fn profile(&self) -> &'static Profile {
        &self.profile
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        self.signs.iter().find_map(|sign| sign.seen_in(candidate))
    }

    fn field_of(&self, collection: Node<'_>, path: Path<'_>, inherited: Option<Field>, _: File<'_>) -> Option<Field> {
        if !path.0.is_empty() {
            return inherited;
        }
        let field = self.types?.of_document(collection)?;
        // A list under the same name is another kind of file.
        (collection.kind() == Kind::Mapping || field.accepts().sequence).then_some(field)
    }

    fn field_below(&self, field: &Field, path: Path<'_>) -> Option<Field> {
        if self.types?.is_untyped(path) { None } else { child_field(field, path.0.last()?) }
    }

    /// A tag such as `!reference` or `!include` stands for whatever the tool makes of it.
    fn computes(&self, value: Node<'_>) -> bool {
        self.types.is_some_and(|types| (types.computes)(value)) || value.tag().is_some_and(|tag| !tag.starts_with("!!"))
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        if self.text_paths.iter().any(|pattern| path.matches(pattern)) {
            return Some(Expectation::TEXT);
        }
        Some(self.types?.expectation(path, declared?))
    }

    fn outcome(&self, scalar: &Scalar<'_>, _file: File<'_>) -> Option<Otherwise> {
        let coercion = self.types?.coercion;
        if coercion == Coercion::Decodes && is_boolean_word_in_place(scalar) && !is_quoted_boolean(scalar) {
            // go-yaml v3 takes `yes` and `off` too, where the field is a boolean.
            return Some(Otherwise::Converted);
        }
        let refuses_booleans = coercion == Coercion::ConvertsNumbers;
        let is_refused = refuses_booleans && scalar.wants_string() && matches!(scalar.reading().1, Value::Bool(_));
        is_refused.then_some(Otherwise::Doubtful)
    }

    /// Python's `str` gives a boolean a capital letter.
    fn prints(&self, value: &Value) -> Option<String> {
        match (self.profile.reader?, value) {
            (PyYaml | Ruamel, Value::Bool(true)) => Some("True".into()),
            (PyYaml | Ruamel, Value::Bool(false)) => Some("False".into()),
            _ => None,
        }
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        let is_customary = is_boolean_word_in_place(scalar) || is_octal_mode(scalar);
        (self.departure)(scalar).or(is_customary.then_some(Idiom::Customary))
    }
}

fn is_quoted_boolean(scalar: &Scalar<'_>) -> bool {
    !scalar.is_guessed() && matches!(Reader::Yaml12.read(&scalar.text), Value::Bool(_))
}
