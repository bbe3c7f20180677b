//! GitLab CI configuration, which Ruby's Psych reads. Variables become strings, and nothing else is converted.

use std::sync::LazyLock;

use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::floats::digits_and_exponent;
use yamlens_model::path::Path;
use yamlens_readers::{Reader, Value};
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node};

use super::built_in_types;
use crate::candidate::{Candidate, sample};
use crate::idioms::{is_boolean_word_in_place, text_for_its_only_reader};
use crate::{Consumer, Grade, Idiom, Profile, Scalar, Strictness, Structure, Unsupported};

const JUDGE: &str = "GitLab";

static TYPES: LazyLock<Field> = LazyLock::new(|| built_in_types::compile("gitlab-ci", include_str!("types.json")));

pub(super) struct GitLabCi;

/// GitLab looks at a key that begins with a dot only where a job takes it in, and that job may overrule it.
fn is_hidden(path: Path<'_>) -> bool {
    path.keys().next().is_some_and(|key| key.starts_with('.'))
}

fn refusal(path: Path<'_>) -> Otherwise {
    if is_hidden(path) { Otherwise::Doubtful } else { Otherwise::RejectedBy(JUDGE) }
}

impl Consumer for GitLabCi {
    fn profile(&self) -> &'static Profile {
        const {
            &Profile {
                prints_point_zero: true,
                structure: &GitLabCi,
                ..Profile::new("gitlab-ci", "GitLab CI", Some(Reader::Psych))
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        if candidate.stem().ends_with("gitlab-ci") {
            return Some("it has that file name".into());
        }
        if candidate.folders().take(2).eq(["ci", ".gitlab"]) {
            return Some("it is in `.gitlab/ci`".into());
        }
        let in_folder = || candidate.folders().take(3).any(|name| name == ".gitlab" || name == ".gitlab-ci");
        let is_job = |job: Node<'_>| job.get("script").is_some() && (job.get("stage").is_some() || in_folder());
        sample(candidate.root, Kind::Mapping).any(is_job).then(|| "it has jobs with a `script`".into())
    }

    fn field_of(&self, _: Node<'_>, path: Path<'_>, inherited: Option<Field>, _: File<'_>) -> Option<Field> {
        if path.0.is_empty() { Some(TYPES.clone()) } else { inherited }
    }

    fn computes(&self, value: Node<'_>) -> bool {
        value.tag().is_some_and(|tag| tag == "!reference")
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        let accepts = declared.filter(|accepts| Accepts { null: true, ..*accepts } != Accepts::ANY)?;
        let is_variable = accepts.string && accepts.integer;
        Some(if is_variable { Expectation::TEXT } else { Expectation::new(accepts, refusal(path)) })
    }

    fn outcome(&self, scalar: &Scalar<'_>, _file: File<'_>) -> Option<Otherwise> {
        let is_in_matrix = scalar.path.keys().rev().skip(1).take(2).eq(["matrix", "parallel"]);
        (is_in_matrix && matches!(scalar.reading().1, Value::Float(_) | Value::Bool(_))).then(|| refusal(scalar.path))
    }

    fn unsupported(&self, scalar: &Scalar<'_>) -> Option<Unsupported> {
        // `safe_load` fails on a date wherever it stands, even under a hidden key.
        (scalar.reading().1 == Value::Timestamp)
            .then_some(Unsupported::Rejects("is a date to Psych, and GitLab loads none"))
    }

    /// Ruby gives very small and very large floats an exponent of at least two digits.
    fn prints(&self, number: &Value) -> Option<String> {
        let Value::Float(float) = *number else { return None };
        let is_written_out = float == 0.0 || float.abs() >= 1e-4 && (float.abs() < 1e15 || float.fract() != 0.0);
        if is_written_out {
            return None;
        }
        let (digits, exponent) = digits_and_exponent(float)?;
        Some(format!("{digits}e{exponent:+03}"))
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        is_boolean_word_in_place(scalar).then_some(Idiom::Customary).or_else(|| text_for_its_only_reader(scalar))
    }
}

impl Structure for GitLabCi {
    fn strictness(&self, _field: &Field, path: Path<'_>, _file: File<'_>) -> Strictness {
        let shapes = if is_hidden(path) { Grade::SNAPSHOT } else { Grade::REJECTED };
        Strictness { shapes, ..Strictness::all(JUDGE, Grade::OFF) }
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        path.0.len() <= 1
    }
}
