//! The command line.

mod baselines;
mod check;
mod explain;
mod fetch;
mod files;
mod missing_charts;
mod output;
mod render;
mod report;
mod schemas;
mod selection;
mod statistics;
mod survey;
mod tracking;
mod untyped;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::{CommandFactory, Parser};
use yamlens_analysis::{RULES, Rule, printable, unknown_name, without_url_credentials};

/// The exit status when yamlens could not do its job.
const TROUBLE: u8 = 2;

/// Shows what each YAML value really becomes, and reports it where that is not what was meant.
#[derive(Parser)]
#[command(name = "yamlens", version)]
enum Command {
    /// Check files, folders or standard input
    Check(check::Arguments),
    /// Print the objects of a kustomization, a chart, a Flux Kustomization, an Application or a Terraform module
    Render(render::Arguments),
    /// Show what each parser makes of a scalar
    Explain(explain::Arguments),
    /// Download the charts and schemas that the files name; checking never uses the network
    Fetch(fetch::Arguments),
    /// List the rules, or print the manual of one
    Rule { name: Option<String> },
    /// Fetch or list the schemas that give files their types
    #[command(subcommand)]
    Schemas(schemas::Command),
    /// Run the language server on standard input and output
    Server {
        /// Changes nothing; some editors always pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of yamlens.toml
    ConfigSchema,
}

/// The output formats of the commands other than `check`.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum TextOrJson {
    #[default]
    Text,
    Json,
}

pub(crate) fn run() -> ExitCode {
    let done = |result: Result<()>| result.map(|()| ExitCode::SUCCESS);
    let result = match Command::parse() {
        Command::Check(arguments) => check::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Explain(arguments) => done(explain::run(&arguments)),
        Command::Fetch(arguments) => fetch::run(&arguments, fetch::Scope::ChartsAndSchemas),
        Command::Rule { name } => done(rule(name.as_deref())),
        Command::Schemas(command) => schemas::run(&command),
        Command::Server { .. } => crate::server::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "yamlens", &mut script);
            done(print(&script))
        }
        Command::ConfigSchema => done(print(crate::config::json_schema().as_bytes())),
    };
    result.unwrap_or_else(|error| {
        complain(&format!("{error:#}"));
        ExitCode::from(TROUBLE)
    })
}

fn complain(message: &str) {
    let red = anstyle::AnsiColor::BrightRed.on_default().bold();
    _ = writeln!(anstream::stderr(), "{red}error{red:#}: {}", printable(&without_url_credentials(message)));
}

fn print_note(note: &str) {
    _ = writeln!(io::stderr(), "note: {}", printable(&without_url_credentials(note)));
}

/// A reader that has seen enough and closed the pipe is no failure, and leaves the exit status as it would have been.
fn unless_closed(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn working_directory() -> Result<PathBuf> {
    std::env::current_dir().context("cannot tell the working directory")
}

fn standard_input() -> Result<Vec<u8>> {
    crate::disk::text_file::read_bytes(io::stdin(), 0).context("standard input")
}

fn print(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    unless_closed(out.write_all(bytes).and_then(|()| out.flush()))
}

fn rule(name: Option<&str>) -> Result<()> {
    let text = match name {
        Some(name) => {
            let unknown = || anyhow!(unknown_name("rule", name, RULES.iter().map(|rule| rule.name)));
            Rule::named(name).ok_or_else(unknown)?.manual()
        }
        None => {
            let width = RULES.iter().map(|rule| rule.name.len()).max().unwrap_or(0);
            let mut lines: Vec<String> =
                RULES.iter().map(|rule| format!("{:width$}  {}\n", rule.name, rule.summary)).collect();
            lines.sort();
            lines.concat()
        }
    };
    print(text.as_bytes())
}
