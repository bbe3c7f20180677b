//! A document as Kustomize holds it, which includes whether each scalar has quotes.

use std::path::PathBuf;
use std::sync::Arc;

use yamlens_model::Span;
use yamlens_model::file::parse_once;
use yamlens_model::merge::is_merge_key;
use yamlens_model::path::is_key;
use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Kind, Node, Source, Style};
use yamlens_workspace::{Lookup, Query};

#[derive(Clone, Debug)]
pub enum Tree {
    Unknown,
    Scalar(Leaf),
    Mapping(Vec<(Leaf, Arc<Tree>)>),
    /// A merge puts the items in an order of its own, and `is_ordered` is then false.
    List {
        items: Vec<Arc<Tree>>,
        is_ordered: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Leaf {
    pub text: String,
    pub quotes: Quotes,
    /// Where it is written, in the text that it was read from.
    pub span: Span,
}

/// A block scalar counts as quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    Bare,
    Quoted,
    Unsure,
}

impl Leaf {
    pub fn of(node: Node<'_>) -> Option<Self> {
        let Kind::Scalar(style) = node.kind() else { return None };
        let quotes = if style == Style::Plain { Quotes::Bare } else { Quotes::Quoted };
        // Between quotes or in a block, a placeholder is only text to Kustomize.
        // So is one of Flux's variables in a value. `$patch` only looks like a variable.
        let is_variable = || node.written().contains("${") && !node.written().contains("{{") && !is_key(node);
        let is_text = !node.is_opaque() || quotes == Quotes::Quoted || is_variable() || node.written() == "$patch";
        let is_known = is_text && node.tag_span().is_none();
        is_known.then(|| Self { text: node.text().into_owned(), quotes, span: node.span() })
    }

    /// What Kustomize reads the text as when it has no quotes.
    pub fn read_bare(&self) -> Value {
        Reader::GoYamlV3.read(&self.text)
    }
}

impl Tree {
    /// An alias is followed only to a scalar, so a tree is never larger than its text.
    pub fn of(node: Node<'_>) -> Self {
        let entry = |child: yamlens_syntax::Child<'_>| {
            let key = Leaf::of(child.key.filter(|key| !is_merge_key(*key))?)?;
            Some((key, Arc::new(Self::of(child.value))))
        };
        match node.kind() {
            Kind::Mapping => node.children().map(entry).collect::<Option<_>>().map_or(Self::Unknown, Self::Mapping),
            Kind::Sequence => Self::List {
                items: node.children().map(|item| Arc::new(Self::of(item.value))).collect(),
                is_ordered: true,
            },
            Kind::Scalar(_) | Kind::Alias => node.resolved().and_then(Leaf::of).map_or(Self::Unknown, Self::Scalar),
        }
    }

    /// Each document that is not empty. A broken text gives a single unknown one.
    pub fn documents(source: &Source) -> Vec<Arc<Self>> {
        if is_broken(source) {
            return vec![Arc::new(Self::Unknown)];
        }
        source.roots().map(Self::of).filter(|tree| !tree.is_null()).map(Arc::new).collect()
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.entries().iter().find(|(key, _)| key.text == name).map(|(_, value)| &**value)
    }

    pub fn leaf(&self) -> Option<&Leaf> {
        match self {
            Self::Scalar(leaf) if !self.is_null() => Some(leaf),
            _ => None,
        }
    }

    pub fn text_of(&self, name: &str) -> Option<&str> {
        Some(&self.get(name)?.leaf()?.text)
    }

    pub fn entries(&self) -> &[(Leaf, Arc<Self>)] {
        if let Self::Mapping(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Arc<Self>] {
        if let Self::List { items, .. } = self { items } else { &[] }
    }

    /// The items of a list, or the values of a mapping.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.entries().iter().map(|(_, value)| value)).map(|child| &**child)
    }

    /// Where each of its keys and scalars is written.
    pub fn spans(&self) -> Vec<Span> {
        let own = self.entries().iter().map(|(key, _)| key).chain(self.leaf()).map(|leaf| leaf.span.clone());
        own.chain(self.children().flat_map(Self::spans)).collect()
    }

    pub fn items_of(&self, name: &str) -> &[Arc<Self>] {
        self.get(name).map_or(&[], Self::items)
    }

    /// Whether the key is there, with more than a null or an empty list.
    pub(super) fn has(&self, name: &str) -> bool {
        let is_empty = |value: &Self| value.is_null() || matches!(value, Self::List { items, .. } if items.is_empty());
        self.get(name).is_some_and(|value| !is_empty(value))
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self, Self::Scalar(leaf) if leaf.quotes == Quotes::Bare && leaf.read_bare() == Value::Null)
    }
}

pub fn is_broken(source: &Source) -> bool {
    source.refusal().is_some() || source.segments().any(|segment| segment.faults().next().is_some())
}

/// The documents in a file. `None` if it cannot be read.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Documents(pub PathBuf);

impl Query for Documents {
    type Value = Option<Vec<Arc<Tree>>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        Some(Tree::documents(&parse_once(&lookup.read(&self.0).ok()?)))
    }
}
