//! The output formats of `yamlens check`.

mod github;
mod gitlab;
mod sarif;
mod text;

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use similar::TextDiff;
use yamlens_analysis::printable;

use super::report::Results;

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
    let summary = text::untyped(results) + &text::summary(results, false);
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

/// A patch, exact if it goes to a file or a pipe, and harmless at a terminal.
pub(super) fn diff(path: &str, old: &str, new: &str) -> Vec<u8> {
    let path = printable(path);
    let patch =
        TextDiff::from_lines(old, new).unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();
    if io::stdout().is_terminal() {
        patch.lines().flat_map(|line| format!("{}\n", printable(line)).into_bytes()).collect()
    } else {
        patch.into()
    }
}
