//! Turns the text of a schema into JSON.

use std::path::Path;

use serde_json::Value as Json;
use yamlens_model::file::parse_once;
use yamlens_model::value::{KeyNames, Loader};
use yamlens_readers::Reader;
use yamlens_syntax::Node;
use yamlens_workspace::FileId;

/// A schema repeats its parts far more than other documents do.
const MAX_ALIASED_VALUES: usize = 1_000_000;

pub(super) fn to_json(node: Node<'_>, reader: Reader) -> Json {
    Loader::new(FileId::new(Path::new("")), reader, KeyNames::AsWritten)
        .with_alias_budget(MAX_ALIASED_VALUES)
        .load(node)
        .to_json()
}

/// Reads a schema that is written in JSON or in YAML.
pub(super) fn parse_schema(text: &str) -> Result<Json, String> {
    let as_json = serde_json::from_str(text);
    if as_json.is_ok() || text.trim_start().starts_with("{\"") {
        return as_json.map_err(|error| format!("it is not JSON: {error}"));
    }
    let source = parse_once(text);
    if let Some((refusal, _)) = source.refusal() {
        return Err(refusal.to_string());
    }
    if let Some(fault) = source.harmful_faults().next() {
        return Err(format!("line {} is neither JSON nor YAML", source.rope().byte_to_line(fault.span.start) + 1));
    }
    Ok(to_json(source.roots().next().ok_or("it is empty")?, Reader::Yaml12))
}
