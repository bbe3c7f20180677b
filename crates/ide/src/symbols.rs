//! The outline of a file, and the Kubernetes objects in it.

use std::path::{Path, PathBuf};

use yamlens_consumers::Context;
use yamlens_consumers::chart::layout::chart_of_template;
use yamlens_consumers::own_types::objects;
use yamlens_model::Span;
use yamlens_model::file::{File, parse_once};
use yamlens_model::wording::shortened;
use yamlens_syntax::{Kind, Node, Source};
use yamlens_workspace::{Lookup, Query};
use yamlens_workspace::{Project, Snapshot};

use super::chart;

/// An editor asks for the outline after every edit. Of a large file, only the upper levels are given.
const MAX_SYMBOLS: usize = 5000;

/// Clients parse nested JSON by recursion, and many stop at 128 levels.
const MAX_LEVELS: usize = 32;

/// A larger file is most likely a dump of a cluster.
const MAX_SEARCHED_BYTES: usize = 8 << 20;

/// A Kubernetes object has few keys at its top.
pub(crate) const MAX_OBJECT_KEYS: usize = 16;

/// The keys by which an item of a list is known.
const NAMING_KEYS: [&str; 7] = ["name", "id", "key", "alert", "uses", "path", "host"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// `Deployment/shop`, or a key. It is never blank.
    pub name: String,
    /// An object's namespace, or a scalar's text. It may be empty.
    pub detail: String,
    pub kind: SymbolKind,
    /// All that it covers, which holds `name_span`.
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A Kubernetes object.
    Object,
    Mapping,
    List,
    Scalar,
    NamedTemplate,
}

pub(super) struct Object {
    pub api_version: String,
    pub kind: String,
    pub kind_span: Span,
    symbol: Symbol,
}

