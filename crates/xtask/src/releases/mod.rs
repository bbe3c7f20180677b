//! `cargo xtask releases`: fetches real charts for a real Flux repository, makes slips in the values of its releases,
//! and compares yamlens's findings with the verdicts of real Kustomize, Helm and API server.

mod charts;
mod hosts;
mod judge;
mod program;
mod repository;
mod slips;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::tools;
use charts::Charts;
use hosts::Hosts;
use judge::{Judge, Verdict};
use program::{Mark, Program};
use repository::Release;
use slips::Slip;

const MIN_SHARE_MARKED: f64 = 0.95;
const MAX_DRAWS: usize = 1000;

/// Only the schema of app-template has this key of a controller. Its `values.yaml` is empty.
const KEY_FROM_SCHEMA: &str = "revisionHistoryLimit";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A checkout of a Flux repository. It is copied, and not changed
    #[arg(long, value_name = "FOLDER")]
    repository: PathBuf,
    /// The folders of the charts to serve, app-template among them, and of their dependencies
    #[arg(required = true, value_name = "CHART")]
    charts: Vec<PathBuf>,
    /// How many slips to make in each release
    #[arg(long, default_value_t = 8)]
    slips: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Take the slips and their verdicts from this file, and add those that it lacks
    #[arg(long, value_name = "FILE")]
    verdicts: Option<PathBuf>,
    /// Work in this new folder, and leave it there
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
}

/// The slips in each release. One that the real tools reject as it is has none.
type Trials = BTreeMap<PathBuf, Vec<Trial>>;

#[derive(Serialize, Deserialize)]
struct Trial {
    slip: Slip,
    verdict: Verdict,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let scratch = std::path::absolute(args.keep.as_deref().unwrap_or(temporary.path()))?;
    let hosts = Hosts::start(&scratch, tools::helm("4.2")?)?;
    let top = scratch.join("repository");
    tools::run(Command::new("cp").arg("-R").arg(&args.repository).arg(&top))?;
    let charts = Charts::prepare(&args.charts, &hosts)?;
    let mut releases = repository::releases(&top)?;
    releases.retain(|release| charts.has(&release.chart));

    // Every other chart goes to the registry.
    let (mut archives, mut served) = (BTreeMap::new(), BTreeMap::new());
    let wanted: BTreeSet<_> = releases.iter().map(|it| (&it.chart, &it.version)).collect();
    let mut names: Vec<&String> = wanted.iter().map(|(name, _)| *name).collect();
    names.dedup();
    for (name, version) in wanted {
        let archive = charts.package(name, version, &scratch, &hosts)?;
        let is_in_registry = names.iter().step_by(2).any(|other| *other == name);
        let address = if is_in_registry { hosts.push(&archive, name)? } else { hosts.publish(&archive, name)? };
        served.extend(releases.iter().filter(|it| it.chart == *name).map(|it| (it.address.clone(), address.clone())));
        archives.insert((name.as_str(), version.as_str()), archive);
    }

    let mut trials = match args.verdicts.as_ref().filter(|file| file.exists()) {
        Some(file) => serde_json::from_str(&fs::read_to_string(file)?)?,
        None => Trials::new(),
    };
    let unjudged: Vec<&Release> = releases.iter().filter(|release| !trials.contains_key(&release.file)).collect();
    if !unjudged.is_empty() {
        trials.extend(judge_slips(args, &unjudged, &archives, Judge::start(&hosts, &scratch)?)?);
    }
    if let Some(file) = &args.verdicts {
        fs::write(file, serde_json::to_string_pretty(&trials)?)?;
    }
    let program = Program { path: tools::yamlens()?, top: &top, hosts: &hosts };
    program.fetch(&served)?;
    let accepted: Vec<&Release> = releases.iter().filter(|release| !trials[&release.file].is_empty()).collect();
    let tally = compare(&accepted, &trials, &program)?;
    tally.print(&accepted);

    let example =
        accepted.iter().find(|release| release.chart == "app-template").context("no release has app-template")?;
    let offered = program.completions_in_controller(example)?;
    println!("Completion in a controller of {}: {}", example.file.display(), offered.join(", "));
    ensure!(offered.iter().any(|key| key == KEY_FROM_SCHEMA), "completion does not offer `{KEY_FROM_SCHEMA}`");
    ensure!(tally.false_errors == 0, "there are false errors");
    ensure!(tally.share_marked() >= MIN_SHARE_MARKED, "too few of the rejected slips are marked");
    Ok(())
}

