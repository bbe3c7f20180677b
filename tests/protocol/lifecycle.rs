//! Starting, stopping, and what must not stop the server.

use serde_json::{Value, json};

use crate::client::{Client, frame};
use crate::editor::{Editor, SHOP, SHOP_MARKS, position, server};

#[test]
fn offers_what_it_does() {
    let capabilities = Editor::new().capabilities;
    let mut offered: Vec<&String> = capabilities.as_object().unwrap().keys().collect();
    offered.sort();
    assert_eq!(
        offered,
        [
            "codeActionProvider",
            "completionProvider",
            "definitionProvider",
            "documentFormattingProvider",
            "documentSymbolProvider",
            "executeCommandProvider",
            "foldingRangeProvider",
            "hoverProvider",
            "inlayHintProvider",
            "positionEncoding",
            "referencesProvider",
            "renameProvider",
            "selectionRangeProvider",
            "textDocumentSync",
            "workspace",
            "workspaceSymbolProvider"
        ]
    );
    assert_eq!(capabilities["textDocumentSync"]["change"], 2);
    assert_eq!(capabilities["codeActionProvider"]["codeActionKinds"], json!(["quickfix", "source.fixAll.yamlens"]));
}

#[test]
fn exit_after_shutdown_succeeds_while_the_input_is_still_open() {
    let mut client = Editor::new().client;
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    let late = client.ask("yamlens/rule", json!({ "name": "syntax-error" }));
    assert_eq!(client.response(late)["error"]["code"], -32600);
    client.notify("exit", Value::Null);
    let (status, errors) = client.wait_for_exit();
    assert_eq!((status.code(), errors.as_str()), (Some(0), ""));
}

#[test]
fn exit_without_shutdown_fails() {
    let mut client = Editor::new().client;
    client.notify("exit", Value::Null);
    assert_eq!(client.wait_for_exit().0.code(), Some(1));
}

#[test]
fn the_end_of_the_input_ends_the_server() {
    let mut client = Editor::new().client;
    client.close_input();
    assert_eq!(client.wait_for_exit().0.code(), Some(1));
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_the_editors_process_even_if_the_input_stays_open() {
    let mut parent = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let mut client = server();
    client.initialize(json!({ "capabilities": {}, "processId": parent.id() }));
    parent.kill().unwrap();
    parent.wait().unwrap();
    let (status, errors) = client.wait_for_exit();
    assert_eq!(status.code(), Some(1));
    assert!(errors.contains("the editor's process has ended"), "{errors}");
}

#[test]
fn a_process_that_cannot_be_seen_does_not_end_the_server() {
    for process_id in [0, i32::MAX as u32, u32::MAX] {
        let mut editor = Editor::start(&[], |_| json!({ "capabilities": {}, "processId": process_id }));
        editor.open("shop.yaml", SHOP);
        editor.assert_pushed("shop.yaml", &SHOP_MARKS);
    }
}

#[test]
fn a_request_before_initialize_is_refused() {
    let mut client = server();
    let early = client.ask("yamlens/rule", json!({ "name": "syntax-error" }));
    assert_eq!(client.response(early)["error"]["code"], -32002);
    assert_eq!(client.initialize(json!({ "capabilities": {} }))["hoverProvider"], true);
}

#[test]
fn a_whole_conversation_in_one_write_is_answered() {
    let document = json!({ "uri": "untitled:a", "languageId": "yaml", "version": 1, "text": "home: NO\n" });
    let mut messages = [
        json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "method": "initialized", "params": {} }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        json!({ "id": 2, "method": "textDocument/diagnostic", "params": { "textDocument": document } }),
        json!({ "id": 3, "method": "shutdown" }),
        json!({ "method": "exit" }),
        // An editor may still be answering the server when it says goodbye.
        json!({ "id": 0, "result": null }),
        json!({ "method": "$/cancelRequest", "params": { "id": 2 } }),
    ];
    messages.iter_mut().for_each(|message| message["jsonrpc"] = "2.0".into());
    let mut client = server();
    client.send_bytes(messages.map(|message| frame(&message.to_string())).concat().as_bytes());
    assert_eq!(client.wait_for_exit().0.code(), Some(0));
    assert_eq!(client.response(2)["result"]["items"][0]["code"], "ambiguous-boolean");
    assert_eq!(client.response(3).get("result"), Some(&Value::Null));
}

