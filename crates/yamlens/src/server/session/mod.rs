//! All that the main thread knows. No method here parses or analyses anything, or waits for a worker.

mod changes;
mod closed;
mod deployments;
mod documents;
mod validation;
mod work;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{Notify, oneshot, watch};
use tower_lsp::lsp_types::Url;
use yamlens_analysis::Project;

use super::capabilities::Abilities;
use super::copies::WatchedCopies;
use super::files::ServedFiles;
use super::pool::Pool;
use super::preferences::EditorSettings;
use super::watcher::Watcher;
use crate::bounded_disk::BoundedDisk;
use crate::config::Configs;
use crate::disk::{Disk, Workspaces};
use closed::Closed;
use deployments::DeploymentStep;
use validation::Validated;

pub(super) use closed::Epoch;
pub(super) use documents::Open;
pub(super) use work::{CancelOnDrop, Checked};

pub(super) type Shared = Arc<Mutex<Session>>;

/// Counts the times that the diagnostics of any document may have changed.
pub(super) type Revision = u64;

/// Counts the times that the project's files have changed.
type Generation = u64;

/// What the publisher waits for.
pub(super) enum Event {
    Checked(Checked),
    Validated(Validated),
    Deployments(DeploymentStep),
    /// There is something in [`Unsent`].
    Unsent,
    /// To be answered when all diagnostics that are known by now have been pushed.
    Flush(oneshot::Sender<()>),
}

/// What the publisher has yet to tell the client, apart from the results of checks.
#[derive(Default)]
pub(super) struct Unsent {
    /// Something other than a document's own text has changed, which a client that pulls cannot know.
    pub refresh: bool,
    /// The mistakes in the open documents' settings may be others than before.
    pub config_errors: bool,
    /// Closed documents whose marks are to be cleared, and when each was closed.
    closed: Vec<(Url, Generation)>,
}

/// Where the indexer has yet to look for definitions.
#[derive(Default)]
pub(super) struct Unindexed {
    /// Files and folders that have changed, appeared or gone.
    pub places: BTreeSet<PathBuf>,
    /// Whether a new workspace folder is among them.
    pub has_new_folder: bool,
    /// Edited documents. They wait until some document needs a definition.
    pub buffers: BTreeSet<PathBuf>,
    /// Whether the indexer is at work on others that it has taken from here.
    pub is_being_indexed: bool,
}

pub(super) struct Session {
    pub abilities: Abilities,
    /// How often the editor has sent its settings unasked.
    pub settings_pushed: u64,
    pub documents: HashMap<Url, Open>,
    pub folders: Vec<PathBuf>,
    pub closed: Closed,
    /// Replaced when a file that it has read changes, so that work in the background cannot bring back old settings.
    pub configs: Arc<Configs>,
    pub files: Arc<ServedFiles>,
    pub project: Arc<Project>,
    pub watcher: Arc<Watcher>,
    pub unsent: Unsent,
    pub unindexed: Unindexed,
    pub wake_indexer: Arc<Notify>,
    pub events: UnboundedSender<Event>,
    /// Is told whenever the project's files have changed.
    pub changes: watch::Sender<()>,
    editor_settings: Arc<EditorSettings>,
    pool: Pool,
    revision: Revision,
    generation: Generation,
    /// Is told whenever a document's basis has been validated or given up.
    validations: watch::Sender<()>,
}

impl Session {
    pub(super) fn new(watcher: Arc<Watcher>, events: UnboundedSender<Event>) -> Self {
        let observer = watcher.clone();
        let disk = Disk::observed_by(move |path| observer.watch_dependency(path));
        let workspaces = Arc::new(Workspaces::default());
        let configs = Arc::new(Configs::tracking(disk.clone(), workspaces.clone()));
        let files = Arc::new(ServedFiles {
            copies: WatchedCopies::new(configs.clone(), disk.clone()),
            disk: BoundedDisk { unbounded: disk, workspaces },
            definitions: Mutex::default(),
            are_definitions_used: false.into(),
        });
        Self {
            abilities: Abilities::default(),
            settings_pushed: 0,
            editor_settings: Arc::default(),
            documents: HashMap::new(),
            folders: Vec::new(),
            closed: Closed::default(),
            configs,
            project: Arc::new(Project::new(files.clone())),
            files,
            watcher,
            unsent: Unsent::default(),
            unindexed: Unindexed::default(),
            wake_indexer: Arc::default(),
            events,
            changes: watch::Sender::default(),
            pool: Pool::new(),
            revision: 0,
            generation: 0,
            validations: watch::Sender::default(),
        }
    }

    fn wake_publisher(&self) {
        _ = self.events.send(Event::Unsent);
    }
}
