//! The reasons for which Kustomize gives up.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum KustomizeFailure {
    /// An entry names a file or a folder that is not there.
    MissingFile { written: String, path: PathBuf },
}
