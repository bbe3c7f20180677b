//! A document is checked again when a file that its findings rest on changes, and only then.

use serde_json::{Value, json};

use crate::editor::{Editor, pulling};

const APP: &str = "# yaml-language-server: $schema=schemas/main.yaml\nsize: 12\n";
const MAIN: &str = "properties:\n  size:\n    $ref: size.yaml\n";
const SIZE: &str = "schemas/size.yaml";
const FILES: [(&str, &str); 2] = [("schemas/main.yaml", MAIN), (SIZE, "type: string\n")];

fn with_apps(capabilities: Value) -> Editor {
    let mut editor = Editor::with(capabilities, &FILES);
    for name in ["a.yaml", "b.yaml"] {
        editor.open(name, APP);
        editor.assert_pulled(name, &["error 12"]);
    }
    editor
}

#[test]
fn every_dependent_follows_each_unsaved_edit_and_its_discarding() {
    let mut editor = with_apps(json!({}));
    editor.open(SIZE, "type: string\n");
    for (old, new, marks) in
        [("string", "integer", &[][..]), ("integer", "string", &["error 12"]), ("string", "number", &[])]
    {
        editor.replace(SIZE, old, new);
        editor.await_marks("a.yaml", marks);
        editor.await_marks("b.yaml", marks);
    }
    editor.close(SIZE);
    editor.await_marks("a.yaml", &["error 12"]);
    editor.await_marks("b.yaml", &["error 12"]);
}

#[test]
fn a_pull_right_behind_the_edit_is_not_stale() {
    let mut editor = with_apps(pulling());
    editor.open(SIZE, "type: string\n");
    // The dependency outlives edits that leave most of the dependent's results cached.
    editor.replace("a.yaml", "12", "13");
    editor.assert_pulled("a.yaml", &["error 13"]);
    let before = editor.result_id("a.yaml");
    editor.replace(SIZE, "string", "integer");
    editor.assert_pulled("a.yaml", &[]);
    assert_ne!(editor.result_id("a.yaml"), before);
    editor.next("workspace/diagnostic/refresh");
}

#[test]
fn a_change_on_disk_is_followed_whether_or_not_the_editor_tells() {
    let mut editor = with_apps(json!({}));
    editor.change_on_disk(SIZE, Some("type: integer\n"));
    editor.assert_pulled("a.yaml", &[]);
    editor.await_marks("a.yaml", &[]);
    editor.write(SIZE, "type: string\n");
    editor.await_marks("a.yaml", &["error 12"]);
}

#[test]
fn a_missing_file_is_a_dependency_too_and_need_never_be_saved() {
    let mut editor = Editor::with(json!({}), &FILES[1..]);
    editor.open("a.yaml", APP);
    assert_eq!(editor.pushed("a.yaml")[0]["code"], "schema-error");
    editor.open("schemas/main.yaml", MAIN);
    editor.await_marks("a.yaml", &["error 12"]);
}

#[test]
fn other_edits_and_saves_leave_a_result_standing() {
    let mut editor = with_apps(pulling());
    editor.open(SIZE, "type: string\n");
    let before = editor.result_id("a.yaml");
    editor.replace("b.yaml", "12", "13");
    // In place, since a temporary file that appears in a listed folder is a reason to check again.
    std::fs::write(editor.path(SIZE), "type: string\n").unwrap();
    let change = json!({ "uri": editor.uri(SIZE), "type": 2 });
    editor.client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [change] }));
    editor.client.notify("textDocument/didSave", json!({ "textDocument": editor.document(SIZE) }));
    assert_eq!(editor.result_id("a.yaml"), before);
}

#[test]
fn a_file_that_only_has_to_exist_matters_when_it_appears_and_not_when_it_is_edited() {
    let mut editor = Editor::with(pulling(), &[]);
    let consumer =
        |editor: &mut Editor| editor.request_at("yamlens/status", "role/vars/main.yml", (0, 0))["consumer"].take();
    editor.open("role/vars/main.yml", "enabled: yes\n");
    assert_eq!(consumer(&mut editor), "yaml");
    editor.open("role/tasks/main.yml", "- name: one\n");
    assert_eq!(consumer(&mut editor), "ansible");
    let before = editor.result_id("role/vars/main.yml");
    editor.replace("role/tasks/main.yml", "one", "two");
    assert_eq!(editor.result_id("role/vars/main.yml"), before);
}
