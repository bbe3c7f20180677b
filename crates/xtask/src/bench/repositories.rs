//! `check` of a whole Flux repository, beside `kustomize build` of each of its Kustomizations and beside flux-local.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::batch::wall_time;
use super::{Bench, flux, median, row, table, timed};
use crate::flux::is_local;
use crate::tools;

const APPS: usize = 100;

pub(super) fn compare(bench: &Bench, repositories: &[PathBuf]) -> Result<()> {
    let bin = install_peers()?.join("bin");
    flux::write_repository(bench, "generated", APPS)?;
    let generated = bench.folder.join("generated");
    table(
        "A whole Flux repository, on all cores",
        &["Repository", "Folders built", "`check`, ms", "`kustomize build`, ms", "Times as fast"],
    );
    for repository in [&generated].into_iter().chain(repositories) {
        let top = fs::canonicalize(repository).with_context(|| format!("cannot open {}", repository.display()))?;
        let ours = wall_time(bench, &bench.yamlens, &format!("check {}", top.display()), 9, &[0, 1])?;
        let folders = local_folders(bench, &top)?;
        let theirs = median((0..3).map(|_| timed(|| build_all(&bin.join("kustomize"), &folders))));
        let name = top.file_name().unwrap_or_default().to_string_lossy();
        row(&name, [folders.len() as f64, ours, theirs, theirs / ours].map(Some));
    }

    // It would fetch what a real repository names, so it gets only the generated one.
    tools::run(Command::new("git").args(["init", "--quiet"]).current_dir(&generated))?;
    let mut flux_local = Command::new(bin.join("flux-local"));
    flux_local.args(["build", "all", "clusters/prod"]).current_dir(&generated).env("PATH", tools::path_with(&bin)?);
    let started = Instant::now();
    let printed = String::from_utf8(flux_local.stderr(Stdio::null()).output()?.stdout)?;
    let time = started.elapsed().as_millis();
    ensure!(printed.matches("\nkind: Deployment\n").count() == APPS, "{flux_local:?} has not built every application");
    println!("\n`flux-local build all` takes {time} ms on the generated repository.");
    Ok(())
}

fn install_peers() -> Result<PathBuf> {
    let from_conda = ["python=3.13", "pip", "kustomize=5.8", "flux=2.8.8"];
    let prefix = tools::conda("flux-local", &from_conda)?;
    tools::run(Command::new(prefix.join("bin/python")).args(["-m", "pip", "install", "-q", "flux-local==7.11.0"]))?;
    Ok(prefix)
}

/// The folder of each Flux Kustomization that Kustomize can build with no network. `check` does the others too.
fn local_folders(bench: &Bench, top: &Path) -> Result<Vec<PathBuf>> {
    let mut list = Command::new(&bench.yamlens);
    let listed: Value =
        serde_json::from_str(&tools::output(list.args(["render", "--list", "--format", "json"]).current_dir(top))?)?;
    let mut folders = Vec::new();
    for deployment in listed["deployments"].as_array().into_iter().flatten() {
        let (Some(file), Some(line)) = (deployment["path"].as_str(), deployment["line"].as_u64()) else { continue };
        if deployment["kind"] != "Flux Kustomization" {
            continue;
        }
        let text = fs::read_to_string(top.join(file))?;
        let mut object = text.lines().skip(line as usize).take_while(|line| !line.starts_with("---"));
        let Some(path) = object.find_map(|line| line.strip_prefix("  path: ")) else { continue };
        let folder = top.join(path.trim_matches(['"', '\'', ' ']));
        if folder.join("kustomization.yaml").is_file() && is_local(&folder, &mut HashSet::new()) {
            folders.push(folder);
        }
    }
    ensure!(!folders.is_empty(), "{} has no Flux Kustomization that can be built offline", top.display());
    Ok(folders)
}

fn build_all(kustomize: &Path, folders: &[PathBuf]) {
    let pending = Mutex::new(folders.iter());
    let next = || pending.lock().expect("no thread panics with the lock").next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(folder) = next() {
                    let mut build = Command::new(kustomize);
                    // With no `PATH` there is no git, which Kustomize would need for a remote base.
                    build.args(["build", "--load-restrictor", "LoadRestrictionsNone"]).arg(folder).env("PATH", "");
                    build.stdout(Stdio::null()).stderr(Stdio::null()).status().expect("Kustomize is installed");
                }
            });
        }
    });
}
