//! "Show Rendered": the code lens, and previews that follow their files.

use serde_json::{Value, json};

use crate::editor::{Editor, items, range};

const SETTINGS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {a: 😀, level: debug}\n";

fn editor() -> Editor {
    let files = [
        ("base/kustomization.yaml", "resources: [settings.yaml]\n"),
        ("base/settings.yaml", SETTINGS),
        ("prod #1?/kustomization.yaml", "namespace: prod\nresources: [../base]\n"),
        ("test/kustomization.yaml", "namespace: test\nresources: [../base]\n"),
    ];
    let mut editor = Editor::with(json!({ "experimental": { "commands": ["yamlens.showRendered"] } }), &files);
    editor.open("base/settings.yaml", SETTINGS);
    editor
}

fn ask(editor: &mut Editor, method: &str, name: &str) -> Value {
    editor.client.request(method, json!({ "textDocument": editor.document(name) }))
}

/// Opens the preview of base/settings.yaml in one of its deployments, and returns its URI.
fn open_preview(editor: &mut Editor, label: &str) -> String {
    let choices = ask(editor, "yamlens/deployments", "base/settings.yaml");
    let uri = items(&choices).iter().find(|choice| choice["label"] == label).unwrap()["uri"].as_str().unwrap();
    editor.open(uri, "");
    uri.into()
}

/// Waits for a text of the preview that has these words.
fn await_text(editor: &mut Editor, uri: &str, words: &str) -> String {
    loop {
        let sent = editor.client.wait_for(|it| it["method"] == "yamlens/rendered" && it["params"]["uri"] == uri);
        let text = sent["params"]["text"].as_str().unwrap();
        if text.contains(words) {
            return text.into();
        }
    }
}

#[test]
fn a_file_that_is_deployed_has_a_lens_for_a_client_that_can_show_it() {
    let mut editor = editor();
    let uri = editor.uri("base/settings.yaml");
    let command = json!({ "title": "Show Rendered", "command": "yamlens.showRendered", "arguments": [uri] });
    let lenses = json!([{ "range": range((0, 0), (0, 0)), "command": command }]);
    assert_eq!(ask(&mut editor, "textDocument/codeLens", "base/settings.yaml"), lenses);

    for name in ["other.yaml", "untitled:1"] {
        editor.open(name, SETTINGS);
        assert_eq!(ask(&mut editor, "textDocument/codeLens", name), json!([]));
        assert_eq!(ask(&mut editor, "yamlens/deployments", name), json!([]));
    }
    editor.configure(json!({ "codeLens": false }));
    assert_eq!(ask(&mut editor, "textDocument/codeLens", "base/settings.yaml"), json!([]));

    assert!(editor.capabilities["codeLensProvider"].is_object());
    assert!(Editor::new().capabilities["codeLensProvider"].is_null());
}

#[test]
fn a_preview_follows_typing_and_the_disk() {
    let mut editor = editor();
    let (prod, test) =
        (open_preview(&mut editor, "kustomization prod #1?"), open_preview(&mut editor, "kustomization test"));
    await_text(&mut editor, &prod, "namespace: prod");
    await_text(&mut editor, &test, "namespace: test");

    editor.replace("base/settings.yaml", "debug", "info");
    await_text(&mut editor, &prod, "level: info");
    editor.change_on_disk("test/kustomization.yaml", Some("resources: [../base, gone.yaml]\n"));
    await_text(&mut editor, &test, "the build fails");
    editor.change_on_disk("test/kustomization.yaml", None);
    await_text(&mut editor, &test, "# This deployment is not there now");

    // The unsaved edit goes with its document.
    editor.close("base/settings.yaml");
    await_text(&mut editor, &prod, "level: debug");
}

#[test]
fn a_line_leads_to_its_source_until_the_preview_is_closed() {
    let mut editor = editor();
    editor.replace("base/settings.yaml", "data: {a", "# unsaved\ndata: {a");
    let uri = open_preview(&mut editor, "kustomization test");
    let text = await_text(&mut editor, &uri, "level: debug");
    let place = (text.lines().position(|line| line == "  level: debug").unwrap(), 10);
    let source = json!({ "uri": editor.uri("base/settings.yaml"), "range": range((4, 21), (4, 26)) });
    assert_eq!(editor.request_at("textDocument/definition", &uri, place), source);

    editor.close(&uri);
    assert_eq!(editor.request_at("textDocument/definition", &uri, place), json!(null));
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be held")]
fn a_preview_does_not_wait_for_its_documents_worker() {
    let mut editor = editor();
    let held = editor.client.ask("yamlens/hold", json!({ "textDocument": editor.document("base/settings.yaml") }));
    editor.next("window/logMessage");
    assert_eq!(items(&ask(&mut editor, "textDocument/codeLens", "base/settings.yaml")).len(), 1);
    let uri = open_preview(&mut editor, "kustomization test");
    editor.replace("base/settings.yaml", "debug", "info");
    await_text(&mut editor, &uri, "level: info");
    editor.client.notify("$/cancelRequest", json!({ "id": held }));
}

#[test]
fn an_address_that_leads_nowhere_gets_a_note() {
    let mut editor = editor();
    editor.open("yamlens-rendered:///a.yaml", "");
    await_text(&mut editor, "yamlens-rendered:///a.yaml", "# This address names no file and deployment.");
}
