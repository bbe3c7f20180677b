//! An object on its way through a kustomization.

use std::sync::Arc;

use super::merge::Base;
use super::operations;
use super::tree::Tree;

#[derive(Clone, Debug)]
pub struct Object {
    pub api_version: String,
    pub kind: String,
    /// Each name that it has had, from the first to the present one. A patch may use any of them.
    pub names: Vec<String>,
    /// The same for its namespace, which is `default` if none is written.
    pub namespaces: Vec<String>,
    pub tree: Arc<Tree>,
    /// It has been through JSON, so it has kept only the quotes that it needs.
    pub is_rewritten: bool,
    /// The keys that a kustomization's settings may have added somewhere in it, and that `tree` lacks.
    pub possible_keys: Vec<&'static str>,
}

impl Object {
    pub(super) fn new(api_version: &str, kind: &str, name: &str, tree: Arc<Tree>) -> Self {
        let namespace = tree.get("metadata").and_then(|metadata| metadata.text_of("namespace"));
        Self {
            api_version: api_version.into(),
            kind: kind.into(),
            names: vec![name.into()],
            namespaces: vec![namespace.unwrap_or("default").into()],
            tree,
            is_rewritten: false,
            possible_keys: Vec::new(),
        }
    }

    /// `None` if the document does not say plainly what it is.
    pub(super) fn of(tree: &Arc<Tree>) -> Option<Self> {
        let name = tree.get("metadata")?.text_of("name")?;
        Some(Self::new(tree.text_of("apiVersion")?, tree.text_of("kind")?, name, tree.clone()))
    }

    /// An object of which only the type is known. Its `api_version` may be empty.
    pub(super) fn unseen(api_version: &str, kind: &str) -> Self {
        Self::new(api_version, kind, "", Arc::new(Tree::Unknown))
    }

    pub(super) fn name(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }

    pub fn patched(&self, patch: &Tree) -> Self {
        let mut object = self.clone();
        match patch {
            Tree::List { .. } => drop(operations::apply(patch, &mut object)),
            Tree::Mapping(_) => object.tree = Arc::new(Base::of(self).merged(patch)),
            _ => object.forget_content(),
        }
        object
    }

    pub(super) fn may_gain(&mut self, keys: &[&'static str]) {
        for key in keys {
            if !self.possible_keys.contains(key) {
                self.possible_keys.push(key);
            }
        }
    }

    pub(super) fn forget_content(&mut self) {
        self.tree = Arc::new(Tree::Unknown);
    }
}
