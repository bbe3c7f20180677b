//! Reads files as people save them, and replaces them without risk.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use tempfile::NamedTempFile;
use yamlens_analysis::{GIT_CRYPT_MARK, MAX_SIZE, Refusal};

pub(crate) struct TextFile {
    pub text: String,
    /// The encoding that a byte order mark announced. Without one, the file is UTF-8.
    marked: Option<&'static Encoding>,
}

/// The file no longer holds what was read from it.
#[derive(Debug)]
pub(crate) struct ChangedMeanwhile;

impl std::fmt::Display for ChangedMeanwhile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("something else keeps changing it")
    }
}

impl std::error::Error for ChangedMeanwhile {}

/// There is no text to read without a key, and that is no fault.
#[derive(Debug)]
pub(crate) struct Encrypted;

impl std::fmt::Display for Encrypted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("it is encrypted with git-crypt")
    }
}

impl std::error::Error for Encrypted {}

impl TextFile {
    /// For a file that the user has not named. Opening a pipe or a device might never end.
    pub(crate) fn open_regular(path: &Path) -> Result<Self> {
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        Self::open(path)
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        ensure!(size <= MAX_SIZE as u64, Refusal::TooLarge);
        Self::decode(&read_bytes(file, size as usize)?)
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self> {
        ensure!(!bytes.starts_with(GIT_CRYPT_MARK), Encrypted);
        let (text, encoding, malformed) = UTF_8.decode(bytes);
        if malformed {
            let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
            bail!("line {line} is not valid {}; save the file as UTF-8", encoding.name());
        }
        Ok(Self { text: text.into_owned(), marked: Encoding::for_bom(bytes).map(|(encoding, _)| encoding) })
    }

    /// A text as a patch must give it to apply to this file. No patch applies to UTF-16.
    pub(crate) fn for_patch(&self, text: &str) -> String {
        if self.marked == Some(UTF_8) { format!("\u{feff}{text}") } else { text.into() }
    }

    /// Gives the file that this was read from another text, or fails with [`ChangedMeanwhile`].
    pub(crate) fn replace(&self, path: &Path, text: &str) -> Result<()> {
        let bytes = self.encode(text);
        let (new, target) = write_beside(path, &bytes)?;
        // This comes last, after the slow flush, so that only the renaming lies between the look and the change.
        let current = fs::read(&target)?;
        // A file with two names may just have got the same fixes under the other.
        ensure!(current == self.encode(&self.text) || current == bytes, ChangedMeanwhile);
        new.persist(target)?;
        Ok(())
    }

    /// Another text in this file's encoding.
    pub(crate) fn encode(&self, text: &str) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self.marked {
            Some(encoding) if encoding == UTF_16LE => units().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => units().flat_map(u16::to_be_bytes).collect(),
            Some(_) => format!("\u{feff}{text}").into(),
            None => text.into(),
        }
    }
}

/// Stops at the size limit, since a pipe or a device may never end.
pub(crate) fn read_bytes(input: impl Read, expected_size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_size + 1);
    input.take(MAX_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_SIZE, Refusal::TooLarge);
    Ok(bytes)
}

/// Makes or replaces a file, whatever it holds.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() {
        let (new, target) = write_beside(path, bytes)?;
        new.persist(target)?;
        return Ok(());
    }
    write_anew(path, bytes)
}

/// Puts a new file at a path in one step. A link there is replaced, and not followed.
pub(crate) fn write_anew(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    // Made as any new file is, so that it gets the usual permissions and not those of a temporary one.
    let mut new =
        tempfile::Builder::new().prefix(".yamlens-").suffix(".tmp").make_in(folder, |it| File::create_new(it))?;
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

/// A temporary file that is ready to replace another, and the path of that one: of a symlink, its target. Renaming
/// leaves the file wholly old or wholly new, whatever happens.
fn write_beside(path: &Path, bytes: &[u8]) -> Result<(NamedTempFile, PathBuf)> {
    let target = fs::canonicalize(path)?;
    let metadata = fs::metadata(&target)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    let folder = target.parent().context("it has no folder")?;
    let mut new = tempfile::Builder::new().prefix(".yamlens-").suffix(".tmp").tempfile_in(folder)?;
    new.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and root is who would otherwise take it over, as in a CI container.
        _ = fchown(new.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    Ok((new, target))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_has_changed_since_it_was_read_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.yaml");
        fs::write(&path, "a: 1\n").unwrap();
        let file = TextFile::open(&path).unwrap();
        fs::write(&path, "a: 2\n").unwrap();
        assert!(file.replace(&path, "a: '1'\n").unwrap_err().is::<ChangedMeanwhile>());
        assert_eq!(fs::read_to_string(&path).unwrap(), "a: 2\n");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
