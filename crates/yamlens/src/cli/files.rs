//! The files as `check` shows them to the analysis, and the definitions of custom resources that each file sees.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use ropey::Rope;
use yamlens_analysis::{CustomResources, Field, Files};

use crate::config::{self, Configs};
use crate::definitions::{self, Index};
use crate::disk::Disk;
use crate::locks::lock;
use crate::walk;

pub(super) struct CheckedFiles {
    disk: Disk,
    configs: Arc<Configs>,
    /// The files that the run checks, in order.
    checked: Vec<PathBuf>,
    /// Standard input, which stands for the one checked file.
    piped: Option<Rope>,
    scope_of_folder: Memo<PathBuf, Scope>,
    searches: Memo<Scope, Arc<Search>>,
}

/// Where definitions are looked for. None is looked for until a resource needs one.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Scope {
    /// A git repository, or else the folder of a `yamlens.toml`.
    Folder(PathBuf),
    /// The files of this run, for a file that is in no such folder.
    CheckedFiles,
    /// One file, which sees its own definitions even if git ignores it.
    File(PathBuf),
}

struct Search {
    /// In order.
    files: Vec<PathBuf>,
    index: Index,
}

impl CheckedFiles {
    pub(super) fn new(checked: Vec<PathBuf>, piped: Option<Rope>, configs: Arc<Configs>) -> Self {
        let (disk, scope_of_folder, searches) = Default::default();
        Self { disk, configs, checked, piped, scope_of_folder, searches }
    }

    fn scope_of(&self, file: &Path) -> Scope {
        let folder = file.parent().unwrap_or(file);
        self.scope_of_folder.get(folder.into(), || {
            let nearest_with = |name: &str| folder.ancestors().find(|above| above.join(name).exists());
            let top = nearest_with(".git").or_else(|| nearest_with(config::FILE_NAME));
            top.map_or(Scope::CheckedFiles, |top| Scope::Folder(top.into()))
        })
    }

    fn search(&self, scope: Scope) -> Arc<Search> {
        self.searches.get(scope.clone(), || {
            let mut files = match scope {
                Scope::Folder(top) => walk::yaml_files(&top, &self.configs).flatten().collect(),
                Scope::CheckedFiles => self.checked.clone(),
                Scope::File(file) => vec![file],
            };
            files.sort();
            let mut index = Index::default();
            for (file, found) in definitions::in_each(&files, |file| self.definitions_in(file)) {
                index.set(file, found);
            }
            Arc::new(Search { files, index })
        })
    }

    fn definitions_in(&self, file: &Path) -> CustomResources {
        match &self.piped {
            Some(text) if self.checked == [file] => definitions::in_buffer(text),
            _ => definitions::in_file(file),
        }
    }
}

impl Files for CheckedFiles {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.disk.read(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.disk.exists(path)
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        self.disk.list(folder, deep)
    }

    fn custom_resource(&self, api_version: &str, kind: &str) -> Option<Field> {
        Field::any_of(self.search(Scope::CheckedFiles).index.types(api_version, kind))
    }

    fn custom_resource_for(&self, file: &Path, api_version: &str, kind: &str) -> Option<Field> {
        let shared = self.search(self.scope_of(file));
        let is_searched = shared.files.binary_search_by(|searched| searched.as_path().cmp(file)).is_ok();
        let own = (!is_searched).then(|| self.search(Scope::File(file.into())));
        Field::any_of(own.iter().chain([&shared]).flat_map(|search| search.index.types(api_version, kind)))
    }
}

/// Values that are each worked out once, by the first thread that asks.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let slot = lock(&self.0).entry(key).or_default().clone();
        slot.get_or_init(compute).clone()
    }
}
