//! Documents do not wait for each other, and work that is no longer wanted stops.
//!
//! A debug build has the request `yamlens/hold`, which keeps a document busy until it is cancelled.

use serde_json::{Value, json};

use crate::editor::{Editor, PUBLISH, SHOP, SHOP_MARKS, items, position};

const CANCELLED: i64 = -32800;

/// Returns the request's id, once it is running.
fn hold(editor: &mut Editor, name: &str) -> u64 {
    let id = editor.client.ask("yamlens/hold", json!({ "textDocument": editor.document(name) }));
    assert_eq!(editor.next("window/logMessage")["message"], "holding");
    id
}

fn cancel(editor: &mut Editor, id: u64) {
    editor.client.notify("$/cancelRequest", json!({ "id": id }));
}

fn ask_hover(editor: &mut Editor, name: &str, place: (usize, usize)) -> u64 {
    let params = json!({ "textDocument": editor.document(name), "position": position(place) });
    editor.client.ask("textDocument/hover", params)
}

fn with_shop() -> Editor {
    let mut editor = Editor::new();
    editor.open("shop.yaml", SHOP);
    editor.assert_pushed("shop.yaml", &SHOP_MARKS);
    editor
}

#[test]
fn a_hover_is_answered_while_huge_documents_are_still_being_opened() {
    let mut editor = Editor::new();
    let huge: String = (0..200_000).map(|line| format!("key{line}: [a, {{b: c}}]\n")).collect();
    editor.open("huge.yaml", &huge);
    editor.open("small.yaml", "home: NO\n");
    assert!(editor.request_at("textDocument/hover", "small.yaml", (0, 7)).is_object());
    let huge_uri = editor.uri("huge.yaml");
    assert!(editor.client.backlog.iter().all(|message| message["params"]["uri"] != huge_uri));
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be held")]
fn more_busy_documents_than_cores_do_not_starve_another() {
    let mut editor = Editor::new();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for number in 0..cores + 8 {
        let name = format!("busy{number}.yaml");
        editor.open(&name, "a: b\n");
        hold(&mut editor, &name);
    }
    editor.open("shop.yaml", SHOP);
    editor.assert_pushed("shop.yaml", &SHOP_MARKS);
    assert!(editor.request_at("textDocument/hover", "shop.yaml", (5, 11)).is_object());
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be held")]
fn every_cancelled_request_is_answered_once_as_cancelled_whether_it_waits_or_runs() {
    let mut editor = with_shop();
    let running = hold(&mut editor, "shop.yaml");
    let waiting: Vec<u64> = (0..300).map(|_| ask_hover(&mut editor, "shop.yaml", (5, 11))).collect();
    let wanted = ask_hover(&mut editor, "shop.yaml", (5, 11));
    editor.client.notify("$/cancelRequest", json!({ "id": "never asked" }));
    for id in waiting.into_iter().chain([running]) {
        cancel(&mut editor, id);
        assert_eq!(editor.client.response(id)["error"]["code"], CANCELLED);
    }
    // It stands behind the others in the queue, so the one that was running has really stopped.
    assert!(editor.client.response(wanted)["result"].is_object());
    editor.assert_pulled("shop.yaml", &SHOP_MARKS);
    assert!(editor.client.backlog.is_empty(), "{:?}", editor.client.backlog);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be held")]
fn edits_that_queue_up_give_one_push_and_each_request_sees_the_text_of_its_arrival() {
    let mut editor = Editor::new();
    editor.open("a.yaml", "");
    editor.pushed("a.yaml");
    let held = hold(&mut editor, "a.yaml");
    let mut pulls = Vec::new();
    for line in 0..50 {
        editor.edit("a.yaml", 0..0, &format!("k{line}: NO\n"));
        pulls.push(editor.client.ask("textDocument/diagnostic", json!({ "textDocument": editor.document("a.yaml") })));
    }
    cancel(&mut editor, held);
    for (earlier_edits, id) in pulls.into_iter().enumerate() {
        assert_eq!(items(&editor.client.response(id)["result"]["items"]).len(), earlier_edits + 1);
    }
    assert_eq!(editor.next(PUBLISH)["version"], 51);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be held")]
fn a_request_sees_other_documents_as_they_were_at_its_arrival() {
    let mut editor = Editor::new();
    editor.open("schema.yaml", "properties: {size: {type: string}}\n");
    editor.open("a.yaml", "# yaml-language-server: $schema=schema.yaml\nsize: 12\n");
    let held = hold(&mut editor, "a.yaml");
    let pull = editor.client.ask("textDocument/diagnostic", json!({ "textDocument": editor.document("a.yaml") }));
    editor.replace("schema.yaml", "string", "integer");
    cancel(&mut editor, held);
    let early = editor.client.response(pull)["result"]["items"].take();
    assert_eq!(editor.marks("a.yaml", &early), ["error 12"]);
    editor.await_marks("a.yaml", &[]);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be held")]
fn nothing_is_pushed_for_a_document_after_it_is_closed() {
    let mut editor = with_shop();
    let held = hold(&mut editor, "shop.yaml");
    editor.replace("shop.yaml", "NO", "SE");
    let last = ask_hover(&mut editor, "shop.yaml", (5, 11));
    editor.close("shop.yaml");
    assert_eq!(editor.pushed("shop.yaml"), json!([]));
    cancel(&mut editor, held);
    assert!(editor.client.response(last)["result"].is_object());
    editor.open("other.yaml", "");
    editor.pushed("other.yaml");
    assert!(editor.client.backlog.iter().all(|message| message["method"] != PUBLISH));
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be made to panic")]
fn a_document_outlives_a_panic_on_its_worker() {
    let mut editor = with_shop();
    let broken = editor.client.ask("yamlens/panic", json!({ "textDocument": editor.document("shop.yaml") }));
    editor.replace("shop.yaml", "NO", "SE");
    assert_eq!(editor.client.response(broken)["error"]["code"], -32603);
    editor.assert_pushed("shop.yaml", &["error 8080"]);
    assert_ne!(editor.request_at("textDocument/hover", "shop.yaml", (5, 11)), Value::Null);
}