#[test]
fn unknown_methods_and_wrong_parameters_fail_alone() {
    let mut editor = Editor::new();
    let unknown = editor.client.ask("textDocument/noSuchThing", json!({}));
    let wrong = editor.client.ask("textDocument/hover", json!({ "position": "here" }));
    editor.client.notify("$/noSuchThing", json!({}));
    editor.client.notify("textDocument/didOpen", json!({ "textDocument": 7 }));
    assert_eq!(editor.client.response(unknown)["error"]["code"], -32601);
    assert_eq!(editor.client.response(wrong)["error"]["code"], -32602);
    editor.open("shop.yaml", SHOP);
    editor.assert_pushed("shop.yaml", &SHOP_MARKS);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be made to panic")]
fn a_panic_fails_its_own_request_and_nothing_else() {
    let mut editor = Editor::new();
    editor.open("shop.yaml", SHOP);
    let broken = editor.client.ask("yamlens/panic", json!({}));
    assert_eq!(editor.client.response(broken)["error"]["code"], -32603);
    editor.replace("shop.yaml", "NO", "SE");
    editor.assert_pushed("shop.yaml", &["error 8080"]);
    assert!(editor.request_at("textDocument/hover", "shop.yaml", (5, 11)).is_object());
}

#[test]
fn a_cancellation_that_races_the_answer_leaves_one_response() {
    let mut editor = Editor::new();
    editor.open("shop.yaml", SHOP);
    let params = json!({ "textDocument": editor.document("shop.yaml"), "position": position((5, 11)) });
    let mut ids = Vec::new();
    for _ in 0..300 {
        let id = editor.client.ask("textDocument/hover", params.clone());
        editor.client.notify("$/cancelRequest", json!({ "id": id }));
        editor.client.notify("$/cancelRequest", json!({ "id": "never asked" }));
        ids.push(id);
    }
    for id in ids {
        let response = editor.client.response(id);
        assert!(response["result"].is_object() || response["error"]["code"] == -32800, "{response}");
    }
    editor.assert_pulled("shop.yaml", &SHOP_MARKS);
    assert!(editor.client.backlog.iter().all(|message| message.get("id").is_none()));
}

#[test]
fn a_malformed_frame_ends_the_server_with_a_message_and_a_failing_status() {
    let lone_surrogate = r#"{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":
        {"uri":"untitled:a","languageId":"yaml","version":1,"text":"a: \ud83d"}}}"#;
    let frames: [Vec<u8>; 7] = [
        frame("{not JSON").into(),
        frame("[]").into(),
        frame(lone_surrogate).into(),
        b"Content-Length: 2\r\n\r\n\xff\xfe".into(),
        b"Content-Length: many\r\n\r\n{}".into(),
        b"Content-Size: 2\r\n\r\n{}".into(),
        b"hello there\r\n\r\n".into(),
    ];
    for bytes in frames {
        let mut client = Editor::new().client;
        client.send_bytes(&bytes);
        let (status, errors) = client.wait_for_exit();
        assert_eq!(status.code(), Some(2), "{}", bytes.escape_ascii());
        assert!(errors.contains("malformed message"), "{errors}");
    }
}

#[test]
fn a_frame_that_is_cut_short_is_reported() {
    let mut client = Editor::new().client;
    client.send_bytes(b"Content-Length: 500\r\n\r\n{\"jsonrpc\":");
    client.close_input();
    let (status, errors) = client.wait_for_exit();
    assert_eq!(status.code(), Some(1));
    assert!(errors.contains("ended before `shutdown`"), "{errors}");
}

#[test]
fn the_log_goes_to_standard_error_at_the_level_that_is_asked_for() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_yamlens"));
    let mut client = Client::start(command.arg("server").env("YAMLENS_LOG", "debug"));
    client.initialize(json!({ "capabilities": {} }));
    client.close_input();
    let (_, log) = client.wait_for_exit();
    assert!(log.lines().any(|line| line.contains("DEBUG") && line.contains("method=initialize")), "{log}");
}
