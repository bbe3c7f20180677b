//! A packed chart, read as if it were a folder: `charts/db-1.0.0.tgz/values.yaml`. Nothing is written to disk.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::GzDecoder;

/// The limits hold for an archive together with all that are packed inside it.
pub const MAX_UNPACKED_BYTES: u64 = 64 << 20;
/// Real charts grow about tenfold. Without this, a few small archives could each take up the whole limit above.
const MAX_GROWTH: u64 = 100;
const MIN_ALLOWED_BYTES: u64 = 4 << 20;
const MAX_ENTRIES: usize = 10_000;
const MAX_NESTING: usize = 8;

/// Whether a file is named like a packed chart.
pub fn is_archive(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "tgz")
}

/// The outermost archive that a path is, or leads into.
pub fn archive_around(path: &Path) -> Option<&Path> {
    path.ancestors().filter(|above| is_archive(above)).last()
}

/// The texts in an archive, by their whole paths.
pub(crate) type Texts = BTreeMap<PathBuf, String>;

/// Unpacks the bytes of the archive at `path`. `None` if it is broken or past a limit.
pub(crate) fn unpack(packed: &[u8], path: &Path) -> Option<Texts> {
    Unpacker::run(packed, path).ok()
}

/// The text of an archive's `Chart.yaml`, if the whole archive can be read. The error goes on from "the archive".
pub fn description_in_archive(packed: &[u8]) -> Result<String, String> {
    match Unpacker::run(packed, Path::new("")) {
        Ok(mut texts) => texts.remove(Path::new("Chart.yaml")).ok_or_else(|| "has no Chart.yaml".into()),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(format!(
            "is past the limits of {} MiB unpacked, {MAX_GROWTH} times its packed size, {MAX_ENTRIES} files and \
             {MAX_NESTING} archives inside one another",
            MAX_UNPACKED_BYTES >> 20
        )),
        Err(error) => Err(format!("is no packed chart: {error}")),
    }
}

struct Unpacker {
    texts: Texts,
    bytes_left: u64,
    entry_count: usize,
}

impl Unpacker {
    fn run(packed: &[u8], path: &Path) -> io::Result<Texts> {
        let mut unpacker = Self { texts: Texts::new(), bytes_left: MAX_UNPACKED_BYTES, entry_count: 0 };
        unpacker.unpack(packed, path, 0)?;
        Ok(unpacker.texts)
    }

    fn unpack(&mut self, packed: &[u8], folder: &Path, nesting: usize) -> io::Result<()> {
        let mut tar = Vec::new();
        let allowed = self.bytes_left.min(MIN_ALLOWED_BYTES.max(MAX_GROWTH * packed.len() as u64));
        GzDecoder::new(packed).take(allowed + 1).read_to_end(&mut tar)?;
        if tar.len() as u64 > allowed {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.spend(tar.len() as u64)?;

        for entry in tar::Archive::new(tar.as_slice()).entries()? {
            let mut entry = entry?;
            self.entry_count += 1;
            if self.entry_count > MAX_ENTRIES || nesting > MAX_NESTING {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            if !entry.header().entry_type().is_file() {
                continue;
            }
            let path =
                folder.join(within_chart(&entry.path()?).ok_or_else(|| io::Error::other("a path in it leads out"))?);
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            if is_archive(&path) && path.parent().is_some_and(|parent| parent.ends_with("charts")) {
                self.unpack(&bytes, &path, nesting + 1)?;
            } else if let Ok(text) = String::from_utf8(bytes) {
                self.texts.insert(path, text.trim_start_matches('\u{feff}').to_owned());
            }
        }
        Ok(())
    }

    fn spend(&mut self, bytes: u64) -> io::Result<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(io::ErrorKind::FileTooLarge)?;
        Ok(())
    }
}

/// An entry's path without the chart's own folder. `None` if it could lead out of the archive.
fn within_chart(entry: &Path) -> Option<PathBuf> {
    let stays_inside = entry.components().all(|part| matches!(part, Component::Normal(_)));
    stays_inside.then(|| entry.components().skip(1).collect())
}
