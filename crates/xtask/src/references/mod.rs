//! Changes references in copies of real repositories to another word, and counts how many yamlens marks.

mod places;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use crate::tools;
use places::Place;

/// None is near a name that a repository is likely to have.
const WORDS: [&str; places::GROUPS] =
    ["walnut", "harbour", "lantern", "meadow", "pebble", "thimble", "saffron", "juniper", "marble"];
const MIN_SHARE: f64 = 0.85;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Checkouts of repositories. They are copied, and left as they are
    #[arg(required = true)]
    repositories: Vec<PathBuf>,
    /// How many references are changed in each
    #[arg(long, default_value_t = 40)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (yamlens, mut random) = (tools::yamlens()?, fastrand::Rng::with_seed(args.seed));
    let mut tally: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for repository in &args.repositories {
        let scratch = tempfile::tempdir()?;
        let top = scratch.path().join("copy");
        tools::run(Command::new("cp").arg("-R").arg(repository).arg(&top))?;
        let mut places = places::places(&top)?;
        random.shuffle(&mut places);
        places.truncate(args.count);
        let before = marked(&yamlens, &top, &places)?;
        places.retain(|place| !before.contains(&(place.file.clone(), place.line)));
        while !places.is_empty() {
            let round = take_round(&mut places);
            let after = with_changes(&top, &round, || marked(&yamlens, &top, &round))?;
            for place in &round {
                let is_marked = after.contains(&(place.file.clone(), place.line));
                let (found, all) = tally.entry(place.group).or_default();
                (*found, *all) = (*found + usize::from(is_marked), *all + 1);
                if !is_marked {
                    println!("missed {}: {}:{}", place.group, repository.join(&place.file).display(), place.line);
                }
            }
        }
    }
    tally.iter().for_each(|(group, (found, all))| println!("{found:>5} of {all:>4}  {group}"));
    let (found, all) = tally.values().fold((0, 0), |sum, (found, all)| (sum.0 + found, sum.1 + all));
    ensure!(all > 0, "these repositories have no references");
    let share = found as f64 / all as f64;
    println!("{found:>5} of {all:>4}  are marked: {:.1}%", 100.0 * share);
    ensure!(share >= MIN_SHARE, "that is less than {}%", 100.0 * MIN_SHARE);
    Ok(())
}

/// The changes of one run differ in their folders, their groups and their words, so that none hides another.
fn take_round(places: &mut Vec<Place>) -> Vec<Place> {
    let (mut folders, mut groups) = (BTreeSet::new(), BTreeSet::new());
    let fits = |place: &mut Place| {
        !groups.contains(place.group) && folders.insert(place.file.with_file_name("")) && groups.insert(place.group)
    };
    places.extract_if(.., fits).collect()
}

fn with_changes<T>(top: &Path, places: &[Place], work: impl FnOnce() -> Result<T>) -> Result<T> {
    let mut originals = Vec::new();
    for (place, word) in places.iter().zip(WORDS) {
        let path = top.join(&place.file);
        let text = fs::read_to_string(&path)?;
        fs::write(&path, [&text[..place.word.start], word, &text[place.word.end..]].concat())?;
        originals.push((path, text));
    }
    let result = work();
    originals.into_iter().try_for_each(|(path, text)| fs::write(path, text))?;
    result
}

/// The lines of these places' files that have a warning or an error.
fn marked(yamlens: &Path, top: &Path, places: &[Place]) -> Result<BTreeSet<(PathBuf, usize)>> {
    let mut command = Command::new(yamlens);
    command.args(["check", "--format=json", "--min-severity=warning"]).args(places.iter().map(|place| &place.file));
    let done = command.current_dir(top).output()?;
    let results: Json =
        serde_json::from_slice(&done.stdout).with_context(|| String::from_utf8_lossy(&done.stderr).into_owned())?;
    let findings = results["findings"].as_array().context("there is no list of findings")?;
    let place =
        |finding: &Json| Some((finding["path"].as_str()?.into(), usize::try_from(finding["line"].as_u64()?).ok()?));
    Ok(findings.iter().filter_map(place).collect())
}
