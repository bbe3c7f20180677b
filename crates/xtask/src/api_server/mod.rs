//! `cargo xtask api-server` and `cargo xtask kustomization`: make slips in manifests that we wrote, and compare
//! yamlens's findings with the verdicts of a real API server, or of Kustomize.

pub(crate) mod custom_resources;
mod kubectl;
mod kustomize;
mod slips;
pub(crate) mod table;
#[path = "../../../analysis/tests/analysis/structure/trials.rs"]
mod trials;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use yamlens_analysis::Severity;

use self::trials::{Originals, Trial, Verdict};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Decides the slips [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many different slips to try [default: 5000 for the API server, 600 for Kustomize]
    #[arg(long)]
    count: Option<usize>,
    /// Make the slips in the documents of this file instead of ours
    #[arg(long, value_name = "FILE")]
    manifests: Option<PathBuf>,
    /// Give the API server the CRDs in this file or folder, and do not show them to yamlens
    #[arg(long, value_name = "PATH")]
    definitions: Vec<PathBuf>,
    /// Show those CRDs to yamlens too
    #[arg(long)]
    show_definitions: bool,
    /// Have yamlens judge each document as deployed, and not as a loose file
    #[arg(long)]
    deployed: bool,
    /// Write the verdicts to a file [default: the one in tests/recordings that `cargo test` replays]
    #[arg(long, value_name = "FILE")]
    record: Option<Option<PathBuf>>,
    /// Take the slips and their verdicts from a file, and run no tool
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "count", "record"])]
    replay: Option<PathBuf>,
    /// Also list the slips that get more than one error or warning
    #[arg(long)]
    cascades: bool,
}

/// A verdict, with the tool's reason for it.
type Answer = (Verdict, String);

/// What differs between the two tasks.
struct Comparison {
    /// The stem of the file with our documents, and of the recording.
    name: &'static str,
    file_name: &'static str,
    count: usize,
    /// The least share of validation rejections that must be marked.
    validation_goal: f64,
}

const DECODING_GOAL: f64 = 0.99;

/// For each document, why a real API server refuses it, if it does.
pub(crate) fn rejections(documents: &[String]) -> Result<Vec<Option<String>>> {
    let answers = kubectl::Server::start(&[], &[])?.answers(documents)?;
    Ok(answers.into_iter().map(|(verdict, reason)| (verdict != Verdict::Accepted).then_some(reason)).collect())
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let comparison = Comparison { name: "manifests", file_name: "app.yaml", count: 5000, validation_goal: 0.9 };
    compare(args, &comparison, |originals| {
        let server = kubectl::Server::start(&originals.documents, &args.definitions)?;
        Ok(move |texts: &[String]| server.answers(texts))
    })
}

pub(crate) fn run_kustomization(args: &Args) -> Result<()> {
    // Most of what Kustomize rejects after decoding is a path or a name that leads nowhere, and no slip of structure.
    let comparison =
        Comparison { name: "kustomizations", file_name: "kustomization.yaml", count: 600, validation_goal: 0.0 };
    compare(args, &comparison, |_| Ok(kustomize::answers))
}

fn compare<Ask: Fn(&[String]) -> Result<Vec<Answer>>>(
    args: &Args,
    comparison: &Comparison,
    start: impl FnOnce(&Originals) -> Result<Ask>,
) -> Result<()> {
    let usual = |ending: &str| trials::folder().join(format!("{}.{ending}", comparison.name));
    let path = args.manifests.clone().unwrap_or_else(|| usual("yaml"));
    let mut originals = Originals::read(&path, comparison.file_name).with_context(|| path.display().to_string())?;
    originals.are_deployed = args.deployed;
    if args.show_definitions {
        for text in custom_resources::definition_texts(args)? {
            originals.definitions.extend(&yamlens_analysis::custom_resources(&text));
        }
    }
    let trials = match &args.replay {
        Some(recording) => trials::read(recording).with_context(|| recording.display().to_string())?,
        None => {
            let ask = start(&originals)?;
            check_originals(&originals, &ask(&originals.documents)?)?;
            let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
            let slips = slips::generate(&originals.documents, seed, args.count.unwrap_or(comparison.count));
            println!("seed {seed}: {} slips in {} documents", slips.len(), originals.documents.len());
            let texts: Vec<String> = slips.iter().map(|slip| originals.with(slip)).collect();
            let answered = slips.into_iter().zip(ask(&texts)?);
            answered.map(|(slip, (verdict, reason))| Trial { slip, verdict, reason }).collect()
        }
    };
    if let Some(path) = &args.record {
        record(&trials, path.as_ref().unwrap_or(&usual("jsonl")))?;
    }
    report(&trials, &originals, comparison, args.cascades)
}

/// A verdict or a finding says something about a slip only if the document has neither without it.
fn check_originals(originals: &Originals, answers: &[Answer]) -> Result<()> {
    let mut faults = Vec::new();
    for (index, (text, (verdict, reason))) in originals.documents.iter().zip(answers).enumerate() {
        faults.extend((*verdict != Verdict::Accepted).then(|| format!("document {index} is rejected: {reason}")));
        let mut document = originals.open(text);
        let marks = document.findings().iter().filter(|finding| finding.severity() > Severity::Hint);
        faults.extend(marks.map(|finding| format!("document {index} has a finding: {}", finding.message())));
    }
    ensure!(faults.is_empty(), "before any slip is made:\n{}", faults.join("\n"));
    Ok(())
}

fn record(trials: &[Trial], path: &Path) -> Result<()> {
    let lines: Vec<String> = trials.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
    Ok(fs::write(path, lines.join("\n") + "\n")?)
}

fn report(trials: &[Trial], originals: &Originals, comparison: &Comparison, lists_cascades: bool) -> Result<()> {
    let tallies = trials::tally(trials, originals);
    for (verdict, tally) in &tallies {
        let fault = if *verdict == Verdict::Accepted { "false error" } else { "missed" };
        tally.wrong.iter().for_each(|line| println!("  {fault} ({verdict:?}): {line}"));
        tally.cascades.iter().filter(|_| lists_cascades).for_each(|line| println!("  several ({verdict:?}): {line}"));
    }
    let mut shortfalls: Vec<Verdict> = Vec::new();
    for (verdict, tally) in &tallies {
        let (right, goal) = match verdict {
            Verdict::Accepted => ("without an error", 1.0),
            Verdict::Syntax | Verdict::Decoding => ("marked", DECODING_GOAL),
            Verdict::Validation => ("marked", comparison.validation_goal),
        };
        let (count, share, cascades) = (tally.count, 100.0 * tally.share_right(), tally.cascades.len());
        let right = format!("{} of {count} {right} ({share:.1}%)", count - tally.wrong.len());
        println!("{verdict:?}: {right}, {cascades} with several findings");
        shortfalls.extend((tally.share_right() < goal).then_some(verdict));
    }
    ensure!(!trials.is_empty() && shortfalls.is_empty(), "short of the goal for {shortfalls:?}");
    Ok(())
}
