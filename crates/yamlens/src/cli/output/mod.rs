//! The output formats of `yamlens check`.

mod github;
mod gitlab;
mod patch;
mod sarif;
mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::report::Results;
use crate::disk::paths::common_ancestor;
use crate::disk::workspaces::repository_of;

pub(super) use patch::{diff, write_text};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// For people, with source snippets
    #[default]
    Text,
    /// One line for each finding: `path:line:column: …`
    Concise,
    /// For programs, with the edits of each fix
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// A code quality report for GitLab
    Gitlab,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Format {
    pub(super) fn tracks_findings(self) -> bool {
        matches!(self, Self::Gitlab | Self::Sarif)
    }

    /// The folder that paths start from in a run over the `given` paths. GitHub and GitLab want the top of the
    /// repository, wherever the job has gone since it began.
    pub(super) fn base_of_paths(self, cwd: &Path, given: &[PathBuf]) -> PathBuf {
        let variable = match self {
            Self::Github | Self::Sarif => "GITHUB_WORKSPACE",
            Self::Gitlab => "CI_PROJECT_DIR",
            Self::Text | Self::Concise | Self::Json => return cwd.into(),
        };
        let checked = common_ancestor(given).unwrap_or_else(|| cwd.into());
        let checkout = std::env::var_os(variable).and_then(|top| PathBuf::from(top).canonicalize().ok());
        let Some(checkout) = checkout.filter(|checkout| checked.starts_with(checkout)) else {
            return repository_of(&checked).unwrap_or(cwd).into();
        };
        // A job on GitHub may check the repository out into a subfolder. A repository inside that one is a submodule.
        let within = checked.ancestors().take_while(|above| above.starts_with(&checkout));
        match within.filter(|above| above.join(".git").exists()).last() {
            Some(repository) if self != Self::Gitlab => repository.into(),
            _ => checkout,
        }
    }
}

/// What standard output is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Findings,
    /// The findings go to standard error.
    FixedText,
    /// Only the summary is shown, on standard error.
    Diff,
}

impl Purpose {
    pub(super) fn of(diff: bool, fixed_text: bool) -> Self {
        match (diff, fixed_text) {
            (true, _) => Self::Diff,
            (_, true) => Self::FixedText,
            _ => Self::Findings,
        }
    }
}

pub(super) fn write(results: &Results, format: Format, purpose: Purpose) -> Result<()> {
    let colour = match purpose {
        Purpose::Findings => anstream::AutoStream::choice(&io::stdout()),
        _ => anstream::AutoStream::choice(&io::stderr()),
    };
    let statistics = results.statistics.as_deref().map(text::statistics);
    let summary = text::untyped(results)
        + &super::missing_charts::lines(&results.missing_charts)
        + &text::summary(results, false);
    // What is for people goes aside, to standard error, where a program reads the output.
    let (text, aside) = match (format, statistics) {
        (_, table) if purpose == Purpose::Diff => (table.unwrap_or_default() + &text::summary(results, true), None),
        (Format::Text | Format::Concise, Some(table)) => (table + &summary, None),
        (Format::Text, None) => (text::findings(results, colour != anstream::ColorChoice::Never) + &summary, None),
        (Format::Concise, None) => (text::concise(results), Some(summary)),
        (Format::Github, table) => {
            (github::annotations(results) + &table.unwrap_or_default() + &text::summary(results, false), None)
        }
        (Format::Json, _) => (serde_json::to_string(results)? + "\n", None),
        (Format::Gitlab, table) => (format!("{:#}\n", gitlab::report(results)), table),
        (Format::Sarif, table) => {
            let (log, omissions) = sarif::log(results);
            let omissions: String = omissions.iter().map(|omission| format!("{omission}\n")).collect();
            (format!("{log:#}\n"), Some(table.unwrap_or_default() + &omissions))
        }
    };
    for note in &results.notes {
        super::print_note(note);
    }
    let has_summary = purpose == Purpose::Diff || matches!(format, Format::Text | Format::Concise | Format::Github);
    if results.summary.is_input_empty && !has_summary {
        _ = write!(io::stderr(), "{}", text::EMPTY_INPUT);
    }
    for failure in &results.failures {
        super::complain(&failure.to_string());
    }
    match (purpose, colour) {
        (Purpose::Findings, anstream::ColorChoice::Never) => super::print(text.as_bytes()),
        (Purpose::Findings, _) => super::unless_closed(anstream::stdout().write_all(text.as_bytes())),
        _ => super::unless_closed(anstream::stderr().write_all(text.as_bytes())),
    }?;
    super::unless_closed(io::stderr().write_all(aside.unwrap_or_default().as_bytes()))
}
