//! Compares `yamlens render` with `flux build` on the Flux Kustomizations of repositories on disk.
//!
//! Each Kustomization is taken from the real output of its parent, so a parent's patches are tested too.

mod real;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::tools;
use real::Real;
pub(crate) use real::is_local;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The tops of repositories. Each is copied first, since `flux build` writes into it
    #[arg(required = true)]
    repositories: Vec<PathBuf>,
    /// How many Kustomizations of each to compare
    #[arg(long, default_value_t = 60)]
    most: usize,
    /// The share that must be equal
    #[arg(long, default_value_t = 0.98)]
    goal: f64,
}

/// A row of `yamlens render --list`.
#[derive(Deserialize)]
struct Row {
    kind: String,
    name: Option<String>,
    path: PathBuf,
    cluster: PathBuf,
    depth: usize,
}

#[derive(Default)]
struct Tally {
    equal: usize,
    incomplete: usize,
    wrong: usize,
    /// They name a remote host or another source, or Flux fails on them.
    skipped: usize,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (yamlens, mut tally) = (tools::yamlens()?, Tally::default());
    for repository in &args.repositories {
        let scratch = tempfile::tempdir()?;
        let copy = scratch.path().join("repository");
        tools::run(Command::new("cp").arg("-R").arg(repository).arg(&copy))?;
        println!("{}", repository.display());
        compare_repository(&copy, &yamlens, args.most, &mut tally)?;
    }
    let Tally { equal, incomplete, wrong, skipped } = tally;
    let total = equal + incomplete + wrong;
    println!(
        "like flux build: {equal} of {total} equal, {incomplete} said to be incomplete, {wrong} wrong; {skipped} skipped"
    );
    ensure!(total > 0 && wrong == 0 && equal as f64 >= args.goal * total as f64, "short of the goal");
    Ok(())
}

fn compare_repository(top: &Path, yamlens: &Path, most: usize, tally: &mut Tally) -> Result<()> {
    let render = || {
        let mut command = Command::new(yamlens);
        command.current_dir(top).args(["render", "--format", "json"]);
        command
    };
    let mut listed: Json = serde_json::from_str(&tools::output(render().arg("--list"))?)?;
    let rows: Vec<Row> = serde_json::from_value(listed["deployments"].take())?;
    let (real, mut compared) = (Real::new(top)?, 0);
    // The real output of each deployment above the present one.
    let mut above: Vec<Vec<Json>> = Vec::new();
    for (position, row) in rows.iter().enumerate() {
        above.truncate(row.depth);
        let has_children = rows.get(position + 1).is_some_and(|next| next.depth > row.depth);
        let objects = match (row.kind.as_str(), &row.name) {
            ("kustomization", _) if has_children => real.kustomize_build(&row.cluster),
            ("Flux Kustomization", Some(name)) if compared < most => {
                let objects = real.flux_build(name, &row.path, &above);
                if let Some(objects) = &objects {
                    let mut command = render();
                    command.arg(&row.path).arg("--cluster").arg(&row.cluster).args(["--deployment", name]);
                    tally.add(name, objects, serde_json::from_slice(&command.output()?.stdout).ok());
                    compared += 1;
                } else {
                    tally.skipped += 1;
                }
                objects
            }
            _ => None,
        };
        above.push(objects.unwrap_or_default());
    }
    Ok(())
}

impl Tally {
    /// `ours` is `None` if yamlens says that the build fails.
    fn add(&mut self, name: &str, real: &[Json], ours: Option<Json>) {
        let Some(ours) = ours else {
            println!("  {name}: wrong: yamlens fails");
            return self.wrong += 1;
        };
        let mut left: Vec<&Json> = ours["objects"].as_array().into_iter().flatten().collect();
        for wanted in real {
            let differs = |ours: &Json| difference(wanted, &ours["value"], &ours["unknown"], String::new());
            if let Some(position) = left.iter().position(|ours| differs(ours).is_none()) {
                left.remove(position);
                continue;
            }
            let (kind, object) = (&wanted["kind"], &wanted["metadata"]["name"]);
            let namesake =
                left.iter().find(|it| it["value"]["kind"] == *kind && it["value"]["metadata"]["name"] == *object);
            let how =
                namesake.and_then(|ours| differs(ours)).map_or("is missing".into(), |at| format!("differs at {at}"));
            let is_admitted = ours["incomplete"].as_array().is_some_and(|reasons| !reasons.is_empty());
            println!("  {name}: {}: {kind} {object} {how}", if is_admitted { "incomplete" } else { "wrong" });
            return *if is_admitted { &mut self.incomplete } else { &mut self.wrong } += 1;
        }
        match left.first() {
            Some(extra) => {
                println!("  {name}: wrong: a {} too many", extra["value"]["kind"]);
                self.wrong += 1;
            }
            None => self.equal += 1,
        }
    }
}

/// The pointer of the first place that differs and is not said to be unknown. A null counts as absent.
fn difference(real: &Json, ours: &Json, unknown: &Json, at: String) -> Option<String> {
    if !at.is_empty() && unknown.as_array().is_some_and(|pointers| pointers.iter().any(|pointer| *pointer == *at)) {
        return None;
    }
    match (real, ours) {
        (Json::Object(left), Json::Object(right)) => left.keys().chain(right.keys()).find_map(|key| {
            difference(&real[key], &ours[key], unknown, format!("{at}/{}", key.replace('~', "~0").replace('/', "~1")))
        }),
        (Json::Array(left), Json::Array(right)) if left.len() == right.len() => {
            (0..left.len()).find_map(|index| difference(&left[index], &right[index], unknown, format!("{at}/{index}")))
        }
        _ => (real != ours).then_some(at),
    }
}
