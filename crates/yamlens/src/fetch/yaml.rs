//! Reads Helm's own YAML files: an index, a `Chart.yaml` and the list of repositories.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use yamlens_consumers::chart::values;
use yamlens_model::file::parse_once;
use yamlens_model::value::Value;

pub(super) fn parse(text: &str) -> Result<Arc<Value>> {
    let source = parse_once(text);
    if let Some((refusal, _)) = source.refusal() {
        bail!("{refusal}");
    }
    if source.harmful_faults().next().is_some() {
        bail!("it is not YAML");
    }
    Ok(values::load(&source, Path::new("")))
}

/// The text of a scalar in a mapping. It is empty if there is none.
pub(super) fn text(mapping: &Value, key: &str) -> String {
    mapping.get(key).and_then(|value| values::printed(value)).unwrap_or_default()
}
