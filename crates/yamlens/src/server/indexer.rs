//! The task that keeps the list of the workspace's files, and the definitions of custom resources, up to date.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use ropey::Rope;
use tokio::task::spawn_blocking;
use tower_lsp::Client;
use yamlens_analysis::{CustomResources, is_terraform_code};

use super::progress::Progress;
use super::session::Shared;
use crate::config::Configs;
use crate::locks::lock;
use crate::{definitions, walk};

/// How many files are indexed between two reports.
const BATCH: usize = 200;

pub(super) async fn run(client: Client, shared: Shared) {
    let wake = lock(&shared).wake_indexer.clone();
    loop {
        wake.notified().await;
        let (places, buffers, shows_progress) = {
            let mut session = lock(&shared);
            let wants_buffers = !session.unindexed.buffers.is_empty() && session.needs_definitions();
            let buffers = if wants_buffers { std::mem::take(&mut session.unindexed.buffers) } else { BTreeSet::new() };
            let shows_progress =
                std::mem::take(&mut session.unindexed.has_new_folder) && session.abilities.shows_progress;
            session.unindexed.is_being_indexed = !session.unindexed.places.is_empty() || !buffers.is_empty();
            (Arc::new(std::mem::take(&mut session.unindexed.places)), buffers, shows_progress)
        };
        if places.is_empty() && buffers.is_empty() {
            continue;
        }
        let started = Instant::now();
        let mut progress = match shows_progress {
            true => Progress::begin(&client, "Looking for custom resource definitions").await,
            false => Progress::default(),
        };
        let on_disk = find_files(&shared, &places).await;
        let files: Vec<PathBuf> = on_disk.union(&buffers).filter(|file| !is_terraform_code(file)).cloned().collect();
        for (done, batch) in (0..).step_by(BATCH).zip(files.chunks(BATCH)) {
            progress.report(done, files.len()).await;
            index(&shared, batch).await;
        }
        drop_lost_definitions(&shared, &places, &on_disk);
        progress.end().await;
        let mut session = lock(&shared);
        session.accept_files(&places, &on_disk);
        session.unindexed.is_being_indexed = false;
        session.closed.wake_checker.notify_one();
        tracing::debug!(files = files.len(), took = ?started.elapsed(), "definitions are indexed");
    }
}

/// The workspace's files at these places. If the client does not watch the folders on the way, the server does.
async fn find_files(shared: &Shared, places: &Arc<BTreeSet<PathBuf>>) -> BTreeSet<PathBuf> {
    let (folders, workspaces, watcher, client_watches) = {
        let session = lock(shared);
        let workspaces = session.configs.workspaces.clone();
        (session.folders.clone(), workspaces, session.watcher.clone(), session.abilities.watches_files)
    };
    let places = places.clone();
    let find = move || {
        // Not the session's settings, which would make a dependency of each folder's yamlens.toml.
        let configs = Arc::new(Configs::new(workspaces));
        let mut files = BTreeSet::new();
        for top in &folders {
            let enter = |folder: &Path| {
                if !client_watches {
                    watcher.watch_workspace_folder(top, folder);
                }
            };
            files.extend(walk::checked_files_at(&places, top, &configs, enter));
        }
        files
    };
    spawn_blocking(find).await.unwrap_or_default()
}

async fn index(shared: &Shared, files: &[PathBuf]) {
    let (files, project) = (files.to_vec(), lock(shared).project.clone());
    let buffers: Arc<HashMap<PathBuf, Rope>> =
        Arc::new(files.iter().filter_map(|file| Some((file.clone(), project.buffer(file)?))).collect());
    let (texts, workspaces) = (buffers.clone(), lock(shared).configs.workspaces.clone());
    let read = move || -> Vec<(PathBuf, CustomResources)> {
        let find = |file: &Path| match texts.get(file) {
            _ if definitions::is_test_data(file, &workspaces) => CustomResources::default(),
            Some(text) => definitions::in_buffer(text),
            None => definitions::in_file(file),
        };
        definitions::in_each(&files, find).into_iter().map(|(file, found)| (file.into(), found)).collect()
    };
    let results = spawn_blocking(read).await.unwrap_or_default();

    let mut session = lock(shared);
    let mut has_changed = false;
    for (file, found) in results {
        if !lock(&session.files.definitions).set(&file, found) {
            continue;
        }
        has_changed = true;
        if buffers.contains_key(&file) {
            continue;
        }
        // Also if its definitions have gone: the file may be half written, or on another branch.
        session.watcher.watch_dependency(&file);
        if project.buffer(&file).is_some() {
            // It was opened while it was being read.
            session.unindexed.buffers.insert(file);
            session.wake_indexer.notify_one();
        }
    }
    if has_changed {
        session.definitions_changed();
    }
}

/// Only the definitions in the workspace's files and in open documents count.
fn drop_lost_definitions(shared: &Shared, places: &BTreeSet<PathBuf>, found: &BTreeSet<PathBuf>) {
    let mut session = lock(shared);
    let mut index = lock(&session.files.definitions);
    let mut has_changed = false;
    for place in places {
        for file in index.files_under(place) {
            if !found.contains(&file) && session.project.buffer(&file).is_none() {
                has_changed |= index.remove(&file);
            }
        }
    }
    drop(index);
    if has_changed {
        session.definitions_changed();
    }
}
