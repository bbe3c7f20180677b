//! One open document in one language server.

use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

use super::client::Client;
use super::{Bench, median, timed};

/// yaml-language-server is told that the first of these files has the second as its schema.
pub(super) const TYPED_FILE: &str = "typed.yaml";
pub(super) const TYPES_FILE: &str = "types.json";

const REQUESTS: usize = 21;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Server {
    Yamlens,
    Ryl,
    /// yaml-language-server.
    RedHat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stroke {
    Character,
    NewLine,
    /// A character typed on a line that has no colon yet.
    Broken,
}

impl Stroke {
    pub(super) const ALL: [Self; 3] = [Self::Character, Self::NewLine, Self::Broken];
}

pub(super) struct Editing {
    client: Client,
    server: Server,
    uri: String,
    version: u64,
    /// The text as it was opened, to which every series of strokes returns.
    lines: Vec<String>,
    pub diagnostics: Vec<Value>,
    /// Milliseconds from starting the server to the first diagnostics.
    pub start_time: f64,
}

impl Editing {
    /// Starts a server, opens a file and waits for its diagnostics.
    pub(super) fn open(bench: &Bench, server: Server, name: &str, text: &str) -> Self {
        let started = Instant::now();
        let (program, argument) = match server {
            Server::Yamlens => (&bench.yamlens, "server"),
            Server::Ryl => (&bench.ryl, "server"),
            Server::RedHat => (bench.yaml_language_server.as_ref().expect("it is installed"), "--stdio"),
        };
        let mut client = Client::start(Command::new(program).arg(argument).current_dir(&bench.folder));
        client.configuration = json!({ "schemaStore": { "enable": false }, "kubernetesCRDStore": { "enable": false } });
        if name == TYPED_FILE {
            client.configuration["schemas"] = json!({ bench.folder.join(TYPES_FILE).display().to_string(): name });
        }
        let is_configured = server == Server::RedHat;
        let capabilities = json!({
            "workspace": { "configuration": is_configured },
            "textDocument": { "publishDiagnostics": { "versionSupport": true } },
        });
        client.initialize(json!({ "processId": null, "rootUri": null, "capabilities": capabilities }));
        let uri = format!("file://{}", bench.folder.join(name).display());
        let lines = text.lines().map(String::from).collect();
        let mut editing = Self { client, server, uri, version: 1, lines, diagnostics: Vec::new(), start_time: 0.0 };
        let document = json!({ "uri": editing.uri, "languageId": "yaml", "version": 1, "text": text });
        editing.client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        editing.await_diagnostics();
        Self { start_time: started.elapsed().as_secs_f64() * 1e3, ..editing }
    }

    fn await_diagnostics(&mut self) {
        let mut message = self.client.wait_for(|message| {
            let version = &message["params"]["version"];
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["uri"] == *self.uri
                && (version.is_null() || *version == self.version)
        });
        self.diagnostics = serde_json::from_value(message["params"]["diagnostics"].take()).expect("a list");
    }

    /// The time from sending an edit to having its diagnostics. Positions are lines and columns.
    fn change(&mut self, start: (usize, usize), end: (usize, usize), text: &str) -> f64 {
        let params = self.next_change(start, end, text);
        timed(|| {
            self.client.notify("textDocument/didChange", params);
            self.await_diagnostics();
        })
    }

    fn next_change(&mut self, start: (usize, usize), end: (usize, usize), text: &str) -> Value {
        self.version += 1;
        let position = |(line, character)| json!({ "line": line, "character": character });
        let change = json!({ "range": { "start": position(start), "end": position(end) }, "text": text });
        // yaml-language-server gives no version, so an earlier publication must not pass for this one.
        self.client.backlog.clear();
        json!({ "textDocument": { "uri": self.uri, "version": self.version }, "contentChanges": [change] })
    }

    /// The first line, from this fraction of the text on, that holds one of these words.
    pub(super) fn line_with(&self, words: &[&str], from: f64) -> usize {
        let first = (self.lines.len() as f64 * from) as usize;
        let holds = |line: &usize| words.iter().any(|word| self.lines[*line].contains(word));
        (first..self.lines.len()).find(holds).expect("the input has such a line")
    }

    /// The median time of a stroke at the end of a `key: value` line.
    pub(super) fn strokes(&mut self, stroke: Stroke, line: usize, count: usize) -> f64 {
        let start = (line, self.lines[line].len());
        let indent = format!("\n{}", &self.lines[line][..start.1 - self.lines[line].trim_start().len()]);
        let mut cursor = start;
        if stroke == Stroke::Broken {
            self.change(cursor, cursor, &format!("{indent}x"));
            cursor = (line + 1, indent.len());
        }
        let time = median((0..count).map(|number| {
            let at = cursor;
            let letter = char::from(b'a' + (number % 26) as u8).to_string();
            cursor = if stroke == Stroke::NewLine { (at.0 + 1, indent.len() - 1) } else { (at.0, at.1 + 1) };
            self.change(at, at, if stroke == Stroke::NewLine { &indent } else { &letter })
        }));
        let is_marked = self.diagnostics.iter().any(|found| found["range"]["start"]["line"] == line + 1);
        assert!(is_marked || stroke != Stroke::Broken || self.server != Server::Yamlens, "the diagnostics are stale");
        self.change(start, cursor, "");
        time
    }

    /// The median time of a letter that is added to a word on a line.
    pub(super) fn letters_after(&mut self, word: &str, line: usize, count: usize) -> f64 {
        let column = self.lines[line].find(word).expect("the line has the word") + word.len();
        let time = median((0..count).map(|typed| self.change((line, column + typed), (line, column + typed), "s")));
        self.change((line, column), (line, column + count), "");
        time
    }

    /// The median time of a digit that is added to the end of a line.
    pub(super) fn digits(&mut self, line: usize, count: usize) -> f64 {
        let end = self.lines[line].len();
        let time = median((0..count).map(|typed| self.change((line, end + typed), (line, end + typed), "1")));
        self.change((line, end), (line, end + count), "");
        time
    }

    /// The median time of a hover over the end of a line.
    pub(super) fn hovers(&mut self, line: usize, count: usize) -> f64 {
        let position = json!({ "line": line, "character": self.lines[line].len() - 1 });
        let params = json!({ "textDocument": { "uri": self.uri }, "position": position });
        median((0..count).map(|_| {
            timed(|| {
                let hover = self.client.request("textDocument/hover", params.clone());
                assert!(!hover.is_null() || self.server != Server::Yamlens, "there is no hover");
            })
        }))
    }

    /// The median times of a request at the end of a word, or of the line if the word is empty. The first counts from
    /// the typing of the last letter. The second is that of asking again, once the server is at rest.
    pub(super) fn requests(&mut self, method: &str, line: usize, word: &str, part_of_answer: &str) -> [f64; 2] {
        let end = self.lines[line].rfind(word).expect("the line has the word") + word.len();
        let letter = self.lines[line][end - 1..end].to_owned();
        let params = json!({ "textDocument": { "uri": self.uri }, "position": { "line": line, "character": end } });
        let times: Vec<[f64; 2]> = Vec::from_iter((0..REQUESTS).map(|_| {
            self.change((line, end - 1), (line, end), "");
            let typing = self.next_change((line, end - 1), (line, end - 1), &letter);
            let mut answers = Vec::new();
            let typed = timed(|| {
                self.client.notify("textDocument/didChange", typing);
                answers.push(self.client.request(method, params.clone()));
            });
            self.await_diagnostics();
            let again = timed(|| answers.push(self.client.request(method, params.clone())));
            assert!(answers.iter().all(|it| it.to_string().contains(part_of_answer)), "{method} gave {answers:?}");
            [typed, again]
        }));
        [0, 1].map(|index| median(times.iter().map(|pair| pair[index])))
    }

    pub(super) fn peak_megabytes(&self) -> f64 {
        self.client.memory_kb("VmHWM") as f64 / 1e3
    }
}
