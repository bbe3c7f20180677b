//! Runs yamlens and its peers on the same seeded inputs, and prints their figures as Markdown tables.

mod batch;
mod chart;
#[allow(dead_code, reason = "the protocol tests use the rest")]
#[path = "../../../../tests/protocol/client.rs"]
pub(crate) mod client;
mod completion;
mod dump;
#[path = "../../../../tests/cli/dumps.rs"]
mod dumps;
mod editing;
#[path = "../../../../tests/cli/extreme_inputs.rs"]
mod extreme_inputs;
mod flux;
mod inputs;
mod keystrokes;
mod projects;
mod real_charts;
mod repositories;
mod robustness;
mod styles;
mod waiting;
mod workspace;

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;

use crate::tools::{self, root};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The parts to run; all, if none is named
    #[arg(value_enum)]
    parts: Vec<Part>,
    /// Leave out yaml-language-server, yamllint and kubernetes-validate, which take most of the time
    #[arg(long)]
    quick: bool,
    /// Also measure this real chart, beside Helm. Its dependencies must be in its `charts` folder
    #[arg(long = "chart", value_name = "FOLDER")]
    charts: Vec<PathBuf>,
    /// In the part `repositories`, also measure this real Flux repository
    #[arg(long = "repository", value_name = "FOLDER")]
    repositories: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Keystrokes, hovers and memory, beside the peers
    Keystrokes,
    /// Completion and definition, beside yaml-language-server
    Completion,
    /// From the start to the first diagnostics, beside the peers
    Start,
    /// `check` of many manifests, beside the peers
    Check,
    /// A large Helm chart
    Chart,
    /// Ten times the lines or manifests
    Growth,
    /// Extreme inputs
    Extremes,
    /// Keystrokes in JSON-style and embedded YAML, against block style
    Styles,
    /// Ten times the subcharts, CRDs or files in a kustomization, and many sibling values files
    Projects,
    /// A hover beside the opening of a huge file, and cancellations
    Waiting,
    /// The memory that a cluster's dump in the workspace takes
    Dump,
    /// The diagnostics of 10,000 closed files
    Workspace,
    /// A finding that follows an edit in another file, in a large Flux repository
    Flux,
    /// `check` of a whole Flux repository, beside Kustomize and flux-local
    Repositories,
}

impl Part {
    fn has_peers(self) -> bool {
        matches!(self, Self::Keystrokes | Self::Start | Self::Check)
    }
}

/// The programs, and the folder in which they run.
struct Bench {
    yamlens: PathBuf,
    ryl: PathBuf,
    yamllint: Option<PathBuf>,
    kubernetes_validate: Option<PathBuf>,
    yaml_language_server: Option<PathBuf>,
    folder: PathBuf,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if cfg!(debug_assertions) {
        // The client and the bare parse are part of what is timed.
        let mut cargo = Command::new(env!("CARGO"));
        return tools::run(cargo.args(["run", "--release", "-p", "xtask", "--"]).args(std::env::args_os().skip(1)));
    }
    let mut parts = Part::value_variants().to_vec();
    parts.retain(|part| args.parts.is_empty() || args.parts.contains(part));
    let has_peers = parts.iter().any(|part| part.has_peers());
    let python = has_peers
        .then(|| tools::pip("peers", &["ryl==0.26.1", "yamllint==1.38.0", "kubernetes-validate==1.37.0"]))
        .transpose()?;
    let python = python.unwrap_or_default().join("bin");
    let install_node_peer = || tools::npm("yaml-language-server", &["yaml-language-server@2.0.0"]);
    let node = ((has_peers || parts.contains(&Part::Completion)) && !args.quick).then(install_node_peer).transpose()?;
    tools::apt(&["time"])?;
    // yaml-language-server's patterns match no file in a folder whose name begins with a dot.
    let folder = tempfile::Builder::new().prefix("yamlens-bench").tempdir()?;
    let bench = Bench {
        yamlens: tools::packaged_yamlens()?,
        ryl: python.join("ryl"),
        yamllint: (!args.quick).then(|| python.join("yamllint")),
        kubernetes_validate: (!args.quick).then(|| python.join("kubernetes-validate")),
        yaml_language_server: node.map(|prefix| prefix.join("node_modules/.bin/yaml-language-server")),
        folder: folder.path().into(),
    };
    // ryl runs only its rules about types. With its default rules it is half as fast, which would flatter yamlens.
    bench.write(".yamllint", "rules: {truthy: enable, octal-values: enable, float-values: enable}\n")?;
    println!(
        "yamlens at {}",
        tools::output(Command::new("git").args(["describe", "--always"]).current_dir(root()))?.trim()
    );
    for part in parts {
        match part {
            Part::Keystrokes => keystrokes::compare(&bench),
            Part::Completion => completion::compare(&bench)?,
            Part::Start => keystrokes::start(&bench),
            Part::Check => batch::compare(&bench)?,
            Part::Chart => chart::measure(&bench)?,
            Part::Growth => robustness::growth(&bench)?,
            Part::Extremes => robustness::extremes(&bench)?,
            Part::Styles => styles::compare(&bench),
            Part::Projects => projects::measure(&bench)?,
            Part::Waiting => waiting::measure(&bench)?,
            Part::Dump => dump::measure(&bench)?,
            Part::Workspace => workspace::measure(&bench)?,
            Part::Flux => flux::measure(&bench)?,
            Part::Repositories => repositories::compare(&bench, &args.repositories)?,
        }
    }
    if !args.charts.is_empty() {
        real_charts::compare(&bench, &args.charts)?;
    }
    Ok(())
}

impl Bench {
    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
        Ok(std::fs::write(path, text)?)
    }
}

/// In milliseconds.
fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(times: impl IntoIterator<Item = f64>) -> f64 {
    let mut times: Vec<f64> = times.into_iter().collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// To two or three digits.
fn figure(value: f64) -> String {
    let decimals = if value < 1.0 { 2 } else { usize::from(value < 10.0) };
    format!("{value:.decimals$}")
}

fn table(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

fn row(name: &str, figures: impl IntoIterator<Item = Option<f64>>) {
    let cells: Vec<String> = figures.into_iter().map(|value| value.map_or("-".into(), figure)).collect();
    println!("| {name} | {} |", cells.join(" | "));
}
