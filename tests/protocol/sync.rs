//! Keeping the editor's text: changes, positions and URIs.

use serde_json::json;

use crate::editor::{Editor, SHOP, SHOP_MARKS, range};

#[test]
fn changes_in_one_notification_apply_in_order() {
    let mut editor = Editor::new();
    editor.open("a.yaml", "a: b\n");
    let changes = json!([
        { "text": "first: x\n" },
        { "range": range((1, 0), (1, 0)), "text": "second: N\n" },
        { "range": range((0, 0), (0, 0)), "text": "# note\n" },
        { "range": range((2, 9), (2, 9)), "text": "O" },
    ]);
    editor.change("a.yaml", changes, "# note\nfirst: x\nsecond: NO\n");
    editor.assert_pushed("a.yaml", &["warning NO"]);
}

#[test]
fn a_manifest_typed_without_waiting_ends_with_its_own_marks() {
    let mut editor = Editor::new();
    editor.open("shop.yaml", "");
    for (at, character) in SHOP.char_indices() {
        editor.edit("shop.yaml", at..at, &character.to_string());
    }
    editor.assert_pushed("shop.yaml", &SHOP_MARKS);
}

#[test]
fn positions_count_what_was_negotiated() {
    // Before the value stand 7 characters, which are 9 UTF-16 units and 14 bytes.
    let text = "é😀😀ab: NO\n";
    let cases = [
        (json!(null), "utf-16", 9),
        (json!(["utf-32", "utf-16"]), "utf-16", 9),
        (json!(["utf-16", "utf-8"]), "utf-8", 14),
    ];
    for (offered, chosen, column) in cases {
        let mut editor = Editor::with(json!({ "general": { "positionEncodings": offered } }), &[]);
        assert_eq!(editor.capabilities["positionEncoding"], chosen);
        editor.open("a.yaml", text);
        let value = range((0, column), (0, column + 2));
        assert_eq!(editor.pushed("a.yaml")[0]["range"], value);
        assert_eq!(editor.request_at("textDocument/hover", "a.yaml", (0, column + 1))["range"], value);
        assert_eq!(editor.inlay_hints("a.yaml"), [format!("0:{} → false", column + 2)]);
        let action = &editor.actions("a.yaml", value.clone(), json!({}))[0];
        assert_eq!(action["edit"]["changes"][editor.uri("a.yaml")], json!([{ "range": value, "newText": "\"NO\"" }]));

        editor.change("a.yaml", json!([{ "range": value, "text": "0644" }]), "é😀😀ab: 0644\n");
        assert_eq!(editor.pushed("a.yaml")[0]["range"], range((0, column), (0, column + 4)));
    }
}

#[test]
fn lines_end_where_the_protocol_says() {
    let mut editor = Editor::new();
    for (name, text) in [
        ("crlf.yaml", "a: b\r\nc: NO\r\n"),
        ("cr.yaml", "a: b\rc: NO\r"),
        ("bom.yaml", "\u{feff}a: b\nc: NO"),
        ("separators.yaml", "a: \"b\u{2028}c\u{85}d\"\nc: NO\n"),
    ] {
        editor.open(name, text);
        assert_eq!(editor.pushed(name)[0]["range"], range((1, 3), (1, 5)), "{name}");
        // Past the end of a line is before its line end.
        editor.change(name, json!([{ "range": range((1, 3), (1, 99)), "text": "010" }]), &text.replace("NO", "010"));
        assert_eq!(editor.pushed(name)[0]["range"], range((1, 3), (1, 6)), "{name}");
    }
}

#[test]
fn positions_out_of_range_mean_the_nearest_place() {
    let mut editor = Editor::new();
    editor.open("a.yaml", "😀: x\n");
    let far = u32::MAX as usize;
    let changes = json!([
        { "range": range((far, far), (far, far)), "text": "b: NO\n" },
        // Backwards, and then inside a surrogate pair.
        { "range": range((0, far), (0, 4)), "text": "010" },
        { "range": range((0, 1), (0, 1)), "text": "k" },
    ]);
    editor.change("a.yaml", changes, "k😀: 010\nb: NO\n");
    editor.assert_pushed("a.yaml", &["warning 010", "warning NO"]);
    assert_eq!(editor.request_at("textDocument/hover", "a.yaml", (far, far)), json!(null));
    assert_eq!(editor.request_at("yamlens/status", "a.yaml", (far, far))["consumer"], "yaml");
    assert_eq!(editor.actions("a.yaml", range((far, 0), (far, far)), json!({})), json!([]));
}

#[test]
fn messages_about_a_document_that_is_not_open_do_nothing() {
    let mut editor = Editor::with(json!({}), &[("shop.yaml", SHOP)]);
    editor.change("shop.yaml", json!([{ "range": range((0, 0), (0, 1)), "text": "x" }]), "");
    editor.close("shop.yaml");
    assert_eq!(editor.request_at("textDocument/hover", "shop.yaml", (5, 11)), json!(null));
    assert_eq!(editor.request_at("yamlens/status", "shop.yaml", (5, 11)), json!(null));
    assert_eq!(editor.actions("shop.yaml", range((0, 0), (9, 0)), json!({})), json!(null));
    assert_eq!(editor.inlay_hints("shop.yaml"), [""; 0]);
    assert_eq!(editor.pulled("shop.yaml"), json!([]));
    editor.open("shop.yaml", SHOP);
    editor.assert_pushed("shop.yaml", &SHOP_MARKS);
    assert!(editor.client.backlog.is_empty(), "{:?}", editor.client.backlog);
}

#[test]
fn the_buffer_counts_and_not_the_file() {
    let mut editor = Editor::with(json!({}), &[("shop.yaml", SHOP)]);
    editor.open("shop.yaml", "home: NO\n");
    editor.assert_pushed("shop.yaml", &["warning NO"]);
}

#[test]
fn every_kind_of_uri_is_served_and_comes_back_as_it_was_sent() {
    let mut editor = Editor::new();
    for uri in [
        "untitled:Untitled-1",
        "file:///c%3A/Users/Zo%C3%AB/my%20shop.yaml",
        "file:///C:/Users/me/shop.yaml",
        "file://wsl.localhost/Ubuntu/home/me/shop.yaml",
        "file:///no/such/folder/a%23b%3F%25.yaml",
        "git:/home/me/shop.yaml?%7B%22ref%22%3A%22HEAD%22%7D",
    ] {
        editor.open(uri, SHOP);
        editor.assert_pushed(uri, &SHOP_MARKS);
        let actions = editor.actions(uri, range((5, 11), (5, 11)), json!({}));
        assert!(actions[0]["edit"]["changes"][uri].is_array(), "{actions}");
    }
}

#[test]
fn a_file_is_recognised_by_its_decoded_name() {
    let mut editor = Editor::new();
    for (uri, consumer) in [
        ("file:///c%3A/jobs/flink%2Dconf.yaml", "flink"),
        ("file:///D:/my%20app/%2Egithub/workflows/ci.yml", "github-actions"),
    ] {
        editor.open(uri, "a: b\n");
        assert_eq!(editor.request_at("yamlens/status", uri, (0, 0))["consumer"], consumer);
    }
}
