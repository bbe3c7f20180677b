//! Downloads charts and schemas, for `yamlens fetch` and `yamlens schemas fetch`. Nothing else uses the network.
//!
//! A [`Fetcher`] does the downloads of one run: see [`Fetcher::charts`] and [`Schemas::fetch`]. `crate::copies` finds
//! the charts again.

mod charts;
mod credential_helper;
mod digest;
mod download;
mod index;
mod logins;
mod proxy;
mod published;
mod registry;
mod registry_access;
mod repository;
mod schemas;
pub(crate) mod versions;
mod writing;
mod yaml;

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use yamlens_analysis::{printable, without_url_credentials};

use crate::config::CACHE_VARIABLE;
pub(crate) use charts::ChartJob;
use download::Downloader;
pub(crate) use published::catalogue_host;
pub(crate) use schemas::Schemas;
pub(crate) use writing::ensure_writable;

const PARALLEL_DOWNLOADS: usize = 6;

/// Its progress bar goes away when it is dropped.
pub(crate) struct Fetcher {
    downloader: Downloader,
    pool: rayon::ThreadPool,
    progress: ProgressBar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    New,
    Updated,
    Unchanged,
}

/// What came of fetching the charts, or the schemas.
#[derive(Default)]
pub(crate) struct Tally {
    pub changes: Vec<Change>,
    /// Where they were to be stored.
    pub folders: BTreeSet<PathBuf>,
    pub failures: BTreeSet<String>,
}

impl Fetcher {
    /// `timeout` is for one download.
    pub(crate) fn new(timeout: Duration) -> Result<Self> {
        let style = ProgressStyle::with_template("Fetching {wide_bar} {pos}/{len}").expect("the template is sound");
        Ok(Self {
            downloader: Downloader::new(timeout),
            pool: rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_DOWNLOADS).build()?,
            progress: ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear),
        })
    }

    /// Tells of a success where there is no bar, as in the log of a job.
    fn log(&self, subject: &str) {
        if !io::stderr().is_terminal() {
            _ = writeln!(io::stderr(), "Fetched {}", printable(&without_url_credentials(subject)));
        }
    }
}

pub(crate) fn no_cache() -> anyhow::Error {
    anyhow!("this user has no cache folder; name one in {CACHE_VARIABLE}")
}
