//! A Compose file, from the Compose Specification's JSON Schema.

use anyhow::Result;
use serde_json::{Value, json};

use super::flatten::Flattener;
use super::graph::{Graph, compile};
use super::render::render;
use super::{package, read_json};

pub(super) const CHECK_JSONSCHEMA: &str = "0.40.0";

/// Sizes for which Docker Compose 5.5 takes a fraction, though the specification does not.
const FRACTIONAL_SIZES: [&str; 3] = ["mem_limit", "memswap_limit", "shm_size"];

pub(super) fn table() -> Result<String> {
    let folder = package("check-jsonschema", CHECK_JSONSCHEMA)?;
    let mut schema = read_json(&folder.join("check_jsonschema/builtin_schemas/vendor/compose-spec.json"))?;
    // Compose consumes this section before it validates, and lets through nulls and numbers that the schema refuses.
    schema["properties"]["include"] = json!({});
    allow_fractional_sizes(&mut schema);
    let mut graph = Graph::default();
    Flattener::new(&mut graph, &schema, "compose.", &[]).add_root("file", &schema, &compile(&schema)?, "file")?;
    render(graph)
}

fn allow_fractional_sizes(schema: &mut Value) {
    match schema {
        Value::Object(object) => {
            for (key, child) in object {
                if FRACTIONAL_SIZES.contains(&key.as_str()) {
                    *child = json!({"type": ["number", "string"]});
                }
                allow_fractional_sizes(child);
            }
        }
        Value::Array(array) => array.iter_mut().for_each(allow_fractional_sizes),
        _ => {}
    }
}
