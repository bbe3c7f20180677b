//! Applies the operations of a JSON 6902 patch.

use std::sync::Arc;

use yamlens_model::Span;
use yamlens_syntax::has_placeholder;

use super::object::Object;
use super::tree::{Leaf, Tree};

/// A longer path is not followed.
const MAX_STEPS: usize = 64;

pub(super) struct Operation<'a> {
    pub name: &'a str,
    pub path: &'a Leaf,
    pub steps: Vec<String>,
    pub value: Option<&'a Tree>,
}

/// A path that Kustomize cannot follow.
pub struct DeadEnd {
    pub span: Span,
    /// The path up to and including the first step that is not there.
    pub missing: String,
}

impl<'a> Operation<'a> {
    pub(super) fn of(item: &'a Tree) -> Option<Self> {
        let path = item.get("path")?.leaf().filter(|path| !has_placeholder(&path.text))?;
        let steps = path.text.strip_prefix('/')?.split('/');
        let steps: Vec<String> = steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect();
        let name = item.text_of("op")?;
        (steps.len() <= MAX_STEPS).then_some(Self { name, path, steps, value: item.get("value") })
    }

    pub(super) fn sets_value(&self) -> bool {
        matches!(self.name, "add" | "replace")
    }

    /// Whether the object may have another name or kind afterwards.
    pub(super) fn changes_identity(&self) -> bool {
        matches!(self.path.text.as_str(), "/apiVersion" | "/kind" | "/metadata" | "/metadata/name")
    }

    /// The tree after the operation, or else the index of the step that is not there.
    fn applied(&self, tree: &Tree, depth: usize, object: &Object) -> Result<Tree, usize> {
        let (step, is_last) = (&self.steps[depth], depth + 1 == self.steps.len());
        let value = || Arc::new(self.value.cloned().unwrap_or(Tree::Unknown));
        match tree {
            Tree::Mapping(entries) => {
                let mut entries = entries.clone();
                match (entries.iter().position(|(key, _)| key.text == *step), is_last) {
                    (Some(at), false) => entries[at].1 = Arc::new(self.applied(&entries[at].1, depth + 1, object)?),
                    (Some(at), true) if self.sets_value() => entries[at].1 = value(),
                    (Some(at), true) => drop(entries.remove(at)),
                    // Unlike the standard, Kustomize lets `replace` add a key.
                    (None, true) if self.sets_value() => {
                        entries.push((Leaf { text: step.clone(), ..self.path.clone() }, value()));
                    }
                    (None, _) if self.may_be_added(depth, object) => {
                        entries.push((Leaf { text: step.clone(), ..self.path.clone() }, Arc::new(Tree::Unknown)));
                    }
                    (None, _) => return Err(depth),
                }
                Ok(Tree::Mapping(entries))
            }
            Tree::List { items, is_ordered: true } => {
                let mut items = items.clone();
                let inserts = is_last && self.name == "add";
                let index = if inserts && step == "-" { Some(items.len()) } else { step.parse().ok() };
                match index {
                    Some(at) if inserts && at <= items.len() => items.insert(at, value()),
                    Some(at) if at >= items.len() => return Err(depth),
                    Some(at) if !is_last => items[at] = Arc::new(self.applied(&items[at], depth + 1, object)?),
                    Some(at) if self.sets_value() => items[at] = value(),
                    Some(at) => drop(items.remove(at)),
                    None => return Ok(Tree::Unknown),
                }
                Ok(Tree::List { items, is_ordered: true })
            }
            _ => Ok(Tree::Unknown),
        }
    }

    /// Whether Kustomize may have added the key at this step by itself.
    fn may_be_added(&self, depth: usize, object: &Object) -> bool {
        // While it builds, it keeps notes of its own among every object's annotations.
        let is_own_annotations = depth == 1 && self.steps[..2] == ["metadata", "annotations"];
        let is_possible = |step: &String| object.possible_keys.contains(&step.as_str());
        let holds_pairs = |step: &&String| !matches!(step.as_str(), "metadata" | "template");
        let is_possible_pair = self.steps[..depth].last().filter(holds_pairs).is_some_and(is_possible);
        is_own_annotations || is_possible_pair || is_possible(&self.steps[depth])
    }
}

/// Applies a list of operations, up to the first that fails.
pub fn apply(patch: &Tree, object: &mut Object) -> Option<DeadEnd> {
    object.is_rewritten = true;
    for item in patch.items() {
        match Operation::of(item) {
            Some(operation) if operation.name == "test" => {}
            Some(operation) if operation.sets_value() || operation.name == "remove" => {
                match operation.applied(&object.tree, 0, object) {
                    Ok(tree) => object.tree = Arc::new(tree),
                    Err(depth) => {
                        object.forget_content();
                        let written: Vec<&str> = operation.path.text.split('/').take(depth + 2).collect();
                        return Some(DeadEnd { span: operation.path.span.clone(), missing: written.join("/") });
                    }
                }
            }
            _ => object.forget_content(),
        }
    }
    None
}
