//! Has real Helm render each probe of a generated chart.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::generate::Probe;
use crate::recordings::Texts;

pub(super) enum Output {
    Manifest(String),
    /// Helm could not read its own output.
    NotYaml,
    /// A function refused its argument, so there is no output to judge.
    Failed,
}

/// Each probe's output, by its name. Helm stops at the first template that fails, so that is removed for the next try.
pub(super) fn render(helm: &Path, files: &Texts, probes: &[Probe], flags: &[&str]) -> Result<BTreeMap<String, Output>> {
    let (chart, manifests) = (tempfile::tempdir()?, tempfile::tempdir()?);
    super::fixes::render::write(chart.path(), files)?;
    let mut outputs = BTreeMap::new();
    loop {
        let mut command = Command::new(helm);
        command.args(["template", ".", "--output-dir"]).arg(manifests.path()).args(flags).current_dir(&chart);
        let done = command.output()?;
        if done.status.success() {
            break;
        }
        let error = String::from_utf8_lossy(&done.stderr);
        let probe = probes.iter().find(|probe| error.contains(&format!("/{}.yaml", probe.name)));
        let probe = probe.with_context(|| format!("helm failed: {error}"))?;
        outputs.insert(
            probe.name.clone(),
            if error.contains("YAML parse error") { Output::NotYaml } else { Output::Failed },
        );
        fs::remove_file(chart.path().join(&probe.template))?;
    }
    for probe in probes {
        if !outputs.contains_key(&probe.name) {
            let text = fs::read_to_string(manifests.path().join("top").join(&probe.template))?;
            outputs.insert(probe.name.clone(), Output::Manifest(text));
        }
    }
    Ok(outputs)
}
