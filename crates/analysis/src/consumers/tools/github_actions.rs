//! GitHub Actions workflows and actions: YAML 1.2, with numbers and booleans turned into strings where they are used.

use yamlens_readers::{Reader, Value};
use yamlens_schema::Accepts;

use crate::consumers::Scalar;
use crate::consumers::idioms::is_text_for_its_only_reader;
use crate::consumers::recognition::Candidate;
use crate::consumers::{Consumer, Idiom, Profile};
use crate::model::expectation::{Expectation, Otherwise};
use crate::model::path::Path;

/// Keys that hold the user's own names and values.
const FREE_FORM: [&str; 5] = ["with", "env", "matrix", "outputs", "secrets"];

/// Nothing is turned into a number or a boolean, so these fields reject a string.
const STRICT_FIELDS: [(&str, Accepts); 8] = [
    ("jobs/*/timeout-minutes", Accepts::NUMBER),
    ("jobs/*/steps/*/timeout-minutes", Accepts::NUMBER),
    ("jobs/*/strategy/max-parallel", Accepts::NUMBER),
    ("jobs/*/strategy/fail-fast", Accepts::BOOLEAN),
    ("jobs/*/continue-on-error", Accepts::BOOLEAN),
    ("jobs/*/steps/*/continue-on-error", Accepts::BOOLEAN),
    ("jobs/*/concurrency/cancel-in-progress", Accepts::BOOLEAN),
    ("concurrency/cancel-in-progress", Accepts::BOOLEAN),
];

/// The significant digits with which the runner prints a number.
const DIGITS: usize = 15;

pub(super) struct GitHubActions;

impl Consumer for GitHubActions {
    fn profile(&self) -> &'static Profile {
        const {
            let profile = Profile::new("github-actions", "GitHub Actions", Some(Reader::Yaml12));
            &Profile { types_by_path: true, ignores_tags: true, rejects_tags: true, ..profile }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        if candidate.folders().take(2).eq(["workflows", ".github"]) {
            Some("it is in `.github/workflows`".into())
        } else if candidate.has("on") && candidate.has("jobs") {
            Some("it has `on` and `jobs`".into())
        } else {
            candidate.get("runs")?.get("using").map(|_| "it has `runs.using`".into())
        }
    }

    fn expectation(&self, path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        if let Some((_, accepts)) = STRICT_FIELDS.iter().find(|(pattern, _)| path.matches(pattern)) {
            return Some(Expectation::new(*accepts, Otherwise::RejectedBy("GitHub")));
        }
        let is_free_form = path.keys().rev().skip(1).any(|key| FREE_FORM.contains(&key));
        let accepts = match path.last_key() {
            _ if is_free_form => Accepts::STRING,
            "default" => match path.0.last()?.collection.get_text("type").as_deref() {
                Some("boolean") => Accepts::BOOLEAN,
                Some("number") => Accepts::NUMBER,
                _ => Accepts::STRING,
            },
            "name" | "run" | "runs-on" | "options" | "branches" | "branches-ignore" | "tags" | "tags-ignore"
            | "ports" => Accepts::STRING,
            "required" => Accepts::BOOLEAN,
            _ => return None,
        };
        Some(Expectation::new(accepts, Otherwise::Converted))
    }

    /// Every number is a double, printed in .NET's `G15` format.
    fn prints(&self, number: &Value) -> Option<String> {
        let rounded = format!("{:.*e}", DIGITS - 1, number.as_f64()?);
        let (digits, exponent) = rounded.split_once('e')?;
        let exponent: i32 = exponent.parse().ok()?;
        if (-4..DIGITS as i32).contains(&exponent) {
            return Some(rounded.parse::<f64>().ok()?.to_string());
        }
        Some(format!("{}E{exponent:+03}", digits.trim_end_matches('0').trim_end_matches('.')))
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        if scalar.is_key && scalar.path.matches("on") {
            return Some(Idiom::Required);
        }
        // In a field that takes a boolean, `yes` is no boolean here.
        is_text_for_its_only_reader(scalar)
            .filter(|_| scalar.expectation.is_none_or(|expectation| expectation.accepts.string))
    }
}
