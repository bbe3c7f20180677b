//! Generated projects with what the real tools made of them. `cargo xtask flow` and `cargo xtask helm` write these,
//! and the tests beside this file replay them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// Each path with its text.
pub(crate) type Texts = BTreeMap<String, String>;

pub(crate) fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/recordings/deployments")
}

/// One repository.
#[derive(Serialize, Deserialize)]
pub(crate) struct Recording {
    pub name: String,
    pub files: Texts,
    pub cases: Vec<Case>,
}

/// A part of a repository on which the tools have given one verdict.
#[derive(Serialize, Deserialize)]
pub(crate) struct Case {
    pub name: String,
    pub part: Part,
    /// `None` if only its fixes are judged.
    pub verdict: Option<Verdict>,
    /// The edits, as [`Part::edits`] gives them, after which the tools found it no worse.
    pub harmless_edits: Vec<Vec<String>>,
}

/// In order, from the best to the worst.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Verdict {
    Accepted,
    /// Every tool took it, but what was meant did not arrive.
    Changed,
    Rejected(String),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Part {
    All,
    /// A chart's template, and the lines that begin with `key` in all values files but those `except`.
    Template {
        path: String,
        key: String,
        except: Vec<String>,
    },
    /// The line that begins with `key` in one values file.
    Value {
        path: String,
        key: String,
    },
}

impl Part {
    fn has_line(&self, file: &str, line: &str) -> bool {
        let has_key = |key: &str| line.trim_start().starts_with(&format!("{key}:"));
        match self {
            Self::All => true,
            Self::Template { path, key, except } => {
                file == path || (has_key(key) && !except.iter().any(|it| it == file))
            }
            Self::Value { path, key } => file == path && has_key(key),
        }
    }

    pub(crate) fn has_finding(&self, finding: &Finding, files: &Texts) -> bool {
        let line = files.get(&finding.path).and_then(|text| text.lines().nth(finding.line - 1));
        self.has_line(&finding.path, line.unwrap_or_default())
    }

    /// Those of its lines that differ, each as `path:number: new text`.
    pub(crate) fn edits(&self, before: &Texts, after: &Texts) -> Vec<String> {
        let mut edits = Vec::new();
        for (path, text) in before.iter().filter(|(path, text)| after[*path] != **text) {
            let [old, new] = [text, &after[path]].map(|text| text.lines().collect::<Vec<_>>());
            for index in 0..old.len().max(new.len()) {
                let [old, new] = [&old, &new].map(|lines| lines.get(index).copied().unwrap_or_default());
                if old != new && self.has_line(path, old) {
                    edits.push(format!("{path}:{}: {new}", index + 1));
                }
            }
        }
        edits
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct Finding {
    /// Within its repository.
    pub path: String,
    pub line: usize,
    pub severity: String,
    pub rule: String,
    pub message: String,
}

/// What one run of `yamlens check` has made of one repository.
pub(crate) struct Checked {
    pub findings: Vec<Finding>,
    pub files: Texts,
}

/// Writes each repository to a folder of its own, and checks them all in one run.
pub(crate) fn check(yamlens: &Path, repositories: &[&Texts], flags: &[&str]) -> Vec<Checked> {
    #[derive(Deserialize)]
    struct Report {
        findings: Vec<Finding>,
        failures: Vec<serde_json::Value>,
    }

    let top = TempDir::new().unwrap();
    let path_of = |number: usize, name: &str| top.path().join(number.to_string()).join(name);
    for (number, files) in repositories.iter().enumerate() {
        fs::create_dir_all(path_of(number, ".git")).unwrap();
        for (name, text) in *files {
            fs::create_dir_all(path_of(number, name).parent().unwrap()).unwrap();
            fs::write(path_of(number, name), text).unwrap();
        }
    }
    let mut command = Command::new(yamlens);
    let done = command.args(["check", "--format", "json"]).args(flags).current_dir(&top).output().unwrap();
    assert!(matches!(done.status.code(), Some(0 | 1)), "yamlens failed: {}", String::from_utf8_lossy(&done.stderr));
    let report: Report = serde_json::from_slice(&done.stdout).unwrap();
    assert!(report.failures.is_empty(), "not checked: {:?}", report.failures);

    let mut checked = Vec::new();
    for (number, files) in repositories.iter().enumerate() {
        let read = |name: &String| (name.clone(), fs::read_to_string(path_of(number, name)).unwrap());
        checked.push(Checked { findings: Vec::new(), files: files.keys().map(read).collect() });
    }
    for finding in report.findings {
        let path = finding.path.replace('\\', "/");
        let (number, path) = path.split_once('/').unwrap();
        checked[number.parse::<usize>().unwrap()].findings.push(Finding { path: path.into(), ..finding });
    }
    checked
}

/// Where yamlens and the real tools disagree. Each line begins with a case's name and a colon.
#[derive(Default)]
pub(crate) struct Disagreements {
    /// Errors in what the tools accept.
    pub false_errors: Vec<String>,
    /// Faults without an error or a warning.
    pub misses: Vec<String>,
}

pub(crate) fn disagreements(yamlens: &Path, recordings: &[Recording]) -> Disagreements {
    let repositories: Vec<&Texts> = recordings.iter().map(|recording| &recording.files).collect();
    let mut all = Disagreements::default();
    for (recording, checked) in recordings.iter().zip(check(yamlens, &repositories, &[])) {
        for Case { name, part, verdict, .. } in &recording.cases {
            let own: Vec<_> = checked.findings.iter().filter(|it| part.has_finding(it, &recording.files)).collect();
            match (verdict, own.iter().find(|finding| finding.severity == "error")) {
                (Some(Verdict::Accepted | Verdict::Changed), Some(Finding { path, line, rule, message, .. })) => {
                    all.false_errors.push(format!("{name}: {path}:{line}: {rule}: {message}"));
                }
                (Some(Verdict::Changed), _) if own.is_empty() => all.misses.push(format!("{name}: changed in silence")),
                (Some(Verdict::Rejected(why)), _) if own.is_empty() => all.misses.push(format!("{name}: {why}")),
                _ => {}
            }
        }
    }
    all
}
