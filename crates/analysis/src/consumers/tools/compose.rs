//! Compose files. Docker Compose reads them with go-yaml v3; the Python one before it used PyYAML.

use yamlens_readers::{Reader, Value, go_float};
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node};

use crate::consumers::Scalar;
use crate::consumers::idioms::{is_boolean_word_in_place, is_octal_mode};
use crate::consumers::recognition::{Candidate, sample};
use crate::consumers::{Consumer, Idiom, Keys, Profile};
use crate::model::expectation::{Expectation, Meaning, Otherwise};
use crate::model::file::File;
use crate::model::path::Path;

/// Mappings whose values may be numbers or booleans, and reach the container as text.
const TEXT_MAPPINGS: [&str; 7] = ["environment", "labels", "args", "annotations", "options", "driver_opts", "sysctls"];

/// The files that Compose loads first. Any other may be merged into one of these.
const BASE_FILES: [&str; 4] = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

pub(super) struct Compose;

impl Consumer for Compose {
    fn profile(&self) -> &'static Profile {
        const { &Profile { keys: Keys::Rejected, ..Profile::new("compose", "Compose", Some(Reader::GoYamlV3)) } }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let services = candidate.get("services").filter(|services| services.kind() != Kind::Sequence)?;
        let stem = candidate.stem();
        if stem.starts_with("docker-compose") || stem.split(['.', '-', '_']).any(|word| word == "compose") {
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
        let in_text_mapping = matches!(path.0, [.., mapping, entry] if entry.key.is_some() && TEXT_MAPPINGS.iter().any(|name| mapping.is(name)));
        if accepts.string
            && accepts.integer
            && (in_text_mapping || path.matches("services/*/ports/*") || path.matches("services/*/expose/*"))
        {
            return Some(Expectation::new(Accepts { null: accepts.null, ..Accepts::STRING }, Otherwise::Converted));
        }
        let meaning = if path.last_key() == "mode" && accepts.integer { Meaning::FileMode } else { Meaning::Plain };
        Some(Expectation::new(accepts, Otherwise::RejectedBy("Compose")).meaning(meaning))
    }

    fn rejects_null(&self, path: Path<'_>, file: File<'_>) -> bool {
        // Compose validates after merging, and a null leaves the value of an earlier file or an extended service.
        let extends = path.0.get(2).is_some_and(|setting| setting.collection.get("extends").is_some());
        BASE_FILES.contains(&file.name()) && !extends
    }

    fn prints(&self, number: &Value) -> Option<String> {
        if let Value::Float(float) = number { Some(go_float(*float)) } else { None }
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        (is_octal_mode(scalar) || is_boolean_word_in_place(scalar)).then_some(Idiom::Customary)
    }

    fn knows_tag(&self, tag: &str) -> bool {
        tag == "!override"
    }
}
