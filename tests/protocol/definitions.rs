//! Finding the definitions of custom resources, and following them as they change.

use serde_json::{Value, json};

use crate::editor::{CRD, Editor, WIDGET, pulling};

const NAME: &str = "widget.yaml";
const REFUSED: [&str; 1] = ["error 12"];

fn with_progress() -> Value {
    json!({ "window": { "workDoneProgress": true } })
}

/// The reports of one round of indexing.
fn progress(editor: &mut Editor) -> Vec<Value> {
    let token = editor.next("window/workDoneProgress/create")["token"].take();
    let mut reports: Vec<Value> = Vec::new();
    while reports.last().is_none_or(|report| report["kind"] != "end") {
        let mut params = editor.next("$/progress");
        assert_eq!(params["token"], token);
        reports.push(params["value"].take());
    }
    reports
}

fn with_widget(files: &[(&str, &str)], marks: &[&str]) -> Editor {
    let mut editor = Editor::with(with_progress(), files);
    progress(&mut editor);
    editor.open(NAME, WIDGET);
    editor.assert_pushed(NAME, marks);
    editor
}

#[test]
fn indexing_reports_progress_and_refreshes_what_is_already_open() {
    let names: Vec<String> = (0..450).map(|number| format!("many/{number}.yaml")).collect();
    let files: Vec<_> = names.iter().map(|name| (&**name, "a: b\n")).chain([(".deep/down/crd.yml", CRD)]).collect();
    let mut editor = Editor::with(with_progress(), &files);
    editor.open(NAME, WIDGET);
    let reports = progress(&mut editor);
    assert_eq!(reports[0]["kind"], "begin");
    let percentages: Vec<u64> = reports.iter().filter_map(|report| report["percentage"].as_u64()).collect();
    assert!(percentages.is_sorted() && percentages.iter().any(|done| (1..100).contains(done)), "{percentages:?}");
    editor.await_marks(NAME, &REFUSED);
}

#[test]
fn a_client_that_pulls_is_told_to_pull_again_and_shown_no_progress_unasked() {
    let mut editor = Editor::with(pulling(), &[]);
    editor.open(NAME, WIDGET);
    editor.assert_pulled(NAME, &[]);
    editor.open("crd.yaml", CRD);
    // The new file in the folder brings one refresh, and its definition another.
    editor.next("workspace/diagnostic/refresh");
    while editor.pulled(NAME) == json!([]) {
        editor.next("workspace/diagnostic/refresh");
    }
    editor.assert_pulled(NAME, &REFUSED);
    assert!(editor.client.backlog.iter().all(|message| message["method"] == "workspace/diagnostic/refresh"));
}

#[test]
fn an_unsaved_change_counts_until_it_is_discarded() {
    let mut editor = with_widget(&[("crd.yaml", CRD)], &REFUSED);
    editor.open("crd.yaml", CRD);
    editor.replace("crd.yaml", "type: string", "type: integer");
    editor.await_marks(NAME, &[]);
    editor.close("crd.yaml");
    editor.await_marks(NAME, &REFUSED);

    editor.open("crd.yaml", "# emptied before the server was started\n");
    editor.await_marks(NAME, &[]);
    editor.close("crd.yaml");
    editor.await_marks(NAME, &REFUSED);
}

#[test]
fn a_definition_from_outside_the_workspace_counts_while_it_is_open() {
    let mut editor = with_widget(&[], &[]);
    let elsewhere = Editor::with(json!({}), &[("crd.yaml", CRD)]);
    for uri in ["untitled:1", &elsewhere.uri("crd.yaml")] {
        editor.open(uri, CRD);
        editor.await_marks(NAME, &REFUSED);
        editor.close(uri);
        editor.await_marks(NAME, &[]);
    }
}

#[test]
fn a_definition_is_followed_as_it_appears_changes_and_goes_on_disk() {
    let mut editor = with_widget(&[], &[]);
    let relaxed = CRD.replace("type: string", "type: integer");
    for (text, marks) in [(Some(CRD), &REFUSED[..]), (Some(&relaxed), &[]), (Some(CRD), &REFUSED), (None, &[])] {
        editor.change_on_disk("crds/new.yaml", text);
        editor.await_marks(NAME, marks);
    }
}

#[test]
fn a_known_definition_is_followed_without_the_editor_watching() {
    let mut editor = with_widget(&[("crd.yaml", CRD)], &REFUSED);
    editor.write("crd.yaml", "");
    editor.await_marks(NAME, &[]);
    editor.write("crd.yaml", CRD);
    editor.await_marks(NAME, &REFUSED);
}

#[test]
fn what_is_ignored_or_excluded_is_not_indexed() {
    let exclusion = "exclude = [\"vendor/**\"]";
    let files = [(".gitignore", "out\n"), ("out/crd.yaml", CRD), ("vendor/crd.yaml", CRD), ("yamlens.toml", exclusion)];
    let mut editor = with_widget(&files, &[]);
    editor.change_on_disk("yamlens.toml", None);
    editor.await_marks(NAME, &REFUSED);
    editor.change_on_disk("yamlens.toml", Some(exclusion));
    editor.await_marks(NAME, &[]);
}

#[test]
fn the_settings_can_name_further_files() {
    let mut editor = with_widget(&[("yamlens.toml", "crds = [\"cluster.txt\"]"), ("cluster.txt", CRD)], &REFUSED);
    editor.change_on_disk("cluster.txt", Some(""));
    editor.assert_pulled(NAME, &[]);
}

#[test]
fn definitions_come_and_go_with_their_workspace_folder() {
    let mut editor = Editor::start(
        &[("two/crd.yaml", CRD)],
        |editor| json!({ "capabilities": with_progress(), "workspaceFolders": [editor.folder("one")] }),
    );
    progress(&mut editor);
    editor.open(NAME, WIDGET);
    editor.assert_pushed(NAME, &[]);
    let (two, none) = (json!([editor.folder("two")]), json!([]));
    for (added, removed, marks) in [(&two, &none, &REFUSED[..]), (&none, &two, &[])] {
        let params = json!({ "event": { "added": added, "removed": removed } });
        editor.client.notify("workspace/didChangeWorkspaceFolders", params);
        editor.await_marks(NAME, marks);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_dump_is_searched_without_being_held_in_memory() {
    use crate::dumps::{Dump, RESOURCE};
    let peak_kb = |megabytes: usize| {
        let mut editor = Editor::with(json!({}), &[("dump.yaml", &Dump::List.text(megabytes))]);
        editor.open(NAME, RESOURCE);
        editor.await_marks(NAME, &REFUSED);
        editor.client.memory_kb("VmHWM")
    };
    let (small, large) = (peak_kb(0), peak_kb(30));
    assert!(large < small + 10_000, "{small} kB, and {large} kB with 30 MB more");
}
