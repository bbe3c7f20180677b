//! Stores a copy so that it is wholly old or wholly new, whatever happens.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::config::{CACHE_VARIABLE, Configs, cache_folder};
use crate::disk::text_file;

/// A project's own settings may name a folder for the copies, but none outside the workspace. `key` is that setting.
pub(crate) fn ensure_writable(path: &Path, key: &str, configs: &Configs) -> Result<()> {
    let folder = path.with_file_name("");
    let is_in_cache = cache_folder().is_some_and(|cache| folder.starts_with(cache));
    ensure!(
        configs.is_given() || is_in_cache || configs.workspaces.holds(&folder),
        "`{key}` leads out of the workspace; name such a folder in {CACHE_VARIABLE}"
    );
    Ok(())
}

/// A link at `path` is replaced and not followed, since a repository could point it anywhere.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    text_file::write_anew(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
