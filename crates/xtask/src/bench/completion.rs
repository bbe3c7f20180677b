//! Completion and definition, beside yaml-language-server.

use anyhow::Result;
use serde_json::{Value, json};

use super::editing::{Editing, Server, TYPED_FILE, TYPES_FILE};
use super::inputs::Shape;
use super::{Bench, chart, row, table};

const LINES: usize = 5000;
const COMPLETION: &str = "textDocument/completion";
const DEFINITION: &str = "textDocument/definition";

/// Each case's name, its request, the lines that end at the cursor, and a part of the right answer.
const CASES: [(&str, &str, &[&str], &str); 3] = [
    ("Fields", COMPLETION, &["imageP"], "imagePullPolicy"),
    ("Values", COMPLETION, &["imagePullPolicy: Al"], "Always"),
    ("Definition of an alias", DEFINITION, &["workingDir: &home /srv", "terminationMessagePath: *home"], "line"),
];

pub(super) fn compare(bench: &Bench) -> Result<()> {
    bench.write(TYPES_FILE, &peer_schema().to_string())?;
    table(
        &format!("Completion and definition in {LINES} lines, ms: from a typed letter, and when asked again"),
        &[
            "Request",
            "Typed: yamlens",
            "yaml-language-server",
            "Ratio",
            "Again: yamlens",
            "yaml-language-server",
            "Ratio",
        ],
    );
    for shape in [Shape::Documents, Shape::List] {
        for (name, method, lines, answer) in CASES {
            let (text, line) = in_middle_container(&shape.text(LINES, 1), lines);
            let times = |server| Editing::open(bench, server, TYPED_FILE, &text).requests(method, line, "", answer);
            let (ours, peer) =
                (times(Server::Yamlens), bench.yaml_language_server.as_ref().map(|_| times(Server::RedHat)));
            let cells =
                |index: usize| [Some(ours[index]), peer.map(|it| it[index]), peer.map(|it| it[index] / ours[index])];
            row(&format!("{name}, {}", shape.name()), [0, 1].into_iter().flat_map(cells));
        }
    }
    in_chart(bench)
}

/// Adds lines to the first container of the text's second half. Also returns the number of the last of them.
fn in_middle_container(text: &str, added: &[&str]) -> (String, usize) {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let image = (lines.len() / 2..).find(|line| lines[*line].contains("  image: ")).expect("there is a container");
    let indent = lines[image].len() - lines[image].trim_start().len();
    lines.splice(image + 1..image + 1, added.iter().map(|line| format!("{:indent$}{line}", "")));
    (lines.join("\n") + "\n", image + added.len())
}

/// The peer would download Kubernetes's schema. This one has only the way to the cursor, which favours the peer.
fn peer_schema() -> Value {
    let container = json!({
        "type": "object",
        "properties": { "imagePullPolicy": { "type": "string", "enum": ["Always", "IfNotPresent", "Never"] } },
    });
    let mapping = |inner: Value, key: &str| json!({ "type": "object", "properties": { key: inner } });
    let containers = json!({ "type": "array", "items": container });
    let object = ["containers", "spec", "template", "spec"].into_iter().fold(containers, mapping);
    let mut schema = object.clone();
    schema["properties"]["items"] = json!({ "type": "array", "items": object });
    schema
}

/// The peer knows nothing of charts.
fn in_chart(bench: &Bench) -> Result<()> {
    let values = chart::write(bench, "completed")?;
    let title = format!("The same in {} templates and {} lines of values", chart::COMPONENTS, values.lines().count());
    table(&title, &["Request", "Typed", "Again"]);
    let template = std::fs::read_to_string(bench.folder.join("completed/templates/part150.yaml"))?;
    let cases = [
        (
            "Keys of values, in a template",
            "templates/part150.yaml",
            &template,
            COMPLETION,
            "part150.replicas",
            "keepWeeks",
        ),
        ("Named templates", "templates/part150.yaml", &template, COMPLETION, "\"shop.lab", "shop.labels"),
        ("Fields, in values.yaml", "values.yaml", &values, COMPLETION, "    limit", "limits"),
        ("From an action to its value", "templates/part150.yaml", &template, DEFINITION, "part150.replicas", "values"),
        ("From a value to its action", "values.yaml", &values, DEFINITION, "keepWeeks", "templates/"),
    ];
    for (name, file, text, method, word, answer) in cases {
        let mut editing = Editing::open(bench, Server::Yamlens, &format!("completed/{file}"), text);
        let line = editing.line_with(&[word], 0.0);
        row(name, editing.requests(method, line, word, answer).map(Some));
    }
    Ok(())
}
