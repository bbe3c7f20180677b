//! The arguments of `yamlens check`.

use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use yamlens_analysis::Severity;

use crate::cli::output::Format;
use crate::cli::{baselines, selection};
use crate::config::severity_named;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Files and folders, or `-` for standard input
    #[arg(default_value = ".", value_hint = clap::ValueHint::AnyPath)]
    pub(super) paths: Vec<PathBuf>,
    /// The path that standard input stands for, which selects settings and consumer
    #[arg(long, value_name = "NAME")]
    pub(super) stdin_filename: Option<PathBuf>,
    /// Apply the safe fixes; with `-`, print the fixed text
    #[arg(long)]
    pub(super) fix: bool,
    /// With --fix or --diff, also apply the preferred fix where the meaning is open
    #[arg(long)]
    pub(super) unsafe_fixes: bool,
    /// Print the fixes as a diff, and write nothing
    #[arg(long)]
    pub(super) diff: bool,
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Format,
    /// Show and fix findings of this severity and above
    #[arg(long, value_name = "SEVERITY", default_value = "warning", value_parser = one_of(&["hint", "warning", "error"]))]
    pub(super) min_severity: Severity,
    /// Exit with status 1 if a finding that is shown has this severity or above
    #[arg(long, value_name = "SEVERITY", default_value = "warning", value_parser = one_of(&["warning", "error"]))]
    pub(super) fail_on: Severity,
    /// Count the findings of each rule, instead of listing them
    #[arg(long)]
    pub(super) statistics: bool,
    #[command(flatten)]
    pub(super) selection: selection::Arguments,
    #[command(flatten)]
    pub(super) baselines: baselines::Arguments,
}

fn one_of(severities: &'static [&'static str]) -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(severities).try_map(|name| severity_named(&name).context("no severity"))
}
