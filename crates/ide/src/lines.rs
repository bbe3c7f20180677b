//! The line that a place in another file is on.

use std::path::Path;

use yamlens_workspace::Lookup;

/// Lines count from 1.
pub(crate) fn line_in(path: &Path, offset: usize, lookup: &Lookup<'_>) -> usize {
    let text = lookup.read(path).unwrap_or_default();
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}
