//! Changes on disk, reported by the editor or noticed by the server.

use std::fs;

use serde_json::{Value, json};

use crate::editor::{CRD, Editor, PUBLISH, WIDGET, items};

const APP: &str = "# yaml-language-server: $schema=../all/schemas/app.json\nsize: 12\n";
const SCHEMA: &str = "all/schemas/app.json";
const STRICT: &str = r#"{"properties": {"size": {"type": "string"}}}"#;
const LAX: &str = r#"{"properties": {"size": {"type": "integer"}}}"#;
const REFUSED: [&str; 1] = ["error 12"];

fn watching() -> Value {
    json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } })
}

fn rename(editor: &Editor, from: &str, to: &str) {
    fs::rename(editor.path(from), editor.path(to)).unwrap();
}

/// Tells the server of paths that were created (1), changed (2) or deleted (3).
fn report(editor: &mut Editor, changes: &[(&str, u8)]) {
    let changes: Vec<Value> =
        changes.iter().map(|(name, kind)| json!({ "uri": editor.uri(name), "type": kind })).collect();
    editor.client.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
}

fn with_app(mut editor: Editor) -> Editor {
    editor.write(".git/HEAD", "");
    editor.open("app/a.yaml", APP);
    editor.assert_pushed("app/a.yaml", &REFUSED);
    editor
}

fn await_schema_error(editor: &mut Editor) {
    while editor.pushed("app/a.yaml")[0]["code"] != "schema-error" {}
}

#[test]
fn a_dependency_outside_the_opened_folder_is_followed_in_every_kind_of_client() {
    for (capabilities, has_folder) in [(json!({}), false), (json!({}), true), (watching(), false), (watching(), true)] {
        let mut editor = with_app(Editor::start(
            &[(SCHEMA, STRICT)],
            |editor| json!({ "capabilities": capabilities, "rootUri": has_folder.then(|| editor.uri("app")) }),
        ));
        editor.write(SCHEMA, LAX);
        editor.await_marks("app/a.yaml", &[]);
        fs::write(editor.path(SCHEMA), STRICT).unwrap();
        editor.await_marks("app/a.yaml", &REFUSED);
    }
}

#[test]
fn a_dependency_is_followed_as_a_folder_above_it_is_renamed_replaced_and_deleted() {
    let files = [(SCHEMA, STRICT), ("other/schemas/app.json", LAX)];
    let mut editor = with_app(Editor::start(&files, |_| json!({ "capabilities": {} })));
    rename(&editor, "all", "old");
    await_schema_error(&mut editor);
    rename(&editor, "other", "all");
    editor.await_marks("app/a.yaml", &[]);
    editor.write(SCHEMA, STRICT);
    editor.await_marks("app/a.yaml", &REFUSED);
    fs::remove_dir_all(editor.path("all")).unwrap();
    await_schema_error(&mut editor);
    editor.write(SCHEMA, LAX);
    editor.await_marks("app/a.yaml", &[]);
}

