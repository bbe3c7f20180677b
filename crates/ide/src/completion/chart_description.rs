//! The fields of Chart.yaml. Helm passes over others, so these serve completion and no rule.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};
use yamlens_schema::Field;

pub(super) fn field() -> Option<Field> {
    static FIELD: LazyLock<Option<Field>> =
        LazyLock::new(|| yamlens_schema::json_schema("/Chart.schema.json", &mut |_| Ok(schema())).ok());
    FIELD.clone()
}

fn schema() -> Json {
    let (text, switch) = (json!({ "type": "string" }), json!({ "type": "boolean" }));
    let list = |item: &Json| json!({ "type": "array", "items": item });
    let maintainer = json!({ "required": ["name"], "properties": { "name": text, "email": text, "url": text } });
    let dependency = json!({
        "required": ["name"],
        "properties": {
            "name": text, "version": text, "repository": text, "condition": text, "alias": text, "enabled": switch,
            "tags": list(&text), "import-values": list(&json!({})),
        },
    });
    json!({
        "required": ["apiVersion", "name", "version"],
        "properties": {
            "apiVersion": { "enum": ["v2", "v1"] }, "type": { "enum": ["application", "library"] },
            "name": text, "version": text, "appVersion": text, "kubeVersion": text, "description": text,
            "home": text, "icon": text, "deprecated": switch, "annotations": { "type": "object" },
            "keywords": list(&text), "sources": list(&text),
            "maintainers": list(&maintainer), "dependencies": list(&dependency),
        },
    })
}
