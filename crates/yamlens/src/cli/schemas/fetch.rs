//! `yamlens schemas fetch`.
//!
//! Each round compiles the project's schemas as `check` would, and downloads the URLs that they ask for. So exactly
//! the `$ref`s that matter are followed, in the way that checking resolves them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use yamlens_analysis::{FetchedSchema, NamedSchema, printable, without_url_credentials};

use super::Survey;
use super::download::{Downloader, is_on_this_machine};
use crate::cli::{complain, print};
use crate::config::{CACHE_VARIABLE, Configs, cached_schemas};
use crate::disk::text_file;

const PARALLEL_DOWNLOADS: usize = 6;

/// A server can make up schemas that refer to further ones for ever.
const MAX_ROUNDS: usize = 20;
const MAX_DOWNLOADS: usize = 2000;

/// A URL, and the folder that is to hold its copy. Parts of a project may have different folders.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Wanted {
    url: String,
    folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    New,
    Updated,
    Unchanged,
}

type Outcomes = BTreeMap<Wanted, Result<Change>>;

/// Tells whether every schema is at hand and current.
pub(super) fn run(survey: &Survey, only_missing: bool, timeout_seconds: u64) -> Result<bool> {
    let downloader = Downloader::new(Duration::from_secs(timeout_seconds));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_DOWNLOADS).build()?;
    let style = ProgressStyle::with_template("Fetching {wide_bar} {pos}/{len}").expect("the template is sound");
    let progress = ProgressBar::new(0).with_style(style);
    let mut outcomes = Outcomes::new();
    for round in 0.. {
        let mut batch = wanted_urls(survey, only_missing)?;
        batch.retain(|wanted, _| !outcomes.contains_key(wanted));
        let Some((example, _)) = batch.first_key_value() else { break };
        ensure!(
            round < MAX_ROUNDS && outcomes.len() + batch.len() <= MAX_DOWNLOADS,
            "stopped before {}: one run follows references {MAX_ROUNDS} deep, and {MAX_DOWNLOADS} URLs in all",
            example.url
        );
        progress.inc_length(batch.len() as u64);
        let fetch = |(wanted, referrer): (Wanted, Option<String>)| {
            let outcome = ensure_writable(&wanted, &survey.configs)
                .and_then(|()| fetch_one(&wanted, referrer.as_deref(), &downloader));
            progress.inc(1);
            // A log has no bar.
            if outcome.is_ok() && !io::stderr().is_terminal() {
                _ = writeln!(io::stderr(), "Fetched {}", printable(&without_url_credentials(&wanted.url)));
            }
            (wanted, outcome)
        };
        outcomes.extend(pool.install(|| batch.into_par_iter().map(fetch).collect::<Vec<_>>()));
        survey.project.forget_all();
    }
    progress.finish_and_clear();
    report(survey, &outcomes)
}

/// Each URL that the schemas ask for. A new one comes with a schema from another machine that may be what refers to it.
fn wanted_urls(survey: &Survey, only_missing: bool) -> Result<BTreeMap<Wanted, Option<String>>> {
    let mut wanted = BTreeMap::new();
    for schema in survey.schemas() {
        let state = schema.state(&survey.project);
        let outsider = state.fetched_urls.iter().find(|url| !is_on_this_machine(url)).cloned();
        let to_renew = if only_missing { Vec::new() } else { state.fetched_urls };
        // Once a `$ref` is found at its second URL, its first is of no use.
        let absent = if state.missing_urls.is_empty() { Vec::new() } else { state.absent_urls };
        for url in absent {
            wanted.entry(Wanted::new(url, schema)?).or_insert(outsider.clone());
        }
        for url in to_renew {
            wanted.insert(Wanted::new(url, schema)?, None);
        }
    }
    Ok(wanted)
}

impl Wanted {
    fn new(url: String, schema: &NamedSchema) -> Result<Self> {
        let no_folder = || anyhow!("this user has no cache folder; name one in {CACHE_VARIABLE}");
        Ok(Self { url, folder: schema.fetched_folder().ok_or_else(no_folder)?.into() })
    }

    fn path(&self) -> PathBuf {
        FetchedSchema::path(&self.folder, &self.url)
    }
}

/// A project's own settings may name a folder for the copies, but none outside the workspace.
fn ensure_writable(wanted: &Wanted, configs: &Configs) -> Result<()> {
    let is_users_choice = configs.is_given() || cached_schemas().is_some_and(|cache| cache == wanted.folder);
    ensure!(
        is_users_choice || !configs.workspaces.is_outside(&wanted.path().with_file_name("")),
        "`fetched-schemas` leads out of the workspace; name such a folder in {CACHE_VARIABLE}"
    );
    Ok(())
}

fn fetch_one(wanted: &Wanted, referrer: Option<&str>, downloader: &Downloader) -> Result<Change> {
    let download = downloader.get(&wanted.url, referrer)?;
    let final_url = download.redirected_to.as_deref().unwrap_or(&wanted.url);
    let text = FetchedSchema::new(&wanted.url, final_url, &download.text).map_err(|why| anyhow!(why))?.to_text();
    let path = wanted.path();
    let change = match text_file::TextFile::open_regular(&path) {
        // Git may have changed the line ends of a committed copy.
        Ok(old) if old.text.lines().eq(text.lines()) => return Ok(Change::Unchanged),
        Ok(_) => Change::Updated,
        Err(_) => Change::New,
    };
    write_atomically(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
    if let Some(with_credentials) = FetchedSchema::path_with_credentials(&wanted.folder, &wanted.url) {
        _ = std::fs::remove_file(with_credentials);
    }
    Ok(change)
}

/// A link at `path` is replaced and not followed, since a repository could point it anywhere.
fn write_atomically(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    // Like any new file, and unlike a temporary one, it is readable as the user's umask allows.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".yamlens-").suffix(".tmp").tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Tells of the failures that matter, and sums up. A URL that no schema needs in the end is no failure.
fn report(survey: &Survey, outcomes: &Outcomes) -> Result<bool> {
    let mut failures = BTreeSet::new();
    for schema in survey.schemas() {
        let state = schema.state(&survey.project);
        let kept = state.fetched_urls.into_iter().map(|url| (url, "; the old copy is kept"));
        for (url, consolation) in kept.chain(state.missing_urls.into_iter().map(|url| (url, ""))) {
            if let Some(Err(error)) = outcomes.get(&Wanted::new(url.clone(), schema)?) {
                failures.insert(format!("{url}: {error:#}{consolation}"));
            }
        }
        if let Some((url, problem)) = schema.url().zip(state.problem) {
            failures.insert(format!("{url}: the schema cannot be used: {problem}"));
        }
    }
    failures.iter().for_each(|failure| complain(failure));

    let count = |change: Change| outcomes.values().flatten().filter(|outcome| **outcome == change).count();
    let folders: BTreeSet<String> = outcomes.keys().map(|wanted| wanted.folder.display().to_string()).collect();
    let summary = match outcomes.is_empty() {
        true => "Nothing to fetch.\n".into(),
        false => format!(
            "Schemas in {}: {} new, {} updated, {} unchanged, {} failed.\n",
            printable(&Vec::from_iter(folders).join(" and ")),
            count(Change::New),
            count(Change::Updated),
            count(Change::Unchanged),
            failures.len(),
        ),
    };
    print(summary.as_bytes())?;
    Ok(failures.is_empty())
}
