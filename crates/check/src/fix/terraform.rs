//! Compares the texts that a Terraform module makes before and after some fixes.

use std::path::Path;

use yamlens_consumers::Context;
use yamlens_consumers::terraform::outputs::Output;
use yamlens_deploy::terraform::{Rendering, Renderings};
use yamlens_model::file::File;
use yamlens_model::trial::{Change, Objections, Side, Trial};

use super::values;

pub(super) fn takes_in(file: File<'_>, _context: &Context) -> bool {
    Renderings::of(file).is_some()
}

pub(super) fn object(trial: Trial<'_>, _context: &Context, objections: &mut Objections) {
    let (Some(before), Some(after), Some(path)) =
        (Renderings::of(trial.before), Renderings::of(trial.after), trial.before.path)
    else {
        return objections.is_unexplained = true;
    };
    if before.outputs.texts.len() != after.outputs.texts.len() {
        return objections.is_unexplained = true;
    }
    let pairs = before.outputs.texts.iter().zip(&after.outputs.texts).enumerate();
    for (index, (old, _)) in pairs.filter(|(_, (old, new))| old.text.content != new.text.content) {
        let [old_text, new_text] = [&before, &after].map(|all| all.texts.iter().find(|text| text.output == index));
        match old_text.zip(new_text) {
            Some((old, new)) => object_in_text(old, new, path, trial, objections),
            // It is not known to be YAML, so nothing tells what the change means there.
            None => objections.blame(fixes_in(old, path, trial)),
        }
    }
}

fn fixes_in(output: &Output, path: &Path, trial: Trial<'_>) -> Vec<usize> {
    let copies = output.text.copies.pieces().iter().filter(|piece| *piece.origin.0 == *path);
    let spans = copies.map(|piece| piece.origin.1..piece.origin.1 + piece.span.len());
    let changes = spans.flat_map(|span| trial.changes_at(&span, Side::Before));
    changes.map(|change| change.fix).collect()
}

/// Judges the changes as if they had been made in the printed text.
fn object_in_text(old: &Rendering, new: &Rendering, path: &Path, trial: Trial<'_>, objections: &mut Objections) {
    let mut changes: Vec<Change> = Vec::new();
    for change in trial.changes {
        let (starts, new_starts) =
            (old.offsets_from(path, change.before.start), new.offsets_from(path, change.after.start));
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
