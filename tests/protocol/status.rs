//! The words for a status bar.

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
