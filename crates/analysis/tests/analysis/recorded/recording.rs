//! Slips in our sample projects, with what the real tools said of each. `cargo xtask consumers` compiles this file too,
//! so a live run and a replay judge alike.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use serde::{Deserialize, Serialize};
use yamlens_analysis::{Document, Field, Files, Mode, Project, Severity};

/// Where a sample seems to lie while it is checked.
const ROOT: &str = "/project";

/// The folder with each tool's samples and its recording.
pub(crate) fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/recordings/consumers")
}

/// The files of a small project, by their paths within it.
#[derive(Clone, Default)]
pub(crate) struct Sample(pub BTreeMap<String, String>);

/// One tool's samples, by name.
pub(crate) fn samples(tool: &str) -> BTreeMap<String, Sample> {
    let mut samples = BTreeMap::<String, Sample>::new();
    let top = folder().join(tool);
    let mut folders = vec![top.clone()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).expect("a folder of samples").map(|entry| entry.expect("an entry").path()) {
            if path.is_dir() {
                folders.push(path);
                continue;
            }
            let relative = path.strip_prefix(&top).expect("a path below").to_string_lossy().replace('\\', "/");
            let (name, file) = relative.split_once('/').expect("a file in a sample's folder");
            let text = fs::read_to_string(&path).expect("a text file");
            samples.entry(name.into()).or_default().0.insert(file.into(), text);
        }
    }
    samples
}

impl Sample {
    pub(crate) fn open(&self, file: &str) -> Document {
        let project = Arc::new(Project::new(Arc::new(self.clone())));
        Document::new(&self.0[file], Some(Path::new(ROOT).join(file)), Arc::default(), project, Mode::Batch)
    }

    fn paths(&self) -> impl Iterator<Item = (PathBuf, &String)> {
        self.0.iter().map(|(file, text)| (Path::new(ROOT).join(file), text))
    }
}

impl Files for Sample {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.paths().find(|(known, _)| known == path).map(|(_, text)| text.clone()).ok_or("no such file".into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.paths().any(|(known, _)| known.starts_with(path))
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        let is_inside = |path: &PathBuf| if deep { path.starts_with(folder) } else { path.parent() == Some(folder) };
        self.paths().map(|(path, _)| path).filter(is_inside).collect()
    }

    fn custom_resource(&self, _api_version: &str, _kind: &str) -> Option<Field> {
        None
    }
}

/// One change to one file of a sample.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Slip {
    pub kind: String,
    pub sample: String,
    pub file: String,
    /// The first line that is replaced, counted from 0.
    pub line: usize,
    pub removed: usize,
    pub inserted: Vec<String>,
}

impl Slip {
    pub(crate) fn applied(&self, samples: &BTreeMap<String, Sample>) -> Sample {
        let mut sample = samples[&self.sample].clone();
        let mut lines: Vec<&str> = sample.0[&self.file].lines().collect();
        lines.splice(self.line..self.line + self.removed, self.inserted.iter().map(String::as_str));
        let text = lines.join("\n") + "\n";
        sample.0.insert(self.file.clone(), text);
        sample
    }
}

impl fmt::Display for Slip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let change = self.inserted.first().map_or("", |line| line.trim());
        write!(formatter, "{}/{}:{} {} `{change}`", self.sample, self.file, self.line + 1, self.kind)
    }
}

/// A slip, with the reason for which the real tool rejected it. Where several releases were asked, all of them did.
#[derive(Serialize, Deserialize)]
pub(crate) struct Trial {
    #[serde(flatten)]
    pub slip: Slip,
    pub rejection: Option<String>,
}

/// A recording has a trial on each line, in JSON.
pub(crate) fn read(path: &Path) -> Vec<Trial> {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    text.lines().map(|line| serde_json::from_str(line).expect("a trial")).collect()
}

/// How yamlens's findings compare with the verdicts. Each list has a line for each trial.
#[derive(Default)]
pub(crate) struct Score {
    pub accepted: usize,
    /// Rejections that have an error or a warning.
    pub marked: usize,
    pub missed: Vec<String>,
    pub false_errors: Vec<String>,
}

pub(crate) fn score(trials: &[Trial], samples: &BTreeMap<String, Sample>) -> Score {
    let mut score = Score::default();
    for Trial { slip, rejection } in trials {
        let mut document = slip.applied(samples).open(&slip.file);
        let worst = document.findings().iter().max_by_key(|finding| finding.severity());
        match (rejection, worst) {
            (Some(_), Some(finding)) if finding.severity() >= Severity::Warning => score.marked += 1,
            (Some(reason), _) => score.missed.push(format!("{slip}: {reason}")),
            (None, worst) => {
                score.accepted += 1;
                let error = worst.filter(|finding| finding.severity() == Severity::Error);
                score.false_errors.extend(error.map(|error| format!("{slip}: {}", error.message())));
            }
        }
    }
    score
}
