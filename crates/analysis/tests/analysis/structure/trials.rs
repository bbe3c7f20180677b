//! Slips in manifests that we wrote, with what the real tool said of each. `cargo xtask api-server` compiles this file
//! too, so a live run and a replay judge alike.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use yamlens_analysis::{CustomResources, Document, Field, Files, Mode, Project, Settings, Severity, custom_resources};

/// Where a document seems to lie while it is checked.
const ROOT: &str = "/project";

/// The folder with the manifests and the recordings.
pub(crate) fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/recordings/api-server")
}

/// The documents of a file, in which slips are made one at a time.
pub(crate) struct Originals {
    pub documents: Vec<String>,
    /// What each is called while it is checked.
    file_name: &'static str,
    /// The CRDs that yamlens is shown. At first, those among the documents.
    pub definitions: CustomResources,
    /// Each is known to be deployed as it is, and so cannot be an excerpt.
    pub are_deployed: bool,
}

impl Originals {
    pub(crate) fn read(path: &Path, file_name: &'static str) -> std::io::Result<Self> {
        let text = fs::read_to_string(path)?.replace("\r\n", "\n");
        let documents = text.split("\n---\n").map(|document| format!("{}\n", document.trim_end())).collect();
        Ok(Self { documents, file_name, definitions: custom_resources(&text), are_deployed: false })
    }

    pub(crate) fn with(&self, slip: &Slip) -> String {
        let mut lines: Vec<&str> = self.documents[slip.document].lines().collect();
        lines.splice(slip.line..slip.line + slip.removed, slip.inserted.iter().map(String::as_str));
        lines.join("\n") + "\n"
    }

    pub(crate) fn open(&self, text: &str) -> Document {
        let project = Arc::new(Project::new(Arc::new(Workspace(self.definitions.clone()))));
        let settings = Settings { is_whole: self.are_deployed, ..Settings::default() };
        Document::new(text, Some(Path::new(ROOT).join(self.file_name)), settings.into(), project, Mode::Batch)
    }
}

/// Some CRDs, and the files that our kustomizations name.
struct Workspace(CustomResources);

fn on_disk(path: &Path) -> Option<PathBuf> {
    Some(folder().join("kustomization").join(path.strip_prefix(ROOT).ok()?))
}

impl Files for Workspace {
    fn read(&self, path: &Path) -> Result<String, String> {
        fs::read_to_string(on_disk(path).ok_or("there is no such file")?).map_err(|error| error.to_string())
    }

    fn exists(&self, path: &Path) -> bool {
        on_disk(path).is_some_and(|path| path.exists())
    }

    fn list(&self, _folder: &Path, _deep: bool) -> Vec<PathBuf> {
        Vec::new()
    }

    fn custom_resource(&self, api_version: &str, kind: &str) -> Option<Field> {
        self.0.get(api_version, kind)
    }
}

/// One change to one document.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Slip {
    pub document: usize,
    /// The first line that is replaced, counted from 0.
    pub line: usize,
    pub removed: usize,
    pub inserted: Vec<String>,
}

/// How far a file got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    /// It is not YAML.
    Syntax,
    /// Its kind, a field or a type is unknown.
    Decoding,
    Validation,
    Accepted,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Trial {
    #[serde(flatten)]
    pub slip: Slip,
    pub verdict: Verdict,
    /// The tool's own words, which a recording leaves out.
    #[serde(skip)]
    pub reason: String,
}

/// A recording has a trial on each line, in JSON.
pub(crate) fn read(path: &Path) -> std::io::Result<Vec<Trial>> {
    fs::read_to_string(path)?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

/// How yamlens did on the trials with one verdict.
#[derive(Default)]
pub(crate) struct Tally {
    pub count: usize,
    /// The rejections with neither an error nor a warning, or the accepted files with an error.
    pub wrong: Vec<String>,
    /// The trials with more than one error or warning.
    pub cascades: Vec<String>,
}

impl Tally {
    pub(crate) fn share_right(&self) -> f64 {
        1.0 - self.wrong.len() as f64 / self.count.max(1) as f64
    }
}

pub(crate) fn tally(trials: &[Trial], originals: &Originals) -> BTreeMap<Verdict, Tally> {
    let mut tallies: BTreeMap<Verdict, Tally> = BTreeMap::new();
    for Trial { slip, verdict, reason } in trials {
        let mut document = originals.open(&originals.with(slip));
        let marks: Vec<_> = document.findings().iter().filter(|finding| finding.severity() > Severity::Hint).collect();
        let described = |words: &str| {
            let before = originals.documents[slip.document].lines().nth(slip.line).unwrap_or_default();
            let after = slip.inserted.first().map_or("", String::as_str);
            format!(
                "document {}, line {}, {before:?} ({} lines) to {after:?}: {words}",
                slip.document,
                slip.line + 1,
                slip.removed
            )
        };
        let tally = tallies.entry(*verdict).or_default();
        tally.count += 1;
        if *verdict == Verdict::Accepted {
            // That Kustomize builds an object says nothing of whether the API server takes it.
            let is_for_the_next_tool = |message: &str| {
                originals.file_name == "kustomization.yaml" && message.contains("the API server rejects")
            };
            let error = marks
                .iter()
                .find(|found| found.severity() == Severity::Error && !is_for_the_next_tool(&found.message()));
            tally.wrong.extend(error.map(|error| described(&error.message())));
        } else if marks.is_empty() {
            tally.wrong.push(described(reason));
        }
        if marks.len() > 1 {
            let messages: Vec<String> = marks.iter().map(|finding| finding.message()).collect();
            tally.cascades.push(described(&messages.join(" | ")));
        }
    }
    tallies
}
