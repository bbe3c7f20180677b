//! Field types that a consumer states as a JSON Schema of its own, because no package has them.

use yamlens_schema::Field;

/// Compiles a schema that is part of the program, so that a fault in it is a bug.
pub(super) fn compile(name: &str, schema: &str) -> Field {
    let mut load = |_: &str| serde_json::from_str(schema).map_err(|error| error.to_string());
    yamlens_schema::json_schema(&format!("yamlens://{name}"), &mut load).expect("a built-in schema compiles")
}
