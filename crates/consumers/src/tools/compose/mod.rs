//! Compose files. Docker Compose reads them with go-yaml v3; the Python one before it used PyYAML.

mod structure;

use yamlens_languages::{Language, compose};
use yamlens_model::expectation::{Expectation, Meaning, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::{Path, Step};
use yamlens_readers::{Reader, Value, go_float};
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node};

use crate::Scalar;
use crate::candidate::{Candidate, RECOGNISED_WITHIN, sample};
use crate::idioms::{is_boolean_word_in_place, is_octal_mode};
use crate::{Consumer, Idiom, Keys, Profile, RepeatedKey, Unsupported};

/// Mappings whose values may be numbers or booleans, and reach the container as text.
const TEXT_MAPPINGS: [&str; 8] =
    ["environment", "labels", "args", "annotations", "options", "driver_opts", "storage_opt", "sysctls"];

/// Further mappings from the user's own names to texts.
const ANY_KEYS: [&str; 4] = ["extra_hosts", "additional_contexts", "ssh", "aux_addresses"];

/// The files that Compose loads first. Any other may be merged into one of these.
const BASE_FILES: [&str; 4] = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

/// When it merges these, Compose makes a list of whatever it finds.
const LOOSELY_MERGED: [&str; 15] = [
    "additional_contexts",
    "annotations",
    "args",
    "depends_on",
    "dns",
    "dns_opt",
    "dns_search",
    "env_file",
    "environment",
    "extra_hosts",
    "labels",
    "models",
    "networks",
    "sysctls",
    "tmpfs",
];

const JUDGE: &str = "Compose";
const REJECTED: Otherwise = Otherwise::RejectedBy(JUDGE);

const DURATIONS: [&str; 8] =
    ["stop_grace_period", "interval", "timeout", "start_period", "start_interval", "delay", "window", "monitor"];
const SIZES: [&str; 8] =
    ["mem_limit", "mem_reservation", "memswap_limit", "mem_swappiness", "shm_size", "memory", "size", "rate"];

/// Fields for a number or a boolean in which a string may also be something else, such as `all` or `8000-8010`.
const FREE_STRINGS: [&str; 9] =
    ["count", "published", "mode", "umask", "group_add", "provenance", "sbom", "value", "manual"];

pub(super) struct Compose;

fn has_compose_name(file: File<'_>) -> bool {
    file.name().starts_with("docker-compose") || file.name().split(['.', '-', '_']).any(|word| word == "compose")
}

/// Whether the value at `path` may be merged with another before Compose validates it.
fn is_merged(path: Path<'_>, file: File<'_>) -> bool {
    let service = path.0.get(2).map(|setting| setting.collection).or_else(|| path.value());
    let extends = service.is_some_and(|service| service.get_within(RECOGNISED_WITHIN, "extends").is_some());
    let includes = path.0.first().is_some_and(|top| top.collection.get_within(RECOGNISED_WITHIN, "include").is_some());
    !BASE_FILES.contains(&file.name()) || extends || (includes && path.0.len() > 1)
}

fn is_merged_loosely(path: Path<'_>, file: File<'_>) -> bool {
    let is_loose = |step: &Step<'_>| LOOSELY_MERGED.iter().any(|name| step.is(name));
    path.0.len() > 2 && path.0.last().is_some_and(is_loose) && is_merged(path, file)
}

