//! Compares what yamlens says of a chart with what it says of the manifests that real Helm renders from it.

mod compare;
mod fixes;
mod generate;
mod survey;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::tools;

const LEAST_FOUND: f64 = 0.95;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many charts to compare verdicts on
    #[arg(long, default_value_t = 100)]
    charts: u64,
    /// The first chart's seed. The others follow it
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Instead, measure how much is understood of the real charts in this folder
    #[arg(long, value_name = "FOLDER")]
    survey: Option<PathBuf>,
    /// How many values to try fixes and ignores on
    #[arg(long, default_value_t = 5000)]
    tries: usize,
    /// The version of Helm
    #[arg(long, default_value = "4.2")]
    helm: String,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if let Some(folder) = &args.survey {
        return survey::run(folder);
    }
    let helm =
        tools::conda(&format!("helm-{}", args.helm), &[&format!("kubernetes-helm={}", args.helm)])?.join("bin/helm");
    let yamlens = tools::yamlens()?;
    if args.tries > 0 {
        fixes::run(&helm, &yamlens, args.tries, args.seed)?;
    }
    if args.charts > 0 {
        compare_verdicts(helm, yamlens, args)?;
    }
    Ok(())
}

fn compare_verdicts(helm: PathBuf, yamlens: PathBuf, args: &Args) -> Result<()> {
    let mut judge = compare::Judge { helm, yamlens, tally: compare::Tally::default() };
    for seed in args.seed..args.seed + args.charts {
        judge.compare(seed, &generate::chart(seed))?;
    }
    let compare::Tally { verdicts, rejected, found, false_errors, changes, false_changes, cured, broken } = judge.tally;
    let share = found as f64 / rejected as f64;
    println!("{} charts, {verdicts} verdicts", args.charts);
    println!("rejected: {rejected}, found: {found} ({:.1}%), false errors: {false_errors}", 100.0 * share);
    println!("changed values reported: {changes}, not borne out: {false_changes}");
    println!("cured by --fix: {cured}, broken by it: {broken}");
    ensure!(false_errors + false_changes + broken == 0, "yamlens was wrong about a chart");
    ensure!(share >= LEAST_FOUND, "too few of the rejected values were found");
    Ok(())
}
