//! Runs yamlens in the copy of the repository.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};

use super::hosts::Hosts;
use super::repository::Release;
use crate::bench::client::Client;

pub(super) struct Program<'a> {
    pub path: PathBuf,
    pub top: &'a Path,
    pub hosts: &'a Hosts,
}

/// An error or a warning.
#[derive(Clone, PartialEq)]
pub(super) struct Mark {
    pub is_error: bool,
    pub text: String,
}

impl Program<'_> {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.hosts.confined(&self.path);
        command.args(arguments).current_dir(self.top);
        command
    }

    /// Maps the charts that are `served` to their addresses on loopback, and every other host to a place there that
    /// has nothing. It fetches only if no other host is left.
    pub(super) fn fetch(&self, served: &BTreeMap<String, String>) -> Result<()> {
        let (web, registry) = (&self.hosts.web, &self.hosts.registry);
        let mut settings = String::from("[mirrors]\n");
        for host in self.hosts_to_ask()? {
            settings += &format!("'oci://{host}' = 'oci://{registry}/absent'\n");
            settings.extend(["https", "http"].map(|scheme| format!("'{scheme}://{host}' = '{web}/absent'\n")));
        }
        settings.extend(served.iter().map(|(from, to)| format!("'{from}' = '{to}'\n")));
        fs::write(self.top.join("yamlens.toml"), settings)?;
        let mut others = self.hosts_to_ask()?;
        others.retain(|host| host != registry && format!("http://{host}") != *web);
        ensure!(others.is_empty(), "these hosts are not mapped to loopback: {}", others.join(", "));

        // It fails for what is not served.
        let done = self.command(&["fetch"]).output()?;
        print!("{}", String::from_utf8_lossy(&done.stdout));
        let errors = String::from_utf8_lossy(&done.stderr);
        let unexpected: Vec<_> =
            errors.lines().filter(|it| it.starts_with("error") && !it.contains("/absent")).collect();
        ensure!(unexpected.is_empty(), "the fetch failed:\n{}", unexpected.join("\n"));
        Ok(())
    }

    fn hosts_to_ask(&self) -> Result<Vec<String>> {
        let done = self.command(&["fetch", "--dry-run"]).output()?;
        let table = String::from_utf8(done.stdout)?;
        ensure!(table.starts_with("Charts"), "the dry run lists no hosts: {}", String::from_utf8_lossy(&done.stderr));
        let rows = table.lines().skip(1).take_while(|line| !line.is_empty());
        Ok(rows.filter_map(|row| row.split_whitespace().nth(2)).map(String::from).collect())
    }

    /// The marks in each of these files.
    pub(super) fn marks(&self, files: &[&Path]) -> Result<Vec<Vec<Mark>>> {
        let done = self.command(&["check", "--format=json", "--min-severity=warning"]).args(files).output()?;
        let results: Json =
            serde_json::from_slice(&done.stdout).with_context(|| String::from_utf8_lossy(&done.stderr).into_owned())?;
        ensure!(results["failures"] == json!([]), "the check failed: {}", results["failures"]);
        ensure!(results["missing_charts"] == json!([]), "charts are not at hand: {}", results["missing_charts"]);
        let findings = results["findings"].as_array().context("there is no list of findings")?;
        let mark = |finding: &Json| Mark {
            is_error: finding["severity"] == "error",
            text: format!("line {}: {} {}", finding["line"], finding["rule"], finding["message"]),
        };
        let of = |file: &&Path| findings.iter().filter(|it| it["path"].as_str() == file.to_str()).map(mark).collect();
        Ok(files.iter().map(of).collect())
    }

    /// What the server offers on a new line below the first key in a release's `values.controllers`.
    pub(super) fn completions_in_controller(&self, release: &Release) -> Result<Vec<String>> {
        let mut lines: Vec<&str> = release.text.lines().collect();
        let line = lines.iter().position(|line| *line == "    controllers:").context("it has no `controllers`")? + 2;
        lines.insert(line, "        ");
        let uri = |path: &Path| format!("file://{}", path.display());
        let document = uri(&self.top.join(&release.file));
        let mut client = Client::start(&mut self.command(&["server"]));
        let options = json!({ "diagnosticScope": "openFiles" });
        client.initialize(json!({ "capabilities": {}, "rootUri": uri(self.top), "initializationOptions": options }));
        let opened = json!({ "uri": document, "languageId": "yaml", "version": 1, "text": lines.join("\n") });
        client.notify("textDocument/didOpen", json!({ "textDocument": opened }));
        let place = json!({ "textDocument": { "uri": document }, "position": { "line": line, "character": 8 } });
        let answer = client.request("textDocument/completion", place);
        let items = answer["items"].as_array().or(answer.as_array()).into_iter().flatten();
        Ok(items.filter_map(|item| item["label"].as_str()).map(String::from).collect())
    }
}
