//! Runs Kustomize, Flux, OpenTofu and the API server on cases.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::case::{Case, FLUX_FILE, Pipeline, RESOURCES_FILE};
use crate::recordings::{Verdict, rejected};
use crate::{api_server, tools};

/// What a tool has printed, or why it has failed.
type Output = Result<String, String>;

pub(super) struct Judges {
    kustomize: PathBuf,
    flux: PathBuf,
    tofu: PathBuf,
    /// By the case, as JSON.
    verdicts: BTreeMap<String, Verdict>,
    /// Where they are kept between runs.
    file: Option<PathBuf>,
}

impl Judges {
    pub(super) fn install(file: Option<PathBuf>) -> Result<Self> {
        let kept = file.as_ref().filter(|file| file.exists()).map(fs::read).transpose()?;
        Ok(Self {
            kustomize: tools::kustomize()?,
            flux: tools::flux()?,
            tofu: tools::opentofu()?,
            verdicts: kept.map(|json| serde_json::from_slice(&json)).transpose()?.unwrap_or_default(),
            file,
        })
    }

    pub(super) fn verdicts(&mut self, cases: &[Case]) -> Result<Vec<Verdict>> {
        let keys: Vec<String> = cases.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
        let new: BTreeMap<_, _> = keys.iter().zip(cases).filter(|(key, _)| !self.verdicts.contains_key(*key)).collect();
        let outputs: Vec<Output> = new.values().map(|case| self.output(case)).collect::<Result<_>>()?;

        let manifests = new.values().zip(&outputs).filter(|(case, _)| case.pipeline.ends_in_cluster());
        let refusals = refusals(manifests.flat_map(|(_, output)| output.as_deref()).flat_map(documents).collect())?;
        for ((key, case), output) in new.into_iter().zip(&outputs) {
            self.verdicts.insert(key.clone(), verdict(case, output, &refusals));
        }
        if let Some(file) = &self.file {
            fs::write(file, serde_json::to_vec(&self.verdicts)?)?;
        }
        Ok(keys.iter().map(|key| self.verdicts[key].clone()).collect())
    }

    fn output(&self, case: &Case) -> Result<Output> {
        let scratch = tempfile::tempdir()?;
        let top = scratch.path();
        case.write(top)?;
        let build = |folder: &str| run(command(&self.kustomize, top).args(["build", folder]), "");
        let output = match &case.pipeline {
            Pipeline::Kustomize { folder } => build(folder),
            Pipeline::Envsubst { folder, variables } => match build(folder)? {
                Ok(built) => run(command(&self.flux, top).arg("envsubst").envs(variables.iter().cloned()), &built),
                failure => Ok(failure),
            },
            Pipeline::FluxBuild { folder } => {
                let options = ["--dry-run", "--path", folder, "--kustomization-file", FLUX_FILE];
                run(command(&self.flux, top).args(["build", "kustomization", "apps"]).args(options), "")
            }
            Pipeline::Manifest | Pipeline::Flink => self.evaluate("local.text", top),
            Pipeline::Tofu(expression) => self.evaluate(expression, top),
        };
        Ok(output?.map_err(|reason| reason.replace(&*top.to_string_lossy(), ".")))
    }

    fn evaluate(&self, expression: &str, module: &Path) -> Result<Output> {
        fs::write(module.join(RESOURCES_FILE), "")?;
        let mut tofu = command(&self.tofu, module);
        let answer = run(tofu.args(["console", "-no-color"]), &format!("jsonencode({expression})\n"))?;
        // The console prints a string in quotes, with its own escapes for a template's marks.
        let text = |answer: String| {
            let unescaped = answer.replace("$${", "${").replace("%%{", "%{");
            let json: String = serde_json::from_str(&unescaped).map_err(|_| answer)?;
            Ok(serde_json::from_str(&json).unwrap_or(json))
        };
        Ok(answer.and_then(text))
    }
}

/// With nothing of the user's settings, no cluster, and no `git` to fetch with.
fn command(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear().env("HOME", folder).env("TF_CLI_CONFIG_FILE", RESOURCES_FILE);
    command
}

fn run(command: &mut Command, input: &str) -> Result<Output> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, input)?;
    let done = command.stdin(file.reopen()?).output()?;
    let reason = || String::from_utf8_lossy(&done.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(if done.status.success() { Ok(String::from_utf8_lossy(&done.stdout).into()) } else { Err(reason()) })
}

fn documents(output: &str) -> impl Iterator<Item = &str> {
    output.split("\n---\n").filter(|document| !document.trim().is_empty())
}

/// Why the API server refuses each of the documents that it does.
fn refusals(documents: BTreeSet<&str>) -> Result<BTreeMap<&str, String>> {
    if documents.is_empty() {
        return Ok(BTreeMap::new());
    }
    let reasons = api_server::rejections(&documents.iter().map(|text| format!("{text}\n")).collect::<Vec<_>>())?;
    Ok(documents.into_iter().zip(reasons).filter_map(|(document, reason)| Some((document, reason?))).collect())
}

fn verdict(case: &Case, output: &Output, refusals: &BTreeMap<&str, String>) -> Verdict {
    let text = match output {
        Ok(text) => text,
        Err(reason) => return rejected(reason),
    };
    let is_lost = case.meant.as_ref().is_some_and(|meant| !text.contains(meant));
    match documents(text).find_map(|document| refusals.get(document)) {
        Some(reason) => rejected(reason),
        None if is_lost && matches!(case.pipeline, Pipeline::Flink) => Verdict::Rejected("no line has the key".into()),
        None if is_lost => Verdict::Changed,
        None => Verdict::Accepted,
    }
}
