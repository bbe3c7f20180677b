//! Compares what yamlens says of a chart with what it says of the manifests that real Helm renders from it.

mod compare;
mod fixes;
mod generate;
mod real;
mod record;
mod render;
mod survey;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::{recordings, tools};

const MIN_FOUND: f64 = 0.95;
const OLDER_HELM: &str = "3.19";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many charts to compare verdicts on
    #[arg(long, default_value_t = 100, default_value_if("record", "true", "6"))]
    charts: u64,
    /// The first chart's seed. The others follow it
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Instead, measure how much is understood of the real charts in this folder
    #[arg(long, value_name = "FOLDER")]
    survey: Option<PathBuf>,
    /// Instead, make slips in these real charts, and compare with Helm 3 and 4 and an API server
    #[arg(long, value_name = "CHART", num_args = 1..)]
    mutate: Vec<PathBuf>,
    /// How many slips to make in each of those charts
    #[arg(long, default_value_t = 100)]
    slips: usize,
    /// Write those slips and their verdicts to a JSON file
    #[arg(long, value_name = "FILE")]
    save_slips: Option<PathBuf>,
    /// Write a smaller run to tests/recordings, where `cargo test` replays it
    #[arg(long, conflicts_with_all = ["survey", "mutate"])]
    record: bool,
    /// Instead, record what Helm prints for the charts in tests/recordings/charts
    #[arg(long, conflicts_with_all = ["survey", "mutate", "record"])]
    record_rendering: bool,
    /// How many values to try fixes and ignores on
    #[arg(long, default_value_t = 5000, default_value_if("record", "true", "30"))]
    tries: usize,
    /// The version of Helm
    #[arg(long, default_value = "4.2")]
    helm: String,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if let Some(folder) = &args.survey {
        return survey::run(folder);
    }
    if args.record_rendering {
        return record::run(&tools::helm(&args.helm)?);
    }
    let (helm, yamlens) = (tools::helm(&args.helm)?, tools::yamlens()?);
    if !args.mutate.is_empty() {
        let programs = real::Programs { helms: [helm, tools::helm(OLDER_HELM)?], yamlens };
        return real::run(&programs, &args.mutate, args.slips, args.seed, args.save_slips.as_deref());
    }
    if args.tries > 0 {
        let recorded = fixes::run(&helm, &yamlens, args.tries, args.seed)?;
        if args.record {
            recordings::write("chart-fixes", &recorded)?;
        }
    }
    if args.charts > 0 {
        compare_verdicts(&helm, &yamlens, args)?;
    }
    Ok(())
}

fn compare_verdicts(helm: &Path, yamlens: &Path, args: &Args) -> Result<()> {
    let (tally, recorded) = compare::run(helm, yamlens, args.seed..args.seed + args.charts)?;
    if args.record {
        recordings::write_with_misses("charts", &recorded, yamlens)?;
    }
    let compare::Tally { verdicts, rejected, found, false_errors, changes, false_changes, cured, broken } = tally;
    let share = found as f64 / rejected as f64;
    println!("{} charts, {verdicts} verdicts", args.charts);
    println!("rejected: {rejected}, marked: {found} ({:.1}%), false errors: {false_errors}", 100.0 * share);
    println!("changed values reported: {changes}, not borne out: {false_changes}");
    println!("cured by --fix: {cured}, broken by it: {broken}");
    ensure!(false_errors + false_changes + broken == 0, "yamlens was wrong about a chart");
    ensure!(share >= MIN_FOUND || args.record, "too few of the rejected values were found");
    Ok(())
}
