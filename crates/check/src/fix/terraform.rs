//! Proves fixes against every Terraform module that reads their file.

use yamlens_consumers::Context;
use yamlens_deploy::terraform::{Evaluation, Form, PrintedText, TextUse, modules_of};
use yamlens_model::file::File;
use yamlens_model::trial::{Change, Objections, Side, Trial};
use yamlens_workspace::FileId;

use super::values;

pub(super) fn takes_in(file: File<'_>, _context: &Context) -> bool {
    !modules_of(file).is_empty()
}

pub(super) fn object(trial: Trial<'_>, _context: &Context, objections: &mut Objections) {
    let Some(file) = trial.before.path.map(FileId::new) else { return };
    if trial.before.usage().module_uses().any(|used| used.has_unknown_use) {
        return objections.blame_changes(trial.changes);
    }
    for module in modules_of(trial.before) {
        let [before, after] = [trial.before, trial.after].map(|side| Evaluation::traced(module, side));
        if !before.trace.is_complete() {
            return objections.blame_changes(trial.changes);
        }
        if before.trace != after.trace || before.texts_in(file).count() != after.texts_in(file).count() {
            objections.is_unexplained = true;
            return;
        }
        for (old, new) in before.texts_in(file).zip(after.texts_in(file)) {
            // A file that is read as it stands has been proved as itself.
            let is_printed = !old.text.origin.as_ref().is_some_and(|origin| matches!(origin.form, Form::File { .. }));
            if is_printed && old.text.content != new.text.content {
                match PrintedText::of(old, trial.before).zip(PrintedText::of(new, trial.after)) {
                    Some((old, new)) => object_in_text(&old, &new, file, trial, objections),
                    // It is not known to be YAML, so nothing tells what the change means there.
                    None => objections.blame(fixes_in(old, file, trial)),
                }
            }
        }
    }
}

fn fixes_in(used: &TextUse, file: FileId, trial: Trial<'_>) -> Vec<usize> {
    let copies = used.text.copies.pieces().iter().filter(|piece| piece.origin.0 == file);
    let spans = copies.map(|piece| piece.origin.1..piece.origin.1 + piece.span.len());
    let changes = spans.flat_map(|span| trial.changes_at(&span, Side::Before));
    changes.map(|change| change.fix).collect()
}

/// Judges the changes as if they had been made in the printed text.
fn object_in_text(old: &PrintedText, new: &PrintedText, file: FileId, trial: Trial<'_>, objections: &mut Objections) {
    let mut changes: Vec<Change> = Vec::new();
    for change in trial.changes {
        let starts = old.text.offsets_from(file, change.before.start);
        let new_starts = new.text.offsets_from(file, change.after.start);
        if starts.len() != new_starts.len() {
            objections.against.insert(change.fix);
        }
        changes.extend(starts.into_iter().zip(new_starts).map(|(start, new_start)| Change {
            fix: change.fix,
            before: start..start + change.before.len(),
            after: new_start..new_start + change.after.len(),
        }));
    }
    changes.sort_by_key(|change| change.before.start);
    let inner = Trial { before: old.file(trial.before), after: new.file(trial.after), changes: &changes };
    let refused = values::object(inner, objections);
    objections.against.extend(refused);
}
