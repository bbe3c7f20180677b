//! What one build says of one folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result};
use serde::Deserialize;
use yamlens_analysis::printable;

/// How many characters of a source line are shown.
const LONGEST_LINE: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Hint,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// The output of `check --format json`.
#[derive(Deserialize)]
pub(crate) struct Report {
    pub findings: Vec<Finding>,
    pub failures: Vec<Failure>,
    pub summary: Summary,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Finding {
    pub path: PathBuf,
    pub line: usize,
    pub column: usize,
    pub severity: Severity,
    pub rule: String,
    pub message: String,
}

#[derive(Deserialize)]
pub(crate) struct Failure {
    path: PathBuf,
    message: String,
}

#[derive(Deserialize)]
pub(crate) struct Summary {
    pub files: usize,
}

impl Report {
    /// Checks a folder from inside it, as its maintainer would. If `rules` names any, only their findings are kept.
    pub(crate) fn of(program: &Path, folder: &Path, rules: &[String]) -> Result<Self> {
        let cannot_start = || format!("cannot start {}", program.display());
        let mut command = Command::new(fs::canonicalize(program).with_context(cannot_start)?);
        command.args(["check", "--format", "json", "--min-severity", "hint", "."]).current_dir(folder);
        let done = command.output().with_context(cannot_start)?;
        let mut report: Self = serde_json::from_slice(&done.stdout).with_context(|| {
            let said = String::from_utf8_lossy(&done.stderr);
            format!("{} gave no report on {} ({}): {said}", program.display(), folder.display(), done.status)
        })?;
        report.findings.retain(|finding| rules.is_empty() || rules.contains(&finding.rule));
        Ok(report)
    }
}

impl Finding {
    /// "folder/app.yaml:3:7", which editors and terminals can open.
    pub(crate) fn place(&self, folder: &Path) -> String {
        format!("{}:{}:{}", printable(&folder.join(&self.path).to_string_lossy()), self.line, self.column)
    }
}

impl Failure {
    pub(super) fn shown(&self, folder: &Path) -> String {
        printable(&format!("{}: not checked: {}", folder.join(&self.path).display(), self.message)).into_owned()
    }
}

/// The lines that findings stand on. Findings come file by file, so only the latest file is kept.
pub(super) struct SourceLines<'a> {
    folder: &'a Path,
    path: PathBuf,
    lines: Vec<String>,
}

impl<'a> SourceLines<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, path: PathBuf::new(), lines: Vec::new() }
    }

    pub(super) fn of(&mut self, finding: &Finding) -> String {
        if self.path != finding.path {
            let text = fs::read_to_string(self.folder.join(&finding.path)).unwrap_or_default();
            self.lines = text.lines().map(|line| line.trim().chars().take(LONGEST_LINE).collect()).collect();
            self.path.clone_from(&finding.path);
        }
        let line = self.lines.get(finding.line.saturating_sub(1));
        printable(line.map_or("(the line cannot be shown)", String::as_str)).into_owned()
    }
}
