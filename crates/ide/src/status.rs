//! The consumer and readers of the document at the cursor, for the editor's status bar.

use yamlens_check::engine::with_checked_segments;
use yamlens_model::file::{File, parse_once};
use yamlens_readers::Reader;
use yamlens_workspace::Store;

#[derive(Clone, Debug)]
pub struct Status {
    pub consumer: &'static str,
    pub label: &'static str,
    pub reason: String,
    /// The readers whose result counts. None, for a file that is not read as YAML.
    pub deciding_readers: Vec<Reader>,
    pub declared_readers: Vec<Reader>,
}

pub fn at(file: File<'_>, offset: usize) -> Option<Status> {
    if file.source.rope().len_bytes() == 0 {
        // An empty text has no segment, but its name and settings count already.
        return at(File { source: &parse_once("\n"), store: &Store::default(), ..file }, 0);
    }
    let segment = file.source.segment_at(offset)?;
    let context = with_checked_segments(file, |segments| segments.context(segment))?;
    let profile = context.profile();
    Some(Status {
        consumer: profile.name,
        label: profile.label,
        reason: context.reason.clone(),
        deciding_readers: if profile.is_yaml() { context.deciding_readers().into() } else { Vec::new() },
        declared_readers: context.declared_readers().collect(),
    })
}
