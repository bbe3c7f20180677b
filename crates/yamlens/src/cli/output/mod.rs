//! The output formats of `yamlens check`.

mod github;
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
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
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
    let text = match format {
        _ if purpose == Purpose::Diff => text::summary(results, true),
        Format::Text => {
            let findings = text::findings(results, colour != anstream::ColorChoice::Never);
            findings + &text::untyped(results) + &text::summary(results, false)
        }
        Format::Github => github::annotations(results) + &text::summary(results, false),
        Format::Json => serde_json::to_string(results)? + "\n",
        Format::Sarif => format!("{:#}\n", sarif::log(results)),
    };
    for failure in &results.failures {
        super::complain(&format!("{}: {}", failure.path, failure.message));
    }
    match (purpose, colour) {
        (Purpose::Findings, anstream::ColorChoice::Never) => super::print(text.as_bytes()),
        (Purpose::Findings, _) => super::unless_closed(anstream::stdout().write_all(text.as_bytes())),
        _ => super::unless_closed(anstream::stderr().write_all(text.as_bytes())),
    }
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
