//! A document's own findings come at once, and those of its deployments follow.

use serde_json::json;

use crate::editor::{Editor, items, pulling, range};
use crate::problems::{Problems, found_by_check};

const BASE: &str = "base/web.yaml";
const PATCH: &str = "prod/patch.yaml";

const WEB: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n  tier: front\n";

const FILES: [(&str, &str); 4] = [
    ("base/kustomization.yaml", "resources: [web.yaml]\n"),
    (BASE, WEB),
    ("prod/kustomization.yaml", "resources: [../base]\npatches:\n  - path: patch.yaml\n"),
    (PATCH, WEB),
];

/// With both files open. The base has been renamed, so the patch finds no object.
fn with_lost_patch() -> Editor {
    let mut editor = Editor::with(json!({}), &FILES);
    for name in [BASE, PATCH] {
        editor.open(name, WEB);
        editor.assert_pushed(name, &[]);
    }
    editor.replace(BASE, "web", "shop");
    editor.assert_pushed(PATCH, &["error web"]);
    editor
}

#[test]
fn an_open_file_follows_an_edit_to_its_base_and_the_discarding_of_it() {
    let mut editor = with_lost_patch();
    editor.close(BASE);
    editor.assert_pushed(PATCH, &[]);
}

#[test]
fn a_closed_file_follows_edits_and_files_that_appear() {
    let mut editor = Editor::with(json!({}), &FILES);
    let mut problems = Problems::default();
    editor.write(BASE, &WEB.replace("web", "shop"));
    let expected = found_by_check(&editor);
    assert!(expected.len() == 1 && expected[0].starts_with(PATCH), "{expected:?}");
    problems.await_lines(&mut editor, &expected);
    editor.open(BASE, WEB);
    problems.await_lines(&mut editor, &[""; 0]);

    editor.write("teams/new/dev/patch.yaml", &WEB.replace("web", "cart"));
    editor.write("teams/new/dev/kustomization.yaml", "resources: [../../../base]\npatches:\n  - path: patch.yaml\n");
    problems.await_lines(&mut editor, &[expected[0].replace(PATCH, "teams/new/dev/patch.yaml")]);
}

#[test]
fn a_deployments_finding_moves_with_a_keystroke_and_goes_when_the_new_ones_are_ready() {
    let mut editor = with_lost_patch();
    editor.edit(PATCH, 0..0, "# One\n# Two\n");
    editor.assert_pushed(PATCH, &["error web"]);
    let whole = format!("# Three\n{}", editor.text(PATCH));
    editor.change(PATCH, json!([{ "text": whole }]), &whole);
    editor.assert_pushed(PATCH, &["error web"]);

    editor.replace(PATCH, "web", "shop");
    editor.assert_pushed(PATCH, &[]);

    // The keystroke's own check has the finding at the key, and cannot know that the patch is lost again.
    editor.replace(PATCH, "shop\ndata:", "cart\n  labels: {on: a}\ndata:");
    let own = editor.pushed(PATCH);
    let own = editor.marks(PATCH, &own);
    assert!(own.len() == 1 && own[0].ends_with(" on"), "{own:?}");
    editor.assert_pushed(PATCH, &["error cart", &own[0]]);
}

#[test]
fn a_client_that_pulls_is_told_when_the_deployments_are_ready() {
    let mut editor = Editor::with(pulling(), &FILES);
    editor.open(PATCH, WEB);
    editor.assert_pulled(PATCH, &[]);
    editor.open(BASE, &WEB.replace("web", "shop"));
    loop {
        editor.next("workspace/diagnostic/refresh");
        if items(&editor.pulled(PATCH)).len() == 1 {
            break;
        }
    }
}

#[test]
fn a_client_that_cannot_be_told_waits_for_the_deployments() {
    let mut editor = Editor::with(json!({ "textDocument": { "diagnostic": {} } }), &FILES);
    editor.open(BASE, WEB);
    editor.open(PATCH, WEB);
    let mut params = json!({ "textDocument": editor.document(PATCH) });
    let mut pull = |editor: &mut Editor| {
        let report = editor.client.request("textDocument/diagnostic", params.clone());
        params["previousResultId"] = report["resultId"].clone();
        report["items"].as_array().map(Vec::len)
    };
    assert_eq!(pull(&mut editor), Some(0));
    editor.replace(BASE, "web", "shop");
    assert_eq!(pull(&mut editor), Some(1));
    editor.edit(BASE, 0..0, "");
    assert_eq!(pull(&mut editor), None, "an edit that changes no object leaves the result standing");
}

#[test]
fn code_actions_right_behind_an_edit_rest_on_the_new_deployments() {
    let mut editor = with_lost_patch();
    for (old, new, has_actions) in [("shop", "web", false), ("web", "shop", true)] {
        editor.replace(BASE, old, new);
        let actions = editor.actions(PATCH, range((0, 0), (6, 0)), json!({ "only": ["quickfix"] }));
        assert_eq!(!items(&actions).is_empty(), has_actions, "{actions:#}");
    }
}
