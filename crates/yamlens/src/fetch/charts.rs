//! Fetches charts: finds the wanted version, verifies the archive, and stores it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use url::Url;
use yamlens_model::mirrors::Mirrors;
use yamlens_workspace::{MAX_UNPACKED_BYTES, RemoteChart, description_in_archive};

use super::download::host_of;
use super::registry::{self, Registry};
use super::repository::Repository;
use super::{Change, Fetcher, logins, writing, yaml};
use crate::disk::Disk;

/// A chart at the address that it comes from, and the file for its copy.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ChartJob {
    pub source: RemoteChart,
    pub path: PathBuf,
    pub mirrors: Arc<Mirrors>,
}

pub(super) struct Pulled {
    pub version: String,
    /// `None` if the stored copy has the published digest, and so nothing was downloaded.
    pub archive: Option<Vec<u8>>,
}

impl ChartJob {
    /// The host that is asked first.
    pub(crate) fn host(&self) -> Result<String> {
        let url = match self.resolved()? {
            RemoteChart::Oci { url, .. } => registry::api_url(&url)?.0,
            other => Url::parse(other.url()).context("it is no valid URL")?,
        };
        Ok(host_of(&url).into())
    }

    /// A dependency may name its repository as `@name` or `alias:name`, which stands for one that the user has added.
    fn resolved(&self) -> Result<RemoteChart> {
        let url = self.source.url();
        let Some(alias) = url.strip_prefix('@').or(url.strip_prefix("alias:")) else { return Ok(self.source.clone()) };
        let added = logins::added_repositories()?.into_iter().find(|added| added.name == alias);
        let url = added
            .with_context(|| format!("Helm knows no such repository; add it with `helm repo add {alias} URL`"))?
            .url;
        Ok(RemoteChart::in_repository(&self.mirrors.source_of(&url), self.source.name(), self.source.version()))
    }
}

impl Fetcher {
    pub(crate) fn charts(&self, jobs: Vec<ChartJob>) -> Vec<(ChartJob, Result<Change>)> {
        self.progress.inc_length(jobs.len() as u64);
        // The charts of one Helm repository share its index, and the versions of one chart in a registry their token.
        let mut by_address: BTreeMap<String, Vec<(ChartJob, RemoteChart)>> = BTreeMap::new();
        let mut outcomes = Vec::new();
        for job in jobs {
            match job.resolved() {
                Ok(chart) => by_address.entry(chart.url().into()).or_default().push((job, chart)),
                Err(error) => outcomes.push(self.store(job, |_| Err(error))),
            }
        }
        let groups = by_address.into_par_iter().flat_map(|(address, jobs)| match jobs[0].1 {
            RemoteChart::Oci { .. } => self.charts_of_registry(&address, jobs),
            _ => self.charts_of_repository(&address, jobs),
        });
        outcomes.extend(self.pool.install(|| groups.collect::<Vec<_>>()));
        outcomes
    }

    fn charts_of_repository(
        &self,
        address: &str,
        jobs: Vec<(ChartJob, RemoteChart)>,
    ) -> Vec<(ChartJob, Result<Change>)> {
        let repository = Repository::open(address, &self.downloader);
        let fetch = |(job, chart): (ChartJob, RemoteChart)| {
            let mirrors = job.mirrors.clone();
            self.store(job, |stored| match &repository {
                Ok(repository) => repository.pull(chart.name(), chart.version(), &mirrors, stored),
                Err(error) => bail!("{error:#}"),
            })
        };
        jobs.into_par_iter().map(fetch).collect()
    }

    fn charts_of_registry(&self, address: &str, jobs: Vec<(ChartJob, RemoteChart)>) -> Vec<(ChartJob, Result<Change>)> {
        let mut registry = Registry::open(address, &self.downloader);
        let fetch = |(job, chart): (ChartJob, RemoteChart)| {
            self.store(job, |stored| match &mut registry {
                Ok(registry) => registry.pull(chart.version(), chart.digest(), stored),
                Err(error) => bail!("{error:#}"),
            })
        };
        jobs.into_iter().map(fetch).collect()
    }

    /// `pull` gets the bytes of the copy that there is.
    fn store(&self, job: ChartJob, pull: impl FnOnce(Option<&[u8]>) -> Result<Pulled>) -> (ChartJob, Result<Change>) {
        let stored =
            if job.path.is_symlink() { None } else { Disk::default().read_bytes(&job.path, MAX_UNPACKED_BYTES) };
        let outcome = pull(stored.as_deref()).and_then(|pulled| {
            let change = match pulled.archive {
                Some(archive) if Some(&archive) != stored.as_ref() => {
                    verify(&archive, &job.source)?;
                    writing::replace(&job.path, &archive)?;
                    if stored.is_some() { Change::Updated } else { Change::New }
                }
                _ => Change::Unchanged,
            };
            self.log(&format!("{} {} from {}", job.source.name(), pulled.version, job.source.url()));
            Ok(change)
        });
        self.progress.inc(1);
        (job, outcome)
    }
}

/// Only an archive that checking can read takes the place of another.
fn verify(archive: &[u8], source: &RemoteChart) -> Result<()> {
    let description = description_in_archive(archive).map_err(|why| anyhow!("the archive {why}"))?;
    let description = yaml::parse(&description).context("its Chart.yaml cannot be read")?;
    let name = yaml::text(&description, "name");
    ensure!(!name.is_empty(), "its Chart.yaml has no `name`");
    // A registry may hold a chart under any name.
    if let RemoteChart::Repository { name: wanted, .. } = source {
        ensure!(name == *wanted, "the archive holds another chart, `{name}`");
    }
    Ok(())
}
