//! The editor's settings, and yamlens.toml.

use serde_json::json;

use crate::editor::{Editor, PUBLISH, SHOP, SHOP_MARKS, pulling, range};

const HOME: &str = "home: NO\n";

fn level(level: &str) -> String {
    format!("[rules]\nambiguous-boolean = \"{level}\"\n")
}

fn with_home(files: &[(&str, &str)], marks: &[&str]) -> Editor {
    let mut editor = Editor::with(json!({}), files);
    editor.open("app/a.yaml", HOME);
    editor.assert_pushed("app/a.yaml", marks);
    editor
}

#[test]
fn settings_come_at_the_start_in_a_notification_or_on_request() {
    let capabilities = json!({ "workspace": { "configuration": true } });
    let options = json!({ "minSeverity": "error" });
    let mut editor = Editor::start(&[], |_| json!({ "capabilities": capabilities, "initializationOptions": options }));
    editor.open("a.yaml", HOME);
    editor.assert_pushed("a.yaml", &[]);
    editor.configure(json!({ "minSeverity": "hint" }));
    editor.assert_pushed("a.yaml", &["warning NO"]);
    editor.client.configuration = options;
    editor.client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    editor.assert_pushed("a.yaml", &[]);
}

#[test]
fn an_editor_that_answers_is_asked_for_its_settings_at_the_start() {
    let mut editor = Editor::with(json!({ "workspace": { "configuration": true } }), &[]);
    editor.client.configuration = json!({ "minSeverity": "error" });
    assert_eq!(editor.next("workspace/configuration")["items"], json!([{ "section": "yamlens" }]));
    editor.open("a.yaml", &format!("{SHOP}---\n{HOME}"));
    editor.await_marks("a.yaml", &SHOP_MARKS);
}

#[test]
fn settings_for_a_language_win_over_general_ones_and_a_folders_over_the_workspaces() {
    let mut editor = with_home(&[], &["warning NO"]);
    editor.open("b.yaml", HOME);
    let (quiet, loud) = (json!({ "yamlens.minSeverity": "error" }), json!({ "minSeverity": "hint" }));
    let app = editor.uri("app");
    for (settings, in_app, outside) in [
        (json!({ "[helm]": quiet }), &["warning NO"][..], &["warning NO"][..]),
        (json!({ "yamlens": loud, "[helm][yaml]": quiet }), &[], &[]),
        (json!({ "yamlens": { "folders": { &app: { "[yaml]": loud } } } }), &["warning NO"], &[]),
        (json!({ "yamlens": { "[yaml]": {}, "folders": { &app: quiet } } }), &[], &["warning NO"]),
    ] {
        editor.client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
        editor.assert_pulled("app/a.yaml", in_app);
        editor.assert_pulled("b.yaml", outside);
    }
}

#[test]
fn structure_findings_can_be_left_to_another_server() {
    let mut editor = Editor::new();
    editor.open("shop.yaml", &SHOP.replace("      env:", "      livenesProbe: {}\n      env:"));
    editor.assert_pushed("shop.yaml", &["error NO", "error livenesProbe", "error 8080"]);
    editor.configure(json!({ "structureFindings": false }));
    editor.assert_pushed("shop.yaml", &SHOP_MARKS);
}

#[test]
fn a_wrong_setting_is_named_and_the_others_apply() {
    let mut editor = with_home(&[], &["warning NO"]);
    editor.configure(json!({ "inlayHints": "some", "minSeverity": "error" }));
    let message = editor.next("window/showMessage");
    assert_eq!(message["message"], "yamlens: the setting `inlayHints` takes off, surprising or all");
    editor.assert_pushed("app/a.yaml", &[]);
}

#[test]
fn the_nearest_file_applies_as_files_appear_change_and_go() {
    let mut editor = with_home(&[], &["warning NO"]);
    for (name, text, marks) in [
        ("yamlens.toml", Some(level("error")), &["error NO"][..]),
        ("app/yamlens.toml", Some(level("hint")), &["hint NO"]),
        ("app/yamlens.toml", Some(level("off")), &[]),
        ("app/yamlens.toml", None, &["error NO"]),
        ("yamlens.toml", Some("exclude = [\"app/**\"]".into()), &[]),
        ("yamlens.toml", None, &["warning NO"]),
    ] {
        editor.change_on_disk(name, text.as_deref());
        editor.assert_pulled("app/a.yaml", marks);
        editor.await_marks("app/a.yaml", marks);
    }
}

