//! Which types a consumer has for a whole object, leaving aside any schema that the file names.

use yamlens_model::file::File;
use yamlens_schema::{Field, Source, kubernetes_object};
use yamlens_syntax::{Kind, Node};

use super::{Context, Walker};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OwnTypes {
    From(Source),
    /// The consumer knows some of its fields by their paths, with no table for the whole document.
    ByPath,
    /// It is a Kubernetes object of which only `metadata` is known.
    UnknownKind,
    /// Nothing tells what it is.
    None,
}

impl OwnTypes {
    /// `object` is a document's root, or one of its [`objects`].
    pub fn of(object: Node<'_>, context: &Context, file: File<'_>) -> Self {
        let mut walker = Walker::new(file, context);
        let place = walker.go_to(object);
        match walker.enter(object, place).field {
            Some(field) if field == kubernetes_object() => Self::UnknownKind,
            Some(field) if *field.source() == Source::Documented && !names_any_key(&field, object) => Self::None,
            Some(field) => Self::From(field.source().clone()),
            None if context.profile().types_by_path => Self::ByPath,
            None => Self::None,
        }
    }
}

/// Some tools are recognised by a file's folder, which may also hold files that their types say nothing of.
fn names_any_key(field: &Field, collection: Node<'_>) -> bool {
    const MAX_ENTRIES: usize = 32;

    let names = field.properties();
    collection.children().take(MAX_ENTRIES).any(|child| {
        let inner = match child.key.map(Node::text) {
            Some(key) if names.iter().any(|property| property.name == key) => return true,
            Some(key) => field.child(&key),
            None => field.child_at(child.index),
        };
        inner.known().is_some_and(|inner| names_any_key(&inner, child.value))
    })
}

/// What a document holds: the items of a Kubernetes `List`, or else only its root.
pub fn objects(root: Node<'_>) -> Vec<Node<'_>> {
    let is_list = root.get_text("kind").is_some_and(|kind| kind.ends_with("List"));
    match is_list.then(|| root.get("items")).flatten().filter(|items| items.kind() == Kind::Sequence) {
        Some(items) if root.get("apiVersion").is_some() => items.children().map(|item| item.value).collect(),
        _ => vec![root],
    }
}
