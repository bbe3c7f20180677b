//! A long day of editing: seeded random edits in many documents, with requests and cancellations in flight. The
//! workspace has as many closed files, which rest on the edited schema and change on disk.
//!
//! `YAMLENS_EDITS` sets the number of edits, and with it that of the documents. `YAMLENS_SEED` gives another day.

use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::editor::{Editor, PUBLISH, SHOP, items, position, range};

const ROUNDS: usize = 10;
const EDITS_BETWEEN_WAITS: usize = 50;

/// Every tenth edit restores a document, so that the texts neither grow nor decay for ever.
const RESTORE_ONE_IN: usize = 10;

/// How often a closed file is written or deleted, along with an edit.
const DISK_ONE_IN: usize = 20;

const REQUESTS: [&str; 9] = [
    "hover",
    "hover",
    "completion",
    "completion",
    "definition",
    "references",
    "documentSymbol",
    "inlayHint",
    "codeAction",
];

const PIECES: [&str; 32] = [
    "",
    "",
    " ",
    "\n",
    "\r\n",
    "\n  ",
    "\t",
    ": ",
    "- ",
    "#",
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "|\n",
    "---\n",
    "&a ",
    "*a",
    "<<: *a\n",
    "!!str ",
    "{{ .x }}",
    "NO",
    "0644",
    "1e3",
    "2.10",
    "😀",
    "𝒳: on\n",
    "é",
    "kind: Pod\n",
    " # yamlens: ignore",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} takes a number")))
}

/// The name and first text of a document. The last two kinds rest on the schema, which is edited like the others.
fn original(number: usize) -> (String, String) {
    let entries = |indent: &str| -> String {
        let values = ["plain 😀 text", "NO", "\"quoted\"", "010", "&a 1.10", "*a", "[on, 𝒳, 2]", "2024-01-01"];
        (0..100).map(|line| format!("{indent}k😀{line}: {}\n", values[line % values.len()])).collect()
    };
    let (name, text) = match number % 6 {
        _ if number == 0 => return ("schema.yaml".into(), "additionalProperties:\n  type: string\n".into()),
        0 => ("shop.yaml", format!("{SHOP}---\n").repeat(6)),
        1 => ("map.yaml", format!("apiVersion: v1\nkind: ConfigMap\ndata:\n{}", entries("  ")).replace('\n', "\r\n")),
        2 => {
            ("compose.yaml", format!("services:\n  web:\n    ports: [22:22]\n    environment:\n{}", entries("      ")))
        }
        3 => ("flink-conf.yaml", entries("")),
        4 => ("typed.yaml", format!("# yaml-language-server: $schema=../schema.yaml\n{}", entries(""))),
        _ => ("nested.yaml", format!("# yaml-language-server: $schema=../schema.yaml\nall:\n{}", entries("  "))),
    };
    (format!("{number}/{name}"), text)
}

/// A few bytes that split neither a character nor a CRLF, since no position can.
fn random_span(rng: &mut Rng, text: &str) -> Range<usize> {
    let snap = |at: usize| {
        let at = text.floor_char_boundary(at);
        at - usize::from(text[..at].ends_with('\r'))
    };
    let start = rng.usize(..=text.len());
    let longest = *rng.choice(&[0, 0, 3, 60]).unwrap();
    snap(start)..snap(start + rng.usize(..=longest))
}

fn change_closed_file(editor: &Editor, rng: &mut Rng, (name, text): &(String, String)) {
    if rng.usize(..4) == 0 {
        _ = std::fs::remove_file(editor.path(name));
    } else {
        let mut text = text.clone();
        text.replace_range(random_span(rng, &text), PIECES[rng.usize(..PIECES.len())]);
        editor.write(name, &text);
    }
}

fn ask_something(editor: &mut Editor, rng: &mut Rng, name: &str) -> u64 {
    let place = (rng.usize(..130), rng.usize(..30));
    let method = REQUESTS[rng.usize(..REQUESTS.len())];
    let params = json!({
        "textDocument": editor.document(name),
        "position": position(place),
        "range": range(place, (place.0 + 5, 0)),
        "context": { "diagnostics": [], "triggerKind": 1, "includeDeclaration": true },
    });
    let id = editor.client.ask(&format!("textDocument/{method}"), params);
    if rng.bool() {
        editor.client.notify("$/cancelRequest", json!({ "id": id }));
    }
    id
}

/// Keeps what an editor would be showing: the last push for each URI.
fn take_pushes(editor: &mut Editor, shown: &mut HashMap<String, Value>) {
    for mut message in editor.client.backlog.drain(..) {
        assert_eq!(message["method"], PUBLISH);
        let (uri, params) = (message["params"]["uri"].as_str().unwrap().to_owned(), message["params"].take());
        let version = |params: &Value| params["version"].as_u64();
        assert!(shown.get(&uri).is_none_or(|before| version(before) <= version(&params)), "{uri} went back");
        shown.insert(uri, params);
    }
}

