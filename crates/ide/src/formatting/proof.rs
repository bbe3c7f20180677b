//! Shows that nobody who reads a file can tell that it has been formatted.

use std::sync::Arc;

use yamlens_deploy::graph;
use yamlens_deploy::rendered::Rendered;
use yamlens_model::file::File;
use yamlens_model::usage::Role;
use yamlens_model::value::Value;
use yamlens_syntax::{Kind, Node, Source, Style};
use yamlens_workspace::FileId;

use super::{NotFormatted, line_at};

/// A reader goes by a node's place, style, tag and text. If yamlens's own parser finds all of those unchanged, and no new
/// fault, every reader reads what it read before.
pub(super) fn check_values(file: File<'_>, new: &Source) -> Result<(), NotFormatted> {
    let old = file.source;
    let changes = |offset: usize| Err(NotFormatted::ChangesValue { line: line_at(file, offset) });
    let mut new_roots = new.roots();
    for root in old.roots() {
        let changed = new_roots.next().map_or(Some(root), |new_root| first_changed(root, new_root));
        if let Some(node) = changed {
            return changes(node.span().start);
        }
    }
    if new_roots.next().is_some() {
        return changes(old.rope().len_bytes());
    }

    let mut known: Vec<_> = old.segments().flat_map(|segment| segment.faults()).map(|fault| fault.problem).collect();
    for fault in new.segments().flat_map(|segment| segment.faults()) {
        let Some(position) = known.iter().position(|problem| *problem == fault.problem) else {
            return changes(fault.span.start);
        };
        known.swap_remove(position);
    }
    Ok(())
}

fn first_changed<'a>(old: Node<'a>, new: Node<'_>) -> Option<Node<'a>> {
    if (old.kind(), old.anchor(), old.tag()) != (new.kind(), new.anchor(), new.tag()) {
        return Some(old);
    }
    if !matches!(old.kind(), Kind::Mapping | Kind::Sequence) {
        let is_moved = indents_its_output(old) && old.block_indent() != new.block_indent();
        return if is_moved || old.loaded_text() != new.loaded_text() { Some(old) } else { None };
    }
    let mut new_children = inner_nodes(new);
    for child in inner_nodes(old) {
        let changed = new_children.next().map_or(Some(child), |new_child| first_changed(child, new_child));
        if changed.is_some() {
            return changed;
        }
    }
    new_children.next().map(|_| old)
}

fn inner_nodes(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().flat_map(|child| child.key.into_iter().chain([child.value]))
}

/// Whether a block scalar has an action such as `{{ cert | indent 4 }}`. If an engine fills that in before YAML is read,
/// the number has to match the block's column.
fn indents_its_output(scalar: Node<'_>) -> bool {
    let is_block = matches!(scalar.kind(), Kind::Scalar(Style::Literal | Style::Folded));
    is_block && scalar.written().lines().any(|line| line.split_once("{{").is_some_and(|it| it.1.contains("indent")))
}

/// Builds each deployment that reads the file again, with the formatted text.
pub(super) fn check_deployments(file: File<'_>, formatted: &str) -> Result<(), NotFormatted> {
    let Some(id) = file.path.map(FileId::new) else { return Ok(()) };
    let users = graph::users_of(id, file.lookup);
    if let Some(user) = users.iter().find(|user| user.roles.iter().any(takes_text)) {
        return Err(NotFormatted::TakenAsText(user.deployment.described()));
    }
    file.lookup.with_texts(&[(id, formatted.into())], |after| {
        for deployment in users.iter().map(|user| &user.deployment).filter(|deployment| deployment.transforms()) {
            if !is_same(&graph::rendered(deployment, file.lookup), &graph::rendered(deployment, after)) {
                return Err(NotFormatted::ChangesDeployment(deployment.described()));
            }
        }
        Ok(())
    })
}

/// The text may go where no rendered object shows it: into a machine's user data, or a branch that is off today.
fn takes_text(role: &Role) -> bool {
    match role {
        Role::Data => true,
        Role::ModuleInput { used, .. } => used.has_unknown_use || !(used.is_decoded || used.is_values),
        _ => false,
    }
}

/// Origins have moved, so only the contents are compared.
fn is_same(old: &Rendered, new: &Rendered) -> bool {
    let counts = |it: &Rendered| [it.objects.len(), it.fragments.len(), it.gaps.len(), it.failures.len()];
    counts(old) == counts(new)
        && values(old).zip(values(new)).all(|(old, new)| Arc::ptr_eq(old, new) || old.to_json() == new.to_json())
}

fn values(rendered: &Rendered) -> impl Iterator<Item = &Arc<Value>> {
    rendered.objects.iter().map(|object| &object.value).chain(&rendered.fragments)
}
