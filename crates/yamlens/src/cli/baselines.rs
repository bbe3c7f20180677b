//! Which baseline a run uses, what is stale in it, and the writing of a new one.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use yamlens_analysis::{Baseline, BaselineError, Fingerprint};

use super::report::Failure;
use super::selection::{UNNAMED_INPUT, shown};
use crate::config::{BaselineFile, Configs, LoadedBaseline};
use crate::disk::text_file::{self, TextFile};
use crate::disk::{Disk, paths};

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
    /// Nothing is hidden. This has what the file held before the run.
    Writing(BaselineFile),
}

impl Baselines {
    pub(super) fn of(arguments: &Arguments, cwd: &Path) -> Result<Self> {
        if let Some(path) = &arguments.write_baseline {
            let path = paths::absolute(cwd, path);
            let baseline = earlier(&path).with_context(|| format!("{} is left as it is", shown(cwd, &path)))?;
            return Ok(Self::Writing(BaselineFile { path, baseline }));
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

/// What a file that is to be written holds now. Anything but a baseline is refused: the user may have forgotten to name
/// one, so that a file to check was taken for it.
fn earlier(path: &Path) -> Result<Baseline> {
    if !path.exists() {
        return Ok(Baseline::default());
    }
    match Baseline::parse(&TextFile::open_regular(path)?.text) {
        Ok(baseline) => Ok(baseline),
        Err(BaselineError::Damaged { .. }) => Ok(Baseline::default()),
        Err(fault @ BaselineError::Foreign) => bail!("{fault}; delete it, or name another file"),
        Err(fault) => Err(fault.into()),
    }
}

fn is_gone(file: &BaselineFile, name: &str) -> bool {
    let path = file.file_named(name);
    !path.ends_with(UNNAMED_INPUT) && path.try_exists().is_ok_and(|exists| !exists)
}

/// Replaces the entries of the files that were checked, drops those of files that are gone, and keeps the others.
pub(super) fn write(earlier: &BaselineFile, checked: Vec<(&Path, Vec<Fingerprint>)>) -> Result<()> {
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
