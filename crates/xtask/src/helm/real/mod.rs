//! Makes slips in real charts, and compares yamlens's findings with the verdicts of Helm 3, Helm 4 and an API server.

mod chart;
mod mutations;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;
use serde::Serialize;

use self::chart::{Chart, Finding};
use self::mutations::{KINDS, Kind, mutated};
use super::MIN_FOUND;
use crate::api_server;

/// The search for slips that change what a chart prints gives up after this many lines for each one that is wanted.
const MAX_DRAWS: usize = 2000;

/// The API server has no custom resource definitions, and so no verdict on such an object.
const UNKNOWN_KIND: &str = "no matches for kind";

/// It also has no IPv6, which is no fault of the chart.
const SINGLE_STACK: &str = "not configured on this cluster";

pub(super) struct Programs {
    /// Helm 4, then Helm 3.
    pub helms: [PathBuf; 2],
    pub yamlens: PathBuf,
}

/// One slip, and what came of it.
#[derive(Serialize)]
struct Trial {
    chart: PathBuf,
    kind: Kind,
    file: PathBuf,
    line: usize,
    old: String,
    new: String,
    /// Why a version of Helm, or else the API server, refuses the chart.
    rejection: Option<String>,
    /// The errors and warnings that the slip has brought.
    marks: Vec<String>,
    has_error: bool,
    /// The documents that only the slip makes Helm print, each with the one that the same template printed before.
    #[serde(skip)]
    documents: Vec<(String, Vec<String>)>,
}

pub(super) fn run(
    programs: &Programs,
    charts: &[PathBuf],
    count: usize,
    seed: u64,
    record: Option<&Path>,
) -> Result<()> {
    let mut trials = Vec::new();
    for chart in charts {
        trials.extend(Original::open(chart, programs)?.trials(count, &mut Rng::with_seed(seed))?);
        println!("{} slips so far, after {}", trials.len(), chart.display());
    }
    ask_api_server(&mut trials)?;
    if let Some(path) = record {
        fs::write(path, serde_json::to_string_pretty(&trials)?)?;
    }
    report(&trials)
}

/// A chart before any slip.
struct Original<'a> {
    folder: &'a Path,
    copy: Chart,
    programs: &'a Programs,
    /// What the two versions of Helm print.
    documents: BTreeSet<String>,
    /// Those that are the same each time. The others hold a fresh certificate or password.
    steady_documents: BTreeSet<String>,
    document_count: usize,
    findings: BTreeSet<Finding>,
}

impl<'a> Original<'a> {
    fn open(folder: &'a Path, programs: &'a Programs) -> Result<Self> {
        let copy = Chart::copy_of(folder)?;
        let render = |helm: &Path| copy.render(helm)?.map_err(|why| anyhow!("{}: {why}", folder.display()));
        let [newer, older] = &programs.helms;
        let (first, second) = (render(newer)?, render(newer)?);
        let (steady_documents, documents) = (&first & &second, &first | &render(older)?);
        Ok(Self {
            folder,
            programs,
            documents,
            steady_documents,
            document_count: first.len(),
            findings: copy.check(&programs.yamlens)?,
            copy,
        })
    }

    /// Slips of each kind in turn. One that changes nothing, as in a branch that is switched off, does not count.
    fn trials(&self, count: usize, rng: &mut Rng) -> Result<Vec<Trial>> {
        let mut lines = Vec::new();
        for file in self.copy.files_in_use(&self.documents) {
            let text = fs::read_to_string(self.copy.path(&file))?;
            lines.extend(text.lines().enumerate().map(|(index, line)| (file.clone(), index + 1, line.to_owned())));
        }
        let (mut trials, mut tried) = (Vec::new(), BTreeSet::new());
        for _ in 0..count * MAX_DRAWS {
            let kind = KINDS[trials.len() % KINDS.len()];
            let (file, line, old) = lines[rng.usize(..lines.len())].clone();
            let Some(new) = mutated(&old, kind, file.ends_with("values.yaml"), rng) else { continue };
            if new != old && tried.insert((file.clone(), line, new.clone())) {
                let (chart, marks, documents) = (self.folder.into(), Vec::new(), Vec::new());
                let trial =
                    Trial { chart, kind, file, line, old, new, rejection: None, marks, has_error: false, documents };
                trials.extend(self.with_slip(trial)?);
            }
            if trials.len() == count {
                break;
            }
        }
        Ok(trials)
    }

    fn with_slip(&self, trial: Trial) -> Result<Option<Trial>> {
        let path = self.copy.path(&trial.file);
        let text = fs::read_to_string(&path)?;
        let mut lines: Vec<&str> = text.split('\n').collect();
        lines[trial.line - 1] = &trial.new;
        fs::write(&path, lines.join("\n"))?;
        let judged = self.judge(trial);
        fs::write(&path, text)?;
        judged
    }

