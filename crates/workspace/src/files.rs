//! What a project asks of the world outside.

use std::path::{Component, Path, PathBuf};

use yamlens_schema::{CustomResources, Field, KubernetesRelease};

use crate::RemoteChart;

/// Stands, among the paths that a result depends on, for the workspace's custom resource definitions.
pub const DEFINITIONS: &str = "<definitions>";

/// Stands, among those paths, for the fetched charts and the settings that say where they are and how they render.
pub const FETCHED_CHARTS: &str = "<fetched charts>";

/// What git-crypt writes before a file's content, as long as the repository is locked.
pub const GIT_CRYPT_MARK: &[u8] = b"\0GITCRYPT\0";

/// The analysis's only way to the world. Paths are absolute.
///
/// What [is outside](Self::is_outside) the workspace cannot be read or listed, and does not exist. Only
/// [`Self::read_named`] and [`Self::stream_definitions`] reach it.
pub trait Files: Send + Sync {
    /// A file's text, or a sentence that says why it cannot be had.
    fn read(&self, path: &Path) -> Result<String, String>;

    /// Like [`Self::read`], for a schema that the user's settings name, wherever it is. The caller must not quote a
    /// text that turns out to be something else.
    fn read_named(&self, path: &Path) -> Result<String, String> {
        self.read(path)
    }

    /// Whether a path leads out of the workspace, by `..` or through a link. Nothing is known of what is there.
    fn is_outside(&self, _path: &Path) -> bool {
        false
    }

    /// The bytes of a packed chart. `None` if they cannot be had, or are more than `most_bytes`.
    fn read_bytes(&self, _path: &Path, _most_bytes: u64) -> Option<Vec<u8>> {
        None
    }

    /// How many bytes a file has, if that can be told without reading it.
    fn size(&self, _path: &Path) -> Option<u64> {
        None
    }

    fn exists(&self, path: &Path) -> bool;

    /// The files in a folder and, if `deep`, in those below it.
    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf>;

    /// The top of the workspace that holds a folder, for a folder that is in no Git repository. The analysis asks
    /// [`Lookup::workspace_of`](crate::Lookup::workspace_of).
    fn workspace_of(&self, _folder: &Path) -> Option<PathBuf> {
        None
    }

    /// The YAML files of a repository or a workspace. It may leave out those that Git ignores, and give others too.
    fn workspace_files(&self, top: &Path) -> Vec<PathBuf> {
        self.list(top, true)
    }

    /// The archive or the folder that holds a remote chart, for a release or a dependency that `file` declares.
    fn fetched_copy(&self, _chart: &RemoteChart, _file: &Path) -> Option<PathBuf> {
        None
    }

    /// The folder in which another Git repository is checked out, if the settings of `file` name one.
    fn checkout_of(&self, _url: &str, _file: &Path) -> Option<PathBuf> {
        None
    }

    /// The `kubernetes-version` that the settings give for a file.
    fn kubernetes_version(&self, _file: &Path) -> Option<KubernetesRelease> {
        None
    }

    /// The definitions in a file, if they can be had without holding its whole text. A cluster's dump may be huge.
    fn stream_definitions(&self, _path: &Path) -> Option<CustomResources> {
        None
    }

    /// The type of a resource whose definition is somewhere in the workspace.
    fn custom_resource(&self, api_version: &str, kind: &str) -> Option<Field>;

    /// Like [`Self::custom_resource`], for a resource in this file. Files in different repositories see different
    /// definitions.
    fn custom_resource_for(&self, _file: &Path, api_version: &str, kind: &str) -> Option<Field> {
        self.custom_resource(api_version, kind)
    }

    /// The `apiVersion` and `kind` of each resource that the workspace defines, with the file that does.
    fn defined_kinds(&self) -> Vec<(String, String, PathBuf)> {
        Vec::new()
    }

    /// The files whose definitions [`Self::custom_resource_for`] takes a type from.
    fn definers_for(&self, _file: &Path, api_version: &str, kind: &str) -> Vec<PathBuf> {
        let fitting =
            self.defined_kinds().into_iter().filter(|(version, name, _)| version == api_version && name == kind);
        fitting.map(|(.., definer)| definer).collect()
    }
}

/// The way from `base` to `path`, both absolute.
pub fn relative(base: &Path, path: &Path) -> PathBuf {
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.into();
    }
    base.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}

/// [`relative`], as a manifest writes it on any system.
pub fn relative_text(base: &Path, path: &Path) -> String {
    relative(base, path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Joins two paths and resolves `.` and `..` without asking the file system.
pub fn joined(folder: &Path, relative: impl AsRef<Path>) -> PathBuf {
    let mut path = PathBuf::new();
    for part in folder.join(relative).components() {
        if part != Component::ParentDir || !path.pop() {
            path.push(part);
        }
    }
    path
}
