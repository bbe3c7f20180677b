//! A baseline on disk.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use yamlens_analysis::{Baseline, BaselineError, Fingerprint, printable};
use yamlens_workspace::relative;

use super::ConfigError;
use crate::disk::Disk;
use crate::disk::paths::{absolute, resolved};

pub(crate) struct BaselineFile {
    /// Absolute.
    pub path: PathBuf,
    pub baseline: Baseline,
}

pub(crate) type LoadedBaseline = Result<Arc<BaselineFile>, Arc<ConfigError>>;

impl BaselineFile {
    pub(crate) fn load(path: &Path, disk: &Disk) -> LoadedBaseline {
        let error = |text: String, offset: usize, message: String| {
            let message = printable(&message).into();
            Arc::new(ConfigError { path: path.into(), text, span: offset..offset, message })
        };
        let text = disk.read(path).map_err(|why| {
            error(String::new(), 0, format!("cannot read the baseline: {why}; --write-baseline makes one"))
        })?;
        match Baseline::parse(&text) {
            Ok(baseline) => Ok(Arc::new(Self { path: path.into(), baseline })),
            Err(fault) => {
                let line = if let BaselineError::Damaged { line, .. } = fault { line } else { 1 };
                let offset = Rope::from_str(&text).try_line_to_byte(line - 1).unwrap_or(0);
                Err(error(text, offset, fault.to_string()))
            }
        }
    }

    pub(crate) fn entries_for(&self, file: &Path) -> Arc<[Fingerprint]> {
        self.baseline.get(&self.name_of(file))
    }

    /// How the baseline names a file, whatever the working directory and the system are.
    pub(crate) fn name_of(&self, file: &Path) -> String {
        let way = match (file.strip_prefix(self.folder()), file.parent(), file.file_name()) {
            (Ok(below), ..) => below.to_owned(),
            // One of the two may have been reached through a link.
            (_, Some(folder), Some(name)) => relative(&resolved(self.folder()), &resolved(folder).join(name)),
            _ => file.into(),
        };
        way.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }

    pub(crate) fn file_named(&self, name: &str) -> PathBuf {
        absolute(self.folder(), Path::new(name))
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}
