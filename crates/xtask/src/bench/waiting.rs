//! What waits for a huge document, and whether cancelling helps.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::client::Client;
use super::inputs::Shape;
use super::{Bench, row, table};

const REQUESTS: usize = 300;
const REQUEST_CANCELLED: i64 = -32800;

pub(super) fn measure(bench: &Bench) -> Result<()> {
    let huge = Shape::Documents.text(400_000, 1);
    table(
        "A hover in a one-line file while 400,000 lines are opened",
        &["Huge files", "Opening, ms", "Hover, ms", "Share"],
    );
    for count in [1, 3] {
        let mut client = start(bench, None);
        open(&mut client, "untitled:small", "home: NO\n");
        diagnostics(&mut client, "untitled:small");
        let uris: Vec<String> = (0..count).map(|number| format!("untitled:huge{number}")).collect();
        let started = Instant::now();
        uris.iter().for_each(|uri| open(&mut client, uri, &huge));
        ensure!(client.request("textDocument/hover", place("untitled:small")).is_object(), "there is no hover");
        let hover = started.elapsed().as_secs_f64() * 1e3;
        uris.iter().for_each(|uri| _ = diagnostics(&mut client, uri));
        let opening = started.elapsed().as_secs_f64() * 1e3;
        row(&count.to_string(), [opening, hover, hover / opening].map(Some));
    }

    let mut client = start(bench, None);
    open(&mut client, "untitled:huge", &huge);
    let mut ask_and_cancel = || {
        let id = client.ask("textDocument/hover", place("untitled:huge"));
        client.notify("$/cancelRequest", json!({ "id": id }));
        id
    };
    let ids: Vec<u64> = (0..REQUESTS).map(|_| ask_and_cancel()).collect();
    let cancelled = ids.iter().filter(|id| client.response(**id)["error"]["code"] == REQUEST_CANCELLED).count();
    println!(
        "\nOf {REQUESTS} hovers in the huge file that are cancelled while it is opened, {cancelled} end as cancelled."
    );
    Ok(())
}

/// Starts yamlens, with a workspace folder or without.
pub(super) fn start(bench: &Bench, folder: Option<&str>) -> Client {
    let mut client = Client::start(Command::new(&bench.yamlens).arg("server"));
    let root = folder.map(|folder| format!("file://{}", bench.folder.join(folder).display()));
    client.initialize(json!({ "rootUri": root, "capabilities": {} }));
    client
}

pub(super) fn open(client: &mut Client, uri: &str, text: &str) {
    let document = json!({ "uri": uri, "languageId": "yaml", "version": 1, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
}

/// The next that are pushed for a document.
pub(super) fn diagnostics(client: &mut Client, uri: &str) -> Value {
    client.wait_for(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].take()
}

fn place(uri: &str) -> Value {
    json!({ "textDocument": { "uri": uri }, "position": { "line": 0, "character": 7 } })
}
