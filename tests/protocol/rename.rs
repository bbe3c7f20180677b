//! Renames across files, and the edits for files that are about to be moved.

use serde_json::{Value, json};

use crate::editor::{Editor, edited, items, position, range};

const KUSTOMIZATION: &str = "resources: [settings.yaml, pod.yaml]\n";
const SETTINGS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {annotations: {a: 😀}, name: settings}\n";
const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  volumes: [{name: a, configMap: {name: settings}}]\n";

fn editor() -> Editor {
    let files = [("base/kustomization.yaml", KUSTOMIZATION), ("base/settings.yaml", SETTINGS), ("base/pod.yaml", POD)];
    Editor::with(json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } }), &files)
}

fn change_to(edit: &Value, uri: &str) -> Value {
    items(&edit["documentChanges"]).iter().find(|change| change["textDocument"]["uri"] == uri).unwrap().clone()
}

#[test]
fn an_object_is_renamed_in_unsaved_and_closed_files_as_one_edit() {
    let mut editor = editor();
    editor.open("base/pod.yaml", POD);
    editor.replace("base/pod.yaml", "spec:", "# unsaved\nspec:");
    assert_eq!(editor.request_at("textDocument/prepareRename", "base/pod.yaml", (5, 42)), range((5, 40), (5, 48)));
    let document = editor.document("base/pod.yaml");
    let params = |name: &str| json!({ "textDocument": document, "position": position((5, 42)), "newName": name });

    let edit = editor.client.request("textDocument/rename", params("options"));
    let (open, closed) =
        (change_to(&edit, &editor.uri("base/pod.yaml")), change_to(&edit, &editor.uri("base/settings.yaml")));
    assert_eq!(
        editor.edited("base/pod.yaml", &open["edits"]),
        editor.text("base/pod.yaml").replace("settings", "options")
    );
    assert_eq!(edited(SETTINGS, &closed["edits"]), SETTINGS.replace("settings", "options"));
    assert_eq!([&open["textDocument"]["version"], &closed["textDocument"]["version"]], [&json!(2), &json!(null)]);

    editor.change_on_disk("base/settings.yaml.sig", Some("x"));
    let refused = editor.client.ask("textDocument/rename", params("options"));
    assert!(editor.client.response(refused)["error"]["message"].as_str().unwrap().contains("signed file"));
}

#[test]
fn a_move_is_answered_with_the_paths_to_update() {
    let mut editor = editor();
    assert!(editor.capabilities["workspace"]["fileOperations"]["willRename"]["filters"].is_array());
    let uri = editor.uri("base/kustomization.yaml");
    let mut moved = |old: &str, new: &str| {
        let files = json!([{ "oldUri": editor.uri(old), "newUri": editor.uri(new) }]);
        editor.client.request("workspace/willRenameFiles", json!({ "files": files }))
    };
    let change = change_to(&moved("base/pod.yaml", "shared/blå.yaml"), &uri);
    assert_eq!(edited(KUSTOMIZATION, &change["edits"]), "resources: [settings.yaml, ../shared/blå.yaml]\n");
    assert_eq!(moved("base", "shared"), json!(null));
}