#[cfg(unix)]
#[test]
fn a_dependency_is_followed_through_links() {
    for (link, target) in [("all", "real"), (SCHEMA, "real/schemas/app.json")] {
        let editor = Editor::start(&[("real/schemas/app.json", STRICT)], |_| json!({ "capabilities": {} }));
        fs::create_dir_all(editor.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(editor.path(target), editor.path(link)).unwrap();
        let mut editor = with_app(editor);
        for (text, marks) in [(LAX, &[][..]), (STRICT, &REFUSED), (LAX, &[])] {
            editor.write("real/schemas/app.json", text);
            editor.await_marks("app/a.yaml", marks);
        }
        fs::remove_dir_all(editor.path("real/schemas")).unwrap();
        await_schema_error(&mut editor);
        editor.write("real/schemas/app.json", STRICT);
        editor.await_marks("app/a.yaml", &REFUSED);
    }
}

#[test]
fn definitions_follow_their_folder_without_the_editor_watching() {
    let mut editor =
        Editor::start(&[("in/a.yaml", "")], |editor| json!({ "capabilities": {}, "rootUri": editor.uri("in") }));
    editor.open("in/widget.yaml", WIDGET);
    editor.assert_pushed("in/widget.yaml", &[]);
    editor.write("in/new/deep/crd.yaml", CRD);
    editor.await_marks("in/widget.yaml", &REFUSED);
    rename(&editor, "in/new", "outside");
    editor.await_marks("in/widget.yaml", &[]);
    rename(&editor, "outside", "in/back");
    editor.await_marks("in/widget.yaml", &REFUSED);
    fs::remove_dir_all(editor.path("in/back")).unwrap();
    editor.await_marks("in/widget.yaml", &[]);
}

#[test]
fn an_editor_that_watches_need_only_name_a_folder() {
    let mut editor = Editor::start(
        &[("in/a/b.yaml", ""), ("outside/deep/crd.yaml", CRD)],
        |editor| json!({ "capabilities": watching(), "rootUri": editor.uri("in") }),
    );
    let watchers = editor.next("client/registerCapability")["registrations"][0]["registerOptions"]["watchers"].take();
    assert!(items(&watchers).contains(&json!({ "globPattern": "**/*", "kind": 5 })), "{watchers}");
    editor.open("in/widget.yaml", WIDGET);
    editor.assert_pushed("in/widget.yaml", &[]);
    rename(&editor, "outside", "in/a/crds");
    report(&mut editor, &[("in/a/crds", 1)]);
    editor.await_marks("in/widget.yaml", &REFUSED);
    rename(&editor, "in/a/crds", "outside");
    report(&mut editor, &[("in/a/crds", 3)]);
    editor.await_marks("in/widget.yaml", &[]);
}

#[test]
fn a_definition_follows_what_git_ignores() {
    let mut editor = Editor::with(json!({}), &[("out/crd.yaml", CRD)]);
    editor.open("widget.yaml", WIDGET);
    editor.await_marks("widget.yaml", &REFUSED);
    editor.write(".gitignore", "out\n");
    editor.await_marks("widget.yaml", &[]);
    editor.write(".gitignore", "");
    editor.await_marks("widget.yaml", &REFUSED);
}

#[test]
fn with_broken_settings_file_events_cause_no_push() {
    let mut editor = Editor::with(json!({}), &[("yamlens.toml", "crds = [\"absent.txt\"]")]);
    for number in 0..10 {
        editor.open(&format!("{number}.yaml"), "home: NO\n");
        editor.assert_pushed(&format!("{number}.yaml"), &["warning NO"]);
    }
    assert_eq!(items(&editor.pushed("yamlens.toml")).len(), 1);
    editor.next("window/showMessage");
    for number in 0..100 {
        editor.change_on_disk(&format!("other{number}.yaml"), Some("a: b\n"));
        report(&mut editor, &[("yamlens.toml", 2)]);
    }
    // The clearing of a closed document comes after all the pushes that were due.
    editor.close("0.yaml");
    editor.pushed("0.yaml");
    assert!(editor.client.backlog.is_empty(), "{:?}", editor.client.backlog);

    editor.write("absent.txt", "");
    assert_eq!(editor.pushed("yamlens.toml"), json!([]));
    assert!(editor.client.backlog.iter().all(|message| message["method"] == PUBLISH));
}

#[cfg(unix)]
#[test]
fn pipes_are_never_opened() {
    let mut editor = Editor::start(&[("crd.yaml", CRD), ("all/schemas/keep", "")], |editor| {
        let pipes = ["yamlens.toml", "pipe.yaml", SCHEMA].map(|name| editor.path(name));
        assert!(std::process::Command::new("mkfifo").args(pipes).status().unwrap().success());
        json!({ "capabilities": {}, "rootUri": editor.uri("") })
    });
    editor.open("widget.yaml", WIDGET);
    assert_eq!(editor.pushed("yamlens.toml")[0]["message"], "it is not a regular file");
    editor.await_marks("widget.yaml", &REFUSED);
    editor.open("app/a.yaml", APP);
    await_schema_error(&mut editor);
}

#[test]
fn a_template_follows_a_helper_that_appears_in_a_new_folder() {
    let template = "apiVersion: v1\nkind: ConfigMap\ndata:\n  size: {{ include \"size\" . }}\n";
    let files = [("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"), ("values.yaml", "size: 12\n")];
    let mut editor = Editor::start(&files, |_| json!({ "capabilities": {} }));
    editor.open("templates/map.yaml", template);
    let await_error = |editor: &mut Editor, rule: &str| {
        while !items(&editor.pushed("templates/map.yaml")).iter().any(|found| found["code"] == rule) {}
    };
    await_error(&mut editor, "broken-reference");
    editor.write("templates/deep/_size.tpl", "{{- define \"size\" }}{{ .Values.size }}{{ end }}");
    await_error(&mut editor, "type-mismatch");
    rename(&editor, "templates/deep", "elsewhere");
    await_error(&mut editor, "broken-reference");
}
