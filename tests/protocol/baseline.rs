//! The baseline that yamlens.toml names.

use serde_json::json;

use crate::editor::{Editor, range};

const OLD: &str = "apiVersion: v1\nkind: ConfigMap\ndata:\n  home: NO\n";

pub(crate) fn write_baseline(editor: &Editor) {
    assert!(editor.command(&["check", "--write-baseline", "known.json"]).output().unwrap().status.success());
}

fn with_old_finding_accepted() -> Editor {
    let mut editor = Editor::start(&[("yamlens.toml", "baseline = \"known.json\""), ("a.yaml", OLD)], |editor| {
        write_baseline(editor);
        json!({ "capabilities": {}, "rootUri": editor.uri("") })
    });
    editor.open("a.yaml", OLD);
    editor.assert_pushed("a.yaml", &[]);
    editor
}

#[test]
fn only_new_findings_are_marked_and_fixed() {
    let mut editor = with_old_finding_accepted();
    editor.replace("a.yaml", "  home", "  level: off\n  home");
    editor.await_marks("a.yaml", &["error off"]);
    let context = json!({ "only": ["quickfix"] });
    assert_eq!(editor.actions("a.yaml", range((4, 8), (4, 10)), context), json!([]));

    let actions = editor.actions("a.yaml", range((0, 0), (0, 0)), json!({ "only": ["source.fixAll"] }));
    let edits = &actions[0]["edit"]["changes"][editor.uri("a.yaml")];
    assert_eq!(editor.edited("a.yaml", edits), editor.text("a.yaml").replace("off", "\"off\""));
}

#[test]
fn marks_follow_the_file_as_it_is_written_damaged_and_mended() {
    let mut editor = with_old_finding_accepted();
    editor.replace("a.yaml", "  home", "  level: off\n  home");
    editor.await_marks("a.yaml", &["error off"]);
    editor.write("a.yaml", editor.text("a.yaml"));
    write_baseline(&editor);
    editor.await_marks("a.yaml", &[]);

    editor.write("known.json", "{\"format\": \"yamlens-baseline\",\n<<<<<<< HEAD\n");
    editor.await_marks("a.yaml", &["error off", "error NO"]);
    assert!(editor.pushed("known.json")[0]["message"].as_str().unwrap().contains("the baseline is damaged"));
    assert!(editor.next("window/showMessage")["message"].as_str().unwrap().contains("showing all findings"));
    write_baseline(&editor);
    editor.await_marks("a.yaml", &[]);
}
