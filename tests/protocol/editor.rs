//! An editor on a temporary workspace, talking to the built `yamlens server`.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

use crate::client::Client;

/// Has errors on `NO`, at 5:11, and on `8080`, at 17:17.
pub(crate) const SHOP: &str = include_str!("../../editors/fixtures/shop.yaml");
pub(crate) const SHOP_FIXED: &str = include_str!("../../editors/fixtures/shop.fixed.yaml");
pub(crate) const SHOP_MARKS: [&str; 2] = ["error NO", "error 8080"];

/// Says that `spec.size` is a string, which [`WIDGET`]'s is not.
pub(crate) const CRD: &str = include_str!("../../editors/fixtures/widget.crd.yaml");
pub(crate) const WIDGET: &str = include_str!("../../editors/fixtures/widget.yaml");

pub(crate) const PUBLISH: &str = "textDocument/publishDiagnostics";

/// A line and a character, both from 0.
pub(crate) type Place = (usize, usize);

pub(crate) fn server() -> Client {
    Client::start(Command::new(env!("CARGO_BIN_EXE_yamlens")).arg("server"))
}

pub(crate) fn position((line, character): Place) -> Value {
    json!({ "line": line, "character": character })
}

pub(crate) fn range(start: Place, end: Place) -> Value {
    json!({ "start": position(start), "end": position(end) })
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

/// The capabilities of a client that pulls diagnostics, and pulls again when told to.
pub(crate) fn pulling() -> Value {
    json!({ "textDocument": { "diagnostic": {} }, "workspace": { "diagnostics": { "refreshSupport": true } } })
}

/// The byte offset of a UTF-16 position, worked out without the server's code.
fn offset(text: &str, position: &Value) -> usize {
    let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(character).collect();
    start + String::from_utf16(&units).unwrap().len()
}

fn span(text: &str, range: &Value) -> std::ops::Range<usize> {
    offset(text, &range["start"])..offset(text, &range["end"])
}

/// The text that a list of the server's edits would leave.
pub(crate) fn edited(before: &str, edits: &Value) -> String {
    let mut text = before.to_owned();
    for edit in items(edits).iter().rev() {
        text.replace_range(span(before, &edit["range"]), edit["newText"].as_str().unwrap());
    }
    text
}

pub(crate) struct Editor {
    pub client: Client,
    pub capabilities: Value,
    folder: TempDir,
    /// The version and text of each open document, by name.
    buffers: HashMap<String, (u64, String)>,
}

impl Editor {
    /// With no capabilities, and an empty workspace.
    pub(crate) fn new() -> Self {
        Self::with(json!({}), &[])
    }

    pub(crate) fn with(capabilities: Value, files: &[(&str, &str)]) -> Self {
        Self::start(files, |editor| json!({ "capabilities": capabilities, "rootUri": editor.uri("") }))
    }

    pub(crate) fn start(files: &[(&str, &str)], params: impl FnOnce(&Self) -> Value) -> Self {
        let folder = tempfile::Builder::new().prefix("blå 100% ").tempdir().unwrap();
        let mut editor = Self { client: server(), capabilities: Value::Null, folder, buffers: HashMap::new() };
        files.iter().for_each(|(name, text)| editor.write(name, text));
        editor.capabilities = editor.client.initialize(params(&editor));
        editor
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A name with a colon is a URI already.
    pub(crate) fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.into() } else { Url::from_file_path(self.path(name)).unwrap().into() }
    }

    pub(crate) fn document(&self, name: &str) -> Value {
        json!({ "uri": self.uri(name) })
    }

    pub(crate) fn folder(&self, name: &str) -> Value {
        json!({ "uri": self.uri(name), "name": name })
    }

    /// The program, to be run in the workspace beside the server.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_yamlens"));
        command.args(arguments).current_dir(self.folder.path());
        command
    }

    /// Writes a file without telling the server.
    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let new = self.path(".new");
        fs::write(&new, text).unwrap();
        fs::rename(new, self.path(name)).unwrap();
    }

    /// Writes or removes a file, as seen by an editor that watches files.
    pub(crate) fn change_on_disk(&mut self, name: &str, text: Option<&str>) {
        match text {
            Some(text) => self.write(name, text),
            None => fs::remove_file(self.path(name)).unwrap(),
        }
        let change = json!({ "uri": self.uri(name), "type": if text.is_some() { 2 } else { 3 } });
        self.client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [change] }));
    }

    pub(crate) fn text(&self, name: &str) -> &str {
        &self.buffers[name].1
    }

    pub(crate) fn open(&mut self, name: &str, text: &str) {
        self.buffers.insert(name.into(), (1, text.into()));
        let document = json!({ "uri": self.uri(name), "languageId": "yaml", "version": 1, "text": text });
        self.client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(crate) fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.client.notify("textDocument/didClose", json!({ "textDocument": self.document(name) }));
    }

    /// Sends changes as they are. `result` is the text that they should leave.
    pub(crate) fn change(&mut self, name: &str, changes: Value, result: &str) {
        let version = self.buffers.get(name).map_or(1, |(version, _)| version + 1);
        self.buffers.insert(name.into(), (version, result.into()));
        let document = json!({ "uri": self.uri(name), "version": version });
        self.client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    /// Replaces a span of bytes.
    pub(crate) fn edit(&mut self, name: &str, span: std::ops::Range<usize>, new: &str) {
        let mut text = self.text(name).to_owned();
        let place = |offset: usize| {
            let before = &text[..offset];
            (before.matches('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count())
        };
        let changes = json!([{ "range": range(place(span.start), place(span.end)), "text": new }]);
        text.replace_range(span, new);
        self.change(name, changes, &text);
    }

    pub(crate) fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.text(name).find(old).unwrap();
        self.edit(name, start..start + old.len(), new);
    }

    pub(crate) fn edited(&self, name: &str, edits: &Value) -> String {
        edited(self.text(name), edits)
    }

    pub(crate) fn configure(&mut self, settings: Value) {
        self.client.notify("workspace/didChangeConfiguration", json!({ "settings": { "yamlens": settings } }));
    }

    pub(crate) fn request_at(&mut self, method: &str, name: &str, place: Place) -> Value {
        self.client.request(method, json!({ "textDocument": self.document(name), "position": position(place) }))
    }

    pub(crate) fn actions(&mut self, name: &str, range: Value, mut context: Value) -> Value {
        context.as_object_mut().unwrap().entry("diagnostics").or_insert(json!([]));
        let params = json!({ "textDocument": self.document(name), "range": range, "context": context });
        self.client.request("textDocument/codeAction", params)
    }

    /// Each as `line:character label`.
    pub(crate) fn inlay_hints(&mut self, name: &str) -> Vec<String> {
        let params = json!({ "textDocument": self.document(name), "range": range((0, 0), (1000, 0)) });
        let shown = |hint: &Value| {
            let at = &hint["position"];
            format!("{}:{} {}", at["line"], at["character"], hint["label"].as_str().unwrap())
        };
        items(&self.client.request("textDocument/inlayHint", params)).iter().map(shown).collect()
    }

    /// The parameters of the next message with this method.
    pub(crate) fn next(&mut self, method: &str) -> Value {
        self.client.wait_for(|message| message["method"] == method)["params"].take()
    }

    /// The next diagnostics that are pushed for a document as it is now, or for a file that is not open.
    pub(crate) fn pushed(&mut self, name: &str) -> Value {
        let (uri, version) = (self.uri(name), json!(self.buffers.get(name).map(|(version, _)| version)));
        let is_wanted = |message: &Value| {
            message["method"] == PUBLISH && message["params"]["uri"] == uri && message["params"]["version"] == version
        };
        self.client.wait_for(is_wanted)["params"]["diagnostics"].take()
    }

    pub(crate) fn pulled(&mut self, name: &str) -> Value {
        self.client.request("textDocument/diagnostic", json!({ "textDocument": self.document(name) }))["items"].take()
    }

    /// It changes whenever the document is checked again.
    pub(crate) fn result_id(&mut self, name: &str) -> Value {
        let params = json!({ "textDocument": self.document(name) });
        self.client.request("textDocument/diagnostic", params)["resultId"].take()
    }

    /// A report for each open document, and for each closed file that has diagnostics.
    pub(crate) fn pulled_workspace(&mut self) -> Value {
        self.client.request("workspace/diagnostic", json!({ "previousResultIds": [] }))["items"].take()
    }

    /// The severity and the marked text of each diagnostic.
    pub(crate) fn marks(&self, name: &str, diagnostics: &Value) -> Vec<String> {
        let mark = |diagnostic: &Value| {
            let severity = ["", "error", "warning", "", "hint"][diagnostic["severity"].as_u64().unwrap() as usize];
            format!("{severity} {}", &self.text(name)[span(self.text(name), &diagnostic["range"])])
        };
        items(diagnostics).iter().map(mark).collect()
    }

    #[track_caller]
    pub(crate) fn assert_pushed(&mut self, name: &str, expected: &[&str]) {
        let diagnostics = self.pushed(name);
        assert_eq!(self.marks(name, &diagnostics), expected, "{diagnostics:#}");
    }

    #[track_caller]
    pub(crate) fn assert_pulled(&mut self, name: &str, expected: &[&str]) {
        let diagnostics = self.pulled(name);
        assert_eq!(self.marks(name, &diagnostics), expected, "{diagnostics:#}");
    }

    /// Waits until these marks are pushed, for results that come from the background, and checks that they stand.
    #[track_caller]
    pub(crate) fn await_marks(&mut self, name: &str, expected: &[&str]) {
        loop {
            let diagnostics = self.pushed(name);
            if self.marks(name, &diagnostics) == expected {
                let standing = self.pulled(name);
                if standing == diagnostics {
                    return;
                }
            }
        }
    }
}
