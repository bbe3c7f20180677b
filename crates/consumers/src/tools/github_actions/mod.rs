//! GitHub Actions workflows and actions: YAML 1.2, with numbers and booleans turned into strings where they are used.

mod called_workflow;
mod structure;

use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::place::child_field;
use yamlens_readers::{Reader, Value};
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::Node;

use crate::candidate::{Candidate, RECOGNISED_WITHIN};
use crate::idioms::text_for_its_only_reader;
use crate::{Braces, Consumer, Idiom, Profile, RepeatedKey, Scalar, Unsupported};

const JUDGE: &str = "GitHub";
const REJECTED: Otherwise = Otherwise::RejectedBy(JUDGE);

/// Keys that hold the user's own names and values.
const FREE_FORM: [&str; 5] = ["with", "env", "matrix", "outputs", "secrets"];

/// Fields that take one of a few words, so that no converted number or boolean fits.
const CHOICES: [&str; 7] = [
    "on",
    "permissions",
    "permissions/*",
    "jobs/*/permissions",
    "jobs/*/permissions/*",
    "jobs/*/secrets",
    "on/workflow_call/inputs/*/type",
];

/// Keys whose text, or that of whose items, may not be empty. To any other text field, a null is the empty text.
const NEVER_EMPTY: [&str; 14] = [
    "runs-on", "labels", "group", "needs", "uses", "id", "shell", "cron", "ports", "volumes", "username", "password",
    "using", "main",
];

/// Other services read the same kind of file with parsers of their own, which take more.
const FOLDERS_OF_OTHER_SERVICES: [&str; 3] = [".gitea", ".forgejo", ".gitverse"];

/// The significant digits with which the runner prints a number.
const DIGITS: usize = 15;

pub(super) struct GitHubActions;

fn is_in_workflows(file: File<'_>) -> bool {
    file.folder().is_some_and(|folder| folder.ends_with(".github/workflows"))
}

fn is_action(file: File<'_>) -> bool {
    matches!(file.name(), "action.yml" | "action.yaml")
}

/// Whether GitHub reads the file as it lies. A copy elsewhere may be an excerpt, or a generator's input.
fn is_in_place(file: File<'_>) -> bool {
    is_in_workflows(file) || (is_action(file) && file.nesting == 0 && !is_for_other_service(file))
}

fn is_for_other_service(file: File<'_>) -> bool {
    file.folder().into_iter().flatten().any(|name| FOLDERS_OF_OTHER_SERVICES.iter().any(|other| name == *other))
}

/// In the settings of most events, the service passes over what it does not know. Only its editor's parser objects.
fn is_in_event_settings(path: Path<'_>) -> bool {
    matches!(path.0, [on, event, _, ..] if on.is("on") && !event.is("workflow_call"))
}

fn is_free_form(path: Path<'_>) -> bool {
    let is_input = path.matches("on/*/inputs/*/*") || path.matches("inputs/*/*");
    !is_input && path.keys().rev().skip(1).any(|key| FREE_FORM.contains(&key))
}

/// What the `default` of an input must be. Only those of a called workflow are held to their `type`.
fn default_of_input(path: Path<'_>) -> Option<Expectation> {
    let accepts = match path.0.last()?.collection.get_text("type").as_deref() {
        Some("boolean") => Accepts::BOOLEAN,
        Some("number") => Accepts::NUMBER,
        _ => return Some(Expectation::TEXT),
    };
    Some(Expectation::new(accepts, if is_in_event_settings(path) { Otherwise::Converted } else { REJECTED }))
}

