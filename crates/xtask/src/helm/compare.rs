//! Sets the findings on each probe of generated charts beside the verdict of Helm and an API server.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use anyhow::Result;

use super::generate::{self, Chart, OVERRIDES, Probe};
use super::render::{Output, render};
use crate::api_server;
use crate::recordings::{self, Case, Checked, Finding, Part, Recording, Texts, Verdict, rejected};

#[derive(Default)]
pub(super) struct Tally {
    pub verdicts: usize,
    pub rejected: usize,
    pub found: usize,
    pub false_errors: usize,
    pub changes: usize,
    pub false_changes: usize,
    pub cured: usize,
    pub broken: usize,
}

/// What Helm makes of a chart's probes with one set of values.
struct Run {
    before: BTreeMap<String, Output>,
    after_fixes: BTreeMap<String, Output>,
}

/// One chart, with all that was made of it.
struct Trial {
    name: String,
    chart: Chart,
    findings: Vec<Finding>,
    fixed_files: Texts,
    by_default: Run,
    overridden: Run,
}

/// Why the API server refuses each manifest that it does.
type Refusals = BTreeMap<String, String>;

pub(super) fn run(helm: &Path, yamlens: &Path, seeds: Range<u64>) -> Result<(Tally, Vec<Recording>)> {
    let trials: Vec<Trial> = seeds.map(|seed| Trial::run(helm, yamlens, seed)).collect::<Result<_>>()?;
    let refusals = refusals(&trials)?;
    let (mut tally, mut recordings) = (Tally::default(), Vec::new());
    for trial in trials {
        let mut cases = Vec::new();
        for probe in &trial.chart.probes {
            let (name, key) = (format!("{}/{}", trial.name, probe.name), probe.name.clone());
            let part =
                Part::Template { path: probe.template.clone(), key: key.clone(), except: vec![OVERRIDES.into()] };
            cases.extend(trial.compare(name.clone(), part, probe, &trial.by_default, &refusals, &mut tally));
            if probe.is_overridden {
                let (name, part) = (format!("{name}-overridden"), Part::Value { path: OVERRIDES.into(), key });
                cases.extend(trial.compare(name, part, probe, &trial.overridden, &refusals, &mut tally));
            }
        }
        recordings.push(Recording { name: trial.name, files: trial.chart.files, cases });
    }
    Ok((tally, recordings))
}

fn refusals(trials: &[Trial]) -> Result<Refusals> {
    let runs = trials.iter().flat_map(|trial| [&trial.by_default, &trial.overridden]);
    let mut manifests = BTreeSet::new();
    for output in runs.flat_map(|run| run.before.values().chain(run.after_fixes.values())) {
        if let Output::Manifest(text) = output {
            manifests.insert(text.clone());
        }
    }
    let manifests: Vec<String> = manifests.into_iter().collect();
    let reasons = api_server::rejections(&manifests)?;
    Ok(manifests.into_iter().zip(reasons).filter_map(|(text, why)| Some((text, why?))).collect())
}

fn verdict(output: &Output, refusals: &Refusals) -> Option<Verdict> {
    match output {
        Output::Manifest(text) => Some(refusals.get(text).map_or(Verdict::Accepted, |why| rejected(why))),
        Output::NotYaml => Some(rejected("Helm's output is not YAML")),
        Output::Failed => None,
    }
}

impl Trial {
    fn run(helm: &Path, yamlens: &Path, seed: u64) -> Result<Self> {
        let chart = generate::chart(seed);
        let check = |flags: &[&str]| -> Checked { recordings::check(yamlens, &[&chart.files], flags).remove(0) };
        let (findings, fixed_files) = (check(&[]).findings, check(&["--fix"]).files);
        let run = |flags: &[&str]| -> Result<Run> {
            let before = render(helm, &chart.files, &chart.probes, flags)?;
            Ok(Run { before, after_fixes: render(helm, &fixed_files, &chart.probes, flags)? })
        };
        let (by_default, overridden) = (run(&[])?, run(&["-f", OVERRIDES])?);
        Ok(Self { name: format!("charts-{seed}"), chart, findings, fixed_files, by_default, overridden })
    }

    /// `None` if there is no output to judge.
    fn compare(
        &self,
        name: String,
        part: Part,
        probe: &Probe,
        run: &Run,
        refusals: &Refusals,
        tally: &mut Tally,
    ) -> Option<Case> {
        let before = verdict(&run.before[&probe.name], refusals)?;
        let tell = |what: &str| println!("--- {what}: {name}, {before:?}: {}", probe.description);
        let own: Vec<&Finding> = self.findings.iter().filter(|it| part.has_finding(it, &self.chart.files)).collect();
        tally.verdicts += 1;
        if before != Verdict::Accepted {
            tally.rejected += 1;
            tally.found += usize::from(!own.is_empty());
            if own.is_empty() {
                tell("missed");
            }
        } else if own.iter().any(|finding| finding.severity == "error") {
            tally.false_errors += 1;
            tell("FALSE ERROR");
        }

        // What a changed value is said to become must be in the output, unless it was cut, encoded or left out.
        let is_verbatim =
            !["b64enc", "trunc", "replace", "if ", "with "].iter().any(|it| probe.description.contains(it));
        if is_verbatim && let Output::Manifest(output) = &run.before[&probe.name] {
            for finding in own.iter().filter(|finding| finding.rule == "changed-by-helm") {
                tally.changes += 1;
                if !finding.message.split('`').skip(3).step_by(2).take(2).any(|text| output.contains(text)) {
                    tally.false_changes += 1;
                    tell(&format!("FALSE CHANGE ({})", finding.message));
                }
            }
        }

        let mut harmless_edits = Vec::new();
        if verdict(&run.after_fixes[&probe.name], refusals) == Some(Verdict::Accepted) {
            tally.cured += usize::from(before != Verdict::Accepted);
            harmless_edits.push(part.edits(&self.chart.files, &self.fixed_files));
        } else if before == Verdict::Accepted {
            tally.broken += 1;
            tell("BROKEN BY A FIX");
        }
        Some(Case { name, part, verdict: Some(before), harmless_edits })
    }
}
