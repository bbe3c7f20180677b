//! The reasons for which a release's values cannot be put together, whichever tool installs it.

use yamlens_workspace::FileId;

use crate::release::Installer;

#[derive(Clone, Debug, PartialEq)]
pub enum ReleaseFailure {
    /// A values file, or the folder of a chart.
    MissingFile { written: String, path: FileId, installer: Installer },
    /// The ConfigMap or Secret of a `valuesFrom` does not have the key.
    MissingKey { kind: String, name: String, key: String, known: Vec<String> },
}
