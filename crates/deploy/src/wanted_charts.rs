//! The remote charts that some files need, for `yamlens fetch` to get and for the summary to count.

use std::path::Path;

use rustc_hash::FxHashSet;
use yamlens_consumers::chart::dependencies::Dependencies;
use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_consumers::chart::nearby;
use yamlens_workspace::{FileId, Lookup, RemoteChart, archive_around};

use crate::graph;
use crate::release::Chart;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WantedChart {
    pub chart: RemoteChart,
    /// Its settings decide where the copy is.
    pub named_in: FileId,
    pub copy: Option<FileId>,
    /// It is a dependency, and a chart of the workspace is presumed to be the same.
    has_stand_in: bool,
}

impl WantedChart {
    pub fn is_at_hand(&self) -> bool {
        self.copy.is_some() || self.has_stand_in
    }
}

/// The charts of the releases that read any of these files, and the dependencies of their unpacked charts and of each
/// `Chart.yaml` among the files. They are in order. A chart comes once for each file that names it.
pub fn wanted_charts(files: &[FileId], lookup: &Lookup<'_>) -> Vec<WantedChart> {
    let (mut wanted, mut seen) = (Vec::new(), FxHashSet::default());
    let descriptions = files.iter().filter(|file| file.ends_with(CHART_FILE) || file.ends_with("requirements.yaml"));
    let mut charts: Vec<FileId> = descriptions.filter_map(|file| file.parent()).map(FileId::new).collect();
    for file in files {
        for user in graph::users_of(*file, lookup).iter().filter(|user| seen.insert(user.deployment.clone())) {
            for release in graph::releases(&user.deployment, lookup).iter() {
                charts.extend(release.chart.folder());
                if let Chart::Remote { coordinates, copy } = &release.chart {
                    let (chart, named_in) = (coordinates.clone(), release.named_at.file);
                    wanted.push(WantedChart { chart, named_in, copy: *copy, has_stand_in: false });
                }
            }
        }
    }
    let mut seen = FxHashSet::default();
    while let Some(chart) = charts.pop() {
        // A packed chart has all its dependencies with it.
        if archive_around(&chart).is_none() && seen.insert(chart) {
            wanted.extend(dependencies_of(&chart, lookup));
            charts.extend(Dependencies::of(&chart, lookup).all.iter().map(|it| FileId::new(&it.folder)));
        }
    }
    wanted.sort();
    wanted.dedup();
    wanted
}

/// Those that `helm dependency build` would download, unless they are under `charts` already.
fn dependencies_of(folder: &Path, lookup: &Lookup<'_>) -> Vec<WantedChart> {
    let (dependencies, named_in) = (Dependencies::of(folder, lookup), FileId::new(&folder.join(CHART_FILE)));
    let mut wanted = Vec::new();
    for entry in &dependencies.entries {
        let found = dependencies.position(&entry.key).map(|index| &dependencies.all[index]);
        let is_vendored = found.is_some_and(|found| found.folder.parent() == Some(&folder.join("charts")));
        if !is_vendored && let Some(chart) = nearby::remote_chart(entry, folder, lookup) {
            let (copy, has_stand_in) = (lookup.fetched_copy(&chart, &named_in), found.is_some());
            wanted.push(WantedChart { chart, named_in, copy, has_stand_in });
        }
    }
    wanted
}