/// The name of the mapping of texts that `path` leads to a value of.
fn mapping_of(path: Path<'_>) -> Option<&'static str> {
    let [_, _, .., mapping, entry] = path.0 else { return None };
    TEXT_MAPPINGS.into_iter().find(|name| entry.key.is_some() && mapping.is(name))
}

fn takes_no_booleans(mapping: &str, path: Path<'_>) -> bool {
    matches!(mapping, "driver_opts" | "storage_opt") || path.matches("**/logging/options/*")
}

fn is_port(path: Path<'_>) -> bool {
    path.matches("services/*/ports/*") || path.matches("services/*/expose/*")
}

/// The specification lets most fields be a string, so that a variable can stand there. Compose then parses that string.
fn language_of_strings(path: Path<'_>, accepts: Accepts) -> Option<&'static Language> {
    let key = path.last_key();
    // Under these, the keys are the user's own.
    let is_named_by_user = |parent: &str| TEXT_MAPPINGS.contains(&parent) || ANY_KEYS.contains(&parent);
    let parent = path.0.get(2..).and_then(|within| Path(within).keys().nth_back(1));
    if !accepts.string || FREE_STRINGS.contains(&key) || parent.is_some_and(is_named_by_user) {
        return None;
    }
    match accepts {
        _ if DURATIONS.contains(&key) => Some(&compose::DURATION),
        _ if SIZES.contains(&key) => Some(&compose::SIZE),
        Accepts { boolean: true, integer: false, .. } => Some(&compose::SWITCH),
        Accepts { boolean: false, fraction: true, .. } => Some(&compose::NUMBER),
        Accepts { boolean: false, integer: true, .. } => Some(&compose::INTEGER),
        _ => None,
    }
}

impl Consumer for Compose {
    fn profile(&self) -> &'static Profile {
        const {
            &Profile {
                keys: Keys::Rejected,
                parses_strings: true,
                structure: &structure::Loader,
                second_reader: Some((Reader::PyYaml, "the older Python Compose")),
                repeated_key: Some(RepeatedKey::Rejected("Compose")),
                rejects_second_merge: true,
                unescapes_quoted_commands: true,
                ..Profile::new("compose", "Compose", Some(Reader::GoYamlV3))
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let services = candidate.get("services").filter(|services| services.kind() != Kind::Sequence)?;
        let stem = candidate.stem();
        if has_compose_name(candidate.file) {
            return Some("it has `services`, and that file name".into());
        }
        // Other files have `services` with an `image` too, but then they have further sections.
        let known = ["services", "version", "name", "volumes", "networks", "secrets", "configs", "include"];
        let mut keys = candidate.root?.children().filter_map(|child| child.key).map(Node::written);
        let is_service = |service: Node<'_>| service.get_text("image").is_some() || service.get("build").is_some();
        let fits = !stem.contains("values") && keys.all(|key| known.contains(&key) || key.starts_with("x-"));
        (fits && sample(Some(services), Kind::Mapping).any(is_service))
            .then(|| "its `services` have an `image` or a `build`".into())
    }

    fn field_of(
        &self,
        _collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        _file: File<'_>,
    ) -> Option<Field> {
        if path.0.is_empty() { Some(yamlens_schema::compose()) } else { inherited }
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        let accepts = declared?;
        if accepts.string && accepts.integer && (mapping_of(path).is_some() || is_port(path)) {
            let text = Expectation::new(Accepts { null: accepts.null, ..Accepts::STRING }, Otherwise::Converted);
            return Some(text.in_language(path.matches("services/*/ports/*").then_some(&compose::PORT_MAPPING)));
        }
        // The specification lets this be a string, but Compose cannot decode one.
        let accepts = if path.matches("services/*/volumes/*/tmpfs/mode") { Accepts::INTEGER } else { accepts };
        let meaning = if path.last_key() == "mode" && accepts.integer { Meaning::FileMode } else { Meaning::Plain };
        Some(Expectation::new(accepts, REJECTED).meaning(meaning).in_language(language_of_strings(path, accepts)))
    }

    fn outcome(&self, scalar: &Scalar<'_>, file: File<'_>) -> Option<Otherwise> {
        let expectation = scalar.expectation?;
        if expectation.otherwise != Otherwise::Converted {
            return is_merged_loosely(scalar.path, file).then_some(Otherwise::Doubtful);
        }
        let is_refused = match scalar.reading().1 {
            Value::Bool(_) => mapping_of(scalar.path).is_none_or(|name| takes_no_booleans(name, scalar.path)),
            Value::Float(_) | Value::Str => is_port(scalar.path),
            _ => false,
        };
        is_refused.then_some(REJECTED)
    }

    fn computes(&self, value: Node<'_>) -> bool {
        value.tag().is_some_and(|tag| tag == "!reset")
    }

    fn unsupported(&self, scalar: &Scalar<'_>) -> Option<Unsupported> {
        // Compose 5 prints a date in a mapping of texts as Go does. Compose 2 takes none there either.
        let is_refused = scalar.expectation.is_some_and(|field| field.otherwise == REJECTED && field.accepts.string);
        (is_refused && scalar.reading().1 == Value::Timestamp)
            .then_some(Unsupported::Rejects("is a date to go-yaml v3, and Compose takes none for a string"))
    }

    fn rejects_null(&self, path: Path<'_>, file: File<'_>) -> bool {
        // A null leaves the value of an earlier file or an extended service.
        !is_merged(path, file)
    }

    fn prints(&self, number: &Value) -> Option<String> {
        if let Value::Float(float) = number { Some(go_float(*float)) } else { None }
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        // The Python Compose refuses a bare `no` here, so a file that has one is not given to it.
        let is_restart_policy = scalar.text == "no" && scalar.path.matches("services/*/restart");
        (is_restart_policy || is_octal_mode(scalar) || is_boolean_word_in_place(scalar)).then_some(Idiom::Customary)
    }

    fn knows_tag(&self, tag: &str) -> bool {
        tag == "!override"
    }
}
