//! GitHub Actions workflows and actions: YAML 1.2, with numbers and booleans turned into strings where they are used.

use yamlens_readers::Reader;
use yamlens_schema::Accepts;

use super::{Candidate, Consumer, Idiom, Profile, is_text_for_its_only_reader};
use crate::expectation::{Expectation, Otherwise};
use crate::place::Path;
use crate::scalar::Scalar;

/// Keys that hold the user's own names and values.
const FREE_FORM: [&str; 5] = ["with", "env", "matrix", "outputs", "secrets"];

pub(super) struct GitHubActions;

impl Consumer for GitHubActions {
    fn profile(&self) -> &'static Profile {
        const { &Profile { types_by_path: true, ..Profile::new("github-actions", "GitHub Actions", Some(Reader::Yaml12)) } }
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
        let is_free_form = path.keys().rev().skip(1).any(|key| FREE_FORM.contains(&key));
        let accepts = match path.last_key() {
            _ if is_free_form => Accepts::STRING,
            "name" | "run" | "runs-on" | "default" | "options" | "branches" | "branches-ignore" | "tags"
            | "tags-ignore" | "ports" => Accepts::STRING,
            "timeout-minutes" | "max-parallel" => Accepts::NUMBER,
            "required" | "continue-on-error" | "fail-fast" | "cancel-in-progress" => Accepts::BOOLEAN,
            _ => return None,
        };
        Some(Expectation::new(accepts, Otherwise::Converted))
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