    fn judge(&self, mut trial: Trial) -> Result<Option<Trial>> {
        let mut printed = BTreeSet::new();
        for helm in &self.programs.helms {
            match self.copy.render(helm)? {
                Ok(documents) if printed.is_empty() && self.is_unchanged(&documents) => return Ok(None),
                Ok(documents) => printed.extend(documents),
                Err(why) => trial.rejection = Some(why),
            }
            if trial.rejection.is_some() {
                break;
            }
        }
        let source = |document: &str| document.lines().find(|line| line.starts_with("# Source:")).map(String::from);
        for document in printed.difference(&self.documents) {
            let before = self.documents.iter().filter(|it| source(it) == source(document));
            trial.documents.push((document.clone(), before.cloned().collect()));
        }
        for Finding { path, line, severity, message } in
            self.copy.check(&self.programs.yamlens)?.difference(&self.findings)
        {
            trial.has_error |= severity == "error";
            trial.marks.push(format!("{path}:{line}: {severity}: {message}"));
        }
        Ok(Some(trial))
    }

    fn is_unchanged(&self, documents: &BTreeSet<String>) -> bool {
        documents.len() == self.document_count && documents.is_superset(&self.steady_documents)
    }
}

/// Adds the rejections of documents whose templates printed nothing that was refused before the slip. A slip that
/// changes only other documents has no verdict, and is dropped.
fn ask_api_server(trials: &mut Vec<Trial>) -> Result<()> {
    let documents = trials.iter().filter(|trial| trial.rejection.is_none()).flat_map(|trial| &trial.documents);
    let texts: BTreeSet<&String> = documents.flat_map(|(after, before)| before.iter().chain([after])).collect();
    let texts: Vec<String> = texts.into_iter().filter(|text| !text.contains("\nkind: List\n")).cloned().collect();
    let reasons = api_server::rejections(&texts)?;
    let refused: BTreeMap<String, String> =
        texts.into_iter().zip(reasons).filter_map(|(text, why)| Some((text, why?))).collect();
    let was_taken = |(_, before): &&(String, Vec<String>)| !before.iter().any(|it| refused.contains_key(it));
    trials
        .retain(|it| it.rejection.is_some() || it.documents.is_empty() || it.documents.iter().any(|it| was_taken(&it)));
    for trial in trials.iter_mut().filter(|trial| trial.rejection.is_none()) {
        let mut judged = trial.documents.iter().filter(was_taken);
        let is_verdict = |(after, before): &&(String, Vec<String>)| {
            refused
                .get(after)
                .is_some_and(|why| !why.contains(SINGLE_STACK) && (!before.is_empty() || !why.contains(UNKNOWN_KIND)))
        };
        trial.rejection = judged.find(is_verdict).map(|(after, _)| refused[after].clone());
    }
    Ok(())
}

fn report(trials: &[Trial]) -> Result<()> {
    let is_missed = |trial: &&Trial| trial.rejection.is_some() && trial.marks.is_empty();
    let is_false = |trial: &&Trial| trial.rejection.is_none() && trial.has_error;
    for trial in trials.iter().filter(|trial| is_missed(trial) || is_false(trial)) {
        let Trial { chart, file, line, old, new, rejection, marks, .. } = trial;
        let (what, why) = rejection.clone().map_or(("FALSE ERROR", marks.join("\n")), |why| ("missed", why));
        println!("--- {what}: {}:{line}\n-{old}\n+{new}\n{why}", chart.join(file).display());
    }
    println!("kind\tslips\trejected\tmarked\tas errors\tfalse errors");
    let count = |kind: Option<Kind>, test: &dyn Fn(&&Trial) -> bool| {
        trials.iter().filter(|trial| kind.is_none_or(|kind| trial.kind == kind)).filter(test).count()
    };
    for kind in KINDS.map(Some).into_iter().chain([None]) {
        let (slips, rejected) = (count(kind, &|_| true), count(kind, &|it| it.rejection.is_some()));
        let (marked, errors) =
            (rejected - count(kind, &is_missed), count(kind, &|it| it.rejection.is_some() && it.has_error));
        let name = kind.map_or("All".into(), |kind| format!("{kind:?}"));
        println!("{name}\t{slips}\t{rejected}\t{marked}\t{errors}\t{}", count(kind, &is_false));
    }
    let rejected = count(None, &|it| it.rejection.is_some());
    ensure!(rejected > 0, "no slip was rejected");
    ensure!(count(None, &is_false) == 0, "yamlens was wrong about a chart");
    ensure!(
        1.0 - count(None, &is_missed) as f64 / rejected as f64 >= MIN_FOUND,
        "too few of the rejected slips were marked"
    );
    Ok(())
}
