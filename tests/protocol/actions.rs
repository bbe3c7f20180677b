//! Code actions, and fixing on save.

use serde_json::{Value, json};

use crate::editor::{Editor, SHOP, SHOP_FIXED, items, range};

const NAME: &str = "shop.yaml";

fn opened(text: &str) -> Editor {
    let mut editor = Editor::new();
    editor.open(NAME, text);
    editor
}

fn titles(actions: &Value) -> Vec<&str> {
    items(actions).iter().map(|action| action["title"].as_str().unwrap()).collect()
}

/// Applies an action as an editor would.
fn apply(editor: &mut Editor, actions: &Value, title: &str) {
    let action = items(actions).iter().find(|action| action["title"] == title);
    let action = action.unwrap_or_else(|| panic!("no {title:?} in {:?}", titles(actions)));
    let text = editor.edited(NAME, &action["edit"]["changes"][editor.uri(NAME)]);
    editor.change(NAME, json!([{ "text": text }]), &text);
}

#[test]
fn quoting_is_preferred_and_removes_the_mark() {
    let mut editor = opened(SHOP);
    let diagnostic = editor.pushed(NAME)[0].take();
    let actions = editor.actions(NAME, range((5, 12), (5, 12)), json!({}));
    assert_eq!(titles(&actions), ["Quote this value", "Ignore on this line", "Apply all safe yamlens fixes"]);
    assert_eq!((&actions[0]["kind"], &actions[0]["isPreferred"]), (&json!("quickfix"), &json!(true)));
    assert_eq!(actions[0]["diagnostics"], json!([diagnostic]));
    apply(&mut editor, &actions, "Quote this value");
    assert_eq!(editor.text(NAME), SHOP.replace("NO", "\"NO\""));
    editor.assert_pushed(NAME, &["error 8080"]);
}

#[test]
fn nothing_is_fixed_in_bulk_while_the_settings_are_broken() {
    let mut editor = Editor::with(json!({}), &[("yamlens.toml", "exclude = [")]);
    editor.open(NAME, SHOP);
    assert_eq!(editor.actions(NAME, range((0, 0), (0, 0)), json!({ "only": ["source"] })), json!([]));
}

#[test]
fn an_open_intent_gets_each_choice() {
    let mut editor = opened("home: NO\n");
    let actions = editor.actions(NAME, range((0, 8), (0, 8)), json!({}));
    assert_eq!(titles(&actions), ["Quote this value", "Write `false`", "Ignore on this line"]);
    assert_eq!(actions[1]["isPreferred"], false);
    apply(&mut editor, &actions, "Write `false`");
    assert_eq!(editor.text(NAME), "home: false\n");
    editor.assert_pushed(NAME, &[]);
}

#[test]
fn ignoring_silences_one_line_and_keeps_its_line_end() {
    let mut editor = opened("home: NO\r\naway: NO\r\n");
    let actions = editor.actions(NAME, range((0, 6), (0, 6)), json!({}));
    apply(&mut editor, &actions, "Ignore on this line");
    assert_eq!(editor.text(NAME), "home: NO  # yamlens: ignore[ambiguous-boolean]\r\naway: NO\r\n");
    let diagnostics = editor.pushed(NAME);
    assert_eq!((items(&diagnostics).len(), &diagnostics[0]["range"]), (1, &range((1, 6), (1, 8))));
}

#[test]
fn a_diagnostic_that_the_editor_names_is_fixed_from_anywhere_on_its_line() {
    let mut editor = opened("home: NO\n");
    let (diagnostics, start) = (editor.pushed(NAME), range((0, 0), (0, 0)));
    assert_eq!(editor.actions(NAME, start.clone(), json!({})), json!([]));
    assert_eq!(editor.actions(NAME, start, json!({ "diagnostics": diagnostics }))[0]["title"], "Quote this value");
}

#[test]
fn one_action_quotes_all_that_is_flagged_in_the_selection() {
    let lines = |value: &str| (0..30).map(|line| format!("😀{line}: {value}\n")).collect::<String>();
    let mut editor = opened(&format!("before: NO\n{}port: 80\nafter: NO\n", lines("010")));
    let actions = editor.actions(NAME, range((1, 0), (32, 0)), json!({}));
    assert_eq!(titles(&actions), ["Quote all flagged values in the selection"]);
    apply(&mut editor, &actions, "Quote all flagged values in the selection");
    assert_eq!(editor.text(NAME), format!("before: NO\n{}port: 80\nafter: NO\n", lines("\"010\"")));
}

