//! What an editor's list of problems shows for the whole workspace, and what `check` finds there.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::editor::{Editor, PUBLISH, items};

/// The diagnostics that an editor holds, by URI, with the result id of each if they were pulled.
#[derive(Default)]
pub(crate) struct Problems(BTreeMap<String, (Value, Value)>);

impl Problems {
    /// Each as `file:line:column rule`, in order.
    pub(crate) fn lines(&self, editor: &Editor) -> Vec<String> {
        let mut lines = Vec::new();
        for (uri, (diagnostics, _)) in &self.0 {
            let path = Url::parse(uri).unwrap().to_file_path().unwrap();
            let name = path.strip_prefix(editor.path("")).unwrap().to_str().unwrap().replace('\\', "/");
            for diagnostic in items(diagnostics) {
                let [line, column] =
                    ["line", "character"].map(|it| diagnostic["range"]["start"][it].as_u64().unwrap() + 1);
                lines.push(format!("{name}:{line}:{column} {}", diagnostic["code"].as_str().unwrap_or("settings")));
            }
        }
        lines.sort();
        lines
    }

    pub(crate) fn pull_params(&self) -> Value {
        let known: Vec<Value> = self.0.iter().map(|(uri, (_, id))| json!({ "uri": uri, "value": id })).collect();
        json!({ "previousResultIds": known })
    }

    pub(crate) fn take_report(&mut self, report: &Value) {
        for file in items(&report["items"]).iter().filter(|file| file["kind"] == "full") {
            self.0.insert(file["uri"].as_str().unwrap().into(), (file["items"].clone(), file["resultId"].clone()));
        }
    }

    pub(crate) fn take_push(&mut self, params: &Value) {
        self.0.insert(params["uri"].as_str().unwrap().into(), (params["diagnostics"].clone(), Value::Null));
    }

    /// Waits until the editor shows just these. One that pulls does so again each time that it is told to.
    #[track_caller]
    pub(crate) fn await_lines(&mut self, editor: &mut Editor, expected: &[impl AsRef<str>]) {
        let expected: Vec<&str> = expected.iter().map(AsRef::as_ref).collect();
        let pulls = editor.capabilities["diagnosticProvider"]["workspaceDiagnostics"] == true;
        loop {
            if pulls {
                self.take_report(&editor.client.request("workspace/diagnostic", self.pull_params()));
            }
            let shown = self.lines(editor);
            if shown == expected {
                return;
            }
            println!("showing {shown:?}, wanting {expected:?}");
            match pulls {
                true => _ = editor.next("workspace/diagnostic/refresh"),
                false => self.take_push(&editor.next(PUBLISH)),
            }
        }
    }
}

/// What `check` finds in the workspace, in the form of [`Problems::lines`].
pub(crate) fn found_by_check(editor: &Editor) -> Vec<String> {
    let output = editor.command(&["check", "--format", "json"]).output().unwrap();
    let results: Value = serde_json::from_slice(&output.stdout).unwrap();
    let line = |finding: &Value| {
        let [path, rule] = ["path", "rule"].map(|key| finding[key].as_str().unwrap());
        format!("{path}:{}:{} {rule}", finding["line"], finding["column"])
    };
    let mut lines: Vec<String> = items(&results["findings"]).iter().map(line).collect();
    lines.sort();
    lines
}
