//! Findings with lines and columns, as every output format needs them.

use std::path::Path;

use ropey::Rope;
use serde::Serialize;
use yamlens_analysis::{Finding, FixPolicy, Redaction, Secrets, Severity, Span, without_url_credentials};

use super::missing_charts::MissingChart;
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
    /// There are none if they would spell a secret.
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
    /// `others` has the file of each related place. `shown` gives the path of one, or with `None` the finding's own.
    pub(super) fn new(
        finding: &Finding,
        own: &Secrets,
        others: &[&Secrets],
        redaction: &Redaction<'_>,
        shown: impl Fn(Option<&Path>) -> String,
    ) -> Self {
        let rope = own.text();
        let edit = |edit: yamlens_analysis::Edit| Edit { region: Region::of(&edit.span, rope), text: edit.text };
        let fix = |fix: &yamlens_analysis::Fix| Fix {
            title: redaction.text(&fix.title),
            safe: fix.safe,
            edits: redaction.edits(fix).into_iter().map(edit).collect(),
        };
        let related = |(related, file): (&yamlens_analysis::Related, &&Secrets)| Related {
            path: shown(related.path.as_deref()),
            region: Region::of(&related.span, file.text()),
            message: redaction.text(&related.message()),
        };
        let region = Region::of(&finding.span, rope);
        Self {
            path: shown(None),
            region,
            severity: finding.severity(),
            rule: finding.rule,
            message: redaction.message(&finding.message()),
            fixes: finding.fixes.iter().map(fix).collect(),
            related: finding.related.iter().zip(others).map(related).collect(),
            is_fixable: FixPolicy { min_severity: Severity::Hint, allow_unsafe: true }.choose(finding).is_some(),
            excerpt: excerpt(region, own.masked()),
            tracking: None,
        }
    }

    /// The fix that `--fix --unsafe-fixes` would apply.
    pub(super) fn bulk_fix(&self) -> Option<&Fix> {
        self.fixes.first().filter(|_| self.is_fixable)
    }
}

fn excerpt(region: Region, rope: &Rope) -> Option<(String, Span)> {
    let line = Some(rope.line(region.line - 1)).filter(|line| line.len_bytes() <= LONGEST_EXCERPT)?.to_string();
    let line = line.trim_end_matches(['\n', '\r']);
    let offset = |column: usize| line.char_indices().nth(column - 1).map_or(line.len(), |(offset, _)| offset);
    let end = if region.end_line == region.line { offset(region.end_column) } else { line.len() };
    Some((line.into(), offset(region.column)..end))
}

/// A file that could not be checked or written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Failure {
    pub path: String,
    pub message: String,
}

impl Failure {
    pub(super) fn of_settings(broken: &ConfigError, cwd: &Path) -> Self {
        let message = without_url_credentials(&broken.message);
        if broken.text.is_empty() {
            return Self { path: shown(cwd, &broken.path), message };
        }
        let Region { line, column, .. } = Region::of(&broken.span, &Rope::from_str(&broken.text));
        Self { path: format!("{}:{line}:{column}", shown(cwd, &broken.path)), message }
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
    /// The remote charts that they name, and that are not at hand.
    pub missing_charts: usize,
    /// References that name something which was not found, with no sign of a mistake.
    pub unsettled_references: usize,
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
    pub missing_charts: Vec<MissingChart>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statistics: Option<Vec<Statistic>>,
}

impl Results {
    /// Fills in the part of the summary that the findings tell.
    pub(super) fn count(&mut self) {
        self.summary.untyped = self.untyped.iter().map(|group| group.documents).sum();
        self.summary.missing_charts = self.missing_charts.len();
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
