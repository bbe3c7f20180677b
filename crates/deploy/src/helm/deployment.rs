//! A chart with its defaults, as a deployment in the graph.

use std::sync::Arc;

use yamlens_consumers::chart::dependencies::Dependencies;
use yamlens_model::usage::Role;
use yamlens_workspace::{FileId, Lookup, Query, archive_around};

use super::render::{Release, render};
use crate::index::Input;
use crate::rendered::Rendered;

pub fn render_defaults(chart: FileId, lookup: &Lookup<'_>) -> Rendered {
    render(&Release { is_on_cluster: true, ..Release::new(chart.path()) }, lookup)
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
            let own = ["Chart.yaml", "values.yaml"].map(|name| folder.join(name));
            let templates = ["templates", "crds"].into_iter().flat_map(|name| lookup.list(&folder.join(name), true));
            inputs.extend(
                own.into_iter().chain(templates).map(|file| Input { file: FileId::new(&file), role: Role::Chart }),
            );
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
