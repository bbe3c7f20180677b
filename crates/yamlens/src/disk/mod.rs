//! Reads the file system.

pub(crate) mod paths;
pub(crate) mod text_file;
pub(crate) mod workspaces;

use std::path::Path;
use std::sync::Arc;

use text_file::TextFile;
pub(crate) use workspaces::Workspaces;

type Observer = dyn Fn(&Path) + Send + Sync;

/// The way to the files that results and settings rest on.
#[derive(Clone, Default)]
pub(crate) struct Disk {
    /// Hears of each path just before it is looked at. The server watches those paths.
    observer: Option<Arc<Observer>>,
}

impl Disk {
    pub(crate) fn observed_by(observer: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)) }
    }

    /// Tells the observer of a path that is about to be looked at.
    pub(crate) fn announce(&self, path: &Path) {
        if let Some(observer) = &self.observer {
            observer(path);
        }
    }

    /// A file's text, or a sentence that says why it cannot be had.
    pub(crate) fn read(&self, path: &Path) -> Result<String, String> {
        self.announce(path);
        let explained =
            |error: anyhow::Error| if path.exists() { error.to_string() } else { "there is no such file".into() };
        TextFile::open_regular(path).map(|file| file.text).map_err(explained)
    }

    /// `None` for anything but a regular file of at most `most_bytes`.
    pub(crate) fn read_bytes(&self, path: &Path, most_bytes: u64) -> Option<Vec<u8>> {
        let fits = self.is_file(path) && path.metadata().ok()?.len() <= most_bytes;
        fits.then(|| std::fs::read(path).ok())?
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.announce(path);
        path.exists()
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.announce(path);
        path.is_file()
    }
}
