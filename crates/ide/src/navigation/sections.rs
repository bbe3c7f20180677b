//! From a name to the entry of the same document that it names, as from a job's `needs` to that job.

use yamlens_consumers::Walker;

use super::{Cursor, Location, Name, root_of};

pub(super) fn name(cursor: Cursor<'_>) -> Option<Name> {
    let leaf = cursor.leaf?;
    let mut walker = Walker::new(cursor.file, cursor.context);
    walker.go_to(leaf);
    let reference = cursor.context.profile().structure.reference(walker.path(), leaf.is_key(), cursor.file)?;
    let text = leaf.text();
    let name = (reference.name_in)(&text)?;
    let mut keys = root_of(leaf).get(reference.section)?.children().filter_map(|entry| entry.key);
    let declarations = vec![Location::here(keys.find(|key| key.text() == name)?.span())];
    Some(Name { span: leaf.span(), declarations, ..Name::default() })
}
