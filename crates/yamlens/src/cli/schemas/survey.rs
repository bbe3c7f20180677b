//! Reads a project's files for their kinds and schemas.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use yamlens_analysis::{Mode, NamedSchema, Project, Typing};

use crate::cli::files::CheckedFiles;
use crate::cli::report::Failure;
use crate::cli::selection::{self, Collected, collect, shown};
use crate::config::{Configs, FileSettings};
use crate::disk::paths;
use crate::disk::text_file::TextFile;

pub(super) struct Survey {
    pub cwd: PathBuf,
    pub configs: Arc<Configs>,
    pub project: Arc<Project>,
    /// How many documents have each typing.
    pub typings: BTreeMap<Typing, usize>,
    pub failures: Vec<Failure>,
}

impl Survey {
    pub(super) fn of(given: &[PathBuf], settings: &selection::Arguments) -> Result<Self> {
        let cwd = std::env::current_dir().context("cannot tell the working directory")?;
        let given: Vec<PathBuf> = given.iter().map(|path| paths::absolute(&cwd, path)).collect();
        let configs = settings.configs(&cwd, &given)?;
        let Collected { files, failures, .. } = collect(&given, &cwd, &settings.narrowed(&configs, &cwd, &given)?);
        let project = Arc::new(Project::new(Arc::new(CheckedFiles::new(files.clone(), None, configs.clone()))));
        let mut survey = Self { cwd, configs: configs.clone(), project, typings: BTreeMap::new(), failures };

        let results: Vec<_> = files.par_iter().map(|path| survey.read(path, &configs)).collect();
        for result in results {
            match result {
                Ok(typings) => typings.into_iter().for_each(|typing| *survey.typings.entry(typing).or_default() += 1),
                Err(failure) => survey.failures.push(failure),
            }
        }
        survey.failures.sort();
        survey.failures.dedup();
        Ok(survey)
    }

    pub(super) fn schemas(&self) -> BTreeSet<&NamedSchema> {
        self.typings.keys().filter_map(|typing| typing.schema.as_ref()).collect()
    }

    fn read(&self, path: &Path, configs: &Configs) -> Result<Vec<Typing>, Failure> {
        let failure = |message: String| Failure { path: shown(&self.cwd, path), message };
        let settings = match configs.above(path) {
            Some(Ok(config)) => config.settings_for(path),
            Some(Err(broken)) => return Err(Failure::of_settings(&broken, &self.cwd)),
            None => FileSettings::default(),
        };
        let file = TextFile::open(path).map_err(|error| failure(format!("{error:#}")))?;
        let mut document = settings.open(&file.text, Some(path.into()), self.project.clone(), Mode::Batch);
        match document.refusal() {
            Some((refusal, _)) => Err(failure(refusal.to_string())),
            None => Ok(document.typings()),
        }
    }
}