#[test]
fn a_selection_offers_nothing_twice_and_begins_with_what_mends_most() {
    let mut editor = opened("a: NO\nb: 010\nc: [NO, x]\n");
    let actions = editor.actions(NAME, range((0, 0), (3, 0)), json!({ "only": ["quickfix"] }));
    let expected = [
        "Quote all flagged values in the selection",
        "Write `false` (line 1)",
        "Write `8`, reading it as octal (line 2)",
        "Write `10`, reading it as decimal (line 2)",
        "Write `false` (line 3)",
        "Ignore on these 3 lines",
    ];
    assert_eq!(titles(&actions), expected);
    let preferred: Vec<_> = items(&actions).iter().map(|action| action["isPreferred"] == true).collect();
    assert_eq!(preferred, [true, false, false, false, false, false]);
    apply(&mut editor, &actions, "Ignore on these 3 lines");
    editor.assert_pushed(NAME, &[]);
}

#[test]
fn fixes_on_one_line_are_told_apart_by_their_column() {
    let mut editor = opened("c: [NO, x, NO]\n");
    let actions = editor.actions(NAME, range((0, 0), (0, 14)), json!({ "only": ["quickfix"] }));
    assert_eq!(titles(&actions).last(), Some(&"Ignore on this line"));
    apply(&mut editor, &actions, "Quote this value (column 12)");
    assert_eq!(editor.text(NAME), "c: [NO, x, \"NO\"]\n");
}

#[test]
fn the_lines_of_a_block_are_ignored_by_one_comment() {
    let mut editor = opened("apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: |\n    home: NO\n    id: 010\n");
    let actions = editor.actions(NAME, range((4, 0), (6, 0)), json!({}));
    apply(&mut editor, &actions, "Ignore on these 2 lines");
    assert!(editor.text(NAME).contains("|  # yamlens: ignore[ambiguous-boolean, ambiguous-number]\n"));
}

#[test]
fn two_spellings_of_a_file_mode_say_how_they_differ() {
    let mut editor = opened(&format!("{SHOP}  volumes:\n    - name: a\n      secret:\n        defaultMode: 400\n"));
    let actions = editor.actions(NAME, range((21, 22), (21, 22)), json!({}));
    let expected =
        ["Write `0400`, the mode in octal, as chmod takes it", "Write `256`, the same mode in decimal, as JSON has it"];
    assert_eq!(titles(&actions)[..2], expected);
}

#[test]
fn an_edit_names_its_version_where_the_editor_takes_that() {
    let mut editor = Editor::with(json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } }), &[]);
    editor.open(NAME, SHOP);
    editor.replace(NAME, "8080", "\"8080\"");
    let edit = editor.actions(NAME, range((5, 12), (5, 12)), json!({}))[0]["edit"].take();
    assert_eq!(edit.get("changes"), None);
    assert_eq!(edit["documentChanges"][0]["textDocument"], json!({ "uri": editor.uri(NAME), "version": 2 }));
    assert_eq!(editor.edited(NAME, &edit["documentChanges"][0]["edits"]), SHOP_FIXED);
}

#[test]
fn an_editor_that_takes_no_literals_gets_commands_that_do_the_same() {
    let capabilities = json!({ "textDocument": { "codeAction": {} }, "workspace": { "applyEdit": true } });
    let mut editor = Editor::with(capabilities, &[]);
    editor.open(NAME, "home: NO\n");
    let command = editor.actions(NAME, range((0, 6), (0, 6)), json!({}))[0].take();
    assert_eq!((&command["title"], command.get("edit")), (&json!("Quote this value"), None));
    assert!(items(&editor.capabilities["executeCommandProvider"]["commands"]).contains(&command["command"]));
    editor.client.request("workspace/executeCommand", command);
    let edit = editor.next("workspace/applyEdit")["edit"].take();
    assert_eq!(editor.edited(NAME, &edit["changes"][editor.uri(NAME)]), "home: \"NO\"\n");
}

