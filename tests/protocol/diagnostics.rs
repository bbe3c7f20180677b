//! Diagnostics, pushed and pulled.

use serde_json::json;

use crate::editor::{Editor, PUBLISH, SHOP, SHOP_MARKS, items, pulling, range};

#[test]
fn a_diagnostic_names_its_rule_and_says_what_happens() {
    let mut editor = Editor::new();
    editor.open("shop.yaml", SHOP);
    let message =
        "kubectl reads `NO` as the boolean false, but `data.country` takes a string: the API server rejects this";
    let range = range((5, 11), (5, 13));
    assert_eq!(
        editor.pushed("shop.yaml")[0],
        json!({ "range": range, "severity": 1, "source": "yamlens", "code": "type-mismatch", "message": message })
    );
}

#[test]
fn each_push_is_right_for_its_version_and_the_versions_rise() {
    let mut editor = Editor::new();
    editor.open("a.yaml", "");
    for line in 0..200 {
        editor.edit("a.yaml", 0..0, &format!("k{line}: NO\n"));
    }
    let mut last = 0;
    while last < 201 {
        let pushed = editor.next(PUBLISH);
        let version = pushed["version"].as_u64().unwrap();
        assert!(version > last);
        assert_eq!(items(&pushed["diagnostics"]).len() as u64, version - 1);
        last = version;
    }
}

#[test]
fn closing_clears_the_marks() {
    let mut editor = Editor::new();
    editor.open("shop.yaml", SHOP);
    editor.assert_pushed("shop.yaml", &SHOP_MARKS);
    editor.close("shop.yaml");
    assert_eq!(editor.pushed("shop.yaml"), json!([]));
}

#[test]
fn a_client_that_pulls_is_pushed_nothing_and_told_when_nothing_has_changed() {
    let mut editor = Editor::with(pulling(), &[]);
    assert_eq!(editor.capabilities["diagnosticProvider"]["interFileDependencies"], true);
    editor.open("shop.yaml", SHOP);
    let pull = |editor: &mut Editor, previous: &serde_json::Value| {
        let params = json!({ "textDocument": editor.document("shop.yaml"), "previousResultId": previous["resultId"] });
        editor.client.request("textDocument/diagnostic", params)
    };
    let first = pull(&mut editor, &json!({}));
    assert_eq!(editor.marks("shop.yaml", &first["items"]), SHOP_MARKS);
    assert_eq!(pull(&mut editor, &first), json!({ "kind": "unchanged", "resultId": first["resultId"] }));

    editor.replace("shop.yaml", "NO", "SE");
    let second = pull(&mut editor, &first);
    assert_eq!(editor.marks("shop.yaml", &second["items"]), ["error 8080"]);
    editor.close("shop.yaml");
    assert_eq!(pull(&mut editor, &second)["items"], json!([]));
    editor.open("shop.yaml", "");
    assert_eq!(pull(&mut editor, &first)["items"], json!([]));
    assert!(editor.client.backlog.is_empty(), "{:?}", editor.client.backlog);
}

#[test]
fn a_half_typed_line_is_one_error_and_the_rest_is_still_checked() {
    let mut editor = Editor::new();
    editor.open("shop.yaml", SHOP);
    editor.replace("shop.yaml", "data:\n  country", "data:\n  city: Oslo\n  regi\n  country");
    let diagnostics = editor.pushed("shop.yaml");
    let rules: Vec<_> = items(&diagnostics).iter().map(|diagnostic| &diagnostic["code"]).collect();
    assert_eq!(rules, ["syntax-error", "type-mismatch", "type-mismatch"]);
}

#[test]
fn an_unknown_anchor_is_reported_whatever_is_typed_in_another_document() {
    let mut editor = Editor::new();
    let text = "a: *lost\n---\nb: c\n---\nd: e\n---\nf: g\n";
    editor.open("a.yaml", text);
    editor.assert_pushed("a.yaml", &["error *lost"]);
    editor.replace("a.yaml", "f: g", "f: \"g");
    let edited = editor.pushed("a.yaml");
    assert_eq!(editor.marks("a.yaml", &edited)[0], "error *lost");
    editor.open("b.yaml", &text.replace("f: g", "f: \"g"));
    assert_eq!(editor.pushed("b.yaml"), edited);
}

#[test]
fn a_text_past_the_limits_says_so_and_recovers() {
    let mut editor = Editor::new();
    for bad in ["- ".repeat(5000), "a: \0".into()] {
        editor.open("a.yaml", &format!("{bad}\n---\nhome: NO\n"));
        let diagnostics = editor.pushed("a.yaml");
        assert_eq!((items(&diagnostics).len(), &diagnostics[0]["code"]), (1, &json!("not-checked")), "{diagnostics}");
        assert_eq!(editor.request_at("textDocument/hover", "a.yaml", (2, 7)), json!(null));
        assert_eq!(editor.inlay_hints("a.yaml"), [""; 0]);
        editor.replace("a.yaml", &bad, "");
        editor.assert_pushed("a.yaml", &["warning NO"]);
        editor.close("a.yaml");
    }
}

#[test]
fn the_other_end_of_a_finding_is_related_information() {
    let mut editor = Editor::new();
    editor.open(
        "shop.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  generation: &n 1\n  name: shop\ndata:\n  size: *n\n",
    );
    let diagnostics = editor.pushed("shop.yaml");
    let location = &diagnostics[0]["relatedInformation"][0]["location"];
    assert_eq!((&location["uri"], &location["range"]["start"]["line"]), (&json!(editor.uri("shop.yaml")), &json!(3)));
}

#[test]
fn rules_are_linked_where_the_editor_can_show_their_manual() {
    let options = json!({ "ruleLink": "yamlens-rule:/" });
    let mut editor = Editor::start(&[], |_| json!({ "capabilities": {}, "initializationOptions": options }));
    editor.open("shop.yaml", SHOP);
    assert_eq!(editor.pushed("shop.yaml")[0]["codeDescription"]["href"], "yamlens-rule:/type-mismatch.md");
    let manual = editor.client.request("yamlens/rule", json!({ "name": "type-mismatch" }));
    assert!(manual.as_str().unwrap().contains("# type-mismatch\n"), "{manual}");
    assert_eq!(editor.client.request("yamlens/rule", json!({ "name": "no-such-rule" })), json!(null));
}

#[test]
fn a_file_of_100_000_lines_is_checked_to_its_end_as_it_is_edited() {
    let mut editor = Editor::new();
    let text: String = (0..100_000).map(|line| format!("key{line}: text\r\n")).collect();
    editor.open("long.yaml", &(text + "home: NO\r\n"));
    editor.edit("long.yaml", 0..0, "top: 010\r\n");
    editor.assert_pushed("long.yaml", &["warning 010", "warning NO"]);
}

#[test]
fn a_file_that_is_named_like_helpers_is_not_checked_outside_a_chart() {
    let mut editor = Editor::new();
    editor.open("site/templates/_head.tpl", "<title>: {$title}: [\n");
    editor.assert_pushed("site/templates/_head.tpl", &[]);
    editor.open("site/templates/NOTES.txt", "To do: this: [\n");
    editor.assert_pushed("site/templates/NOTES.txt", &[]);
}
