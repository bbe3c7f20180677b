//! Completion, and the forms that clients take it in.

use serde_json::{Value, json};

use crate::editor::{Editor, Place, items};

const POD: &str = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - name: blå😀\n      res\n";
const SCHEMA: &str =
    r#"{"properties": {"a$b": {"type": "object", "description": "*All* of [it](x)"}, "mode": {"enum": ["on"]}}}"#;
const WITH_SCHEMA: &str = "# yaml-language-server: $schema=s.json\n";

fn completions(editor: &mut Editor, name: &str, place: Place) -> Value {
    editor.request_at("textDocument/completion", name, place)["items"].take()
}

#[track_caller]
fn item(editor: &mut Editor, name: &str, place: Place, label: &str) -> Value {
    let all = completions(editor, name, place);
    items(&all).iter().find(|item| item["label"] == label).unwrap_or_else(|| panic!("no {label} in {all}")).clone()
}

fn taking(item: Value) -> Value {
    json!({ "textDocument": { "completion": { "completionItem": item } } })
}

#[test]
fn a_plain_client_gets_an_edit_that_is_right_as_it_stands() {
    let mut editor = Editor::new();
    assert!(editor.capabilities["completionProvider"]["triggerCharacters"].is_array());
    editor.open("a.yaml", POD);
    let item = item(&mut editor, "a.yaml", (5, 9), "resources");
    assert_eq!(editor.edited("a.yaml", &json!([item["textEdit"]])), POD.replace("res\n", "resources:\n        \n"));
    assert_eq!([&item["insertTextFormat"], &item["detail"]], [&json!(null), &json!("a mapping")]);
}

#[test]
fn a_client_that_indents_gets_lines_that_count_from_its_own() {
    let mut editor = Editor::with(taking(json!({ "snippetSupport": true })), &[("s.json", SCHEMA)]);
    editor.open("a.yaml", POD);
    let resources = item(&mut editor, "a.yaml", (5, 9), "resources");
    assert_eq!(
        [&resources["textEdit"]["newText"], &resources["insertTextFormat"]],
        [&json!("resources:\n  $0"), &json!(2)]
    );
    editor.open("b.yaml", WITH_SCHEMA);
    assert_eq!(item(&mut editor, "b.yaml", (1, 0), "a$b")["textEdit"]["newText"], "a\\$b:\n  $0");
    let mode = item(&mut editor, "b.yaml", (1, 0), "mode");
    assert_eq!([&mode["textEdit"]["newText"], &mode["filterText"]], ["mode: $0", "mode"]);

    let mut editor = Editor::with(taking(json!({ "insertTextModeSupport": { "valueSet": [1, 2] } })), &[]);
    editor.open("a.yaml", POD);
    let resources = item(&mut editor, "a.yaml", (5, 9), "resources");
    assert_eq!(
        [&resources["textEdit"]["newText"], &resources["insertTextMode"]],
        [&json!("resources:\n        "), &json!(1)]
    );
}

#[test]
fn descriptions_are_markdown_only_for_a_client_that_shows_it() {
    let documentation = |capabilities| {
        let mut editor = Editor::with(capabilities, &[("s.json", SCHEMA)]);
        editor.open("a.yaml", WITH_SCHEMA);
        item(&mut editor, "a.yaml", (1, 0), "a$b")["documentation"].take()
    };
    assert_eq!(documentation(json!({})), "*All* of [it](x)\n\nIt takes a mapping.");
    let markdown = json!({ "kind": "markdown", "value": "\\*All\\* of \\[it\\](x)\n\nIt takes a mapping." });
    assert_eq!(documentation(taking(json!({ "documentationFormat": ["markdown"] }))), markdown);
}