#[test]
fn fix_all_applies_the_safe_fixes_only() {
    let unsure = "---\nhome: NO\n";
    let mut editor = opened(&format!("{SHOP}{unsure}").replace('\n', "\r\n"));
    let top = range((0, 0), (0, 0));
    let actions = editor.actions(NAME, top.clone(), json!({ "only": ["source.fixAll"] }));
    assert_eq!(actions[0]["kind"], "source.fixAll.yamlens");
    apply(&mut editor, &actions, "Apply all safe yamlens fixes");
    assert_eq!(editor.text(NAME), format!("{SHOP_FIXED}{unsure}").replace('\n', "\r\n"));
    assert_eq!(editor.actions(NAME, top, json!({ "only": ["source.fixAll"] })), json!([]));
}

#[test]
fn only_the_kinds_that_are_asked_for_are_offered() {
    let mut editor = opened(SHOP);
    let (fixes, all) = (["Quote this value", "Ignore on this line"], ["Apply all safe yamlens fixes"]);
    for (context, expected) in [
        (json!({ "only": ["quickfix"] }), &fixes[..]),
        (json!({ "triggerKind": 2 }), &fixes),
        (json!({ "only": ["source"] }), &all),
        (json!({ "only": ["source.fixAll.yamlens"], "triggerKind": 2 }), &all),
        (json!({ "only": ["source.fixAll.eslint", "refactor"] }), &[]),
    ] {
        assert_eq!(titles(&editor.actions(NAME, range((5, 11), (5, 13)), context)), expected);
    }
}

#[test]
fn saving_fixes_when_that_is_set_unless_a_timer_saves() {
    let mut editor = opened(SHOP);
    let save = |editor: &mut Editor, reason: u8| {
        let params = json!({ "textDocument": editor.document(NAME), "reason": reason });
        editor.client.request("textDocument/willSaveWaitUntil", params)
    };
    assert_eq!(save(&mut editor, 1), json!(null));
    editor.configure(json!({ "fixOnSave": true }));
    assert_eq!(save(&mut editor, 2), json!(null));
    let edits = save(&mut editor, 1);
    assert_eq!(editor.edited(NAME, &edits), SHOP_FIXED);
}

#[test]
fn a_value_that_breaks_templates_is_mended_there_or_ignored() {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  weeks: {{ .Values.weeks }}\n";
    let more = format!("{template}  again: {{{{ .Values.weeks }}}}\n  days: {{{{ .Values.days }}}}\n");
    let values = "weeks: 6\ndays: 7\n";
    let files = [
        ("Chart.yaml", "name: a\n"),
        ("values.yaml", values),
        ("templates/a.yaml", template),
        ("templates/b.yaml", &more),
    ];
    let mut editor = Editor::with(json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } }), &files);
    editor.open("templates/b.yaml", &more);
    editor.open("values.yaml", values);
    let on_line = |editor: &mut Editor, line| {
        editor.actions("values.yaml", range((line, 7), (line, 7)), json!({ "only": ["quickfix"] }))
    };
    assert_eq!(titles(&on_line(&mut editor, 1)), ["Add `| quote` in `b.yaml`", "Ignore on this line"]);
    let actions = on_line(&mut editor, 0);
    assert_eq!(titles(&actions), ["Add `| quote` in 2 templates", "Ignore on this line"]);
    let changes = items(&actions[0]["edit"]["documentChanges"]);
    for (name, text, version) in [("templates/a.yaml", template, json!(null)), ("templates/b.yaml", &more, json!(1))] {
        let change = changes.iter().find(|change| change["textDocument"]["uri"] == editor.uri(name)).unwrap();
        assert_eq!(change["textDocument"]["version"], version);
        assert_eq!(crate::editor::edited(text, &change["edits"]), text.replace(".weeks }}", ".weeks | quote }}"));
    }

    let ignored = editor.edited("values.yaml", &actions[1]["edit"]["documentChanges"][0]["edits"]);
    assert_eq!(ignored, "weeks: 6  # yamlens: ignore[type-mismatch]\ndays: 7\n");
    editor.change("values.yaml", json!([{ "text": ignored }]), &ignored);
    editor.assert_pulled("values.yaml", &["error 7"]);
}
