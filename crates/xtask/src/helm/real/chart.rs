//! A scratch copy of a real chart, with what Helm and yamlens make of it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tempfile::TempDir;
use yamlens_analysis::Files;

use crate::helm::survey::Disk;

pub(super) struct Chart(TempDir);

/// The documents that Helm prints, or why it stops.
pub(super) type Rendering = Result<BTreeSet<String>, String>;

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Finding {
    pub path: String,
    pub line: usize,
    pub severity: String,
    pub message: String,
}

#[derive(Deserialize)]
struct Report {
    findings: BTreeSet<Finding>,
}

impl Chart {
    /// Helm may try to fetch what a schema refers to. So schemas are left out, as are all values but the defaults.
    pub(super) fn copy_of(original: &Path) -> Result<Self> {
        let chart = Self(tempfile::tempdir()?);
        let walk = ignore::WalkBuilder::new(original).standard_filters(false).build().flatten();
        for path in walk.map(ignore::DirEntry::into_path).filter(|path| path.is_file()) {
            let name = path.strip_prefix(original)?;
            let is_yaml = name.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
            let needed = ["Chart.yaml", "values.yaml", "requirements.yaml", "templates", "charts", "files"];
            if !name.ends_with("values.schema.json") && (!is_yaml || needed.iter().any(|it| name.starts_with(it))) {
                fs::create_dir_all(chart.path(name).parent().context("a file has a folder")?)?;
                fs::copy(&path, chart.path(name))?;
            }
        }
        Ok(chart)
    }

    pub(super) fn path(&self, name: &Path) -> PathBuf {
        self.0.path().join(name)
    }

    /// The values, the helpers, and the templates that have printed one of these documents.
    pub(super) fn files_in_use(&self, documents: &BTreeSet<String>) -> Vec<PathBuf> {
        let is_used = |name: &&Path| {
            let source = format!("/{}\n", name.display());
            name.extension().is_some_and(|ending| ending == "tpl") || documents.iter().any(|it| it.contains(&source))
        };
        let templates = Disk.list(&self.path(Path::new("templates")), true);
        let names = templates.iter().filter_map(|path| path.strip_prefix(self.0.path()).ok());
        names.filter(is_used).chain([Path::new("values.yaml")]).map(PathBuf::from).collect()
    }

    pub(super) fn render(&self, helm: &Path) -> Result<Rendering> {
        let arguments = ["template", ".", "--kube-version", "1.34.0", "--skip-schema-validation"];
        let done = Command::new(helm).args(arguments).current_dir(&self.0).output()?;
        if !done.status.success() {
            return Ok(Err(String::from_utf8_lossy(&done.stderr).split_whitespace().collect::<Vec<_>>().join(" ")));
        }
        let has_content =
            |text: &&str| text.lines().any(|it| !matches!(it.trim(), "" | "---") && !it.trim().starts_with('#'));
        let printed = String::from_utf8_lossy(&done.stdout);
        Ok(Ok(printed.split("\n---\n").filter(has_content).map(|text| format!("{}\n", text.trim_end())).collect()))
    }

    /// Its errors and warnings.
    pub(super) fn check(&self, yamlens: &Path) -> Result<BTreeSet<Finding>> {
        let done = Command::new(yamlens).args(["check", "--format", "json"]).current_dir(&self.0).output()?;
        ensure!(matches!(done.status.code(), Some(0 | 1)), "yamlens failed: {}", String::from_utf8_lossy(&done.stderr));
        Ok(serde_json::from_slice::<Report>(&done.stdout)?.findings)
    }
}
