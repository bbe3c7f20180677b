//! The diagnostics of closed files: what they cost, and whether the open file notices.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::client::Client;
use super::inputs::Shape;
use super::waiting::open;
use super::{Bench, chart, median, row, table, timed};

const FILES: usize = 10_000;
const FILES_IN_A_FOLDER: usize = 10;
const FAULTY_ONE_IN: usize = 5;
const FAULT: &str = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  home: NO\n";

const STROKES: usize = 200;

/// Long enough for the server to have dropped what it keeps between keystrokes.
const REST: Duration = Duration::from_secs(5);
const IDLE: Duration = Duration::from_secs(20);

pub(super) fn measure(bench: &Bench) -> Result<()> {
    let mut faulty = 0;
    for number in 0..FILES {
        let text = Shape::Documents.text(50, number as u64) + if number % FAULTY_ONE_IN == 0 { FAULT } else { "" };
        faulty += usize::from(text.contains(": NO\n"));
        bench.write(&format!("workspace/apps/{}/{number}.yaml", number / FILES_IN_A_FOLDER), &text)?;
    }
    chart::write(bench, "workspace/chart")?;
    let root = format!("file://{}", bench.folder.join("workspace").display());

    let started = Instant::now();
    let mut client = Client::start(Command::new(&bench.yamlens).arg("server"));
    client.initialize(json!({ "rootUri": root, "capabilities": { "window": { "workDoneProgress": true } } }));
    let begin = client.wait_for(|message| message["params"]["value"]["title"] == "Checking the workspace");
    let is_end = |message: &Value| {
        message["params"]["token"] == begin["params"]["token"] && message["params"]["value"]["kind"] == "end"
    };
    let during = keystroke(&mut client, &format!("{root}/during.yaml"));
    ensure!(!client.backlog.iter().any(is_end), "the workspace was checked before the typing ended");
    client.wait_for(is_end);
    let checking = started.elapsed().as_secs_f64();
    let is_in_apps = |message: &&Value| message["params"]["uri"].as_str().is_some_and(|uri| uri.contains("/apps/"));
    let reported = client.backlog.iter().filter(is_in_apps).count();
    ensure!(reported == faulty, "{reported} files have diagnostics, but {faulty} have a fault");
    client.backlog.clear();
    let after = keystroke(&mut client, &format!("{root}/after.yaml"));
    let to_template = value_to_closed_template(bench, &mut client, &root)?;

    std::thread::sleep(REST);
    let busy_before = client.busy_time();
    std::thread::sleep(IDLE);
    let idle = (client.busy_time() - busy_before).as_secs_f64() * 1e3;

    table(&format!("A workspace of {FILES} manifests and a chart of {} templates", chart::COMPONENTS), &["", "Figure"]);
    row("From the start to the last closed file, s", [Some(checking)]);
    row("Peak memory, MB", [Some(client.memory_kb("VmHWM") as f64 / 1e3)]);
    row("A keystroke in 5,000 lines meanwhile, ms", [Some(during)]);
    row("The same afterwards, ms", [Some(after)]);
    row("From an edit of a value to the mark in its closed template, ms", [Some(to_template)]);
    row(&format!("Processor time in {} idle seconds, ms", IDLE.as_secs()), [Some(idle)]);
    Ok(())
}

fn change(client: &mut Client, uri: &str, version: usize, change: Value) {
    let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
    client.notify("textDocument/didChange", params);
}

/// The median time from a typed character to its diagnostics.
fn keystroke(client: &mut Client, uri: &str) -> f64 {
    open(client, uri, &format!("# \n{}", Shape::Documents.text(5000, 1)));
    let place = json!({ "line": 0, "character": 2 });
    let stroke = |version: usize| {
        timed(|| {
            change(client, uri, version, json!({ "range": { "start": place, "end": place }, "text": "a" }));
            client.wait_for(|message| message["params"]["version"] == version && message["params"]["uri"] == uri);
        })
    };
    median((2..2 + STROKES).map(stroke))
}

/// The median over some edits that break the template and mend it by turns.
fn value_to_closed_template(bench: &Bench, client: &mut Client, root: &str) -> Result<f64> {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: tier\ndata:\n  tier: {{ .Values.tier }}\n";
    let values = std::fs::read_to_string(bench.folder.join("workspace/chart/values.yaml"))?;
    let uri = format!("{root}/chart/values.yaml");
    let await_template = |client: &mut Client| {
        client.wait_for(|message| message["params"]["uri"] == format!("{root}/chart/templates/tier.yaml"))
    };
    open(client, &uri, &format!("tier: 12\n{values}"));
    bench.write("workspace/chart/templates/tier.yaml", template)?;
    await_template(client);
    let edit = |version: usize| {
        // As a typist would, so that the other templates have been checked again.
        std::thread::sleep(Duration::from_millis(500));
        let range = json!({ "start": { "line": 0, "character": 6 }, "end": { "line": 0, "character": 8 } });
        timed(|| {
            let text = ["ab", "12"][version % 2];
            change(client, &uri, version, json!({ "range": range, "text": text }));
            await_template(client);
        })
    };
    Ok(median((2..11).map(edit)))
}
