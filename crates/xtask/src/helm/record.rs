//! Records what real Helm prints for the charts in `tests/recordings/charts`, with each line of their `flags.txt`.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use crate::tools;

/// The same as in the `yamlens.toml` beside the charts.
const KUBERNETES_VERSION: &str = "1.34.0";

pub(super) fn run(helm: &Path) -> Result<()> {
    let kubectl = tools::conda("kubectl", &["kubernetes-client"])?.join("bin/kubectl");
    for entry in fs::read_dir(tools::root().join("tests/recordings/charts"))? {
        let chart = entry?.path();
        if chart.is_dir() {
            let mut runs = Vec::new();
            for flags in fs::read_to_string(chart.join("flags.txt"))?.lines() {
                runs.push(json!({ "flags": flags, "objects": objects(helm, &kubectl, &chart, flags)? }));
            }
            fs::write(chart.with_extension("json"), format!("{:#}\n", Value::Array(runs)))?;
        }
    }
    Ok(())
}

/// The objects as kubectl reads them. `None` if Helm refuses.
fn objects(helm: &Path, kubectl: &Path, chart: &Path, flags: &str) -> Result<Option<Vec<Value>>> {
    let flags = flags.split_whitespace().map(|flag| if flag == "--name" { "--name-template" } else { flag });
    let mut command = Command::new(helm);
    let done = command
        .args(["template", ".", "--kube-version", KUBERNETES_VERSION])
        .args(flags)
        .current_dir(chart)
        .output()?;
    if !done.status.success() {
        return Ok(None);
    }
    let mut manifests = tempfile::tempfile()?;
    manifests.write_all(&done.stdout)?;
    manifests.rewind()?;
    let as_json = ["patch", "--local", "--type=merge", "-p={}", "-o=json", "-f=-"];
    let printed = tools::output(Command::new(kubectl).args(as_json).stdin(manifests))?;
    Ok(Some(serde_json::Deserializer::from_str(&printed).into_iter().collect::<Result<_, _>>()?))
}
