//! Renders a generated chart, and sets the two verdicts on each probe side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::generate::{Chart, OVERRIDES, Probe};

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

pub(super) struct Judge {
    pub helm: PathBuf,
    pub yamlens: PathBuf,
    pub tally: Tally,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    path: String,
    line: usize,
    severity: String,
    rule: String,
    message: String,
}

/// What became of the probes, by name.
#[derive(Default)]
struct Rendered {
    /// Helm could not read its own output, or yamlens finds an error in it.
    rejected: BTreeSet<String>,
    /// A function refused its argument, so there is no output to judge.
    failed: BTreeSet<String>,
    texts: BTreeMap<String, String>,
}

impl Finding {
    fn concerns(&self, probe: &Probe, chart: &Chart) -> bool {
        let line = chart.files.get(&self.path).and_then(|text| text.lines().nth(self.line - 1)).unwrap_or_default();
        self.path == probe.template || line.trim_start().starts_with(&format!("{}:", probe.name))
    }
}

impl Judge {
    pub(super) fn compare(&mut self, seed: u64, chart: &Chart) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("top");
        for (name, text) in &chart.files {
            fs::create_dir_all(folder.join(name).parent().context("a file has a folder")?)?;
            fs::write(folder.join(name), text)?;
        }
        let findings = self.check(&folder, &[])?;
        let (by_default, overridden) = (self.render(&folder, chart, false)?, self.render(&folder, chart, true)?);
        self.check(&folder, &["--fix"])?;
        let fixed = self.render(&folder, chart, false)?;

        for probe in &chart.probes {
            let tell = |what: &str| println!("--- {what}, seed {seed}: {}", probe.description);
            let runs = [(&by_default, false)].into_iter().chain(probe.is_overridden.then_some((&overridden, true)));
            for (rendered, with_overrides) in runs.filter(|(rendered, _)| !rendered.failed.contains(&probe.name)) {
                let own =
                    findings.iter().filter(|it| it.concerns(probe, chart) && (it.path == OVERRIDES) == with_overrides);
                let is_rejected = rendered.rejected.contains(&probe.name);
                let is_reported = own.clone().any(|finding| finding.severity == "error");
                self.tally.verdicts += 1;
                self.tally.rejected += usize::from(is_rejected);
                self.tally.found += usize::from(is_rejected && is_reported);
                self.tally.false_errors += usize::from(is_reported && !is_rejected);
                if is_rejected != is_reported {
                    tell(if is_rejected { "missed" } else { "FALSE ERROR" });
                }
                // What a changed value is said to become must be in the output, unless it was cut, encoded or left out.
                let is_verbatim =
                    !["b64enc", "trunc", "replace", "if ", "with "].iter().any(|it| probe.description.contains(it));
                let output = rendered.texts.get(&probe.name).filter(|_| is_verbatim);
                for (finding, output) in own.filter(|finding| finding.rule == "changed-by-helm").zip(output) {
                    let is_there =
                        finding.message.split('`').skip(3).step_by(2).take(2).any(|text| output.contains(text));
                    self.tally.changes += 1;
                    self.tally.false_changes += usize::from(!is_there);
                    if !is_there {
                        tell(&format!("FALSE CHANGE ({})", finding.message));
                    }
                }
            }
            let is_fine = |run: &Rendered| !run.rejected.contains(&probe.name) && !run.failed.contains(&probe.name);
            self.tally.cured += usize::from(!is_fine(&by_default) && is_fine(&fixed));
            if is_fine(&by_default) && !is_fine(&fixed) {
                self.tally.broken += 1;
                tell("BROKEN BY A FIX");
            }
        }
        Ok(())
    }

    fn check(&self, folder: &Path, options: &[&str]) -> Result<Vec<Finding>> {
        let done = Command::new(&self.yamlens)
            .args(["check", "--format", "json"])
            .args(options)
            .current_dir(folder)
            .output()?;
        ensure!(matches!(done.status.code(), Some(0 | 1)), "yamlens failed: {}", String::from_utf8_lossy(&done.stderr));
        Ok(serde_json::from_slice::<Report>(&done.stdout)?.findings)
    }

    /// Helm stops at the first template that fails, so each such one is set aside for the next try.
    fn render(&self, folder: &Path, chart: &Chart, with_overrides: bool) -> Result<Rendered> {
        let (output, mut rendered, mut set_aside) = (tempfile::tempdir()?, Rendered::default(), Vec::new());
        loop {
            let mut helm = Command::new(&self.helm);
            helm.args(["template", ".", "--output-dir"]).arg(output.path()).current_dir(folder);
            let done = helm.args(if with_overrides { &["-f", OVERRIDES][..] } else { &[] }).output()?;
            if done.status.success() {
                break;
            }
            let error = String::from_utf8_lossy(&done.stderr);
            let probe = chart.probes.iter().find(|probe| error.contains(&format!("/{}.yaml", probe.name)));
            let probe = probe.with_context(|| format!("helm failed: {error}"))?;
            let list = if error.contains("YAML parse error") { &mut rendered.rejected } else { &mut rendered.failed };
            list.insert(probe.name.clone());
            let path = folder.join(&probe.template);
            set_aside.push((fs::read(&path)?, path.clone()));
            fs::remove_file(path)?;
        }
        set_aside.into_iter().try_for_each(|(text, path)| fs::write(path, text))?;

        let manifests = tempfile::tempdir()?;
        for probe in &chart.probes {
            if let Ok(text) = fs::read_to_string(output.path().join("top").join(&probe.template)) {
                fs::write(manifests.path().join(format!("{}.yaml", probe.name)), &text)?;
                rendered.texts.insert(probe.name.clone(), text);
            }
        }
        let errors = self.check(manifests.path(), &[])?.into_iter().filter(|finding| finding.severity == "error");
        rendered.rejected.extend(errors.map(|finding| finding.path.replace(".yaml", "")));
        Ok(rendered)
    }
}
