//! Which baseline a run uses, what is stale in it, and the writing of a new one.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use yamlens_analysis::{Baseline, BaselineError, Fingerprint};

use super::report::Failure;
use super::selection::{UNNAMED_INPUT, shown};
use crate::config::{BaselineFile, Configs, LoadedBaseline};
use crate::disk::text_file::{self, TextFile};
use crate::disk::{Disk, Workspaces, paths};

#[derive(clap::Args)]
#[group(id = "baselines")]
#[command(next_help_heading = "Baseline")]
pub(super) struct Arguments {
    /// Hide the findings that this baseline lists, instead of those of the one in yamlens.toml
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Show and fix all findings, whatever baseline is named
    #[arg(long)]
    no_baseline: bool,
    /// Accept the findings of this run: record them in this baseline, and succeed
    #[arg(long, value_name = "FILE", conflicts_with = "diff")]
    write_baseline: Option<PathBuf>,
}

pub(super) enum Baselines {
    /// Each file has the one that its settings name.
    Configured,
    Given(Arc<BaselineFile>),
    Ignored,
    /// Nothing is hidden. This has the file's absolute path.
    Writing(PathBuf),
}

impl Baselines {
    pub(super) fn of(arguments: &Arguments, cwd: &Path) -> Result<Self> {
        if let Some(path) = &arguments.write_baseline {
            let path = paths::absolute(cwd, path);
            let workspaces = Workspaces::of_run(cwd, &[path.with_file_name("")]);
            ensure!(!workspaces.is_link_out(&path), "{} links to a file outside the workspace", shown(cwd, &path));
            earlier(&path).with_context(|| format!("{} is left as it is", shown(cwd, &path)))?;
            return Ok(Self::Writing(path));
        }
        match &arguments.baseline {
            _ if arguments.no_baseline => Ok(Self::Ignored),
            Some(path) => BaselineFile::load(&paths::absolute(cwd, path), &Disk::default())
                .map(Self::Given)
                .map_err(|broken| anyhow!("{}", Failure::of_settings(&broken, cwd))),
            None => Ok(Self::Configured),
        }
    }

    /// The one that hides a file's findings.
    pub(super) fn for_file(&self, path: &Path, configs: &Configs) -> Option<LoadedBaseline> {
        match self {
            Self::Configured => configs.above(path)?.ok()?.baseline.clone(),
            Self::Given(given) => Some(Ok(given.clone())),
            Self::Ignored | Self::Writing(_) => None,
        }
    }

    /// How many entries are for files that are gone, in the baselines that apply at these paths.
    pub(super) fn entries_of_gone_files(&self, paths: &[PathBuf], configs: &Configs) -> usize {
        let used = paths.iter().filter_map(|path| self.for_file(path, configs)?.ok());
        let used: BTreeMap<PathBuf, Arc<BaselineFile>> = used.map(|file| (file.path.clone(), file)).collect();
        let count = |file: &Arc<BaselineFile>| -> usize {
            // Standard input may stand for a file that is not there, and has its own entries counted.
            let checked: HashSet<String> = paths.iter().map(|path| file.name_of(path)).collect();
            let gone = file.baseline.files().filter(|(name, _)| !checked.contains(*name) && is_gone(file, name));
            gone.map(|(_, entries)| entries.len()).sum()
        };
        used.values().map(count).sum()
    }
}

/// What a file that is to be written holds.
enum Earlier {
    Sound(Baseline),
    /// With its text.
    Damaged(String),
}

/// Anything but a baseline is refused: the user may have forgotten to name one, so that a file to check was taken for it.
fn earlier(path: &Path) -> Result<Earlier> {
    let text = if path.exists() { TextFile::open_regular(path)?.text } else { String::new() };
    if text.trim().is_empty() {
        return Ok(Earlier::Sound(Baseline::default()));
    }
    match Baseline::parse(&text) {
        Ok(baseline) => Ok(Earlier::Sound(baseline)),
        Err(BaselineError::Damaged { .. }) => Ok(Earlier::Damaged(text)),
        Err(fault @ BaselineError::Foreign) => bail!("{fault}; delete it, or name another file"),
        Err(fault) => Err(fault.into()),
    }
}

/// Fails unless the run has covered all that a damaged baseline does. Its entries cannot be trusted or kept.
fn ensure_covered(damaged: &BaselineFile, text: &str, checked: &HashSet<String>, folders: &[PathBuf]) -> Result<()> {
    let is_searched = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
    let is_covered =
        |name: &String| checked.contains(name) || is_gone(damaged, name) || is_searched(&damaged.file_named(name));
    let advice = "it is damaged, and is left as it is; mend it, or write it again from all the files that it covers";
    if let Some(name) = names_in_damaged(text).find(|name| !is_covered(name)) {
        bail!("{advice}, such as {name}");
    }
    // A merge leaves every entry legible. Other damage may have taken the entries of any file.
    let is_only_merged = text.lines().any(|line| line.starts_with("<<<<<<<")) && text.trim_end().ends_with('}');
    ensure!(is_only_merged || is_searched(&damaged.path), "{advice}, by checking the whole folder that holds it");
    Ok(())
}

/// The paths of the entries that can still be made out.
fn names_in_damaged(text: &str) -> impl Iterator<Item = String> {
    text.split("\"path\"").skip(1).filter_map(|after_key| {
        let value = after_key.trim_start().strip_prefix(':')?;
        serde_json::Deserializer::from_str(value).into_iter().next()?.ok()
    })
}

fn is_gone(file: &BaselineFile, name: &str) -> bool {
    let path = file.file_named(name);
    !path.ends_with(UNNAMED_INPUT) && path.try_exists().is_ok_and(|exists| !exists)
}

/// Replaces the entries of the files that were checked, drops those of files that are gone, and keeps the others.
/// The run has checked all that there is to check in `whole_folders`.
pub(super) fn write(path: &Path, checked: Vec<(&Path, Vec<Fingerprint>)>, whole_folders: &[PathBuf]) -> Result<()> {
    let mut file = BaselineFile { path: path.into(), baseline: Baseline::default() };
    // It is read only now, since another run or a merge may have changed it while the files were checked.
    match earlier(path)? {
        Earlier::Sound(baseline) => file.baseline = baseline,
        Earlier::Damaged(text) => {
            let names = checked.iter().map(|(path, _)| file.name_of(path)).collect();
            ensure_covered(&file, &text, &names, whole_folders)?;
        }
    }
    let earlier = &file;
    let mut baseline = earlier.baseline.clone();
    for (name, _) in earlier.baseline.files().filter(|(name, _)| is_gone(earlier, name)) {
        baseline.set(name.into(), Vec::new());
    }
    for (path, entries) in checked {
        baseline.set(earlier.name_of(path), entries);
    }
    // A baseline that says the same keeps its line ends and its layout.
    if BaselineFile::load(&earlier.path, &Disk::default()).is_ok_and(|on_disk| on_disk.baseline == baseline) {
        return Ok(());
    }
    text_file::write(&earlier.path, baseline.to_text().as_bytes()).context("cannot write the baseline")
}
