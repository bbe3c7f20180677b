//! Counts the charts that are not at hand, so that silence about their values does not pass for a clean bill.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;
use yamlens_analysis::{Project, printable, without_url_credentials};
use yamlens_deploy::{WantedChart, wanted_charts};
use yamlens_workspace::{FileId, Lookup, RemoteChart};

/// How many charts a line names.
const MAX_NAMED: usize = 3;

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct MissingChart {
    name: String,
    version: String,
    url: String,
    needs: Need,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Need {
    Fetch,
    /// It is in another Git repository.
    Mirror,
}

/// The remote charts of the deployments that read these files, at hand or not.
pub(super) fn wanted_by(files: &[PathBuf], project: &Project) -> Vec<WantedChart> {
    let files: Vec<FileId> = files.iter().map(|file| FileId::new(file)).collect();
    wanted_charts(&files, &Lookup::new(project, &project.snapshot()))
}

pub(super) fn of(files: &[PathBuf], project: &Project) -> Vec<MissingChart> {
    let missing = wanted_by(files, project).into_iter().filter(|wanted| !wanted.is_at_hand());
    let described = missing.map(|WantedChart { chart, .. }| MissingChart {
        name: chart.name().into(),
        version: chart.digest().unwrap_or(chart.version()).into(),
        url: without_url_credentials(chart.url()),
        needs: if matches!(chart, RemoteChart::Git { .. }) { Need::Mirror } else { Need::Fetch },
    });
    described.collect::<BTreeSet<_>>().into_iter().collect()
}

/// A line for each thing that would bring charts to hand.
pub(super) fn lines(missing: &[MissingChart]) -> String {
    let remedies = [
        (Need::Fetch, "run `yamlens fetch`"),
        (Need::Mirror, "name a checkout of the Git repository under `[mirrors]` in yamlens.toml"),
    ];
    let mut lines = String::new();
    for (need, remedy) in remedies {
        let mut names: Vec<&str> = missing.iter().filter(|it| it.needs == need).map(|it| it.name.as_str()).collect();
        names.dedup();
        let more =
            if names.len() > MAX_NAMED { format!(" and {} more", names.len() - MAX_NAMED) } else { String::new() };
        names.truncate(MAX_NAMED);
        if !names.is_empty() {
            lines += &format!("No chart to check the values of {}{more}: {remedy}.\n", printable(&names.join(", ")));
        }
    }
    lines
}
