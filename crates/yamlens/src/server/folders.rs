//! The files that a search of the workspace takes in.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::session::Session;
use crate::config::Configs;
use crate::disk::Workspaces;
use crate::walk;

/// The workspace's folders and open files, as they were at one moment.
pub(super) struct Folders {
    folders: Vec<PathBuf>,
    /// The files in those folders, unless the indexer has yet to catch up with a change.
    indexed: Option<Arc<BTreeSet<PathBuf>>>,
    open: BTreeSet<PathBuf>,
    workspaces: Arc<Workspaces>,
}

impl Folders {
    pub(super) fn of(session: &Session) -> Self {
        let open = session.documents.values().filter(|open| !open.excluded).filter_map(|open| open.path.clone());
        let indexed = session.indexed_workspace().map(|workspace| workspace.files);
        Self {
            folders: session.folders.clone(),
            indexed,
            open: open.collect(),
            workspaces: session.configs.workspaces.clone(),
        }
    }

    /// This may walk the disk, so it is for a worker.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let walk = || {
            let configs = Arc::new(Configs::new(self.workspaces.clone()));
            Arc::new(self.folders.iter().flat_map(|folder| walk::yaml_files(folder, &configs)).flatten().collect())
        };
        let on_disk = self.indexed.clone().unwrap_or_else(walk);
        on_disk.union(&self.open).cloned().collect()
    }
}
