//! Stands in for GitHub's release downloads, on loopback.

use std::path::PathBuf;

use anyhow::Result;

pub(super) const REPOSITORY: &str = "owner/yamlens";

/// Serves a folder as this version's release until the task ends, and returns the server's URL.
pub(super) fn serve(folder: PathBuf) -> Result<String> {
    crate::file_server::serve(folder, format!("/{REPOSITORY}/releases/download/v{}/", env!("CARGO_PKG_VERSION")))
}
