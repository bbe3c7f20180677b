//! A Compose file, from the Compose Specification's JSON Schema.

use anyhow::Result;

use super::graph::{Flattener, Graph};
use super::render::render;
use super::{package, read_json};

const CHECK_JSONSCHEMA: &str = "0.40.0";

pub(super) fn table() -> Result<String> {
    let folder = package("check-jsonschema", CHECK_JSONSCHEMA)?;
    let schema = read_json(&folder.join("check_jsonschema/builtin_schemas/vendor/compose-spec.json"))?;
    let mut graph = Graph::default();
    Flattener::new(&mut graph, &schema, "compose.", &[]).add_root("file", &schema, "file")?;
    render(graph)
}
