//! Diagnostics of the files that are not open, pushed and pulled.

use std::fs;

use serde_json::{Value, json};

use crate::editor::{CRD, Editor, PUBLISH, SHOP, SHOP_FIXED, WIDGET, pulling};
use crate::problems::{Problems, found_by_check};

const HOME: &str = "home: NO\n";
const AT_HOME: [&str; 1] = ["a.yaml:1:7 ambiguous-boolean"];
const NOTHING: [&str; 0] = [];

pub(crate) const CHART: [(&str, &str); 3] = [
    ("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
    ("chart/values.yaml", "tier: web\n"),
    (
        "chart/templates/map.yaml",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  tier: {{ .Values.tier }}\nmetadata: {name: a}\n",
    ),
];

fn in_both_kinds_of_client(files: &[(&str, &str)], test: impl Fn(&mut Editor, &mut Problems)) {
    for capabilities in [json!({}), pulling()] {
        test(&mut Editor::with(capabilities, files), &mut Problems::default());
    }
}

#[track_caller]
fn await_check(editor: &mut Editor, problems: &mut Problems, count: usize) {
    let expected = found_by_check(editor);
    assert_eq!(expected.len(), count, "{expected:?}");
    problems.await_lines(editor, &expected);
}

#[test]
fn closed_files_have_the_findings_of_check_through_edits_renames_and_deletes() {
    let files = [
        ("apps/shop.yaml", SHOP),
        ("apps/widget.yaml", WIDGET),
        ("crds/widget.yaml", CRD),
        ("windows.yml", "\u{feff}home: NO\r\n"),
        ("only-a-hint.yaml", "enabled: off\n"),
        ("vendor/a.yaml", HOME),
        ("out/a.yaml", HOME),
        (".gitignore", "out\n"),
        ("yamlens.toml", "exclude = [\"vendor/**\"]"),
    ];
    in_both_kinds_of_client(&files, |editor, problems| {
        await_check(editor, problems, 4);
        editor.write("apps/shop.yaml", &SHOP.replace("NO", "SE"));
        await_check(editor, problems, 3);
        fs::rename(editor.path("apps"), editor.path("moved")).unwrap();
        await_check(editor, problems, 3);
        fs::remove_dir_all(editor.path("crds")).unwrap();
        await_check(editor, problems, 2);
        fs::remove_file(editor.path("windows.yml")).unwrap();
        editor.write(".gitignore", "");
        await_check(editor, problems, 2);
        editor.write("yamlens.toml", "[rules]\ntype-mismatch = \"off\"\n");
        await_check(editor, problems, 2);
    });
}

#[test]
fn terraform_code_and_its_templates_are_checked_too() {
    let code = "resource \"kubectl_manifest\" \"a\" {\n  yaml_body = <<-YAML\n    apiVersion: v1\n    kind: ConfigMap\n    \
                metadata: {name: a}\n    data:\n      home: NO\n  YAML\n}\n";
    in_both_kinds_of_client(&[("main.tf", code), ("shop.yaml.tftpl", SHOP)], |editor, problems| {
        await_check(editor, problems, 3);
        editor.write("more.tofu", code);
        await_check(editor, problems, 4);
    });
}

#[test]
fn a_switch_of_branches_is_followed() {
    let names: Vec<String> = (0..180).map(|number| format!("{}/{number}.yaml", number % 10)).collect();
    let files: Vec<_> = names[..120].iter().map(|name| (&**name, HOME)).collect();
    in_both_kinds_of_client(&files, |editor, problems| {
        await_check(editor, problems, 120);
        // Git removes a file before it writes it anew.
        names[..90].iter().for_each(|name| fs::remove_file(editor.path(name)).unwrap());
        for name in names[30..90].iter().chain(&names[120..]) {
            fs::write(editor.path(name), "# on the other branch\nid: 010\n").unwrap();
        }
        await_check(editor, problems, 150);
    });
}

#[test]
fn an_unsaved_value_breaks_a_closed_template_until_it_is_discarded() {
    in_both_kinds_of_client(&CHART, |editor, problems| {
        problems.await_lines(editor, &NOTHING);
        editor.open("chart/values.yaml", "tier: web\n");
        editor.replace("chart/values.yaml", "web", "12");
        problems.await_lines(
            editor,
            &["chart/templates/map.yaml:4:9 type-mismatch", "chart/values.yaml:1:7 type-mismatch"],
        );
        editor.close("chart/values.yaml");
        problems.await_lines(editor, &NOTHING);
        // Closed, the value has no mark of its own, as in `check`.
        editor.write("chart/values.yaml", "tier: 12\n");
        await_check(editor, problems, 1);
    });
}

#[test]
fn an_unsaved_definition_types_closed_resources() {
    in_both_kinds_of_client(&[("crd.yaml", CRD), ("widget.yaml", WIDGET)], |editor, problems| {
        await_check(editor, problems, 1);
        editor.open("crd.yaml", CRD);
        editor.replace("crd.yaml", "type: string", "type: integer");
        problems.await_lines(editor, &NOTHING);
    });
}

#[test]
fn a_file_has_hints_while_it_is_open_and_its_findings_on_disk_once_it_is_closed() {
    let text = "home: NO\nenabled: off\n";
    in_both_kinds_of_client(&[("a.yaml", text)], |editor, problems| {
        problems.await_lines(editor, &AT_HOME);
        editor.open("a.yaml", &text.replace("NO", "SE"));
        problems.await_lines(editor, &["a.yaml:2:10 ambiguous-boolean"]);
        editor.close("a.yaml");
        problems.await_lines(editor, &AT_HOME);
    });
}

#[test]
fn settings_limit_diagnostics_to_open_files_or_to_errors() {
    in_both_kinds_of_client(&[("a.yaml", HOME)], |editor, problems| {
        for (settings, expected) in [
            (json!({}), &AT_HOME[..]),
            (json!({ "diagnosticScope": "openFiles" }), &[]),
            (json!({ "diagnosticScope": "workspace" }), &AT_HOME),
            (json!({ "[yaml]": { "minSeverity": "error" } }), &[]),
        ] {
            editor.configure(settings);
            problems.await_lines(editor, expected);
        }
    });
}

#[test]
fn nothing_is_checked_before_the_settings_that_are_asked_for_have_come() {
    let mut editor = Editor::with(json!({ "workspace": { "configuration": true } }), &[("a.yaml", HOME)]);
    editor.client.configuration = json!({ "diagnosticScope": "openFiles" });
    assert_eq!(editor.pulled_workspace(), json!([]));
    assert!(editor.client.backlog.iter().all(|message| message["method"] != PUBLISH));
}

#[test]
fn findings_come_and_go_with_their_workspace_folder() {
    let mut editor = Editor::start(
        &[("one/a.yaml", HOME), ("two/a.yaml", HOME)],
        |editor| json!({ "capabilities": {}, "workspaceFolders": [editor.folder("one")] }),
    );
    let mut problems = Problems::default();
    problems.await_lines(&mut editor, &["one/a.yaml:1:7 ambiguous-boolean"]);
    let event = json!({ "added": [editor.folder("two")], "removed": [editor.folder("one")] });
    editor.client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": event }));
    problems.await_lines(&mut editor, &["two/a.yaml:1:7 ambiguous-boolean"]);
}

#[test]
fn closed_files_honour_the_baseline() {
    let files = [("yamlens.toml", "baseline = \"known.json\""), ("a.yaml", HOME)];
    let mut editor = Editor::start(&files, |editor| {
        crate::baseline::write_baseline(editor);
        editor.write("b.yaml", HOME);
        json!({ "capabilities": {}, "rootUri": editor.uri("") })
    });
    let mut problems = Problems::default();
    await_check(&mut editor, &mut problems, 1);
    crate::baseline::write_baseline(&editor);
    problems.await_lines(&mut editor, &NOTHING);
}

#[test]
fn broken_settings_are_reported_with_no_file_open() {
    for (settings, others) in [("yamlens.toml", &[][..]), ("deep/yamlens.toml", &[("deep/a.yaml", "a: b\n")])] {
        let mut editor = Editor::with(json!({}), &[&[(settings, "exclude = 1")], others].concat());
        let mut problems = Problems::default();
        problems.await_lines(&mut editor, &[format!("{settings}:1:11 settings")]);
        assert!(editor.next("window/showMessage")["message"].as_str().unwrap().contains("line 1"));
        editor.write(settings, "");
        problems.await_lines(&mut editor, &NOTHING);
    }
}

#[test]
fn a_file_that_is_passed_over_says_why() {
    let large = "# filler\n".repeat(1 << 20);
    let mut editor = Editor::start(&[("large.yaml", &large)], |editor| {
        fs::write(editor.path("latin.yaml"), b"a: b\nname: bl\xe5\n").unwrap();
        json!({ "capabilities": {}, "rootUri": editor.uri("") })
    });
    for (name, why) in [("large.yaml", "larger than 8 MB; open it"), ("latin.yaml", "line 2 is not valid UTF-8")] {
        let diagnostics = editor.pushed(name);
        assert!(diagnostics[0]["message"].as_str().unwrap().contains(why), "{diagnostics}");
    }
}

#[test]
fn progress_ends_after_the_last_push_and_clean_files_get_none() {
    let names: Vec<String> = (0..200).map(|number| format!("{number}.yaml")).collect();
    let files: Vec<_> = names.iter().map(|name| &**name).zip([HOME, SHOP_FIXED].into_iter().cycle()).collect();
    let mut editor = Editor::with(json!({ "window": { "workDoneProgress": true } }), &files);
    let begin = editor.client.wait_for(|message| message["params"]["value"]["title"] == "Checking the workspace");
    let token = &begin["params"]["token"];
    editor
        .client
        .wait_for(|message| message["params"]["token"] == *token && message["params"]["value"]["kind"] == "end");
    assert_eq!(editor.client.backlog.iter().filter(|message| message["method"] == PUBLISH).count(), 100);
}

/// Returns the id of a pull that has no news, and so is held.
fn with_held_pull() -> (Editor, Problems, u64) {
    let mut editor = Editor::with(pulling(), &[("a.yaml", HOME)]);
    let mut problems = Problems::default();
    problems.await_lines(&mut editor, &AT_HOME);
    let mut params = problems.pull_params();
    params["partialResultToken"] = "parts".into();
    let held = editor.client.ask("workspace/diagnostic", params);
    let answered = editor.client.request("workspace/diagnostic", problems.pull_params());
    assert_eq!(answered["items"][0]["kind"], "unchanged");
    assert!(editor.client.backlog.iter().all(|message| message.get("result").is_none()));
    (editor, problems, held)
}

#[test]
fn a_long_pull_is_answered_when_there_is_news() {
    let (mut editor, mut problems, held) = with_held_pull();
    editor.write("a.yaml", "home: SE\n");
    problems.take_report(&editor.client.response(held)["result"]);
    assert_eq!(problems.lines(&editor), NOTHING);
}

#[test]
fn a_long_pull_does_not_keep_the_server_from_ending() {
    let (mut editor, _, held) = with_held_pull();
    editor.client.request("shutdown", Value::Null);
    editor.client.notify("exit", Value::Null);
    assert_eq!(editor.client.wait_for_exit().0.code(), Some(0));
    assert_eq!(editor.client.response(held)["error"]["code"], -32800);
}

#[test]
fn opening_a_file_and_the_scratch_files_of_tools_cause_no_check_of_the_others() {
    let files =
        [("apps/a.yaml", SHOP), ("apps/b.yaml", SHOP), (".git/HEAD", ""), ("out/log", ""), (".gitignore", "out")];
    let mut editor = Editor::with(pulling(), &files);
    editor.pulled_workspace();
    editor.open("apps/a.yaml", SHOP);
    let first = editor.result_id("apps/a.yaml");
    editor.open("apps/b.yaml", SHOP);
    editor.close("apps/b.yaml");
    for scratch in [".git/index.lock", "apps/4913", "apps/a.yaml~", "out/a.o"] {
        fs::write(editor.path(scratch), "").unwrap();
        let changes = json!({ "changes": [{ "uri": editor.uri(scratch), "type": 1 }] });
        editor.client.notify("workspace/didChangeWatchedFiles", changes);
    }
    assert_eq!(editor.result_id("apps/a.yaml"), first);
    editor.change_on_disk("apps/kustomization.yaml", Some("resources: [a.yaml]\n"));
    while editor.result_id("apps/a.yaml") == first {
        editor.next("workspace/diagnostic/refresh");
    }
}
