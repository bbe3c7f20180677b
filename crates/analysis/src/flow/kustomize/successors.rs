//! What the kustomizations above a file do with one of its scalars.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_syntax::Node;
use yamlens_workspace::Lookup;

use super::build::{Build, BuildOf};
use super::listing::kustomization_in;
use super::merge::Base;
use super::operations::Operation;
use super::outcome::Use;
use super::tree::{Leaf, Tree};
use crate::consumers::kustomize::listers;
use crate::flow::flux::builders;

/// More kustomizations above a file are not looked at.
const MOST_ABOVE: usize = 256;

/// The builds that take a file in, at any distance.
pub(crate) struct Overlays {
    builds: Vec<Arc<Build>>,
    /// The `fieldPath` of each `replacements` source and each `vars` entry. One that is not known is empty.
    copied_fields: Vec<String>,
    pub is_complete: bool,
}

/// A patch that has to do with a scalar.
pub(crate) struct Successor {
    pub built: Option<PathBuf>,
    pub effect: Effect,
    /// Otherwise it only has a key of the same name, for an object whose content is not known.
    pub is_sure: bool,
}

pub(crate) enum Effect {
    /// It is replaced in a strategic merge, where the new scalar takes over its quotes.
    Merged(Leaf),
    /// A JSON patch puts this in its place.
    Set(Leaf),
    /// A JSON patch compares it with something, or takes it to another field.
    Read,
}

impl Overlays {
    pub(crate) fn above(path: &Path, lookup: &Lookup<'_>) -> Self {
        let (mut seen, mut pending, mut folders) = (FxHashSet::default(), vec![path.to_path_buf()], Vec::new());
        while let Some(listed) = pending.pop().filter(|_| folders.len() <= MOST_ABOVE) {
            for (folder, _) in listers(&listed, lookup).into_iter().filter(|(it, _)| seen.insert(it.clone())) {
                pending.push(folder.clone());
                folders.push(folder);
            }
        }
        let mut builds: Vec<_> =
            folders.iter().map(|it| lookup.get(&BuildOf { folder: it.clone(), depth: 0 })).collect();
        for builder in builders(path, lookup).iter().filter(|builder| builder.is_patched) {
            let kustomization = &builder.kustomization;
            builds.push(Arc::new(Build::of_patches(kustomization.spec(), Some(&kustomization.folder), lookup)));
        }
        let components = builds.iter().flat_map(|build| &build.component_outcomes).map(|(folder, _)| folder);
        let kustomizations = folders.iter().chain(components).filter_map(|folder| kustomization_in(folder, lookup));
        let copied_fields = kustomizations.flat_map(|kustomization| copied_fields(&kustomization)).collect();
        Self { builds, copied_fields, is_complete: folders.len() <= MOST_ABOVE }
    }

    /// Whether `replacements` or `vars` may take a scalar under this key to another field.
    pub(crate) fn may_copy(&self, key: &str) -> bool {
        self.copied_fields.iter().any(|field| field.is_empty() || field.contains(key))
    }

    pub(crate) fn successors(&self, scalar: Node<'_>) -> Vec<Successor> {
        let upwards = || std::iter::successors(Some(scalar), |node| node.parent());
        let key = upwards().find_map(|node| node.as_child()?.key).map(Node::text).unwrap_or_default();
        let kind = upwards().last().and_then(|object| object.get_text("kind"));
        let mut search = Search { scalar, key: &key, found: Vec::new() };
        let mut successors = Vec::new();
        for used in self.builds.iter().flat_map(|build| build.uses()) {
            search.in_use(used, kind.as_deref());
            let found = search.found.drain(..);
            successors.extend(found.map(|(effect, is_sure)| Successor { built: used.built.clone(), effect, is_sure }));
        }
        successors.sort_by(|a, b| a.built.cmp(&b.built));
        successors
    }
}

fn copied_fields(kustomization: &Tree) -> Vec<String> {
    let field = |entry: &Tree, holder: &str| match entry.get("path") {
        Some(_) => String::new(),
        None => entry
            .get(holder)
            .and_then(|it| it.text_of("fieldPath").or(it.text_of("fieldpath")))
            .unwrap_or("metadata.name")
            .into(),
    };
    let replacements = kustomization.items_of("replacements").iter().map(|entry| field(entry, "source"));
    replacements.chain(kustomization.items_of("vars").iter().map(|entry| field(entry, "fieldref"))).collect()
}

struct Search<'a> {
    scalar: Node<'a>,
    key: &'a str,
    found: Vec<(Effect, bool)>,
}

impl Search<'_> {
    fn is_it(&self, tree: &Tree) -> bool {
        matches!(tree, Tree::Scalar(leaf) if leaf.span == self.scalar.span() && leaf.text == self.scalar.text())
    }

    fn is_within(&self, tree: &Tree) -> bool {
        self.is_it(tree)
            || tree.items().iter().any(|item| self.is_within(item))
            || tree.entries().iter().any(|(_, value)| self.is_within(value))
    }

    fn in_use(&mut self, used: &Use, kind: Option<&str>) {
        for target in used.targets.iter().filter(|target| kind.is_none_or(|kind| kind == target.kind)) {
            match &*used.patch {
                Tree::Mapping(_) => self.in_merge(&used.patch, Base::of(target), ""),
                patch => patch.items().iter().for_each(|item| self.in_operation(item, &target.tree)),
            }
        }
    }

    fn in_merge<'t>(&mut self, patch: &'t Tree, base: Base<'t>, key: &str) {
        match (patch, base.tree()) {
            (_, None) => {}
            (Tree::Scalar(leaf), Some(Tree::Unknown)) if key == self.key => {
                self.found.push((Effect::Merged(leaf.clone()), false));
            }
            (Tree::Scalar(leaf), Some(old)) if self.is_it(old) => self.found.push((Effect::Merged(leaf.clone()), true)),
            _ => {
                patch.items().iter().for_each(|item| self.in_merge(item, base.item(item), key));
                for (key, value) in patch.entries() {
                    self.in_merge(value, base.below(patch, &key.text), &key.text);
                }
            }
        }
    }

    fn in_operation(&mut self, item: &Tree, object: &Tree) {
        let Some(operation) = Operation::of(item) else { return };
        let path = item.text_of("from").unwrap_or(&operation.path.text);
        let old = path.split('/').skip(1).try_fold(object, |tree, step| match tree {
            Tree::Mapping(_) => tree.get(&step.replace("~1", "/").replace("~0", "~")),
            Tree::List { items, is_ordered: true } => items.get(step.parse::<usize>().ok()?).map(|item| &**item),
            _ => Some(&Tree::Unknown),
        });
        match (old, operation.value.and_then(Tree::leaf)) {
            (Some(old), Some(new)) if operation.sets_value() && self.is_it(old) => {
                self.found.push((Effect::Set(new.clone()), true));
            }
            (Some(old), _) if !operation.sets_value() && operation.name != "remove" => {
                let is_sure = self.is_within(old);
                self.found.extend((is_sure || matches!(old, Tree::Unknown)).then_some((Effect::Read, is_sure)));
            }
            _ => {}
        }
    }
}
