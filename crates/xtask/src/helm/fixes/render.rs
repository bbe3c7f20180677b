//! Has real Helm render every try of a chart at once.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::generate::{Try, VALUES_FILES};
use crate::tools;

#[derive(Deserialize, PartialEq)]
pub(super) struct Output {
    pub text: String,
    /// As Helm's own parser reads the text. It has the key `Error` if it cannot.
    pub data: Value,
}

/// For each values file, the output of each try.
pub(super) type Outputs = Vec<Vec<Output>>;

/// Helm stops at the first manifest that is no YAML. So the tries become named templates, which one manifest quotes.
pub(super) fn render(helm: &Path, files: &BTreeMap<String, String>, tries: &[Try]) -> Result<Outputs> {
    let mut files = files.clone();
    // Helm removes what Go prints for a missing value, but only once a whole manifest is rendered.
    let mut driver = String::new();
    for attempt in tries {
        let hidden = format!("templates/_{}.tpl", attempt.name);
        let text = files.remove(&attempt.template()).context("a try has a template")?;
        files.insert(hidden.clone(), text.replace("BasePath \"/", "BasePath \"/_").replace(".yaml\")", ".tpl\")"));
        driver += &format!("{{{{ $text := include \"top/{hidden}\" . | replace \"<no value>\" \"\" }}}}");
        driver += "# output: {{ dict \"text\" $text \"data\" (fromYaml $text) | toJson }}\n";
    }
    files.insert("templates/all.yaml".into(), driver + "kind: List\n");
    let scratch = tempfile::tempdir()?;
    write(scratch.path(), &files)?;

    let outputs_under = |values: &&str| {
        let printed = tools::output(Command::new(helm).args(["template", ".", "-f", values]).current_dir(&scratch))?;
        let outputs = printed.lines().filter_map(|line| line.strip_prefix("# output: "));
        let outputs = outputs.map(serde_json::from_str).collect::<Result<Vec<Output>, _>>()?;
        anyhow::ensure!(outputs.len() == tries.len(), "Helm printed {} of {} tries", outputs.len(), tries.len());
        Ok(outputs)
    };
    VALUES_FILES.iter().map(outputs_under).collect()
}

pub(crate) fn write(folder: &Path, files: &BTreeMap<String, String>) -> Result<()> {
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().context("a file has a folder")?)?;
        fs::write(folder.join(name), text)?;
    }
    Ok(())
}
