//! Which files a run checks, and with which settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::builder::NonEmptyStringValueParser;
use yamlens_analysis::KubernetesRelease;

use super::report::Failure;
use crate::config::Configs;
use crate::disk::{Workspaces, paths};
use crate::walk;

/// The name of standard input, unless the user gives it one.
pub(super) const UNNAMED_INPUT: &str = "<stdin>";

#[derive(clap::Args)]
#[group(id = "selection")]
#[command(next_help_heading = "Files and settings")]
pub(super) struct Arguments {
    /// Use these settings for every file, instead of the nearest yamlens.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Leave out a path, or what matches a pattern in the style of .gitignore; may be repeated
    #[arg(long, value_name = "PATTERN", value_parser = NonEmptyStringValueParser::new())]
    exclude: Vec<String>,
    /// The release of your clusters, such as 1.34, for every file and whatever yamlens.toml says
    #[arg(long, value_name = "RELEASE", value_parser = kubernetes_release)]
    kubernetes_version: Option<KubernetesRelease>,
}

fn kubernetes_release(text: &str) -> Result<KubernetesRelease, &'static str> {
    KubernetesRelease::parse(text).ok_or("expected a Kubernetes release such as 1.34")
}

impl Arguments {
    /// The settings as they are written, for a run over the `given` paths.
    pub(super) fn configs(&self, cwd: &Path, given: &[PathBuf]) -> Result<Arc<Configs>> {
        let workspaces = Arc::new(Workspaces::of_run(cwd, given));
        let configs = match &self.config {
            Some(file) => Configs::only(&paths::absolute(cwd, file), cwd, workspaces)
                .map_err(|broken| anyhow!("{}", Failure::of_settings(&broken, cwd)))?,
            None => Configs::new(workspaces),
        };
        Ok(Arc::new(configs.with_kubernetes_version(self.kubernetes_version)))
    }

    pub(super) fn has_exclusions(&self) -> bool {
        !self.exclude.is_empty()
    }

    /// The settings that choose the files. What only `--exclude` leaves out is still read for its definitions, so the
    /// findings of the other files do not depend on it.
    pub(super) fn narrowed(&self, configs: &Arc<Configs>, cwd: &Path, given: &[PathBuf]) -> Result<Arc<Configs>> {
        if self.exclude.is_empty() {
            return Ok(configs.clone());
        }
        configs.excluding(&self.exclude, cwd, given).map(Arc::new).map_err(|error| anyhow!("--exclude: {error}"))
    }
}

pub(super) fn shown(cwd: &Path, path: &Path) -> String {
    yamlens_workspace::relative_text(cwd, path)
}

#[derive(Default)]
pub(super) struct Collected {
    /// In order.
    pub files: Vec<PathBuf>,
    /// The links that are passed over, since they lead out of the workspace.
    pub links_out: Vec<PathBuf>,
    pub failures: Vec<Failure>,
}

/// The files to check. One that is named is checked whatever its ending, unless the settings exclude it.
pub(super) fn collect(given: &[PathBuf], cwd: &Path, configs: &Arc<Configs>) -> Collected {
    let Collected { mut files, mut links_out, mut failures } = Collected::default();
    for path in given {
        if !path.is_dir() {
            files.extend((!configs.excludes(path, false)).then(|| path.clone()));
            continue;
        }
        for found in walk::checked_files(path, configs) {
            match found {
                Ok(file) if configs.workspaces.is_link_out(&file) => links_out.push(file),
                Ok(file) => files.push(file),
                Err(error) => failures.push(Failure { path: shown(cwd, &path.join("")), message: error.to_string() }),
            }
        }
    }
    for paths in [&mut files, &mut links_out] {
        paths.sort();
        paths.dedup();
    }
    Collected { files, links_out, failures }
}
