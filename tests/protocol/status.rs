//! The request `yamlens/status`, which a status bar shows.

use serde_json::json;

use crate::editor::{Editor, SHOP};

#[test]
fn the_summary_reads_as_a_heading_and_says_nothing_twice() {
    let mut editor = Editor::with(json!({}), &[("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n")]);
    for (name, text, summary) in [
        ("untitled:shop", SHOP, "Kubernetes · kubectl"),
        ("templates/shop.yaml", SHOP, "Helm template · kubectl"),
        ("untitled:stack", "AWSTemplateFormatVersion: '2010-09-09'\nResources: {}\n", "CloudFormation"),
        ("untitled:empty", "", "Plain YAML · YAML 1.1 and 1.2"),
        ("untitled:ruby", "# yamlens: readers=psych\na: b\n", "Plain YAML · Psych"),
    ] {
        editor.open(name, text);
        assert_eq!(editor.request_at("yamlens/status", name, (0, 0))["summary"], summary);
    }
    assert_eq!(editor.request_at("yamlens/status", "untitled:ruby", (0, 0))["readers"], json!(["psych"]));
}

#[test]
fn the_status_names_the_consumer_readers_and_settings_of_the_document_at_the_cursor() {
    let settings = "[[files]]\nmatch = [\"*.yaml\"]\nreaders = [\"psych\"]\n";
    let mut editor = Editor::with(json!({}), &[("app/yamlens.toml", settings)]);
    editor.open("app/shop.yaml", &format!("{SHOP}---\nhome: NO\n"));
    let status = editor.client.request("yamlens/status", json!({ "textDocument": editor.document("app/shop.yaml") }));
    assert_eq!((&status["consumer"], &status["reader"]), (&json!("kubernetes"), &json!("kubectl")));
    assert_eq!(status["readers"], json!(["kubectl", "psych"]));
    assert_eq!(status["configFile"], json!(editor.path("app/yamlens.toml")));
    assert_eq!(editor.request_at("yamlens/status", "app/shop.yaml", (19, 0))["consumer"], "yaml");

    editor.open("untitled:1", SHOP);
    assert_eq!(editor.request_at("yamlens/status", "untitled:1", (0, 0))["configFile"], json!(null));
}
