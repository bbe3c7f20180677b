//! Reads a project's files for their kinds, schemas and charts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use yamlens_analysis::{Mode, NamedSchema, Project, Typing};
use yamlens_deploy::WantedChart;

use crate::cli::files::CheckedFiles;
use crate::cli::missing_charts;
use crate::cli::report::Failure;
use crate::cli::selection::{self, Collected, collect, shown};
use crate::config::{Configs, FileSettings};
use crate::copies::Copies;
use crate::disk::paths;
use crate::disk::text_file::TextFile;

#[derive(clap::Args)]
pub(super) struct Selection {
    /// Files and folders
    #[arg(default_value = ".", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: selection::Arguments,
}

pub(super) struct Survey {
    pub cwd: PathBuf,
    pub configs: Arc<Configs>,
    pub project: Arc<Project>,
    /// How many documents have each typing.
    pub typings: BTreeMap<Typing, usize>,
    files: Arc<CheckedFiles>,
    paths: Vec<PathBuf>,
    failures: Vec<Failure>,
}

impl Survey {
    /// It tells of the files that cannot be read.
    pub(super) fn of(Selection { paths: given, settings }: &Selection) -> Result<Self> {
        let cwd = super::working_directory()?;
        let given: Vec<PathBuf> = given.iter().map(|path| paths::absolute(&cwd, path)).collect();
        let configs = settings.configs(&cwd, &given)?;
        let Collected { files, failures, .. } = collect(&given, &cwd, &settings.narrowed(&configs, &cwd, &given)?);
        let checked = Arc::new(CheckedFiles::new(files.clone(), None, configs.clone()));
        let project = Arc::new(Project::new(checked.clone()));
        let mut survey =
            Self { cwd, configs, project, typings: BTreeMap::new(), files: checked, paths: files, failures };

        let results: Vec<_> = survey.paths.par_iter().map(|path| survey.read(path)).collect();
        for result in results {
            match result {
                Ok(typings) => typings.into_iter().for_each(|typing| *survey.typings.entry(typing).or_default() += 1),
                Err(failure) => survey.failures.push(failure),
            }
        }
        survey.failures.sort();
        survey.failures.dedup();
        survey.failures.iter().for_each(|failure| super::complain(&failure.to_string()));
        Ok(survey)
    }

    pub(super) fn schemas(&self) -> impl Iterator<Item = &NamedSchema> {
        self.typings.keys().filter_map(|typing| typing.schema.as_ref())
    }

    pub(super) fn catalogues(&self) -> BTreeSet<&NamedSchema> {
        self.typings.keys().filter_map(|typing| typing.catalogue.as_ref()).collect()
    }

    /// The schemas that are published for documents without types, each with the catalogue that leads to it. This reads
    /// the files again, since the catalogue may have changed.
    pub(super) fn published_schemas(&self) -> BTreeMap<NamedSchema, NamedSchema> {
        let typings = self.paths.par_iter().flat_map_iter(|path| self.read(path).unwrap_or_default());
        typings.filter_map(|typing| typing.published.zip(typing.catalogue)).collect()
    }

    pub(super) fn wanted_charts(&self) -> Vec<WantedChart> {
        missing_charts::wanted_by(&self.paths, &self.project)
    }

    pub(super) fn copies(&self) -> &Copies {
        &self.files.copies
    }

    pub(super) fn settings_for(&self, path: &Path) -> Result<FileSettings, Failure> {
        self.configs.settings_for(path).map_err(|broken| Failure::of_settings(&broken, &self.cwd))
    }

    /// That of a command whose own work has or has not succeeded.
    pub(super) fn exit_code(&self, has_succeeded: bool) -> ExitCode {
        if has_succeeded && self.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(super::TROUBLE) }
    }

    fn read(&self, path: &Path) -> Result<Vec<Typing>, Failure> {
        let failure = |message: String| Failure { path: shown(&self.cwd, path), message };
        let settings = self.settings_for(path)?;
        let file = TextFile::open(path).map_err(|error| failure(format!("{error:#}")))?;
        let mut document = settings.open(&file.text, Some(path.into()), self.project.clone(), Mode::Batch);
        match document.refusal() {
            Some((refusal, _)) => Err(failure(refusal.to_string())),
            None => Ok(document.typings()),
        }
    }
}
