//! Stores a copy so that it is wholly old or wholly new, whatever happens.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::config::{CACHE_VARIABLE, Configs, cache_folder};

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
    let write = || -> Result<()> {
        let folder = path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        // Made as any new file is, so that it gets the usual permissions and not those of a temporary one.
        let mut file =
            tempfile::Builder::new().prefix(".yamlens-").suffix(".tmp").make_in(folder, |it| File::create_new(it))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
