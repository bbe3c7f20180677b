//! `cargo xtask consumers`: makes slips in our sample projects, and compares yamlens's findings with the verdicts of
//! GitHub's workflow parser, Compose and cfn-lint.

mod real;
#[path = "../../../analysis/tests/analysis/recorded/recording.rs"]
mod recording;
mod slips;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use yamlens_analysis::{FixPolicy, Severity};

use self::real::{Submission, Tool};
use self::recording::{Sample, Trial};

#[derive(clap::Args)]
pub(crate) struct Args {
    tool: Tool,
    /// Decides the slips [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many different slips to try
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=5000))]
    count: u32,
    /// Write the verdicts to a file [default: the one in tests/recordings that `cargo test` replays]
    #[arg(long, value_name = "FILE")]
    record: Option<Option<PathBuf>>,
    /// Take the slips and their verdicts from a file, and run no tool
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "count", "record"])]
    replay: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let samples = recording::samples(args.tool.name());
    if let Some(path) = &args.replay {
        ensure!(path.is_file(), "{} is no file", path.display());
        return report(&recording::read(path), &samples);
    }
    check_samples(args.tool, &samples)?;
    let trials = try_slips(args, &samples)?;
    if let Some(path) = &args.record {
        let usual = recording::folder().join(format!("{}.jsonl", args.tool.name()));
        let lines: Vec<String> = trials.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
        fs::write(path.as_ref().unwrap_or(&usual), lines.join("\n") + "\n")?;
    }
    let fixes = check_fixes(args.tool, &trials, &samples);
    report(&trials, &samples).and(fixes)
}

/// A verdict says something about a slip only if the sample is accepted without it.
fn check_samples(tool: Tool, samples: &BTreeMap<String, Sample>) -> Result<()> {
    let first_file = |sample: &Sample| sample.0.keys().next().cloned().unwrap_or_default();
    let submissions: Vec<Submission> =
        samples.values().map(|sample| Submission { file: first_file(sample), sample: sample.clone() }).collect();
    for (name, rejection) in samples.keys().zip(tool.rejections(&submissions)?) {
        ensure!(rejection.is_none(), "the sample `{name}` is rejected: {}", rejection.unwrap_or_default());
    }
    Ok(())
}

fn try_slips(args: &Args, samples: &BTreeMap<String, Sample>) -> Result<Vec<Trial>> {
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    println!("seed {seed}");
    let slips = slips::generate(args.tool, samples, seed, args.count as usize);
    let submissions: Vec<Submission> =
        slips.iter().map(|slip| Submission { sample: slip.applied(samples), file: slip.file.clone() }).collect();
    let rejections = args.tool.rejections(&submissions)?;
    Ok(slips.into_iter().zip(rejections).map(|(slip, rejection)| Trial { slip, rejection }).collect())
}

/// Asks the tool again wherever `--fix` changes a file and leaves nothing to report, or changes one that was accepted.
fn check_fixes(tool: Tool, trials: &[Trial], samples: &BTreeMap<String, Sample>) -> Result<()> {
    let policy = FixPolicy { min_severity: Severity::Warning, allow_unsafe: false };
    let (mut fixed_trials, mut submissions) = (Vec::new(), Vec::new());
    for trial in trials {
        let (mut sample, file) = (trial.slip.applied(samples), trial.slip.file.clone());
        let Some((mut fixed, _)) = sample.open(&file).fixed(policy) else { continue };
        let is_quiet = fixed.findings().iter().all(|finding| finding.severity() == Severity::Hint);
        if is_quiet || trial.rejection.is_none() {
            sample.0.insert(file.clone(), fixed.rope().to_string());
            fixed_trials.push(trial);
            submissions.push(Submission { sample, file });
        }
    }
    let (mut broken, mut uncured) = (0, 0);
    for (trial, rejection) in fixed_trials.iter().zip(tool.rejections(&submissions)?) {
        let Some(reason) = rejection else { continue };
        let (count, label) =
            if trial.rejection.is_none() { (&mut broken, "broken by") } else { (&mut uncured, "still rejected after") };
        *count += 1;
        println!("  {label} --fix: {}: {reason}", trial.slip);
    }
    println!("--fix changed {} files: it broke {broken}, and {uncured} are still rejected", fixed_trials.len());
    ensure!(broken == 0, "safe fixes have broken files that the tool accepted");
    Ok(())
}

fn report(trials: &[Trial], samples: &BTreeMap<String, Sample>) -> Result<()> {
    let score = recording::score(trials, samples);
    score.missed.iter().for_each(|line| println!("  missed: {line}"));
    score.false_errors.iter().for_each(|line| println!("  false error: {line}"));
    let rejected = score.marked + score.missed.len();
    let share = 100.0 * score.marked as f64 / rejected.max(1) as f64;
    println!("{rejected} rejected, {} of them marked ({share:.1}%)", score.marked);
    println!("{} accepted, {} of them with an error", score.accepted, score.false_errors.len());
    ensure!(score.false_errors.is_empty(), "there are errors in files that the tool accepts");
    Ok(())
}
