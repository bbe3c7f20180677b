//! Objects to a fix in a base or a patch that would change what its target, a later patch or Flux makes of it.

use rustc_hash::FxHashSet;
use yamlens_consumers::kustomize::{Role, role};
use yamlens_consumers::{Context, Walker};
use yamlens_deploy::derived::Derived;
use yamlens_deploy::patching::patched_text::PatchedText;
use yamlens_deploy::patching::patches::{PatchText, Patches};
use yamlens_deploy::patching::successors::{Effect, Overlays};
use yamlens_deploy::patching::tree::Quotes;
use yamlens_deploy::variables::variables::variables_for;
use yamlens_model::file::File;
use yamlens_model::path::is_key;
use yamlens_model::trial::{Change, Objections, Trial};
use yamlens_readers::Value;
use yamlens_syntax::{Kind, Node, Style};

use super::values;

pub(super) fn takes_in(file: File<'_>, context: &Context) -> bool {
    let is_base = context.profile().name == "kustomize" && file.folder().is_some();
    is_base || !Patches::of(file, context).texts().is_empty()
}

/// Whether a scalar holds a patch, so that this hop judges a change in it.
pub(super) fn holds_patch(scalar: Node<'_>, file: File<'_>) -> bool {
    let may_be_patch = file.nesting == 0 && scalar.written().contains(':');
    may_be_patch && Patches::of(file, &Context::around(file, 0)).inline_at(scalar.span().start).is_some()
}

pub(super) fn object(trial: Trial<'_>, context: &Context, objections: &mut Objections) {
    let (before, after) = (Patches::of(trial.before, context), Patches::of(trial.after, context));
    let judged = object_in_targets(trial, &before, &after, objections);
    let overlays = trial.before.path.map(|path| Overlays::above(path, trial.before.lookup));
    for change in trial.changes {
        let is_inline = before.inline_at(change.before.start).is_some();
        let is_built = is_inline || !matches!(role(trial.before, context), Role::Kustomization);
        let old = before.scalar_at(change.before.start, trial.before);
        let new = after.scalar_at(change.after.start, trial.after);
        let is_harmless = old.zip(new).zip(overlays.as_ref()).is_some_and(|((old, new), overlays)| {
            let is_judged = judged.contains(&change.fix) && old.anchor().is_none();
            (is_judged || !is_inline)
                && overlays.is_complete
                && !is_filled_in(change, trial.before)
                && !upsets_successor(old, new, overlays, || !is_inline && is_cured_too(old, new, trial.before))
        });
        if is_built && !is_harmless {
            objections.against.insert(change.fix);
        }
    }
}

/// Judges the changes as if they had been made in the objects that the patches meet. Returns the fixes that get there.
fn object_in_targets(
    trial: Trial<'_>,
    before: &Patches,
    after: &Patches,
    objections: &mut Objections,
) -> FxHashSet<usize> {
    let (olds, news) = (patched_texts(before), patched_texts(after));
    objections.is_unexplained |= olds.len() != news.len();
    let mut judged = FxHashSet::default();
    for ((patch, old), (_, new)) in olds.iter().zip(&news).filter(|((_, old), (_, new))| old.text != new.text) {
        let pieces = old.map.pieces().iter().zip(new.map.pieces());
        let changes = pieces.filter_map(|(old, new)| {
            let start = patch.to_file(old.origin.span.start);
            let change = trial.changes.iter().find(|change| change.before.start == start)?;
            Some(Change { fix: change.fix, before: old.span.clone(), after: new.span.clone() })
        });
        let changes: Vec<Change> = changes.collect();
        let [old, new] = [old, new].map(|it| Derived::new(&it.text, it.consumer, trial.before));
        let inner = Trial { before: old.file(trial.before), after: new.file(trial.after), changes: &changes };
        let refused = values::object(inner, objections);
        objections.against.extend(refused);
        judged.extend(changes.iter().map(|change| change.fix));
    }
    judged
}

fn patched_texts(patches: &Patches) -> Vec<(&PatchText, PatchedText)> {
    let mut all = Vec::new();
    for text in patches.texts() {
        for (patch, used) in patches.uses(text) {
            let in_targets = used.targets.iter().flat_map(|it| PatchedText::of(patch, it, used.has_text_labels));
            all.extend(in_targets.map(|patched| (text, patched)));
        }
    }
    all
}

/// Whether Flux parses the line again with other text in it.
fn is_filled_in(change: &Change, file: File<'_>) -> bool {
    let rope = file.source.rope();
    rope.line(rope.byte_to_line(change.before.start)).to_string().contains("${") && !variables_for(file).is_empty()
}

fn is_bare(scalar: Node<'_>) -> bool {
    scalar.kind() == Kind::Scalar(Style::Plain)
}

fn upsets_successor(old: Node<'_>, new: Node<'_>, overlays: &Overlays, is_cured_too: impl Fn() -> bool) -> bool {
    if is_key(old) {
        return old.text() != new.text();
    }
    let key = std::iter::successors(Some(old), |node| node.parent()).find_map(|node| node.as_child()?.key);
    if key.is_some_and(|key| overlays.may_copy(&key.text())) {
        return true;
    }
    overlays.successors(old).iter().any(|successor| match &successor.effect {
        Effect::Read => true,
        Effect::Set(_) | Effect::Dropped => false,
        Effect::Merged(leaf) => {
            let changes_type = is_bare(old) != is_bare(new)
                && leaf.quotes == Quotes::Bare
                && !matches!(leaf.read_bare(), Value::Str | Value::Null);
            changes_type && !is_cured_too()
        }
    })
}

/// Whether the field takes only the type that a patched number or boolean will have from now on.
fn is_cured_too(old: Node<'_>, new: Node<'_>, file: File<'_>) -> bool {
    let context = Context::around(file, old.segment_index());
    let mut walker = Walker::new(file, &context);
    let place = walker.go_to(old);
    walker.expectation(&place).is_some_and(|it| if is_bare(new) { !it.accepts.string } else { it.is_string_only() })
}
