//! The fields of Chart.yaml. Helm passes over others, so these serve completion and hovers, and no rule.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};
use yamlens_schema::Field;

pub(crate) fn field() -> Option<Field> {
    static FIELD: LazyLock<Option<Field>> =
        LazyLock::new(|| yamlens_schema::json_schema("/Chart.schema.json", &mut |_| Ok(schema())).ok());
    FIELD.clone()
}

fn schema() -> Json {
    let typed = |name: &str, description: &str| json!({ "type": name, "description": description });
    let text = |description: &str| typed("string", description);
    let list = |item: Json, description: &str| json!({ "type": "array", "items": item, "description": description });
    let texts = |description: &str| list(json!({ "type": "string" }), description);
    let maintainer = json!({
        "required": ["name"],
        "properties": {
            "name": text("The maintainer's name."),
            "email": text("The maintainer's email address."),
            "url": text("The maintainer's web page."),
        },
    });
    let dependency = json!({
        "required": ["name"],
        "properties": {
            "name": text("The chart's name in its repository. Its values stand under this key, unless it has an `alias`."),
            "version": text("The version to take, or a range such as `~1.2.0`."),
            "repository": text("The URL of its repository or registry, or `file://` and the path of its folder."),
            "condition": text("The path of a boolean value that turns it on or off, such as `redis.enabled`."),
            "alias": text("Another name for it, under which its values stand. With aliases, one chart can be used twice."),
            "enabled": typed("boolean", "Helm sets this itself, from `condition` and `tags`."),
            "tags": texts("Names under `tags` in the values that turn it on or off. A `condition` wins over them."),
            "import-values": list(json!({}), "Values of the dependency to copy into this chart's values."),
        },
    });
    json!({
        "required": ["apiVersion", "name", "version"],
        "properties": {
            "apiVersion": { "enum": ["v2", "v1"], "description": "The format of the chart. `v1` is that of Helm 2." },
            "type": {
                "enum": ["application", "library"],
                "description": "A `library` only lends named templates to other charts, and cannot be installed.",
            },
            "name": text("The chart's name."),
            "version": text("The chart's own version, as a semantic version such as `1.2.0`."),
            "appVersion": text("The version of the application in it. Quote one that looks like a number."),
            "kubeVersion": text("The range of Kubernetes versions that it can be installed on, such as `>=1.30.0-0`."),
            "description": text("What the chart installs, in a sentence."),
            "home": text("The URL of the project's web page."),
            "icon": text("The URL of an image for catalogues of charts."),
            "deprecated": typed("boolean", "Marks the chart as no longer maintained."),
            "annotations": typed("object", "Texts for other tools, by key."),
            "keywords": texts("Words that a search finds the chart by."),
            "sources": texts("The URLs of the project's source code."),
            "maintainers": list(maintainer, "Who looks after the chart."),
            "dependencies": list(dependency, "The charts that are installed with this one, as its subcharts."),
        },
    })
}
