//! Widens a package's schemas by those of a much earlier release, which clusters may still run.

use serde_json::{Value, json};

use super::package::Package;
use crate::tables::{entries, items};

/// Each kind that both have then takes what either release took.
pub(super) fn merge(package: &mut Package, earlier: &Package) {
    for resource in &mut package.resources {
        let mut candidates = earlier.resources.iter();
        if let Some(old) =
            candidates.find(|old| old.api_version() == resource.api_version() && old.kind == resource.kind)
        {
            widen(&mut resource.schema, &old.schema);
        }
    }
}

fn widen(schema: &mut Value, old: &Value) {
    // A package that has no type for a field says nothing about it.
    if !schema["type"].is_string() || !old["type"].is_string() {
        return;
    }
    if schema["type"] != old["type"] {
        *schema = json!({});
        return;
    }
    widen_values(schema, old);
    for keyword in ["items", "additionalProperties"] {
        if let Some(inner) = schema.get_mut(keyword) {
            widen(inner, &old[keyword]);
        }
    }
    if !schema["properties"].is_object() || !old["properties"].is_object() {
        return;
    }
    for (name, old_property) in entries(&old["properties"]) {
        match schema["properties"].get_mut(name) {
            Some(property) => widen(property, old_property),
            None => schema["properties"][name] = old_property.clone(),
        }
    }
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|name| items(&old["required"]).contains(name));
    }
}

/// Joins two lists of values, and marks a list or a pattern that has not changed.
fn widen_values(schema: &mut Value, old: &Value) {
    let is_unchanged = |keyword: &str| schema[keyword] == old[keyword];
    if !schema["enum"].is_array() && !schema["pattern"].is_string() {
        return;
    }
    if is_unchanged("enum") && is_unchanged("pattern") {
        schema["x-yamlens-stable"] = json!(true);
    } else if let Some(Value::Array(values)) = schema.get_mut("enum") {
        let dropped = Vec::from_iter(items(&old["enum"]).iter().filter(|value| !values.contains(value)).cloned());
        values.extend(dropped);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_what_either_release_took_and_marks_what_is_unchanged() {
        let object = |properties: Value, required: &[&str]| json!({"type": "object", "properties": properties, "required": required});
        let words = |values: &[&str]| json!({"type": "string", "enum": values});
        let (text, number) = (json!({"type": "string"}), json!({"type": "integer"}));
        let mut schema =
            object(json!({"new": text, "age": text, "mode": words(&["b"]), "side": words(&["l"])}), &["new", "age"]);
        let old =
            object(json!({"old": text, "age": number, "mode": words(&["a"]), "side": words(&["l"])}), &["old", "age"]);
        widen(&mut schema, &old);
        let stable = json!({"type": "string", "enum": ["l"], "x-yamlens-stable": true});
        let properties = json!({"new": text, "old": text, "age": {}, "mode": words(&["b", "a"]), "side": stable});
        assert_eq!(schema, object(properties, &["age"]));
    }
}
