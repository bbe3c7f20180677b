//! The reasons for which Argo CD gives up on an Application or an ApplicationSet, apart from Kustomize's and Helm's own.

use std::sync::Arc;

use yamlens_workspace::FileId;

#[derive(Clone, Debug, PartialEq)]
pub enum ArgoFailure {
    MissingFile {
        written: String,
        path: FileId,
    },
    /// A source has settings for two tools, under these keys.
    SeveralSourceTypes(&'static str, &'static str),
    /// A source has settings under `key`, but its folder lacks that tool's `file`.
    WrongSourceType {
        key: &'static str,
        file: &'static str,
    },
    /// A file in a folder of manifests has a document with no `kind`.
    NotAnObject {
        is_on_main_branch: bool,
    },
    /// A folder of manifests has a kustomization at this path.
    KustomizationAsObject(String),
    /// A common label or annotation is in the folder's kustomization too, and `switch` is not set.
    KeyInKustomization {
        name: Arc<str>,
        switch: &'static str,
    },
    /// A Go template with `missingkey=error` asks for a parameter that the generator does not give.
    MissingParameter {
        name: String,
        known: Vec<Arc<str>>,
    },
    /// A `{{name}}` is left in a name or a path.
    UnfilledPlaceholder {
        name: String,
        known: Vec<Arc<str>>,
    },
}
