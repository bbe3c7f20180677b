//! Applying the safe fixes of the whole workspace.

use std::fs;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::editor::{Editor, SHOP, SHOP_FIXED, edited, items};
use crate::workspace::CHART;

fn applying() -> Value {
    json!({ "workspace": { "applyEdit": true, "workspaceEdit": { "documentChanges": true } } })
}

fn fix_workspace(editor: &mut Editor) -> Value {
    editor.client.request("workspace/executeCommand", json!({ "command": "yamlens.fixWorkspace" }))
}

#[test]
fn one_edit_does_what_check_does_and_nothing_is_written() {
    let files = [
        ("a/shop.yaml", SHOP),
        ("windows.yaml", &format!("# 😀\n{SHOP}").replace('\n', "\r\n")),
        ("unsure.yaml", "home: NO\n"),
        ("vendor/shop.yaml", SHOP),
        ("yamlens.toml", "exclude = [\"vendor/**\"]"),
        CHART[0],
        ("chart/values.yaml", "tier: 12\nland: NO\n"),
        ("chart/templates/map.yaml", &format!("{}  land: {{{{ .Values.land | quote }}}}\n", CHART[2].1)),
    ];
    let mut editor = Editor::with(applying(), &files);
    let result = fix_workspace(&mut editor);
    let edit = editor.next("workspace/applyEdit")["edit"].take();
    let read = |editor: &Editor, name: &str| fs::read_to_string(editor.path(name)).unwrap();
    files.iter().for_each(|(name, text)| assert_eq!(read(&editor, name), *text));

    editor.command(&["check", "--fix"]).output().unwrap();
    for (name, text) in files {
        let change = items(&edit["documentChanges"]).iter().find(|it| it["textDocument"]["uri"] == editor.uri(name));
        assert_eq!(change.map_or(text.into(), |change| edited(text, &change["edits"])), read(&editor, name));
    }
    assert_eq!(result, json!({ "applied": true, "fixes": 5, "files": 3 }));
    let message = "yamlens applied 5 safe fixes in 3 files. To go back, use Undo in the changed files: a/shop.yaml, \
                   chart/templates/map.yaml and windows.yaml.";
    assert_eq!(editor.next("window/showMessage")["message"], message.replace('/', std::path::MAIN_SEPARATOR_STR));
}

#[test]
fn an_open_file_is_fixed_as_it_is_in_the_editor_and_by_its_version() {
    let mut editor = Editor::with(applying(), &[("closed.yaml", SHOP), ("open.yaml", SHOP_FIXED)]);
    editor.configure(json!({ "diagnosticScope": "openFiles" }));
    editor.open("open.yaml", SHOP_FIXED);
    editor.replace("open.yaml", "\"NO\"", "NO");
    fix_workspace(&mut editor);
    let changes = editor.next("workspace/applyEdit")["edit"]["documentChanges"].take();
    assert_eq!(changes[0]["textDocument"], json!({ "uri": editor.uri("closed.yaml"), "version": null }));
    assert_eq!(changes[1]["textDocument"], json!({ "uri": editor.uri("open.yaml"), "version": 2 }));
    assert_eq!(editor.edited("open.yaml", &changes[1]["edits"]), SHOP_FIXED);
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_edited_once_and_a_read_only_one_not_at_all() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let mut editor = Editor::start(&[("real.yaml", SHOP), ("locked.yaml", SHOP)], |editor| {
        symlink("real.yaml", editor.path("link.yaml")).unwrap();
        fs::set_permissions(editor.path("locked.yaml"), fs::Permissions::from_mode(0o444)).unwrap();
        json!({ "capabilities": {}, "rootUri": editor.uri("") })
    });
    // This editor cannot be asked to apply an edit, so it gets it as the result.
    let result = fix_workspace(&mut editor);
    let paths =
        result["edit"]["changes"].as_object().unwrap().keys().map(|uri| Url::parse(uri).unwrap().to_file_path());
    assert_eq!(paths.flatten().collect::<Vec<_>>(), [editor.path("real.yaml")]);
}

#[test]
fn a_workspace_without_safe_fixes_says_so() {
    let mut editor = Editor::with(applying(), &[("a.yaml", "home: NO\n")]);
    assert_eq!(fix_workspace(&mut editor), json!({ "applied": false, "fixes": 0, "files": 0 }));
    editor.client.wait_for(|message| message["params"]["message"] == "yamlens has no safe fixes for this workspace.");
}

#[test]
fn broken_settings_say_what_is_paused() {
    let mut editor = Editor::with(applying(), &[("yamlens.toml", "\nexclud = []"), ("a.yaml", SHOP)]);
    let message = editor.next("window/showMessage")["message"].to_string();
    assert!(message.contains("line 2") && message.contains("paused automatic fixes and the checking of closed files"));
    let paused = "yamlens.toml has a mistake on line 2, so fixes are paused for 1 file.";
    assert_eq!(fix_workspace(&mut editor), json!({ "applied": false, "fixes": 0, "files": 0, "paused": paused }));
    editor.client.wait_for(|message| message["params"]["message"] == paused);
    editor.open("a.yaml", SHOP);
    let status = editor.request_at("yamlens/status", "a.yaml", (0, 0));
    assert_eq!(status["paused"], "yamlens.toml has a mistake on line 2");
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_opened_folder_is_read_or_edited() {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  tier: {{ .Values.tier }}\n";
    let files = [("other.yaml", SHOP), ("numbers.yaml", "tier: 12\n"), CHART[0], ("chart/templates/a.yaml", template)];
    let mut editor = Editor::start(&files, |editor| {
        std::os::unix::fs::symlink("../other.yaml", editor.path("chart/linked.yaml")).unwrap();
        std::os::unix::fs::symlink("../numbers.yaml", editor.path("chart/values.yaml")).unwrap();
        json!({ "capabilities": applying(), "rootUri": editor.uri("chart") })
    });
    assert_eq!(fix_workspace(&mut editor), json!({ "applied": false, "fixes": 0, "files": 0 }));
    editor.open("chart/templates/a.yaml", template);
    editor.assert_pushed("chart/templates/a.yaml", &[]);
}
