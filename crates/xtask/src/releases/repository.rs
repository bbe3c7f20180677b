//! Finds the HelmReleases of a Flux repository, by plain reading and without yamlens's graph.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value as Json;

use crate::yaml::documents;

pub(super) struct Release {
    /// From the top of the repository.
    pub file: PathBuf,
    pub text: String,
    pub name: String,
    pub chart: String,
    pub version: String,
    /// The chart's address, which ends in its name.
    pub address: String,
    /// The entries of `patches` with which Flux builds its folder.
    pub patches: Vec<Json>,
}

/// Those that have a file to themselves, with no variable, and that name one version of a chart. Their `valuesFrom` is
/// taken out of the file. So `helm template` can be given exactly what Flux would give it.
pub(super) fn releases(top: &Path) -> Result<Vec<Release>> {
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(top).sort_by_file_path(Path::cmp).build() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|ending| ending == "yaml") {
            let text = fs::read_to_string(&path)?;
            files.push((documents(&text), path, text));
        }
    }
    let mut releases = Vec::new();
    for (objects, path, text) in &files {
        let [object] = &objects[..] else { continue };
        let spec = &object["spec"];
        if object["kind"] != "HelmRelease" || text.contains("${") || !spec["postRenderers"].is_null() {
            continue;
        }
        let reference =
            if spec["chartRef"].is_null() { &spec["chart"]["spec"]["sourceRef"] } else { &spec["chartRef"] };
        let is_source = |it: &&Json| it["kind"] == reference["kind"] && it["metadata"]["name"] == reference["name"];
        let sources = files.iter().filter_map(|(objects, other, _)| Some((objects.iter().find(is_source)?, other)));
        let Some((source, _)) = sources.max_by_key(|(_, other)| other.parent() == path.parent()) else { continue };
        let text_of = |value: &Json| value.as_str().unwrap_or_default().trim_end_matches('/').to_owned();
        let (url, wanted) = (text_of(&source["spec"]["url"]), &spec["chart"]["spec"]);
        let (address, version) = match wanted["chart"].as_str() {
            Some(chart) => (format!("{url}/{chart}"), text_of(&wanted["version"])),
            None => (url, text_of(&source["spec"]["ref"]["tag"])),
        };
        if version.split('.').count() == 3 && !version.contains(['x', '*', '>', '~', '^']) {
            let chart = address.rsplit('/').next().unwrap_or_default().into();
            let (file, name) = (path.strip_prefix(top)?.into(), text_of(&object["metadata"]["name"]));
            let text = without_values_from(text);
            fs::write(path, &text)?;
            let objects = files.iter().flat_map(|(objects, ..)| objects);
            let patches = objects.filter(|it| deploys(it, top, path)).flat_map(patches_of).collect();
            releases.push(Release { file, text, name, chart, version, address, patches });
        }
    }
    Ok(releases)
}

/// Whether an object is a Flux Kustomization whose folder holds a file.
fn deploys(object: &Json, top: &Path, file: &Path) -> bool {
    let holds_it = |folder: &str| file.starts_with(top.join(folder));
    object["kind"] == "Kustomization" && object["spec"]["path"].as_str().is_some_and(holds_it)
}

/// Those of a Flux Kustomization that aim at HelmReleases, with those that it patches into the Kustomizations below it.
fn patches_of(kustomization: &Json) -> Vec<Json> {
    let mut patches = Vec::new();
    for entry in kustomization["spec"]["patches"].as_array().into_iter().flatten() {
        if entry["target"]["kind"] == "HelmRelease" {
            patches.push(entry.clone());
        } else if entry["target"]["kind"] == "Kustomization" {
            patches.extend(documents(entry["patch"].as_str().unwrap_or_default()).iter().flat_map(patches_of));
        }
    }
    patches
}

fn without_values_from(text: &str) -> String {
    let (mut kept, mut is_dropped) = (String::new(), false);
    for line in text.split_inclusive('\n') {
        is_dropped =
            line.trim_end() == "  valuesFrom:" || (is_dropped && (line.starts_with("   ") || line.starts_with("  -")));
        if !is_dropped {
            kept += line;
        }
    }
    kept
}