#[test]
fn a_change_is_noticed_without_the_editor_watching() {
    let mut editor = with_home(&[], &["warning NO"]);
    editor.write("yamlens.toml", &level("error"));
    editor.await_marks("app/a.yaml", &["error NO"]);
    editor.write("yamlens.toml", &level("hint"));
    editor.await_marks("app/a.yaml", &["hint NO"]);
}

#[test]
fn an_editor_that_can_watch_is_asked_to_and_one_that_pulls_is_told_to_pull_again() {
    let mut capabilities = pulling();
    capabilities["workspace"]["didChangeWatchedFiles"] = json!({ "dynamicRegistration": true });
    let mut editor = Editor::with(capabilities, &[]);
    let registration = editor.next("client/registerCapability").to_string();
    assert!(registration.contains("workspace/didChangeWatchedFiles") && registration.contains("**/yamlens.toml"));
    editor.open("a.yaml", HOME);
    editor.assert_pulled("a.yaml", &["warning NO"]);
    editor.change_on_disk("yamlens.toml", Some(&level("error")));
    editor.next("workspace/diagnostic/refresh");
    editor.assert_pulled("a.yaml", &["error NO"]);
}

#[test]
fn a_mistake_is_marked_in_the_file_with_a_suggestion_until_it_is_mended() {
    let mut editor = with_home(&[("yamlens.toml", "# 😀\n[rules]\nambiguous-bolean = \"off\"\n")], &["warning NO"]);
    let diagnostics = editor.pushed("yamlens.toml");
    assert_eq!(diagnostics[0]["range"], range((2, 0), (2, 16)));
    assert!(diagnostics[0]["message"].as_str().unwrap().contains("`ambiguous-boolean`"), "{diagnostics}");
    assert!(editor.next("window/showMessage")["message"].as_str().unwrap().contains("line 3"));

    editor.change_on_disk("yamlens.toml", Some(&level("off")));
    assert_eq!(editor.pushed("yamlens.toml"), json!([]));
    editor.await_marks("app/a.yaml", &[]);
    assert!(editor.client.backlog.iter().all(|message| message["method"] == PUBLISH));
}

#[test]
fn a_mistake_in_a_modeline_is_marked_with_a_suggestion() {
    let mut editor = Editor::new();
    editor.open("a.yaml", "# yamlens: readers=pysch\nsize: 1,000\n");
    let diagnostics = editor.pushed("a.yaml");
    assert!(diagnostics[0]["message"].as_str().unwrap().contains("`psych`"), "{diagnostics}");
    editor.replace("a.yaml", "pysch", "psych");
    assert_eq!(editor.pushed("a.yaml")[0]["range"], range((1, 6), (1, 11)));
}

#[test]
fn an_excluded_file_is_neither_marked_nor_fixed() {
    let mut editor = Editor::with(json!({}), &[("yamlens.toml", "exclude = [\"vendor/**\"]")]);
    editor.open("vendor/shop.yaml", SHOP);
    editor.assert_pushed("vendor/shop.yaml", &[]);
    assert_eq!(editor.actions("vendor/shop.yaml", range((0, 0), (99, 0)), json!({})), json!([]));
    let status = editor.request_at("yamlens/status", "vendor/shop.yaml", (0, 0));
    assert_eq!((&status["excluded"], &status["summary"]), (&json!(true), &json!("Excluded")));
    editor.open("shop.yaml", SHOP);
    editor.assert_pushed("shop.yaml", &SHOP_MARKS);
}

#[test]
fn each_workspace_folder_has_its_own_settings() {
    let files = [("one/yamlens.toml", &*level("error")), ("two/yamlens.toml", &*level("hint"))];
    let mut editor = Editor::start(
        &files,
        |editor| json!({ "capabilities": {}, "workspaceFolders": [editor.folder("one"), editor.folder("two")] }),
    );
    for (name, mark) in [("one/a.yaml", "error NO"), ("two/a.yaml", "hint NO"), ("three/a.yaml", "warning NO")] {
        editor.open(name, HOME);
        editor.assert_pushed(name, &[mark]);
    }
}
