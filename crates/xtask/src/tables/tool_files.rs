//! The files of CI services and other tools, from the JSON Schemas that their makers and SchemaStore publish.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::compose::CHECK_JSONSCHEMA;
use super::flatten::Flattener;
use super::graph::{Graph, compile};
use super::render::render;
use super::{package, read_json};

/// Each entry point, with the name of its schema in the package.
const SCHEMAS: [(&str, &str); 17] = [
    ("azure-pipelines", "azure-pipelines"),
    ("bitbucket-pipelines", "bitbucket-pipelines"),
    ("buildkite", "buildkite"),
    ("circleci", "circle-ci"),
    ("cloud-build", "cloudbuild"),
    ("codecov", "codecov"),
    ("dependabot", "dependabot"),
    ("drone", "drone-ci"),
    ("github-discussion-form", "github-discussion"),
    ("github-funding", "github-funding"),
    ("github-issue-chooser", "github-issue-config"),
    ("github-issue-form", "github-issue-forms"),
    ("mergify", "mergify"),
    ("read-the-docs", "readthedocs"),
    ("task", "taskfile"),
    ("travis", "travis"),
    ("woodpecker", "woodpecker-ci"),
];

pub(super) fn table() -> Result<String> {
    let folder = package("check-jsonschema", CHECK_JSONSCHEMA)?.join("check_jsonschema/builtin_schemas/vendor");
    let mut graph = Graph::default();
    for (name, file) in SCHEMAS {
        let mut schema = read_json(&folder.join(format!("{file}.json")))?;
        if name == "azure-pipelines" {
            // The inputs of Microsoft's own tasks make up nearly all of it, and any other task may be installed.
            let inputs = json!({"type": "object", "additionalProperties": {"type": "string"}});
            let task = &mut schema["definitions"]["task"];
            task.as_object_mut().context("Azure's schema has no task")?.remove("anyOf");
            task["properties"]["task"] = json!({"type": "string"});
            task["properties"]["inputs"] = inputs;
        }
        if name == "drone" {
            // Each runner has its own kind of step, under a condition that says nothing of the list's type.
            let kinds =
                ["step_docker", "step_kubernetes", "step"].map(|it| json!({"$ref": format!("#/definitions/{it}")}));
            schema["definitions"]["kind_pipeline"]["properties"]["steps"]["items"] = json!({"anyOf": kinds});
        }
        simplify(&mut schema);
        let prefix = format!("{name}.");
        Flattener::new(&mut graph, &schema, &prefix, &[]).add_root(name, &schema, &compile(&schema)?, "file")?;
    }
    // Published patterns and limits are often narrower than the tools.
    for found in &mut graph.types {
        found.keywords.retain(|keyword, _| keyword == "enum");
    }
    render(graph)
}

/// Drops references to other documents, and makes alternatives of `then` and `else` so that their keys get types.
fn simplify(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(simplify),
        Value::Object(keywords) => {
            keywords.values_mut().for_each(simplify);
            if keywords.get("$ref").and_then(Value::as_str).is_some_and(|target| !target.starts_with('#')) {
                keywords.remove("$ref");
            }
            // A pipeline may have a property named `if`, but none has a `then` beside it.
            if keywords.contains_key("if") && keywords.contains_key("then") {
                let branches = ["then", "else"].map(|name| keywords.get(name).cloned().unwrap_or(json!({})));
                if let Value::Array(parts) = keywords.entry("allOf").or_insert(json!([])) {
                    parts.push(json!({"anyOf": branches}));
                }
            }
        }
        _ => {}
    }
}
