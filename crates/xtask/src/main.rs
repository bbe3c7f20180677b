//! Development tasks, run as `cargo xtask <task>`.

mod tables;
mod tools;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Generate the field type tables from their sources
    Tables(tables::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Tables(args) => tables::run(&args),
    }
}
