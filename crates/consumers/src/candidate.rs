//! A document that is to be recognised, and the signs that it is known by.

use yamlens_model::endings::rendered_name;
use yamlens_model::file::File;
use yamlens_syntax::{Kind, Node};

/// How many top-level entries a document is known by. Each keystroke looks through them again.
pub(super) const RECOGNISED_WITHIN: usize = 200;

pub struct Candidate<'a> {
    pub file: File<'a>,
    pub root: Option<Node<'a>>,
}

impl<'a> Candidate<'a> {
    pub(super) fn get(&self, key: &str) -> Option<Node<'a>> {
        self.root?.get_within(RECOGNISED_WITHIN, key)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The file's name without `.yaml` or `.yml`, and without a template's ending after that.
    pub(super) fn stem(&self) -> &'a str {
        let name = rendered_name(self.file.name());
        name.strip_suffix(".yaml").or(name.strip_suffix(".yml")).unwrap_or(name)
    }

    /// The names of the folders above the file, nearest first.
    pub(super) fn folders(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.file.folder().into_iter().flat_map(|folder| folder.iter().rev()).filter_map(|name| name.to_str())
    }
}

/// The first few values of a collection, which are enough to know it by.
pub(super) fn sample<'a>(collection: Option<Node<'a>>, kind: Kind) -> impl Iterator<Item = Node<'a>> {
    collection.filter(|node| node.kind() == kind).into_iter().flat_map(Node::children).take(16).map(|child| child.value)
}
