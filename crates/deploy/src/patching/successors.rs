//! What the kustomizations above a file do with one of its scalars.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_consumers::kustomize::{FILE_NAMES, listers};
use yamlens_readers::Value;
use yamlens_syntax::Node;
use yamlens_workspace::Lookup;

use super::build::{Build, BuildOf};
use super::listing::kustomization_in;
use super::merge::Base;
use super::object::Object;
use super::operations::Operation;
use super::outcome::Use;
use super::tree::{Leaf, Quotes, Tree};
use crate::variables::builders;

/// More kustomizations above a file are not looked at.
const MAX_ABOVE: usize = 256;

/// The builds that take a file in, at any distance.
pub struct Overlays {
    /// The file, or the folder of a kustomization.
    start: PathBuf,
    builds: Vec<Arc<Build>>,
    /// Those on which no other kustomization stands.
    tops: Vec<Arc<Build>>,
    /// The `fieldPath` of each `replacements` source and each `vars` entry. One that is not known is empty.
    copied_fields: Vec<String>,
    pub is_complete: bool,
}

/// A patch that has to do with a scalar.
pub struct Successor {
    pub built: Option<PathBuf>,
    pub effect: Effect,
    /// Otherwise it only has a key of the same name, for an object whose content is not known.
    pub is_sure: bool,
}

pub enum Effect {
    /// It is replaced in a strategic merge, where the new scalar takes over its quotes.
    Merged(Leaf),
    /// A JSON patch puts this in its place.
    Set(Leaf),
    /// A patch removes or replaces a collection that holds it.
    Dropped,
    /// A JSON patch compares it with something, or takes it to another field.
    Read,
}

impl Overlays {
    pub fn above(path: &Path, lookup: &Lookup<'_>) -> Self {
        let own_folder = path.parent().filter(|_| FILE_NAMES.iter().any(|name| path.ends_with(name)));
        let start = own_folder.unwrap_or(path).to_path_buf();
        let mut folders = Vec::from_iter(own_folder.map(PathBuf::from));
        folders.extend(listers_above(&start, |_| true, lookup));
        let build = |folder: &PathBuf| lookup.get(&BuildOf { folder: folder.clone(), depth: 0 });
        let mut builds: Vec<_> = folders.iter().map(build).collect();
        let mut tops: Vec<_> = folders.iter().filter(|folder| listers(folder, lookup).is_empty()).map(build).collect();
        for builder in builders(path, lookup).iter().filter(|builder| builder.is_patched) {
            let folder = &builder.kustomization.folder;
            let by_flux = Arc::new(Build::of_patches(builder.kustomization.spec(), Some(folder), lookup));
            tops.retain(|top| !Arc::ptr_eq(top, &build(folder)));
            tops.push(by_flux.clone());
            builds.push(by_flux);
        }
        let components = builds.iter().flat_map(|build| &build.component_outcomes).map(|(folder, _)| folder);
        let kustomizations = folders.iter().chain(components).filter_map(|folder| kustomization_in(folder, lookup));
        let copied_fields = kustomizations.flat_map(|kustomization| copied_fields(&kustomization)).collect();
        Self { start, builds, tops, copied_fields, is_complete: folders.len() <= MAX_ABOVE }
    }

    /// What the topmost builds make of an object.
    pub fn ends_of<'a>(&'a self, object: &'a Object) -> impl Iterator<Item = &'a Object> {
        let is_same = |end: &&Object| end.kind == object.kind && end.names[0] == object.names[0];
        self.tops.iter().flat_map(|top| &top.objects).filter(is_same)
    }

    /// Whether a patch replaces the scalar, quotes and all, on the way to each of the topmost builds.
    pub fn all_replace(&self, scalar: Node<'_>, lookup: &Lookup<'_>) -> bool {
        let is_quoted = Leaf::of(scalar).is_some_and(|leaf| leaf.quotes == Quotes::Quoted);
        let replaces = |successor: &Successor| match &successor.effect {
            Effect::Merged(new) if is_quoted && new.quotes == Quotes::Bare => {
                matches!(new.read_bare(), Value::Str | Value::Null)
            }
            Effect::Merged(_) | Effect::Set(_) | Effect::Dropped => true,
            Effect::Read => false,
        };
        let successors = self.successors(scalar).into_iter().filter(|it| it.is_sure && replaces(it));
        let replacing: FxHashSet<PathBuf> = successors.filter_map(|successor| successor.built).collect();
        let keeps_it = |folder: &Path| !replacing.contains(folder);
        let is_top = |folder: &PathBuf| listers(folder, lookup).is_empty();
        !replacing.is_empty()
            && (!keeps_it(&self.start) || !listers_above(&self.start, keeps_it, lookup).iter().any(is_top))
    }

    /// Whether `replacements` or `vars` may take a scalar under this key to another field.
    pub fn may_copy(&self, key: &str) -> bool {
        self.copied_fields.iter().any(|field| field.is_empty() || field.contains(key))
    }

    pub fn successors(&self, scalar: Node<'_>) -> Vec<Successor> {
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

/// The kustomizations that list a file or a folder, at any distance and by way of none but the `wanted` ones.
fn listers_above(start: &Path, wanted: impl Fn(&Path) -> bool, lookup: &Lookup<'_>) -> Vec<PathBuf> {
    let (mut seen, mut pending, mut folders) = (FxHashSet::default(), vec![start.to_path_buf()], Vec::new());
    while let Some(listed) = pending.pop().filter(|_| folders.len() <= MAX_ABOVE) {
        for (folder, _) in listers(&listed, lookup).into_iter().filter(|(it, _)| wanted(it) && seen.insert(it.clone()))
        {
            pending.push(folder.clone());
            folders.push(folder);
        }
    }
    folders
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
        self.is_it(tree) || tree.children().any(|child| self.is_within(child))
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
            (_, Some(old)) if base.is_replaced_by(patch) => {
                self.found.extend(self.is_within(old).then_some((Effect::Dropped, true)));
            }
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
        let Some(old) = old else { return };
        let inserts = operation.name == "add" && operation.steps.last().is_some_and(|it| it.parse::<usize>().is_ok());
        let is_sure = self.is_within(old);
        let effect = match (operation.name, operation.value.and_then(Tree::leaf)) {
            _ if inserts => None,
            ("add" | "replace", Some(new)) if self.is_it(old) => Some(Effect::Set(new.clone())),
            ("add" | "replace" | "remove", _) => is_sure.then_some(Effect::Dropped),
            _ => (is_sure || matches!(old, Tree::Unknown)).then_some(Effect::Read),
        };
        self.found.extend(effect.map(|effect| (effect, is_sure)));
    }
}
