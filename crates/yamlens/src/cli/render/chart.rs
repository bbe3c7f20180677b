//! The flags of `yamlens render` that say how a chart is installed. They are those of `helm template`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_consumers::chart::values;
use yamlens_deploy::helm::Release;
use yamlens_deploy::helm::set::{self, Typing};
use yamlens_workspace::{Lookup, is_archive};

use crate::cli::selection::shown;
use crate::disk::paths;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Options for a chart")]
#[group(id = "chart")]
pub(super) struct Arguments {
    /// A file of values. A later one overrides an earlier one
    #[arg(short = 'f', long, value_name = "FILE", value_delimiter = ',', value_hint = clap::ValueHint::FilePath)]
    values: Vec<PathBuf>,
    /// Values such as `image.tag=v2,replicas=3`, which override those in files
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Like --set, but every value is text
    #[arg(long, value_name = "KEY=VALUE")]
    set_string: Vec<String>,
    /// The name of the release [default: release-name]
    #[arg(long)]
    name: Option<String>,
    /// The namespace of the release [default: default]
    #[arg(short, long)]
    namespace: Option<String>,
    /// Also print the files under `crds`
    #[arg(long)]
    include_crds: bool,
}

/// The chart that a path names: its folder, its Chart.yaml or its archive.
pub(super) fn chart_at<'a>(path: &'a Path, lookup: &Lookup<'_>) -> Option<&'a Path> {
    let chart = if path.ends_with(CHART_FILE) { path.parent()? } else { path };
    (is_archive(chart) || lookup.exists(&chart.join(CHART_FILE))).then_some(chart)
}

impl Arguments {
    pub(super) fn is_any_given(&self) -> bool {
        *self != Self::default()
    }

    /// The files of values, as absolute paths.
    pub(super) fn files(&self, cwd: &Path) -> Vec<PathBuf> {
        self.values.iter().map(|file| paths::absolute(cwd, file)).collect()
    }

    pub(super) fn release(&self, chart: &Path, cwd: &Path, lookup: &Lookup<'_>) -> Result<Release> {
        ensure!(
            lookup.exists(&chart.join(CHART_FILE)),
            "`{}` is no chart, or is too large to unpack",
            shown(cwd, chart)
        );
        let mut given = values::empty(&chart.join(CHART_FILE));
        let origin = given.origin.clone();
        for file in self.files(cwd) {
            let name = shown(cwd, &file);
            lookup.read(&file).map_err(|why| anyhow!("cannot read `{name}`: {why}"))?;
            let error = values::first_syntax_error(file.clone(), lookup);
            ensure!(error.is_none(), "`{name}` is no YAML; `yamlens check {name}` says why");
            given = values::overridden(&given, &values::in_file(file, lookup));
        }
        for (flag, texts, typing) in
            [("set", &self.set, Typing::Guessed), ("set-string", &self.set_string, Typing::Text)]
        {
            for text in texts {
                given = set::apply(&given, text, typing, &origin)
                    .map_err(|why| anyhow!("cannot use `--{flag} {text}`: {why}"))?;
            }
        }
        let defaults = Release::new(chart);
        Ok(Release {
            name: self.name.clone().unwrap_or(defaults.name.clone()),
            namespace: self.namespace.clone().unwrap_or(defaults.namespace.clone()),
            values: vec![given],
            includes_crds: self.include_crds,
            ..defaults
        })
    }
}
