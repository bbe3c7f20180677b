//! A chart with its defaults, as a deployment in the graph.

use std::ffi::OsStr;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_consumers::chart::dependencies::Dependencies;
use yamlens_consumers::chart::layout::{CHART_FILE, VALUES_FILE};
use yamlens_consumers::chart::values;
use yamlens_model::endings::is_yaml_file;
use yamlens_model::usage::Role;
use yamlens_workspace::{FileId, Lookup, Query, archive_around};

use super::render::{Release, render};
use super::templates::Templates;
use crate::input::Input;
use crate::rendered::Rendered;

/// The folder of the chart that a file describes, if it is a Chart.yaml and the chart is no library.
pub fn installable_chart(file: FileId, lookup: &Lookup<'_>) -> Option<FileId> {
    (file.ends_with(CHART_FILE) && *lookup.get(&IsInstallable(file)))
        .then(|| FileId::new(file.parent().unwrap_or(&file)))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct IsInstallable(FileId);

impl Query for IsInstallable {
    type Value = bool;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        values::in_file(self.0.to_path_buf(), lookup).text_at("type") != Some("library")
    }

    fn is_unchanged(old: &bool, new: &bool) -> bool {
        old == new
    }
}

pub fn render_defaults(chart: FileId, lookup: &Lookup<'_>) -> Rendered {
    let kubernetes_version = lookup.kubernetes_version(&chart.join(CHART_FILE));
    render(&Release { is_on_cluster: true, kubernetes_version, ..Release::new(chart.path()) }, lookup)
}

/// The files of a chart and of its dependencies in the workspace, whether or not those are switched on.
pub fn inputs_of_chart(chart: FileId, lookup: &Lookup<'_>) -> Arc<Vec<Input>> {
    lookup.get(&InputsOfChart(chart))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct InputsOfChart(FileId);

impl Query for InputsOfChart {
    type Value = Vec<Input>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Input> {
        let (mut folders, mut inputs) = (vec![self.0], Vec::new());
        let mut next = 0;
        while let Some(folder) = folders.get(next).copied() {
            next += 1;
            let own = [CHART_FILE, VALUES_FILE].map(|name| folder.join(name));
            let templates = ["templates", "crds"].into_iter().flat_map(|name| lookup.list(&folder.join(name), true));
            inputs.extend(
                own.into_iter().chain(templates).map(|file| Input { file: FileId::new(&file), role: Role::Chart }),
            );
            inputs.extend(data_files(folder, lookup).into_iter().map(|file| Input { file, role: Role::Data }));
            for dependency in &Dependencies::of(&folder, lookup).all {
                let inner = FileId::new(&dependency.folder);
                if archive_around(&inner).is_none() && !folders.contains(&inner) {
                    folders.push(inner);
                }
            }
        }
        inputs
    }

    fn is_unchanged(old: &Vec<Input>, new: &Vec<Input>) -> bool {
        old == new
    }
}

/// The YAML files that a chart may read through `.Files`: those of which a template names the top folder or the name.
fn data_files(chart: FileId, lookup: &Lookup<'_>) -> Vec<FileId> {
    let templates = Templates::of(&chart, lookup);
    let texts = || templates.manifests.iter().chain(&templates.others).map(|template| &template.text);
    if !texts().any(|text| text.contains(".Files")) {
        return Vec::new();
    }
    let mut is_named = FxHashMap::default();
    let mut may_be_read = |top: &OsStr| {
        let quoted = format!("\"{}", top.display());
        !["templates", "charts", CHART_FILE, VALUES_FILE].iter().any(|own| top == *own)
            && *is_named
                .entry(top.to_owned())
                .or_insert_with(|| texts().any(|text| text.contains(&quoted) || text.contains("Glob \"*")))
    };
    let mut files = lookup.list(&chart, true);
    files.retain(|file| {
        is_yaml_file(file) && file.strip_prefix(&*chart).is_ok_and(|it| it.iter().next().is_some_and(&mut may_be_read))
    });
    files.iter().map(|file| FileId::new(file)).collect()
}
