//! The files as `check` shows them to the analysis, and the definitions of custom resources that each file sees.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use ropey::Rope;
use yamlens_analysis::{CustomResources, Field, Files, KubernetesRelease};
use yamlens_workspace::RemoteChart;

use crate::bounded_disk::BoundedDisk;
use crate::config::Configs;
use crate::copies::Copies;
use crate::definitions::{self, Mentions};
use crate::disk::Disk;
use crate::locks::lock;
use crate::walk;

pub(super) struct CheckedFiles {
    disk: BoundedDisk,
    configs: Arc<Configs>,
    pub copies: Copies,
    /// The files that the run checks, in order.
    checked: Vec<PathBuf>,
    /// Standard input, which stands for the one checked file.
    piped: Option<Rope>,
    top_of_folder: Memo<PathBuf, Option<PathBuf>>,
    searches: Memo<Scope, Arc<Search>>,
    /// A file is parsed only when a resource has a kind that it mentions.
    parsed: Memo<PathBuf, Arc<CustomResources>>,
}

/// Where definitions are looked for. None is looked for until a resource needs one.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Scope {
    /// A whole workspace.
    Folder(PathBuf),
    /// The files of this run, for a file that is in no such folder.
    CheckedFiles,
    /// One file, which sees its own definitions even if git ignores it.
    File(PathBuf),
}

#[derive(Default)]
struct Search {
    /// In order.
    files: Vec<PathBuf>,
    /// The files that may define each kind, in any group.
    files_by_kind: HashMap<String, Vec<PathBuf>>,
    /// Those that may define any kind.
    unclear_files: Vec<PathBuf>,
    /// By `apiVersion` and `kind`. Many resources ask for one type, which many files may define.
    types: Memo<(String, String), Vec<Field>>,
}

impl Search {
    /// In order.
    fn possible_definers(&self, kind: &str) -> Vec<PathBuf> {
        let mentioning = self.files_by_kind.get(kind).into_iter().flatten();
        let mut files: Vec<PathBuf> = mentioning.chain(&self.unclear_files).cloned().collect();
        files.sort();
        files.dedup();
        files
    }
}

impl CheckedFiles {
    pub(super) fn new(checked: Vec<PathBuf>, piped: Option<Rope>, configs: Arc<Configs>) -> Self {
        let disk = BoundedDisk { unbounded: Disk::default(), workspaces: configs.workspaces.clone() };
        let (top_of_folder, searches, parsed) = Default::default();
        let copies = Copies::new(configs.clone(), Disk::default());
        Self { disk, configs, copies, checked, piped, top_of_folder, searches, parsed }
    }

    fn scope_of(&self, file: &Path) -> Scope {
        let top = self.workspace_of(file.parent().unwrap_or(file));
        top.filter(|top| self.disk.workspaces.is_searchable(top)).map_or(Scope::CheckedFiles, Scope::Folder)
    }

    fn search(&self, scope: Scope) -> Arc<Search> {
        self.searches.get(scope.clone(), || {
            let mut files = match scope {
                Scope::Folder(top) => walk::yaml_files(&top, &self.configs).flatten().collect(),
                Scope::CheckedFiles => self.checked.clone(),
                Scope::File(file) => vec![file],
            };
            files.sort();
            let mut search = Search::default();
            for (file, mentions) in definitions::in_each(&files, |file| self.mentions_in(file)) {
                search.unclear_files.extend(mentions.has_hidden_kind.then(|| file.into()));
                for kind in mentions.kinds {
                    search.files_by_kind.entry(kind).or_default().push(file.into());
                }
            }
            Arc::new(Search { files, ..search })
        })
    }

    /// The type that each of the searched files gives a resource, in the order of their names.
    fn types(&self, search: &Search, api_version: &str, kind: &str) -> Vec<Field> {
        search.types.get((api_version.into(), kind.into()), || {
            let files = search.possible_definers(kind);
            let mut types = definitions::in_each(&files, |file| self.definitions_in(file).get(api_version, kind));
            types.sort_by_key(|(file, _)| *file);
            types.into_iter().filter_map(|(_, field)| field).collect()
        })
    }

    fn piped_as(&self, file: &Path) -> Option<&Rope> {
        self.piped.as_ref().filter(|_| self.checked == [file])
    }

    fn mentions_in(&self, file: &Path) -> Mentions {
        match self.piped_as(file) {
            _ if definitions::is_test_data(file, &self.disk.workspaces) => Mentions::default(),
            Some(_) => Mentions { has_hidden_kind: true, ..Mentions::default() },
            None => definitions::mentioned_in(file),
        }
    }

    fn definitions_in(&self, file: &Path) -> Arc<CustomResources> {
        let parse = || self.piped_as(file).map_or_else(|| definitions::in_file(file), definitions::in_buffer);
        self.parsed.get(file.into(), || Arc::new(parse()))
    }
}

impl Files for CheckedFiles {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.disk.read(path)
    }

    fn read_named(&self, path: &Path) -> Result<String, String> {
        self.disk.unbounded.read(path)
    }

    fn is_outside(&self, path: &Path) -> bool {
        self.disk.is_outside(path)
    }

    fn read_bytes(&self, path: &Path, most_bytes: u64) -> Option<Vec<u8>> {
        self.disk.read_bytes(path, most_bytes)
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.disk.size(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.disk.exists(path)
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        self.disk.list(folder, deep)
    }

    fn workspace_of(&self, folder: &Path) -> Option<PathBuf> {
        self.top_of_folder.get(folder.into(), || self.disk.workspaces.top_of(folder))
    }

    fn workspace_files(&self, top: &Path) -> Vec<PathBuf> {
        if self.disk.workspaces.is_searchable(top) {
            return self.disk.list_tracked(top);
        }
        self.checked.iter().filter(|file| file.starts_with(top)).cloned().collect()
    }

    fn fetched_copy(&self, chart: &RemoteChart, file: &Path) -> Option<PathBuf> {
        self.copies.chart(chart, file)
    }

    fn checkout_of(&self, url: &str, file: &Path) -> Option<PathBuf> {
        self.copies.checkout(url, file)
    }

    fn kubernetes_version(&self, file: &Path) -> Option<KubernetesRelease> {
        self.copies.kubernetes_version(file)
    }

    fn stream_definitions(&self, path: &Path) -> Option<CustomResources> {
        Some(definitions::in_file(path))
    }

    fn custom_resource(&self, api_version: &str, kind: &str) -> Option<Field> {
        Field::any_of(self.types(&self.search(Scope::CheckedFiles), api_version, kind))
    }

    fn custom_resource_for(&self, file: &Path, api_version: &str, kind: &str) -> Option<Field> {
        let shared = self.search(self.scope_of(file));
        let is_searched = shared.files.binary_search_by(|searched| searched.as_path().cmp(file)).is_ok();
        let own = (!is_searched).then(|| self.search(Scope::File(file.into())));
        Field::any_of(own.iter().chain([&shared]).flat_map(|search| self.types(search, api_version, kind)))
    }

    fn definers_for(&self, file: &Path, api_version: &str, kind: &str) -> Vec<PathBuf> {
        let mut files = self.search(self.scope_of(file)).possible_definers(kind);
        files.retain(|definer| self.definitions_in(definer).get(api_version, kind).is_some());
        files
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
