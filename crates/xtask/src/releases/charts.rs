//! Packages real charts from their checkouts, with no network.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use super::hosts::Hosts;
use crate::tools;
use crate::yaml::documents;

/// Copies of the given charts, by name. They lie in the web server's `sources`, where their schemas are served.
pub(super) struct Charts(BTreeMap<String, PathBuf>);

impl Charts {
    pub(super) fn prepare(given: &[PathBuf], hosts: &Hosts) -> Result<Self> {
        let sources = hosts.web_folder().join("sources");
        fs::create_dir_all(&sources)?;
        let (mut charts, mut moved) = (BTreeMap::new(), Vec::new());
        for folder in given {
            let name = description(folder)?["name"].as_str().context("a chart has no name")?.to_owned();
            tools::run(Command::new("cp").arg("-RL").arg(folder).arg(sources.join(&name)))?;
            let schema = fs::read_to_string(folder.join("values.schema.json")).unwrap_or_default();
            let schema: Json = serde_json::from_str(&schema).unwrap_or_default();
            if let Some(base) = schema["$id"].as_str().and_then(|id| id.strip_suffix("values.schema.json")) {
                moved.push((base.to_owned(), format!("{}/sources/{name}/", hosts.web)));
            }
            charts.insert(name.clone(), sources.join(name));
        }
        // Helm downloads what a schema refers to, so each published schema gets its address on the web server.
        for folder in charts.values() {
            let Ok(mut text) = fs::read_to_string(folder.join("values.schema.json")) else { continue };
            moved.iter().filter(|(from, _)| from.contains("://")).for_each(|(from, to)| text = text.replace(from, to));
            ensure!(
                !text.contains("\"$ref\": \"https:"),
                "{} refers to a schema that no given chart has",
                folder.display()
            );
            fs::write(folder.join("values.schema.json"), text)?;
        }
        let charts = Self(charts);
        charts.0.values().try_for_each(|folder| charts.add_dependencies(folder))?;
        Ok(charts)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// A remote dependency is taken from among the given charts, whatever its version, and is left out if none has
    /// its name.
    fn add_dependencies(&self, folder: &Path) -> Result<()> {
        let mut own = description(folder)?;
        let Some(listed) = own["dependencies"].as_array() else { return Ok(()) };
        let mut kept = Vec::new();
        for mut dependency in listed.clone() {
            let name = dependency["name"].as_str().unwrap_or_default().to_owned();
            if let Some(source) = self.0.get(&name) {
                fs::create_dir_all(folder.join("charts"))?;
                tools::run(Command::new("cp").arg("-R").arg(source).arg(folder.join("charts")))?;
                dependency["version"] = description(source)?["version"].take();
            }
            if folder.join("charts").join(&name).exists() {
                kept.push(dependency);
            }
        }
        own["dependencies"] = kept.into();
        _ = fs::remove_file(folder.join("Chart.lock"));
        Ok(fs::write(folder.join("Chart.yaml"), own.to_string())?)
    }

    /// A checkout has one version of a chart, so it is packaged under the version that a release asks for.
    pub(super) fn package(&self, name: &str, version: &str, into: &Path, hosts: &Hosts) -> Result<PathBuf> {
        tools::output(hosts.helm().arg("package").arg(&self.0[name]).args(["--version", version, "-d"]).arg(into))?;
        Ok(into.join(format!("{name}-{version}.tgz")))
    }
}

fn description(chart: &Path) -> Result<Json> {
    let text =
        fs::read_to_string(chart.join("Chart.yaml")).with_context(|| format!("{} is no chart", chart.display()))?;
    documents(&text).into_iter().next().context("its Chart.yaml is empty")
}
