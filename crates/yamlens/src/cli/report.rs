//! Findings with lines and columns, as every output format needs them.

use std::path::Path;

use ropey::Rope;
use serde::Serialize;
use yamlens_analysis::{Finding, FixPolicy, Severity, Span};

use super::selection::shown;
use super::statistics::Statistic;
use super::tracking::Tracking;
use super::untyped::Untyped;
use crate::config::ConfigError;

/// A longer line is not shown under its finding.
const LONGEST_EXCERPT: usize = 1000;

/// Lines and columns count from 1, columns in characters. The end is just past the last character.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Region {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl Region {
    pub(super) fn of(span: &Span, rope: &Rope) -> Self {
        let position = |offset: usize| {
            let character = rope.byte_to_char(offset.min(rope.len_bytes()));
            let line = rope.char_to_line(character);
            (line + 1, character - rope.line_to_char(line) + 1)
        };
        let ((line, column), (end_line, end_column)) = (position(span.start), position(span.end));
        Self { line, column, end_line, end_column }
    }
}

#[derive(Serialize)]
pub(super) struct Report {
    pub path: String,
    #[serde(flatten)]
    pub region: Region,
    #[serde(serialize_with = "by_name")]
    pub severity: Severity,
    pub rule: &'static str,
    pub message: String,
    pub fixes: Vec<Fix>,
    pub related: Vec<Related>,
    /// Whether `--fix --unsafe-fixes` would apply its first fix.
    #[serde(skip)]
    is_fixable: bool,
    /// The finding's first line, and its span within that.
    #[serde(skip)]
    pub excerpt: Option<(String, Span)>,
    /// Only for the formats that need it.
    #[serde(skip)]
    pub tracking: Option<Tracking>,
}

#[derive(Serialize)]
pub(super) struct Fix {
    pub title: String,
    pub safe: bool,
    pub edits: Vec<Edit>,
}

#[derive(Serialize)]
pub(super) struct Edit {
    #[serde(flatten)]
    pub region: Region,
    pub text: String,
}

#[derive(Serialize)]
pub(super) struct Related {
    pub path: String,
    #[serde(flatten)]
    pub region: Region,
    pub message: String,
}

fn by_name<S: serde::Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(severity.name())
}

impl Report {
    /// `other` gives the shown path and the text of another file.
    pub(super) fn new(
        finding: &Finding,
        path: &str,
        rope: &Rope,
        other: &mut impl FnMut(&Path) -> (String, Rope),
    ) -> Self {
        let fix = |fix: &yamlens_analysis::Fix| Fix {
            title: fix.title.clone(),
            safe: fix.safe,
            edits: fix
                .edits
                .iter()
                .map(|edit| Edit { region: Region::of(&edit.span, rope), text: edit.text.clone() })
                .collect(),
        };
        let related = |related: &yamlens_analysis::Related| {
            let (path, rope) = related.path.as_deref().map_or_else(|| (path.into(), rope.clone()), &mut *other);
            Related { path, region: Region::of(&related.span, &rope), message: related.message() }
        };
        Self {
            path: path.into(),
            region: Region::of(&finding.span, rope),
            severity: finding.severity(),
            rule: finding.rule,
            message: finding.message(),
            fixes: finding.fixes.iter().map(fix).collect(),
            related: finding.related.iter().map(related).collect(),
            is_fixable: FixPolicy { min_severity: Severity::Hint, allow_unsafe: true }.choose(finding).is_some(),
            excerpt: excerpt(&finding.span, rope),
            tracking: None,
        }
    }

    /// The fix that `--fix --unsafe-fixes` would apply.
    pub(super) fn bulk_fix(&self) -> Option<&Fix> {
        self.fixes.first().filter(|_| self.is_fixable)
    }
}

fn excerpt(span: &Span, rope: &Rope) -> Option<(String, Span)> {
    let number = rope.byte_to_line(span.start);
    let line = Some(rope.line(number)).filter(|line| line.len_bytes() <= LONGEST_EXCERPT)?.to_string();
    let line = line.trim_end_matches(['\n', '\r']);
    let within = |offset: usize| (offset - rope.line_to_byte(number)).min(line.len());
    Some((line.into(), within(span.start)..within(span.end)))
}

/// A file that could not be checked or written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Failure {
    pub path: String,
    pub message: String,
}

impl Failure {
    pub(super) fn of_settings(broken: &ConfigError, cwd: &Path) -> Self {
        if broken.text.is_empty() {
            return Self { path: shown(cwd, &broken.path), message: broken.message.clone() };
        }
        let Region { line, column, .. } = Region::of(&broken.span, &Rope::from_str(&broken.text));
        Self { path: format!("{}:{line}:{column}", shown(cwd, &broken.path)), message: broken.message.clone() }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.path, self.message)
    }
}

#[derive(Default, Serialize)]
pub(super) struct Summary {
    pub files: usize,
    pub errors: usize,
    pub warnings: usize,
    pub hints: usize,
    /// Regions that were skipped, whether or not their hints are shown.
    pub not_checked: usize,
    pub fixed: usize,
    pub fixable: usize,
    pub fixable_if_unsafe: usize,
    /// Each item of a `List` counts as one.
    pub documents: usize,
    /// Those that have a kind or name a schema, and yet had no types.
    pub untyped: usize,
    /// Those that read a checked file.
    pub deployments: usize,
    /// Those of them that could only be worked out in part.
    pub partial_deployments: usize,
    /// Findings that a baseline hides.
    pub baselined: usize,
    /// Entries of a baseline that hide nothing, for files that were checked or are gone.
    pub stale: usize,
    /// Standard input held nothing, as when the command before the pipe has failed.
    #[serde(rename = "empty_input")]
    pub is_input_empty: bool,
}

/// All that a run found.
#[derive(Default, Serialize)]
pub(super) struct Results {
    pub findings: Vec<Report>,
    pub failures: Vec<Failure>,
    /// Sentences about what the run has passed over or done again. They fail nothing.
    pub notes: Vec<String>,
    pub summary: Summary,
    pub untyped: Vec<Untyped>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statistics: Option<Vec<Statistic>>,
}

impl Results {
    /// Fills in the part of the summary that the findings tell.
    pub(super) fn count(&mut self) {
        self.summary.untyped = self.untyped.iter().map(|group| group.documents).sum();
        for report in &self.findings {
            *match report.severity {
                Severity::Error => &mut self.summary.errors,
                Severity::Warning => &mut self.summary.warnings,
                Severity::Hint => &mut self.summary.hints,
            } += 1;
            if let Some(fix) = report.bulk_fix() {
                *if fix.safe { &mut self.summary.fixable } else { &mut self.summary.fixable_if_unsafe } += 1;
            }
        }
    }
}
