//! Hovers and inlay hints.

use serde_json::json;

use crate::editor::{Editor, Place, SHOP, range};

#[track_caller]
fn assert_hover(editor: &mut Editor, name: &str, place: Place, parts: &[&str]) {
    let hover = editor.request_at("textDocument/hover", name, place);
    assert_eq!(hover["contents"]["kind"], "markdown");
    let text = hover["contents"]["value"].as_str().unwrap();
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing or out of order in:\n{text}")).1;
    }
}

#[test]
fn a_hover_gives_the_verdict_then_the_readers_then_the_consumer() {
    let mut editor = Editor::new();
    editor.open("shop.yaml", SHOP);
    let verdict = "`NO` is the boolean **false** for kubectl. `data.country` takes a string";
    assert_hover(&mut editor, "shop.yaml", (5, 11), &[verdict, "YAML 1.1", "PyYAML", "YAML 1.2", "Kubernetes"]);
}

#[test]
fn every_scalar_has_a_hover_and_nothing_else_has() {
    let mut editor = Editor::new();
    editor.open("a.yaml", "name: shop\nsize: \"1e3\"\nlist: [7]\n\n# NO\n");
    assert_hover(&mut editor, "a.yaml", (0, 1), &["name", "string"]);
    assert_hover(&mut editor, "a.yaml", (0, 7), &["shop", "string"]);
    assert_hover(&mut editor, "a.yaml", (1, 8), &["quotes", "Psych"]);
    assert_hover(&mut editor, "a.yaml", (2, 7), &["number"]);
    for place in [(3, 0), (4, 3)] {
        assert_eq!(editor.request_at("textDocument/hover", "a.yaml", place), json!(null));
    }
}

#[test]
fn a_hover_sees_the_change_that_was_sent_just_before_it() {
    let mut editor = Editor::new();
    editor.open("shop.yaml", SHOP);
    editor.replace("shop.yaml", "NO", "0644");
    assert_hover(&mut editor, "shop.yaml", (5, 11), &["`0644`", "420"]);
}

#[test]
fn inlay_hints_follow_their_setting() {
    let mut editor = Editor::with(json!({ "workspace": { "inlayHint": { "refreshSupport": true } } }), &[]);
    editor.open("a.yaml", "mode: 0644\nhome: NO\nport: 80\n");
    let surprising = ["0:10 → 420", "1:8 → false"];
    assert_eq!(editor.inlay_hints("a.yaml"), surprising);
    let all = ["0:10 → 420", "1:8 → false", "2:8 (number)"];
    for (setting, expected) in [("all", &all[..]), ("off", &[]), ("surprising", &surprising)] {
        editor.configure(json!({ "inlayHints": setting }));
        editor.next("workspace/inlayHint/refresh");
        assert_eq!(editor.inlay_hints("a.yaml"), expected);
    }
    let params = json!({ "textDocument": editor.document("a.yaml"), "range": range((1, 0), (2, 0)) });
    let hints = editor.client.request("textDocument/inlayHint", params);
    assert_eq!((&hints[0]["label"], hints.get(1)), (&json!("→ false"), None));
}
