//! Formatting, folding and selection ranges.

use serde_json::{Value, json};

use crate::editor::{Editor, position, range};

fn format(editor: &mut Editor, name: &str, tab_size: usize) -> Value {
    let options = json!({ "tabSize": tab_size, "insertSpaces": false });
    editor
        .client
        .request("textDocument/formatting", json!({ "textDocument": editor.document(name), "options": options }))
}

#[test]
fn a_document_is_formatted_as_it_is_now_with_the_editors_indent() {
    let mut editor = Editor::new();
    assert_eq!(editor.capabilities["documentFormattingProvider"], true);
    for name in ["a.yaml", "untitled:1"] {
        editor.open(name, "😀:   1\r\nb:\r\n c: 'x'");
        editor.replace(name, "1", "2");
        let edits = format(&mut editor, name, 4);
        assert_eq!(editor.edited(name, &edits), "😀: 2\r\nb:\r\n    c: 'x'\r\n");
    }
}

#[test]
fn a_setting_or_an_exclusion_turns_it_off() {
    let mut editor = Editor::with(json!({}), &[("yamlens.toml", "exclude = ['vendor.yaml']")]);
    editor.open("vendor.yaml", "a:   1\n");
    assert_eq!(format(&mut editor, "vendor.yaml", 2), json!([]));
    editor.open("a.yaml", "a:   1\n");
    editor.configure(json!({ "formatting": false }));
    assert_eq!(format(&mut editor, "a.yaml", 2), json!(null));
    editor.configure(json!({ "formatting": true }));
    assert_eq!(format(&mut editor, "a.yaml", 2), json!([{ "range": range((0, 2), (0, 4)), "newText": "" }]));
}

#[test]
fn a_refusal_is_shown_once_and_logged_from_then_on() {
    let kustomization = "configMapGenerator: [{name: a, files: [a.yaml]}]\n";
    let mut editor = Editor::with(json!({}), &[("a.yaml", "a: 1\n"), ("kustomization.yaml", kustomization)]);
    editor.open("a.yaml", "a:   1\n");
    for method in ["window/showMessage", "window/logMessage"] {
        assert_eq!(format(&mut editor, "a.yaml", 2), json!(null));
        let message = editor.next(method)["message"].take();
        assert!(message.as_str().unwrap().ends_with("deploys its text, spaces included."), "{message}");
    }
}

#[test]
fn folds_keep_to_the_clients_limit() {
    let mut editor = Editor::with(json!({ "textDocument": { "foldingRange": { "rangeLimit": 2 } } }), &[]);
    editor.open("a.yaml", "# a\n# b\nc:\n  d:\n    e: 1\n");
    let folds =
        editor.client.request("textDocument/foldingRange", json!({ "textDocument": editor.document("a.yaml") }));
    assert_eq!(folds, json!([{ "startLine": 0, "endLine": 1, "kind": "comment" }, { "startLine": 2, "endLine": 4 }]));
}

#[test]
fn each_position_gets_its_selections() {
    let mut editor = Editor::new();
    editor.open("a.yaml", "😀: b\n");
    let params =
        json!({ "textDocument": editor.document("a.yaml"), "positions": [position((0, 4)), position((9, 0))] });
    let whole = json!({ "range": range((0, 0), (1, 0)) });
    let entry = json!({ "range": range((0, 0), (0, 5)), "parent": whole });
    let value = json!({ "range": range((0, 4), (0, 5)), "parent": entry });
    assert_eq!(editor.client.request("textDocument/selectionRange", params), json!([value, whole]));
}