#[test]
fn a_hover_is_plain_text_for_a_client_that_lacks_markdown() {
    let mut editor = Editor::with(json!({ "textDocument": { "hover": { "contentFormat": ["plaintext"] } } }), &[]);
    editor.open("a.yaml", "a: NO\n");
    let contents = editor.request_at("textDocument/hover", "a.yaml", (0, 3))["contents"].take();
    let text = contents["value"].as_str().unwrap();
    assert_eq!(contents["kind"], "plaintext");
    assert!(text.starts_with("NO is the boolean false for YAML 1.1"), "{text}");
    assert!(text.contains("\nWhat it becomes: Readers\nboolean false: YAML 1.1, "), "{text}");
    assert!(!text.contains(['*', '`', '|', '&']), "{text}");
}

#[test]
fn a_typed_quote_is_matched_and_a_kind_brings_its_version() {
    let mut editor = Editor::with(json!({}), &[("s.json", SCHEMA)]);
    editor.open("a.yaml", &format!("{WITH_SCHEMA}mode: 'o'\n"));
    assert_eq!(item(&mut editor, "a.yaml", (1, 8), "on")["filterText"], "'on'");
    editor.open("b.yaml", "kind: Cron");
    let job = item(&mut editor, "b.yaml", (0, 10), "CronJob");
    let edits = json!([job["additionalTextEdits"][0], job["textEdit"]]);
    assert_eq!(editor.edited("b.yaml", &edits), "apiVersion: batch/v1\nkind: CronJob");
}

#[test]
fn a_space_brings_up_values_but_no_fields() {
    let mut editor = Editor::new();
    editor.open("a.yaml", "apiVersion: v1\nkind: Pod\nspec:\n  hostIPC: \n  \n");
    let mut count = |place| {
        let context = json!({ "triggerKind": 2, "triggerCharacter": " " });
        let params = json!({ "textDocument": editor.document("a.yaml"), "position": crate::editor::position(place), "context": context });
        items(&editor.client.request("textDocument/completion", params)["items"]).len()
    };
    assert_eq!([count((3, 11)), count((4, 2))], [2, 0]);
}

#[test]
fn completion_sees_unsaved_values_and_follows_its_setting() {
    let mut editor = Editor::with(json!({}), &[("Chart.yaml", "name: a\n"), ("values.yaml", "old: 1\n")]);
    editor.open("templates/a.yaml", "a: {{ .Values. }}\n");
    item(&mut editor, "templates/a.yaml", (0, 14), "old");
    editor.open("values.yaml", "new: 1\n");
    item(&mut editor, "templates/a.yaml", (0, 14), "new");
    editor.configure(json!({ "completion": false }));
    assert_eq!(completions(&mut editor, "templates/a.yaml", (0, 14)), json!(null));
}

#[test]
fn a_field_with_values_reopens_the_list_in_a_client_that_can() {
    let suggest = "editor.action.triggerSuggest";
    let command = |capabilities: Value, label: &str| {
        let mut editor = Editor::with(capabilities, &[]);
        editor.open("a.yaml", "apiVersion: v1\nkind: Pod\nspec:\n  \n");
        item(&mut editor, "a.yaml", (3, 2), label)["command"]["command"].clone()
    };
    let able = json!({ "experimental": { "commands": [suggest] } });
    assert_eq!(command(able.clone(), "restartPolicy"), suggest);
    assert_eq!([command(able, "hostname"), command(json!({}), "restartPolicy")], [Value::Null, Value::Null]);
}

#[test]
fn both_forms_of_a_key_under_a_dash_match_what_is_typed() {
    let mut editor = Editor::with(taking(json!({ "snippetSupport": true })), &[]);
    editor.open("a.yaml", &POD.replace("      res", "    res"));
    let [continuing, new] = ["resources", "- resources"].map(|label| item(&mut editor, "a.yaml", (5, 7), label));
    assert_eq!([&continuing["filterText"], &new["filterText"]], ["resources"; 2]);
    assert_eq!(continuing["textEdit"]["newText"], "  resources:\n    $0");
    assert_eq!(new["textEdit"]["newText"], "- resources:\n    $0");
    assert!(continuing["sortText"].as_str() < new["sortText"].as_str());
}
