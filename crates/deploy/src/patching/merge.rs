//! The strategic merge of a patch into an object.

use std::sync::Arc;

use yamlens_readers::Value;

use super::object::Object;
use super::tree::{Leaf, Quotes, Tree};

/// The versions in which Kustomize knows lists to merge item by item.
const MERGED_VERSIONS: [&str; 5] = ["v1", "apps/v1", "batch/v1", "batch/v1beta1", "admissionregistration.k8s.io/v1"];

/// What a part of a patch lands on.
#[derive(Clone, Copy)]
pub(super) struct Base<'a> {
    object: &'a Object,
    /// `None` if the object has nothing there.
    tree: Option<&'a Tree>,
    /// The key that it stands under.
    field: &'a str,
}

/// How the items of a patch's list find those of the object's.
enum Pairing {
    ByKey(&'static str),
    Replaced,
    Unknown,
}

impl<'a> Base<'a> {
    pub(super) fn of(object: &'a Object) -> Self {
        Self { object, tree: Some(&object.tree), field: "" }
    }

    /// `None` if the object has nothing there.
    pub(super) fn tree(self) -> Option<&'a Tree> {
        self.tree
    }

    /// What the value under `key` in the mapping `patch` lands on.
    pub(super) fn below(self, patch: &Tree, key: &'a str) -> Self {
        let tree = match self.tree {
            None => None,
            Some(mapping @ Tree::Mapping(_)) if !has_directive(patch) => mapping.get(key).filter(|it| !it.is_null()),
            Some(_) => Some(&Tree::Unknown),
        };
        Self { tree, field: key, ..self }
    }

    /// What an item of a patch's list lands on.
    pub(super) fn item(self, item: &Tree) -> Self {
        let tree = match (self.tree, self.pairing()) {
            (None, _) | (Some(Tree::List { .. }), Pairing::Replaced) => None,
            (Some(list @ Tree::List { .. }), Pairing::ByKey(key)) => partner(list, item, key),
            _ => Some(&Tree::Unknown),
        };
        Self { tree, field: "", ..self }
    }

    /// The quotes that a bare scalar gets here: Kustomize keeps the style of the scalar that it replaces.
    pub(super) fn quotes(self) -> Quotes {
        match self.tree {
            Some(Tree::Unknown) => Quotes::Unsure,
            Some(Tree::Scalar(leaf)) => {
                let may_be_lost = self.object.is_rewritten && leaf.read_bare() == Value::Str;
                if leaf.quotes == Quotes::Quoted && may_be_lost { Quotes::Unsure } else { leaf.quotes }
            }
            _ => Quotes::Bare,
        }
    }

    /// Whether nothing of what is here outlasts this part of a patch.
    pub(super) fn is_replaced_by(self, patch: &Tree) -> bool {
        let is_new_list = matches!(patch, Tree::List { .. }) && matches!(self.pairing(), Pairing::Replaced);
        is_new_list || patch.is_null() || matches!(patch.text_of("$patch"), Some("delete" | "replace"))
    }

    fn pairing(self) -> Pairing {
        let version = self.object.api_version.as_str();
        let key = match self.field {
            "containers" | "initContainers" | "ephemeralContainers" | "env" | "volumes" | "webhooks" => "name",
            "volumeMounts" => "mountPath",
            "ports" if self.object.kind == "Service" => "port",
            "ports" => "containerPort",
            "args" | "command" | "tolerations" | "envFrom" | "rules" | "subjects" => return Pairing::Replaced,
            _ => return Pairing::Unknown,
        };
        if MERGED_VERSIONS.contains(&version) { Pairing::ByKey(key) } else { Pairing::Unknown }
    }

    /// The result of merging `patch` in here.
    pub(super) fn merged(self, patch: &Tree) -> Tree {
        match (patch, self.tree) {
            (Tree::Scalar(leaf), _) => {
                let quotes = match self.quotes() {
                    Quotes::Bare if self.tree.is_none() || leaf.quotes == Quotes::Bare => leaf.quotes,
                    Quotes::Quoted => Quotes::Quoted,
                    Quotes::Bare | Quotes::Unsure => Quotes::Unsure,
                };
                Tree::Scalar(Leaf { quotes, ..leaf.clone() })
            }
            (Tree::Mapping(_), None | Some(Tree::Mapping(_))) if !has_directive(patch) => self.merged_mapping(patch),
            (Tree::List { items, .. }, None | Some(Tree::List { .. })) => self.merged_list(items),
            _ => Tree::Unknown,
        }
    }

    fn merged_mapping(self, patch: &Tree) -> Tree {
        let untouched =
            self.tree.map_or(&[][..], Tree::entries).iter().filter(|(key, _)| patch.get(&key.text).is_none());
        let set = patch.entries().iter().filter(|(_, value)| !value.is_null());
        let set = set.map(|(key, value)| (key.clone(), Arc::new(self.below(patch, &key.text).merged(value))));
        Tree::Mapping(untouched.cloned().chain(set).collect())
    }

    fn merged_list(self, patch_items: &[Arc<Tree>]) -> Tree {
        let mut items: Vec<Arc<Tree>> = patch_items.iter().map(|item| Arc::new(self.item(item).merged(item))).collect();
        if items.iter().any(|item| matches!(**item, Tree::Unknown)) {
            return Tree::Unknown;
        }
        match (self.tree, self.pairing()) {
            (None, _) | (_, Pairing::Replaced) => Tree::List { items, is_ordered: true },
            (Some(list), Pairing::ByKey(key)) => {
                let is_patched = |old: &Tree| patch_items.iter().any(|new| new.text_of(key) == old.text_of(key));
                items.extend(list.items().iter().filter(|old| !is_patched(old)).cloned());
                Tree::List { is_ordered: items.len() == 1, items }
            }
            (Some(_), Pairing::Unknown) => Tree::Unknown,
        }
    }
}

/// The item of `list` that has the same value under `key` as a patch's item.
fn partner<'a>(list: &'a Tree, item: &Tree, key: &str) -> Option<&'a Tree> {
    let Some(wanted) = item.text_of(key) else { return Some(&Tree::Unknown) };
    let mut candidates = list.items().iter().filter(|old| old.text_of(key).is_none_or(|text| text == wanted));
    let first = candidates.next()?;
    // A port is also known by its protocol.
    let is_plain = first.text_of(key).is_some() && first.text_of("protocol") == item.text_of("protocol");
    Some(if is_plain && candidates.next().is_none() { &**first } else { &Tree::Unknown })
}

/// Whether a mapping says how it is to be merged, with `$patch` or the like.
fn has_directive(patch: &Tree) -> bool {
    patch.entries().iter().any(|(key, _)| key.text.starts_with('$'))
}
