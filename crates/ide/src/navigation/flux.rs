//! Between a `${NAME}` that Flux fills in and the keys that give it a value.

use yamlens_consumers::ChartPart;
use yamlens_model::Span;
use yamlens_model::value::FileRange;
use yamlens_workspace::FileId;

use super::{Cursor, Location, Name, objects};
use crate::variables;

pub(super) fn variable(cursor: Cursor<'_>) -> Option<Name> {
    let (file, lookup, profile) = (FileId::new(cursor.file.path?), cursor.file.lookup, cursor.context.profile());
    let with_marks = |span: &Span| span.start - "${".len()..=span.end;
    let mut used = variables::uses_in(cursor.leaf?).into_iter();
    let (name, span) = used.find(|(_, span)| with_marks(span).contains(&cursor.offset))?;

    let mut candidates = variables::in_force(file, lookup);
    candidates.retain(|variable| *variable.name == name);
    let may_be_built = profile.structure.has_kinds()
        || profile.name == "kustomization"
        || profile.chart_part == Some(ChartPart::Values);
    if candidates.is_empty() && may_be_built {
        // The file may not be listed yet.
        candidates = variables::in_workspace(file, lookup);
        candidates.retain(|variable| *variable.name == name);
    }
    candidates.first()?;
    let mut uses = Vec::new();
    if cursor.wants_uses {
        let filled = candidates.iter().filter_map(|variable| variables::uses_of(&variable.at, lookup));
        uses.extend(filled.flatten().map(Location::of).chain([Location::here(span.clone())]));
    }
    let declarations = candidates.into_iter().map(|variable| Location::of(variable.at)).collect();
    Some(Name { span, declarations, uses, leads_to_uses: false })
}

pub(super) fn key(cursor: Cursor<'_>) -> Option<Name> {
    let leaf = cursor.leaf?;
    // A generator's literal has the key before its `=`.
    let length = if leaf.is_key() { leaf.written().len() } else { leaf.written().find('=')? };
    let quote = usize::from(!leaf.is_key() && leaf.written().starts_with(['"', '\'']));
    let span = leaf.span().start + quote..leaf.span().start + length;
    let key = FileRange { file: FileId::new(cursor.file.path?), span: span.clone() };
    let mut uses: Vec<Location> = variables::uses_of(&key, cursor.file.lookup)?.into_iter().map(Location::of).collect();
    uses.extend(objects::name(Cursor { wants_uses: true, ..cursor }).into_iter().flat_map(|name| name.uses));
    Some(Name { span, declarations: vec![Location::of(key)], uses, leads_to_uses: true })
}
