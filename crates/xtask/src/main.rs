//! Development tasks, run as `cargo xtask <task>`.

mod parsers;
mod tables;
mod tools;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compare the models of readers and emitters with the real parsers
    Parsers(parsers::Args),
    /// Generate the field type tables from their sources
    Tables(tables::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Parsers(args) => parsers::run(&args),
        Task::Tables(args) => tables::run(&args),
    }
}
