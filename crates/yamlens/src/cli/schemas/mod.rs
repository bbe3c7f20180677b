//! `yamlens schemas`.

mod list;

use std::process::ExitCode;

use anyhow::Result;

use super::TextOrJson;
use super::fetch::{self, Scope};
use super::survey::{Selection, Survey};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Download the schemas that files and settings name by URL; `yamlens fetch` gets charts too
    Fetch(fetch::Arguments),
    /// Show each kind and schema in the files, and where its types come from
    List {
        #[arg(long, value_enum, default_value_t)]
        format: TextOrJson,
        #[command(flatten)]
        selection: Selection,
    },
}

pub(super) fn run(command: &Command) -> Result<ExitCode> {
    match command {
        Command::Fetch(arguments) => fetch::run(arguments, Scope::Schemas),
        Command::List { format, selection } => {
            let survey = Survey::of(selection)?;
            list::run(&survey, *format)?;
            Ok(survey.exit_code(true))
        }
    }
}
