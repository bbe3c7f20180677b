//! Reads files as people save them, and replaces them without risk.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use yamlens_analysis::{MAX_SIZE, Refusal};

pub(crate) struct TextFile {
    pub text: String,
    /// The encoding that a byte order mark announced. Without one, the file is UTF-8.
    marked: Option<&'static Encoding>,
}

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

/// Like [`replace`], for a file that may not be there yet.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() {
        return replace(path, bytes);
    }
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

/// Leaves the file wholly old or wholly new, whatever happens. Of a symlink, the target is replaced.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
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
    new.persist(target)?;
    Ok(())
}
