//! Definitions by their kind.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use yamlens_analysis::{CustomResources, Field};

use crate::disk::paths::keys_under;

#[derive(Default)]
pub(crate) struct Index {
    by_file: BTreeMap<PathBuf, CustomResources>,
    /// The files that define each kind, in any group.
    files_by_kind: HashMap<String, BTreeSet<PathBuf>>,
}

impl Index {
    /// Replaces a file's definitions. Tells whether it has or had any.
    pub(crate) fn set(&mut self, file: &Path, definitions: CustomResources) -> bool {
        let had_any = self.remove(file);
        if definitions.is_empty() {
            return had_any;
        }
        for (_, kind) in definitions.kinds() {
            self.files_by_kind.entry(kind.into()).or_default().insert(file.into());
        }
        self.by_file.insert(file.into(), definitions);
        true
    }

    /// Tells whether the file had any definitions.
    pub(crate) fn remove(&mut self, file: &Path) -> bool {
        let Some(definitions) = self.by_file.remove(file) else { return false };
        for (_, kind) in definitions.kinds() {
            if let Some(files) = self.files_by_kind.get_mut(kind) {
                files.remove(file);
                if files.is_empty() {
                    self.files_by_kind.remove(kind);
                }
            }
        }
        true
    }

    /// The type that each file gives a resource, in the order of the files' names.
    pub(crate) fn types<'a>(&'a self, api_version: &'a str, kind: &'a str) -> impl Iterator<Item = Field> + 'a {
        let files = self.files_by_kind.get(kind).into_iter().flatten();
        files.filter_map(move |file| self.by_file[file].get(api_version, kind))
    }

    /// The files at or below a path that hold definitions.
    pub(crate) fn files_under(&self, path: &Path) -> Vec<PathBuf> {
        keys_under(&self.by_file, path)
    }
}