impl Consumer for GitHubActions {
    fn profile(&self) -> &'static Profile {
        const {
            let profile = Profile::new("github-actions", "GitHub Actions", Some(Reader::Yaml12));
            &Profile {
                types_by_path: true,
                ignores_tags: true,
                rejects_tags: true,
                structure: &structure::WorkflowParser,
                keys_ignore_case: true,
                repeated_key: Some(RepeatedKey::Rejected("GitHub")),
                braces: Braces::NeedDollar,
                ..profile
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let (has_on, has_jobs) = (candidate.has("on"), candidate.has("jobs"));
        let reason = match candidate.get("runs") {
            _ if is_in_workflows(candidate.file) && (has_on || has_jobs) => "it is in `.github/workflows`",
            _ if has_on && has_jobs => "it has `on` and `jobs`",
            Some(runs) if runs.get("using").is_some() => "it has `runs.using`",
            Some(_) if is_action(candidate.file) => "it has `runs`, and that file name",
            _ if is_in_workflows(candidate.file) => "it is in `.github/workflows`, though it has no jobs",
            _ => return None,
        };
        Some(reason.into())
    }

    fn parses_as_written(&self, file: File<'_>) -> bool {
        is_in_workflows(file) && file.nesting == 0
    }

    fn field_of(
        &self,
        collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        file: File<'_>,
    ) -> Option<Field> {
        let has = |key| collection.get_within(RECOGNISED_WITHIN, key).is_some();
        match path.0 {
            [] if is_for_other_service(file) => None,
            [] if has("runs") && !has("jobs") => Some(yamlens_schema::github_action()),
            [] if has("on") || has("jobs") => Some(yamlens_schema::github_workflow()),
            [jobs, _, with] if jobs.is("jobs") && with.is("with") => {
                called_workflow::inputs(with.collection, file).or(inherited)
            }
            _ => inherited,
        }
    }

    fn field_below(&self, field: &Field, path: Path<'_>) -> Option<Field> {
        let below = child_field(field, path.0.last()?)?;
        // The service lets an event that has no settings have a mapping all the same.
        let accepts = below.accepts();
        let is_bare_event = path.matches("on/*") && !accepts.mapping && !accepts.sequence && !accepts.string;
        (!is_bare_event).then_some(below)
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        if path.matches("on/*/inputs/*/default") {
            return default_of_input(path);
        }
        if path.matches("inputs/*/required") {
            // The runner never reads this of an action.
            return Some(Expectation::new(Accepts::BOOLEAN, Otherwise::Converted));
        }
        let Some(accepts) = declared else { return is_free_form(path).then_some(Expectation::TEXT) };
        let takes_any_scalar = Accepts { string: true, boolean: true, null: true, ..Accepts::NUMBER };
        let is_condition = path.last_key() == "if" && !is_free_form(path);
        // A workflow of another repository may take a number, a boolean or text.
        let is_unknown_input = path.matches("jobs/*/with/*") && accepts.string && accepts.boolean;
        let is_choice = CHOICES.iter().any(|pattern| path.matches(pattern));
        Some(match accepts {
            _ if is_condition || is_unknown_input => Expectation::new(takes_any_scalar, REJECTED),
            Accepts { string: true, .. } if !is_choice => Expectation::TEXT,
            _ if is_in_event_settings(path) && path.last_key() != "required" && path.last_key() != "schedule" => {
                Expectation::new(Accepts { null: true, ..accepts }, Otherwise::Doubtful)
            }
            _ => Expectation::new(accepts, REJECTED),
        })
    }

    fn rejects_null(&self, _path: Path<'_>, file: File<'_>) -> bool {
        is_in_place(file)
    }

    fn outcome(&self, scalar: &Scalar<'_>, file: File<'_>) -> Option<Otherwise> {
        if !is_in_place(file) {
            return None;
        }
        let is_never_empty = NEVER_EMPTY.contains(&scalar.path.last_key()) && !is_free_form(scalar.path);
        (is_never_empty && scalar.reading().1 == Value::Null).then_some(REJECTED)
    }

    fn unsupported(&self, scalar: &Scalar<'_>) -> Option<Unsupported> {
        let has_radix = scalar.is_guessed() && (scalar.text.starts_with("0x") || scalar.text.starts_with("0o"));
        let number = scalar.reading().1.as_f64()?;
        if !has_radix {
            return None;
        }
        if number > f64::from(u32::MAX) {
            return Some(Unsupported::Rejects("is a number to GitHub, which has only 32 bits for one in that base"));
        }
        (number > f64::from(i32::MAX)).then_some(Unsupported::Changes(
            "is a negative number to GitHub, which has only 32 bits for one in that base",
        ))
    }

    fn unsupported_merge(&self, path: Path<'_>, file: File<'_>) -> Option<Unsupported> {
        const REASON: &str = "merges nothing, since GitHub has aliases but no merge keys";
        // Where any key is taken, `<<` is one more.
        let takes_any_key = match path.0 {
            [] => is_action(file),
            [on, event, ..] if on.is("on") => !event.is("workflow_call"),
            [inputs, ..] if inputs.is("inputs") => true,
            [outputs] if outputs.is("outputs") => true,
            _ => path.keys().rev().skip(1).any(|key| key == "matrix"),
        };
        is_in_place(file).then_some(if takes_any_key {
            Unsupported::Changes(REASON)
        } else {
            Unsupported::Rejects(REASON)
        })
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
        let takes_text = scalar.expectation.is_none_or(|expectation| expectation.accepts.string);
        if takes_text { text_for_its_only_reader(scalar) } else { None }
    }
}
