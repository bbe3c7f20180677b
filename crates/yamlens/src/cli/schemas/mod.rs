//! `yamlens schemas`.

mod download;
mod fetch;
mod list;
mod proxy;
mod survey;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use survey::Survey;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Download the schemas that files and settings name by URL; no other command uses the network
    Fetch {
        /// Download only those that have no copy yet
        #[arg(long)]
        missing: bool,
        /// How long one download may take
        #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3600))]
        timeout: u64,
        #[command(flatten)]
        selection: Selection,
    },
    /// Show each kind and schema in the files, and where its types come from
    List {
        #[arg(long, value_enum, default_value_t)]
        format: list::Format,
        #[command(flatten)]
        selection: Selection,
    },
}

#[derive(clap::Args)]
pub(super) struct Selection {
    /// Files and folders
    #[arg(default_value = ".", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: super::selection::Arguments,
}

pub(super) fn run(command: &Command) -> Result<ExitCode> {
    let (Command::Fetch { selection, .. } | Command::List { selection, .. }) = command;
    let survey = Survey::of(&selection.paths, &selection.settings)?;
    for failure in &survey.failures {
        super::complain(&failure.to_string());
    }
    let is_complete = match command {
        Command::Fetch { missing, timeout, .. } => fetch::run(&survey, *missing, *timeout)?,
        Command::List { format, .. } => list::run(&survey, *format).map(|()| true)?,
    };
    Ok(if is_complete && survey.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(super::TROUBLE) })
}