impl Object {
    fn of(node: Node<'_>) -> Option<Self> {
        let filled = |node: &Node<'_>| matches!(node.kind(), Kind::Scalar(_)) && !node.text().trim().is_empty();
        let kind = node.get_within(MAX_OBJECT_KEYS, "kind").filter(filled)?;
        let (api_version, metadata) =
            (node.get_within(MAX_OBJECT_KEYS, "apiVersion"), node.get_within(MAX_OBJECT_KEYS, "metadata"));
        api_version.or(metadata)?;
        let of_metadata = |key: &str| metadata?.get(key).filter(|value| value.resolved().as_ref().is_some_and(filled));
        let name = of_metadata("name").or_else(|| of_metadata("generateName"));
        let shown = |node: Node<'_>| shortened(&node.resolved().unwrap_or(node).text());
        let symbol = Symbol {
            name: name.map_or_else(|| shown(kind), |name| format!("{}/{}", shown(kind), shown(name))),
            detail: of_metadata("namespace").map(shown).unwrap_or_default(),
            kind: SymbolKind::Object,
            span: node.span().start..end_of(node),
            name_span: name.unwrap_or(kind).span(),
            children: Vec::new(),
        };
        let api_version = api_version.map(|version| version.text().into_owned()).unwrap_or_default();
        Some(Self { api_version, kind: kind.text().into_owned(), kind_span: kind.span(), symbol })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ObjectsIn(pub PathBuf);

impl Query for ObjectsIn {
    type Value = Vec<Object>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Object> {
        let Some(text) = searched_text(&self.0, lookup).filter(|text| text.contains("kind")) else { return Vec::new() };
        parse_once(&text).roots().flat_map(objects).filter_map(Object::of).collect()
    }
}

/// The text of a file that a search of the workspace takes in.
pub(super) fn searched_text(path: &Path, lookup: &Lookup<'_>) -> Option<String> {
    lookup.read(path).ok().filter(|text| text.len() <= MAX_SEARCHED_BYTES)
}

/// The Kubernetes objects in a file, saved or not, without their children. They are kept until the file changes.
pub fn objects_in(path: &Path, project: &Project, snapshot: &Snapshot) -> Vec<Symbol> {
    Lookup::new(project, snapshot).get(&ObjectsIn(path.into())).iter().map(|object| object.symbol.clone()).collect()
}

pub fn of_file(file: File<'_>) -> Vec<Symbol> {
    let source = file.source;
    if source.refusal().is_some() || source.segments().len() == 0 {
        return Vec::new();
    }
    let mut symbols = if Context::around(file, 0).profile().is_yaml() { of_documents(source) } else { Vec::new() };
    if chart_of_template(file).is_some() {
        symbols.extend(chart::own_outline(file).definitions.iter().map(|definition| Symbol {
            name: not_blank(&definition.name),
            detail: String::new(),
            kind: SymbolKind::NamedTemplate,
            span: definition.extent.clone(),
            name_span: definition.name_span.clone(),
            children: Vec::new(),
        }));
        symbols.sort_by_key(|symbol| symbol.span.start);
    }
    symbols
}

fn of_documents(source: &Source) -> Vec<Symbol> {
    let levels = levels_that_fit(source);
    let mut symbols = Vec::new();
    for root in source.roots() {
        match Object::of(root) {
            Some(object) => symbols.push(Symbol { children: of_children(root, levels), ..object.symbol }),
            None => symbols.extend(of_children(root, levels.max(1))),
        }
    }
    symbols
}

/// How many levels below the roots have no more than [`MAX_SYMBOLS`] nodes together.
fn levels_that_fit(source: &Source) -> usize {
    let mut level: Vec<Node<'_>> = source.roots().collect();
    let mut room = MAX_SYMBOLS.saturating_sub(level.len());
    for levels in 0..MAX_LEVELS {
        level = level.iter().flat_map(|node| node.children()).map(|child| child.value).take(room + 1).collect();
        match room.checked_sub(level.len()) {
            Some(left) => room = left,
            None => return levels,
        }
    }
    MAX_LEVELS
}

fn of_children(collection: Node<'_>, levels: usize) -> Vec<Symbol> {
    let children = collection.children().take(if levels == 0 { 0 } else { MAX_SYMBOLS }).enumerate();
    let symbols = children.map(|(index, child)| {
        let value = child.value;
        let children = of_children(value, levels - 1);
        let (kind, detail) = match value.kind() {
            Kind::Mapping => (SymbolKind::Mapping, String::new()),
            Kind::Sequence => (SymbolKind::List, String::new()),
            _ => (SymbolKind::Scalar, shortened(value.text().lines().next().unwrap_or_default())),
        };
        if let Some(key) = child.key {
            let span = key.span().start..end_of(value).max(key.span().end);
            return Symbol { name: not_blank(&key.text()), detail, kind, span, name_span: key.span(), children };
        }
        if let Some(object) = Object::of(value)
            && value.get_within(MAX_OBJECT_KEYS, "metadata").is_some()
        {
            return Symbol { children, ..object.symbol };
        }
        let is_scalar = |node: &Node<'_>| matches!(node.kind(), Kind::Scalar(_) | Kind::Alias);
        let named_by =
            NAMING_KEYS.iter().find_map(|key| value.get_within(MAX_OBJECT_KEYS, key)).or(Some(value)).filter(is_scalar);
        let start = value.span().start;
        Symbol {
            name: named_by.map_or_else(|| index.to_string(), |name| not_blank(&name.text())),
            detail: String::new(),
            kind,
            span: start..end_of(value),
            name_span: named_by.map_or(start..start, Node::span),
            children,
        }
    });
    symbols.collect()
}

/// Editors reject a symbol without a name.
fn not_blank(name: &str) -> String {
    if name.trim().is_empty() { "\"\"".into() } else { shortened(name) }
}

/// Where the last thing in a node ends.
pub(crate) fn end_of(node: Node<'_>) -> usize {
    let last = if node.span().is_empty() { node.children().last() } else { None };
    let end_of_last = last.map(|child| end_of(child.value).max(child.key.map_or(0, |key| key.span().end)));
    end_of_last.unwrap_or(0).max(node.span().end)
}
