//! Notices changes on disk through the operating system.
//!
//! The files that results rest on are always watched here: they are few, they may lie outside the workspace, and some
//! editors that offer to watch report only their own writes. The workspace as a whole is watched only for a client
//! that does not offer to.

mod folders;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use tokio::sync::mpsc::UnboundedSender;

use crate::disk::paths::keys_under;
use crate::locks::lock;
use folders::FolderWatches;

pub(super) struct Watcher {
    /// How each file or folder that was consulted looked then.
    dependencies: Mutex<BTreeMap<PathBuf, Stamp>>,
    folders: Mutex<FolderWatches>,
    messages: Sender<Message>,
}

/// What the watcher's thread waits for.
enum Message {
    NewDependency(PathBuf, Stamp),
    Event(notify::Result<notify::Event>),
    CatchUp,
}

/// Whatever tells that a file has changed. `None` is a file that does not exist.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp(Option<(u64, Option<SystemTime>)>);

impl Stamp {
    fn of(path: &Path) -> Self {
        Self(path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok())))
    }
}

/// Git makes such files at every command, and Vim at every save.
fn is_scratch_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_of_git = path.parent().is_some_and(|folder| folder.ends_with(".git"));
    is_of_git || name == "4913" || ["~", ".swp", ".swx"].iter().any(|ending| name.ends_with(ending))
}

impl Watcher {
    /// Sends the paths that have changed, appeared or gone to `changes`, among others that may not matter.
    pub(super) fn start(changes: UnboundedSender<PathBuf>) -> Arc<Self> {
        let (messages, inbox) = mpsc::channel();
        let events = messages.clone();
        let folders = FolderWatches::new(move |event| _ = events.send(Message::Event(event)));
        let watcher = Arc::new(Self { dependencies: Mutex::default(), folders: Mutex::new(folders), messages });
        let running = watcher.clone();
        let thread = std::thread::Builder::new().name("watcher".into()).spawn(move || running.run(&inbox, &changes));
        if let Err(error) = thread {
            tracing::warn!(%error, "files cannot be watched");
        }
        watcher
    }

    /// Watches a path that is about to be read, listed or looked for. The caller does not wait for the watch: a change
    /// that comes before it shows in the path's stamp.
    pub(super) fn watch_dependency(&self, path: &Path) {
        if path.is_absolute() && !lock(&self.dependencies).contains_key(path) {
            let stamp = Stamp::of(path);
            lock(&self.dependencies).entry(path.into()).or_insert(stamp);
            _ = self.messages.send(Message::NewDependency(path.into(), stamp));
        }
    }

    /// Tells whether a change at this path touches any dependency. Those at or below it count as dependencies again
    /// when they are next read, which also renews the watches of a folder that has been replaced.
    pub(super) fn release_dependencies(&self, path: &Path) -> bool {
        let mut dependencies = lock(&self.dependencies);
        let released = keys_under(&dependencies, path);
        released.iter().for_each(|dependency| _ = dependencies.remove(dependency));
        // A deep listing makes a dependency of each folder that it enters, so only the nearest counts.
        let is_in_listed_folder = path.parent().is_some_and(|folder| dependencies.contains_key(folder));
        !released.is_empty() || (is_in_listed_folder && !is_scratch_file(path))
    }

    /// Watches a folder at or below the top of a workspace folder, and returns when the watch is in place.
    pub(super) fn watch_workspace_folder(&self, top: &Path, folder: &Path) {
        lock(&self.folders).watch_in_workspace(top, folder);
    }

    /// If the system has refused any watch, looks at all dependencies once.
    pub(super) fn catch_up(&self) {
        _ = self.messages.send(Message::CatchUp);
    }

    fn run(&self, inbox: &Receiver<Message>, changes: &UnboundedSender<PathBuf>) {
        for message in inbox {
            let changed = match message {
                Message::NewDependency(path, stamp) => {
                    lock(&self.folders).watch_path(&path);
                    Vec::from_iter((Stamp::of(&path) != stamp).then_some(path))
                }
                Message::Event(Ok(event)) => lock(&self.folders).changed_paths(&event),
                Message::Event(Err(error)) => {
                    tracing::debug!(%error, "a watch has failed");
                    Vec::new()
                }
                Message::CatchUp => self.missed_changes(),
            };
            changed.into_iter().for_each(|path| _ = changes.send(path));
        }
    }

    fn missed_changes(&self) -> Vec<PathBuf> {
        if !lock(&self.folders).has_gaps() {
            return Vec::new();
        }
        let dependencies = lock(&self.dependencies).clone();
        dependencies.into_iter().filter(|(path, stamp)| Stamp::of(path) != *stamp).map(|(path, _)| path).collect()
    }
}