fn judge_slips(
    args: &Args,
    releases: &[&Release],
    archives: &BTreeMap<(&str, &str), PathBuf>,
    mut judge: Judge<'_>,
) -> Result<Trials> {
    let (mut trials, mut random) = (Trials::new(), fastrand::Rng::with_seed(args.seed));
    for release in releases {
        let archive = &archives[&(release.chart.as_str(), release.version.as_str())];
        let (verdict, objects) = judge.judge(&release.text, release, archive, &[])?;
        let own = trials.entry(release.file.clone()).or_default();
        if let Verdict::RejectedByHelm(why) | Verdict::RejectedByServer(why) = verdict {
            println!("Left out, since the given chart does not fit it: {}: {why}", release.file.display());
            continue;
        }
        for slip in (0..MAX_DRAWS).filter_map(|_| Slip::draw(&release.text, &mut random)) {
            if own.len() == args.slips {
                break;
            }
            if own.iter().all(|trial| trial.slip != slip) {
                let (verdict, _) = judge.judge(&slip.applied_to(&release.text), release, archive, &objects)?;
                if verdict != Verdict::Undecided {
                    own.push(Trial { slip, verdict });
                }
            }
        }
        println!("Judged {} slips in {}", own.len(), release.file.display());
    }
    Ok(trials)
}

#[derive(Default)]
struct Tally {
    /// How many are marked, and how many there are.
    by_helm: [usize; 2],
    by_server: [usize; 2],
    accepted: usize,
    false_errors: usize,
}

/// One run of yamlens sees one slip in each release.
fn compare(releases: &[&Release], trials: &Trials, program: &Program<'_>) -> Result<Tally> {
    let files: Vec<&Path> = releases.iter().map(|release| release.file.as_path()).collect();
    let (mut tally, before) = (Tally::default(), program.marks(&files)?);
    for (file, marks) in files.iter().zip(&before) {
        for mark in marks {
            println!(
                "{} with no slip: {} {}",
                if mark.is_error { "FALSE ERROR" } else { "Warning" },
                file.display(),
                mark.text
            );
            tally.false_errors += usize::from(mark.is_error);
        }
    }
    for round in 0..trials.values().map(Vec::len).max().unwrap_or(0) {
        for release in releases {
            let trial = trials[&release.file].get(round);
            let text = trial.map_or_else(|| release.text.clone(), |trial| trial.slip.applied_to(&release.text));
            fs::write(program.top.join(&release.file), text)?;
        }
        for ((release, mut marks), before) in releases.iter().zip(program.marks(&files)?).zip(&before) {
            marks.retain(|mark| !before.contains(mark));
            if let Some(trial) = trials[&release.file].get(round) {
                tally.add(release, trial, &marks);
            }
        }
    }
    releases.iter().try_for_each(|release| fs::write(program.top.join(&release.file), &release.text))?;
    Ok(tally)
}

impl Tally {
    fn add(&mut self, release: &Release, Trial { slip, verdict }: &Trial, marks: &[Mark]) {
        let original = release.text.lines().nth(slip.line).unwrap_or_default().trim();
        let place =
            format!("{}:{}: `{original}` to `{}`", release.file.display(), slip.line + 1, slip.replacement.trim());
        let (counts, why) = match verdict {
            Verdict::RejectedByHelm(why) => (&mut self.by_helm, why),
            Verdict::RejectedByServer(why) => (&mut self.by_server, why),
            Verdict::Accepted | Verdict::Undecided => {
                self.accepted += 1;
                for mark in marks.iter().filter(|mark| mark.is_error) {
                    println!("FALSE ERROR {place}: {}", mark.text);
                    self.false_errors += 1;
                }
                return;
            }
        };
        counts[1] += 1;
        if marks.is_empty() { println!("Missed {place}: {why}") } else { counts[0] += 1 }
    }

    fn share_marked(&self) -> f64 {
        (self.by_helm[0] + self.by_server[0]) as f64 / (self.by_helm[1] + self.by_server[1]) as f64
    }

    fn print(&self, releases: &[&Release]) {
        let mut counts = BTreeMap::<&str, usize>::new();
        releases.iter().for_each(|release| *counts.entry(&release.chart).or_default() += 1);
        println!("Releases: {counts:?}");
        println!("Marked: {} of {} slips that Helm rejects", self.by_helm[0], self.by_helm[1]);
        println!("Marked: {} of {} slips that the API server rejects", self.by_server[0], self.by_server[1]);
        println!("Marked in all: {:.1}%", 100.0 * self.share_marked());
        println!(
            "False errors: {}, in {} releases and {} accepted slips",
            self.false_errors,
            releases.len(),
            self.accepted
        );
    }
}
