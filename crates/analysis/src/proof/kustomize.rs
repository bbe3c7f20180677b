//! Objects to a fix in a base or a patch that would change what a later patch, or Flux, makes of it.

use yamlens_readers::Value;
use yamlens_syntax::{Kind, Node, Style};

use crate::consumers::kustomize::{Role, role};
use crate::consumers::{Context, Walker};
use crate::flow::flux::variables::variables_for;
use crate::flow::kustomize::successors::{Effect, Overlays};
use crate::flow::kustomize::tree::Quotes;
use crate::model::file::File;
use crate::model::path::is_key;
use crate::model::trial::{Objections, Trial};

pub(super) fn takes_in(file: File<'_>, context: &Context) -> bool {
    file.folder().is_some() && (context.profile().name == "kustomize" || matches!(role(file, context), Role::Patch))
}

pub(super) fn object(trial: Trial<'_>, _context: &Context, objections: &mut Objections) {
    let Some(path) = trial.before.path else { return };
    let overlays = Overlays::above(path, trial.before.lookup);
    for change in trial.changes {
        let old = trial.before.source.leaf_at(change.before.start);
        let new = trial.after.source.leaf_at(change.after.start);
        let is_harmless = old.zip(new).is_some_and(|(old, new)| {
            // Flux parses the line again with other text in it.
            let line = trial.before.source.rope().line(trial.before.source.rope().byte_to_line(change.before.start));
            let is_filled_in = line.to_string().contains("${") && !variables_for(trial.before).is_empty();
            overlays.is_complete && !is_filled_in && !upsets_successor(old, new, &overlays, trial.before)
        });
        if !is_harmless {
            objections.against.insert(change.fix);
        }
    }
}

fn upsets_successor(old: Node<'_>, new: Node<'_>, overlays: &Overlays, file: File<'_>) -> bool {
    if is_key(old) {
        return old.text() != new.text();
    }
    let key = std::iter::successors(Some(old), |node| node.parent()).find_map(|node| node.as_child()?.key);
    if key.is_some_and(|key| overlays.may_copy(&key.text())) {
        return true;
    }
    let is_bare = |scalar: Node<'_>| scalar.kind() == Kind::Scalar(Style::Plain);
    overlays.successors(old).iter().any(|successor| match &successor.effect {
        Effect::Read => true,
        Effect::Set(_) => false,
        Effect::Merged(leaf) => {
            let changes_type = is_bare(old) != is_bare(new)
                && leaf.quotes == Quotes::Bare
                && !matches!(leaf.read_bare(), Value::Str | Value::Null);
            changes_type && !is_cured_too(old, is_bare(new), file)
        }
    })
}

/// Whether the field takes only the type that a patched number or boolean will have from now on.
fn is_cured_too(scalar: Node<'_>, is_bare: bool, file: File<'_>) -> bool {
    let context = Context::around(file, scalar.segment_index());
    let mut walker = Walker::new(file, &context);
    let place = walker.go_to(scalar);
    walker.expectation(&place).is_some_and(|field| if is_bare { !field.accepts.string } else { field.is_string_only() })
}
