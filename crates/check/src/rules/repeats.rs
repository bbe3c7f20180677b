//! Reports once a mistake that shows in many places.

use yamlens_model::{Finding, Severity};
use yamlens_workspace::FileId;

/// A finding, and the file that it is in.
pub(crate) type Placed = (FileId, Finding);

/// Leaves one finding for each place, in order. The first keeps its severity, and the others become hints.
pub(crate) fn lower_all_but_first(places: &mut Vec<Placed>) {
    places.sort_by_key(|(file, finding)| (file.path(), finding.span.start));
    places.dedup_by_key(|(file, finding)| (*file, finding.span.start));
    for (_, repeat) in places.iter_mut().skip(1) {
        repeat.harm = Severity::Hint;
    }
}
