//! Fetches JSON Schemas.
//!
//! Each round compiles the project's schemas as `check` would, and downloads the URLs that they ask for. So exactly
//! the `$ref`s that matter are followed, in the way that checking resolves them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use url::Url;
use yamlens_analysis::{FetchedSchema, NamedSchema, Project};

use super::download::{Request, host_of, is_on_this_machine};
use super::{Change, Fetcher, Tally, ensure_writable, no_cache, writing};
use crate::config::Configs;
use crate::disk::text_file::TextFile;

/// A server can make up schemas that refer to further ones for ever.
const MAX_ROUNDS: usize = 20;
const MAX_DOWNLOADS: usize = 2000;

/// The schemas that a project's files name.
pub(crate) struct Schemas<'a> {
    /// One that has come with a chart has the URL of that chart's host.
    pub named: BTreeMap<NamedSchema, Option<String>>,
    pub project: &'a Project,
    pub configs: &'a Configs,
    pub only_missing: bool,
}

/// A URL to download, and the folder that is to hold its copy. Parts of a project may have different folders.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Wanted {
    url: String,
    folder: PathBuf,
}

type Outcomes = BTreeMap<Wanted, Result<Change>>;

impl Schemas<'_> {
    /// The host of each URL that is known before anything is downloaded.
    pub(crate) fn hosts(&self) -> Result<Vec<String>> {
        let wanted = self.wanted_urls()?;
        Ok(wanted.keys().filter_map(|wanted| Some(host_of(&Url::parse(&wanted.url).ok()?).to_owned())).collect())
    }

    pub(crate) fn fetch(&self, fetcher: &Fetcher) -> Result<Tally> {
        let mut outcomes = Outcomes::new();
        for round in 0.. {
            let mut batch = self.wanted_urls()?;
            batch.retain(|wanted, _| !outcomes.contains_key(wanted));
            let Some((example, _)) = batch.first_key_value() else { break };
            ensure!(
                round < MAX_ROUNDS && outcomes.len() + batch.len() <= MAX_DOWNLOADS,
                "stopped before {}: one run follows references {MAX_ROUNDS} deep, and {MAX_DOWNLOADS} URLs in all",
                example.url
            );
            fetcher.progress.inc_length(batch.len() as u64);
            let fetch = |(wanted, referrer): (Wanted, Option<String>)| {
                let outcome = ensure_writable(&wanted.path(), "fetched-schemas", self.configs)
                    .and_then(|()| wanted.fetch(referrer.as_deref(), fetcher));
                fetcher.progress.inc(1);
                if outcome.is_ok() {
                    fetcher.log(&wanted.url);
                }
                (wanted, outcome)
            };
            outcomes.extend(fetcher.pool.install(|| batch.into_par_iter().map(fetch).collect::<Vec<_>>()));
            self.project.forget_all();
        }
        self.tally(&outcomes)
    }

    /// Each URL that the schemas ask for. A new one comes with a schema from another machine that may be what refers
    /// to it.
    fn wanted_urls(&self) -> Result<BTreeMap<Wanted, Option<String>>> {
        let mut wanted = BTreeMap::new();
        for (schema, publisher) in &self.named {
            let state = schema.state(self.project);
            let mut sources = state.fetched_urls.iter().map(|url| schema.source_of(url)).chain(publisher.clone());
            let outsider = sources.find(|source| !is_on_this_machine(source));
            let to_renew = if self.only_missing { Vec::new() } else { state.fetched_urls };
            // Once a `$ref` is found at its second URL, its first is of no use.
            let absent = if state.missing_urls.is_empty() { Vec::new() } else { state.absent_urls };
            for url in absent {
                let is_mirrored = schema.source_of(&url) != url;
                wanted.entry(Wanted::new(&url, schema)?).or_insert(if is_mirrored { None } else { outsider.clone() });
            }
            for url in to_renew {
                wanted.insert(Wanted::new(&url, schema)?, None);
            }
        }
        Ok(wanted)
    }

    /// A URL that no schema needs in the end is no failure.
    fn tally(&self, outcomes: &Outcomes) -> Result<Tally> {
        let mut tally = Tally::default();
        for schema in self.named.keys() {
            let state = schema.state(self.project);
            let kept = state.fetched_urls.into_iter().map(|url| (url, "; the old copy is kept"));
            for (url, consolation) in kept.chain(state.missing_urls.into_iter().map(|url| (url, ""))) {
                let wanted = Wanted::new(&url, schema)?;
                if let Some(Err(error)) = outcomes.get(&wanted) {
                    tally.failures.insert(format!("{}: {error:#}{consolation}", wanted.url));
                }
            }
            if let Some((url, problem)) = schema.url().zip(state.problem) {
                tally.failures.insert(format!("{url}: the schema cannot be used: {problem}"));
            }
        }
        tally.changes.extend(outcomes.values().flatten());
        tally.folders.extend(outcomes.keys().map(|wanted| wanted.folder.clone()));
        Ok(tally)
    }
}

impl Wanted {
    fn new(url: &str, schema: &NamedSchema) -> Result<Self> {
        Ok(Self { url: schema.source_of(url), folder: schema.fetched_folder().ok_or_else(no_cache)?.into() })
    }

    fn path(&self) -> PathBuf {
        FetchedSchema::path(&self.folder, &self.url)
    }

    fn fetch(&self, referrer: Option<&str>, fetcher: &Fetcher) -> Result<Change> {
        let url = Url::parse(&self.url).context("it is no valid URL")?;
        let referrer = referrer.map(Url::parse).transpose()?;
        let answer = fetcher.downloader.send(Request { referrer: referrer.as_ref(), ..Request::to(&url) })?;
        let final_url = if answer.url == url { self.url.clone() } else { answer.url.to_string() };
        let download = TextFile::decode(&answer.into_body()?).map_err(|_| anyhow!("it is not text"))?;
        let text = FetchedSchema::new(&self.url, &final_url, &download.text).map_err(|why| anyhow!(why))?.to_text();
        let change = match TextFile::open_regular(&self.path()) {
            // Git may have changed the line ends of a committed copy.
            Ok(old) if old.text.lines().eq(text.lines()) => return Ok(Change::Unchanged),
            Ok(_) => Change::Updated,
            Err(_) => Change::New,
        };
        writing::replace(&self.path(), text.as_bytes())?;
        if let Some(with_credentials) = FetchedSchema::path_with_credentials(&self.folder, &self.url) {
            _ = std::fs::remove_file(with_credentials);
        }
        Ok(change)
    }
}
