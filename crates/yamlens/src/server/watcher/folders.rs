//! The operating system's watches, each on one folder.
//!
//! A file is watched through its folder, since it may not exist yet or be replaced by a rename. The folders above are
//! watched too, since any of them may be renamed. The system knows a folder by its real path, and the session by a
//! path that may lead through links.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::disk::paths::{absolute, keys_under};

/// Linux watches one folder at a time, and cheaply. Elsewhere a watch on a whole tree costs no more than one on its top.
const WATCHES_SINGLE_FOLDERS: bool = cfg!(target_os = "linux");

/// All of a user's programs share a limited number of watches, and a workspace may be the whole home folder.
const MAX_WORKSPACE_WATCHES: usize = 4096;

/// Links may also lead round in a circle.
const MAX_CHAINED_LINKS: usize = 8;

type Handler = Box<dyn FnMut(notify::Result<Event>) + Send>;

pub(super) struct FolderWatches {
    /// Waits here until the first watch is needed.
    handler: Option<Handler>,
    system: Option<RecommendedWatcher>,
    /// The real path of each watched folder.
    real_paths: BTreeMap<PathBuf, PathBuf>,
    /// The reverse: the session's paths of each real folder.
    known_paths: HashMap<PathBuf, BTreeSet<PathBuf>>,
    /// The watched folders whose watch covers all below them.
    trees: BTreeSet<PathBuf>,
    /// The links that lead to each path, whether or not it exists.
    links: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    has_gaps: bool,
}

impl FolderWatches {
    pub(super) fn new(handler: impl FnMut(notify::Result<Event>) + Send + 'static) -> Self {
        let (real_paths, known_paths, trees, links) = Default::default();
        Self { handler: Some(Box::new(handler)), system: None, real_paths, known_paths, trees, links, has_gaps: false }
    }

    /// Whether a dependency's folder is left unwatched.
    pub(super) fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    /// Watches for a path to change, appear or go, and for what is directly in it.
    pub(super) fn watch_path(&mut self, path: &Path) {
        self.watch_down_to(path);
        let target_of = |link: &Path| Some(absolute(link.parent()?, &link.read_link().ok()?));
        for target in std::iter::successors(target_of(path), |link| target_of(link)).take(MAX_CHAINED_LINKS) {
            self.watch_down_to(&target);
            self.links.entry(target).or_default().insert(path.into());
        }
    }

    pub(super) fn watch_in_workspace(&mut self, top: &Path, folder: &Path) {
        if !WATCHES_SINGLE_FOLDERS {
            if !self.trees.contains(top) && self.watch(top, RecursiveMode::Recursive) {
                self.trees.insert(top.into());
            }
        } else if self.real_paths.len() < MAX_WORKSPACE_WATCHES {
            self.watch_down_to(folder);
            if self.real_paths.len() >= MAX_WORKSPACE_WATCHES {
                tracing::warn!("only {MAX_WORKSPACE_WATCHES} folders of the workspace are watched for new files");
            }
        }
    }

    /// The paths that an event is about, as the session knows them.
    pub(super) fn changed_paths(&mut self, event: &Event) -> Vec<PathBuf> {
        let is_edit =
            matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Any));
        let mut changed: Vec<PathBuf> = if event.need_rescan() {
            // Events were lost, so anything may have happened.
            let is_top = |folder: &&PathBuf| folder.parent().is_none_or(|above| !self.real_paths.contains_key(above));
            self.real_paths.keys().filter(is_top).cloned().collect()
        } else {
            // Windows reports an edit of a folder along with each change in it.
            let paths = event.paths.iter().filter(|path| !is_edit || !path.is_dir());
            paths.flat_map(|path| self.known_paths_of(path)).collect()
        };
        let targets: Vec<PathBuf> = changed.iter().flat_map(|path| keys_under(&self.links, path)).collect();
        changed.extend(targets.iter().flat_map(|target| self.links[target].clone()));
        changed.sort();
        changed.dedup();
        if !is_edit {
            changed.iter().for_each(|path| self.unwatch_under(path));
        }
        changed
    }

    fn known_paths_of(&self, real: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for folder in real.ancestors() {
            let below = real.strip_prefix(folder).unwrap_or(real);
            let known_folders = self.known_paths.get(folder).into_iter().flatten();
            paths.extend(known_folders.map(|known| known.components().chain(below.components()).collect::<PathBuf>()));
        }
        paths
    }

    /// Watches each folder on the way to a path, from the top, as far as they exist.
    fn watch_down_to(&mut self, path: &Path) {
        if path.ancestors().any(|above| self.trees.contains(above)) {
            return;
        }
        let unwatched: Vec<&Path> = path.ancestors().filter(|folder| !self.real_paths.contains_key(*folder)).collect();
        for folder in unwatched.into_iter().rev().take_while(|folder| folder.is_dir()) {
            self.has_gaps |= is_too_busy(folder) || !self.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    /// Tells whether the watch is in place.
    fn watch(&mut self, folder: &Path, mode: RecursiveMode) -> bool {
        if let Some(handler) = self.handler.take() {
            let started = RecommendedWatcher::new(handler, Config::default().with_event_kinds(wanted_events()));
            self.system = started.inspect_err(|error| tracing::warn!(%error, "files cannot be watched")).ok();
        }
        let Some((system, real)) = self.system.as_mut().zip(folder.canonicalize().ok()) else { return false };
        if let Err(error) = system.watch(&real, mode) {
            tracing::info!(%error, folder = %folder.display(), "a folder cannot be watched");
            return false;
        }
        self.known_paths.entry(real.clone()).or_default().insert(folder.into());
        self.real_paths.insert(folder.into(), real);
        true
    }

    /// A watch follows its folder when that is moved, and ends when it is deleted. Either way it no longer covers its
    /// path.
    fn unwatch_under(&mut self, path: &Path) {
        for folder in keys_under(&self.real_paths, path) {
            self.trees.remove(&folder);
            let Some(real) = self.real_paths.remove(&folder) else { continue };
            let known = self.known_paths.entry(real.clone()).or_default();
            known.remove(&folder);
            if known.is_empty() {
                self.known_paths.remove(&real);
                if let Some(system) = &mut self.system {
                    _ = system.unwatch(&real);
                }
            }
        }
    }
}

/// Linux can report a write once, when the file is closed, so that neither a half-written file nor a growing log is seen.
fn wanted_events() -> EventKindMask {
    let writes = if cfg!(target_os = "linux") { EventKindMask::ACCESS_CLOSE } else { EventKindMask::MODIFY_DATA };
    EventKindMask::CREATE | EventKindMask::REMOVE | EventKindMask::MODIFY_NAME | writes
}

/// Where a watch hears of all that happens below its folder, one on the home folder or above would never rest.
fn is_too_busy(folder: &Path) -> bool {
    !WATCHES_SINGLE_FOLDERS && std::env::home_dir().is_some_and(|home| home.starts_with(folder))
}
