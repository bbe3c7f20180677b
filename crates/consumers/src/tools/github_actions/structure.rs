//! How strictly GitHub takes the structure of a workflow or an action.

use std::sync::LazyLock;

use yamlens_model::Severity;
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::validation::{Validation, Validations};
use yamlens_schema::Field;
use yamlens_syntax::Node;

use super::{JUDGE, is_in_event_settings, is_in_place};
use crate::{Grade, Reference, Strictness, Structure};

static VALIDATIONS: LazyLock<Validations> = LazyLock::new(|| Validations::parse(include_str!("validation.txt")));

/// The keys that say which form a job or a step has, or that a form needs.
const DECIDING_KEYS: [&str; 4] = ["run", "runs-on", "wait-all", "shell"];

/// Fields that are read before any expression is worked out.
const WITHOUT_EXPRESSIONS: [&str; 16] = [
    "permissions",
    "permissions/*",
    "defaults/run/*",
    "jobs",
    "jobs/*",
    "jobs/*/permissions",
    "jobs/*/permissions/*",
    "jobs/*/needs",
    "jobs/*/needs/*",
    "jobs/*/uses",
    "jobs/*/with",
    "jobs/*/steps",
    "jobs/*/steps/*",
    "jobs/*/steps/*/uses",
    "jobs/*/steps/*/id",
    "runs/steps/*/uses",
];

pub(super) struct WorkflowParser;

impl Structure for WorkflowParser {
    fn strictness(&self, field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        let mut strictness = match is_in_place(file) {
            false => Strictness { missing_fields: Grade::OFF, ..Strictness::all(JUDGE, Grade::GUESSED) },
            true if is_in_event_settings(path) => Strictness::all(JUDGE, Grade::SNAPSHOT),
            true if field.constraints().values.is_some() => Strictness::all(JUDGE, Grade::REJECTED_UNLESS_NEWER),
            true => Strictness { values: Grade::REJECTED, ..Strictness::all(JUDGE, Grade::REJECTED_UNLESS_NEWER) },
        };
        // To the parser a key is there even when its value is empty.
        let is_there_but_empty = |key: &str| path.value().and_then(|mapping| mapping.get(key)).is_some_and(is_empty);
        if field.required().into_iter().chain(DECIDING_KEYS).any(is_there_but_empty) {
            strictness.missing_fields = Grade::OFF;
        }
        if is_in_place(file) && (path.matches("jobs/*/with") || path.matches("jobs/*/with/*")) {
            return with_inputs_in_any_case(field, path);
        }
        strictness
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        path.0.is_empty() || path.matches("jobs/*")
    }

    fn reference(&self, path: Path<'_>, is_key: bool, file: File<'_>) -> Option<Reference> {
        let is_need = !is_key && (path.matches("jobs/*/needs") || path.matches("jobs/*/needs/*"));
        (is_need && is_in_place(file)).then_some(Reference {
            section: "jobs",
            name_in: |name| Some(name),
            grade: Grade::REJECTED,
        })
    }

    fn unsupported_variable(
        &self,
        _field: &Field,
        path: Path<'_>,
        value: Node<'_>,
        file: File<'_>,
    ) -> Option<(Severity, &'static str)> {
        // An expression that is only a string in quotes is that string.
        let (_, expression) = value.written().split_once("${{")?;
        if !is_in_place(file) {
            return None;
        }
        if expression.trim_start().starts_with('\'') {
            return None;
        }
        if WITHOUT_EXPRESSIONS.iter().any(|pattern| path.matches(pattern)) {
            return Some((Severity::Error, "takes no `${{ }}` expression"));
        }
        let is_filter = is_in_event_settings(path) && !path.keys().any(|key| key == "inputs");
        is_filter.then_some((Severity::Warning, "is read before any `${{ }}` expression is worked out"))
    }

    fn validation(&self, _collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        if path.0.is_empty() { VALIDATIONS.get("File") } else { None }
    }
}

fn is_empty(value: Node<'_>) -> bool {
    let value = value.resolved().unwrap_or(value);
    value.children().next().is_none() && matches!(&*value.text(), "" | "~" | "null" | "[]")
}

/// The inputs of a called workflow are all known, and their names count in any case.
fn with_inputs_in_any_case(inputs: &Field, path: Path<'_>) -> Strictness {
    let mut strictness = Strictness::all(JUDGE, Grade::REJECTED);
    if inputs.properties().iter().any(|input| input.name.eq_ignore_ascii_case(path.last_key())) {
        strictness.unknown_fields = Grade::OFF;
    }
    let given: Vec<Node<'_>> =
        path.value().into_iter().flat_map(Node::children).filter_map(|entry| entry.key).collect();
    let is_given_in_other_case =
        |name: &&str| given.iter().any(|key| key.text() != *name && key.text().eq_ignore_ascii_case(name));
    if inputs.required().iter().any(is_given_in_other_case) {
        strictness.missing_fields = Grade::OFF;
    }
    strictness
}