/// The push for a closed document goes to the back of the queue, so once it has come, all have.
fn await_pushes(editor: &mut Editor, shown: &mut HashMap<String, Value>) {
    editor.open("untitled:last", "");
    editor.pushed("untitled:last");
    editor.close("untitled:last");
    editor.pushed("untitled:last");
    take_pushes(editor, shown);
}

/// Nothing tells when the last change on disk has been noticed, so this waits for the pushes that are expected.
fn await_closed_files(editor: &mut Editor, shown: &mut HashMap<String, Value>, expected: &[(String, Value)]) {
    let none = json!([]);
    while !expected.iter().all(|(uri, found)| shown.get(uri).map_or(&none, |push| &push["diagnostics"]) == found) {
        let message = editor.client.wait_for(|_| true);
        editor.client.backlog.push_front(message);
        take_pushes(editor, shown);
    }
}

#[test]
fn random_edits_end_with_the_diagnostics_of_a_fresh_open_and_flat_memory() {
    let edits = setting("YAMLENS_EDITS", 2000) as usize;
    let mut rng = Rng::with_seed(setting("YAMLENS_SEED", 1));
    let documents: Vec<(String, String)> = (0..(edits / 500).clamp(12, 200)).map(original).collect();
    let closed: Vec<(String, String)> = (documents.len()..2 * documents.len()).map(original).collect();
    let on_disk: Vec<_> = documents.iter().chain(&closed).map(|(name, text)| (&**name, &**text)).collect();
    let mut editor = Editor::with(json!({}), &on_disk);
    documents.iter().for_each(|(name, text)| editor.open(name, text));

    let (mut shown, mut asked, mut memory) = (HashMap::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        for step in 0..edits / ROUNDS {
            let (name, first_text) = &documents[rng.usize(..documents.len())];
            if rng.usize(..RESTORE_ONE_IN) == 0 {
                editor.edit(name, 0..editor.text(name).len(), first_text);
            } else {
                editor.edit(name, random_span(&mut rng, editor.text(name)), PIECES[rng.usize(..PIECES.len())]);
            }
            if rng.usize(..DISK_ONE_IN) == 0 {
                let file = &closed[rng.usize(..closed.len())];
                change_closed_file(&editor, &mut rng, file);
            }
            asked.push(ask_something(&mut editor, &mut rng, name));
            if step % EDITS_BETWEEN_WAITS == 0 || step + 1 == edits / ROUNDS {
                for id in asked.drain(..) {
                    let response = editor.client.response(id);
                    assert!(response.get("result").is_some() || response["error"]["code"] == -32800, "{response}");
                }
                take_pushes(&mut editor, &mut shown);
            }
        }
        await_pushes(&mut editor, &mut shown);
        if cfg!(target_os = "linux") {
            memory.push(editor.client.memory_kb("VmRSS"));
        }

        let mut fresh = Editor::start(&[], |_| json!({ "capabilities": {}, "rootUri": editor.uri("") }));
        documents.iter().for_each(|(name, _)| fresh.open(&editor.uri(name), editor.text(name)));
        let mut findings = 0;
        for (name, _) in &documents {
            let (uri, text) = (editor.uri(name), editor.text(name));
            let expected = fresh.pulled(&uri);
            assert_eq!(shown[&uri]["diagnostics"], expected, "in {name}: {text:?}");
            findings += items(&expected).len();
        }
        assert!(findings > documents.len(), "there is too little to compare");

        let reports = fresh.pulled_workspace();
        let found =
            |uri: &str| items(&reports).iter().find(|it| it["uri"] == uri).map_or(json!([]), |it| it["items"].clone());
        let expected: Vec<_> = closed.iter().map(|(name, _)| (editor.uri(name), found(&editor.uri(name)))).collect();
        assert!(expected.iter().any(|(_, found)| !items(found).is_empty()), "no closed file has findings");
        await_closed_files(&mut editor, &mut shown, &expected);
    }

    editor.client.request("shutdown", Value::Null);
    editor.client.notify("exit", Value::Null);
    let (status, errors) = editor.client.wait_for_exit();
    assert_eq!((status.code(), errors.as_str()), (Some(0), ""), "a panic was contained, but there was one");

    if cfg!(target_os = "linux") {
        println!("{edits} edits in {} documents; resident kB after each tenth: {memory:?}", documents.len());
        // By halfway, the tables are loaded and every document has been edited.
        let (halfway, last) = (memory[ROUNDS / 2 - 1], memory[ROUNDS - 1]);
        assert!(last <= halfway + halfway / 10, "memory grows: {memory:?}");
    }
}
