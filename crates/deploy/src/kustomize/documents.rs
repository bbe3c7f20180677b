//! Reads files, and texts inside scalars, as Kustomize does.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_model::Span;
use yamlens_model::file::parse_once;
use yamlens_model::merge::is_merge_key;
use yamlens_model::scalar_text::ScalarText;
use yamlens_model::value::{Content, FileRange, KeyNames, Loader, Origin, Reason, Value};
use yamlens_readers::{Reader, Value as Reading};
use yamlens_syntax::{Kind, Node, Source, Style};
use yamlens_workspace::{FileId, Lookup, Query};

use crate::edit::{self, map_scalars};
use crate::parsed::parsed;
use crate::rendered::Malformation;

/// The documents of a text.
#[derive(Debug, Default, PartialEq)]
pub struct Documents {
    /// Those that are not empty. A text that does not parse has a single unknown one. A bare date is text that has a
    /// `spelling`.
    pub values: Vec<Arc<Value>>,
    /// The file is there, and is text.
    pub is_readable: bool,
    /// The first thing in it that Kustomize refuses.
    pub(super) malformation: Option<(FileRange, Malformation)>,
}

/// How Kustomize reads a text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Parser {
    /// go-yaml v3.
    Objects,
    /// The same, for a strategic merge patch, in which the first of repeated keys counts.
    MergePatch,
    /// go-yaml v2, whose result is turned into JSON, for JSON patches.
    Json,
}

pub fn documents(file: FileId, lookup: &Lookup<'_>) -> Arc<Documents> {
    in_file(file, Parser::Objects, lookup)
}

pub(super) fn in_file(file: FileId, parser: Parser, lookup: &Lookup<'_>) -> Arc<Documents> {
    lookup.get(&InFile(file, parser))
}

/// The documents in the text of a scalar, such as an inline patch.
pub(super) fn in_scalar(scalar: &Value, parser: Parser, lookup: &Lookup<'_>) -> Documents {
    let (file, text) = (scalar.origin.file, scalar.text().unwrap_or_default());
    if let Some(holder) = holder_of(scalar, lookup) {
        let place = Place { file, holder: Some((&holder, scalar.origin.span.start)) };
        return place.load(if text.ends_with('\n') { &holder.text } else { holder.text.trim_end() }, parser);
    }
    // The text is not the one that is written there, so all of it is led back to the scalar as a whole.
    let mut documents = Place { file, holder: None }.load(text, parser);
    let mut origin = Origin::new(file, scalar.origin.span.clone());
    origin.inside = Some(Style::Plain);
    documents.values = documents.values.iter().map(|value| edit::relocated(value, &origin)).collect();
    documents.malformation = documents.malformation.map(|(_, malformation)| (origin.range(), malformation));
    documents
}

/// The way from a scalar's text to its file. `None` if a tool has changed the text since.
pub(super) fn holder_of(scalar: &Value, lookup: &Lookup<'_>) -> Option<ScalarText> {
    let source = parsed(scalar.origin.file, lookup);
    let node = Option::as_ref(&source)?.leaf_at(scalar.origin.span.start)?;
    let holder = ScalarText::of(node);
    let is_as_written = node.span() == scalar.origin.span && node.text().trim_end() == edit::written(scalar).trim_end();
    is_as_written.then_some(holder)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct InFile(FileId, Parser);

impl Query for InFile {
    type Value = Documents;

    fn compute(&self, lookup: &Lookup<'_>) -> Documents {
        match lookup.read(&self.0) {
            Ok(text) => Place { file: self.0, holder: None }.load(&text, self.1),
            Err(_) => Documents::default(),
        }
    }

    fn is_unchanged(old: &Documents, new: &Documents) -> bool {
        old == new
    }
}

/// Where a text is written.
struct Place<'a> {
    file: FileId,
    holder: Option<(&'a ScalarText, usize)>,
}

impl Place<'_> {
    fn load(&self, text: &str, parser: Parser) -> Documents {
        let source = parse_once(text);
        if let Some(broken) = self.broken(&source) {
            return broken;
        }
        let mut loader = match parser {
            Parser::Objects | Parser::MergePatch => Loader::new(self.file, Reader::GoYamlV3, KeyNames::AsWritten),
            Parser::Json => Loader::new(self.file, Reader::Kubectl, KeyNames::AsKubectl),
        };
        if let Some((holder, start)) = self.holder {
            loader = loader.inside(holder, start);
        }
        let mut documents = Documents { is_readable: true, ..Documents::default() };
        for root in source.roots() {
            if parser == Parser::Objects && documents.malformation.is_none() {
                documents.malformation =
                    bad_key(root).map(|(key, malformation)| (self.range(key.span()), malformation));
            }
            let mut value = loader.load(root);
            if parser == Parser::MergePatch && bad_key(root).is_some() {
                keep_first_keys(&mut value, root, &mut loader);
            }
            merge_repeated_annotations(&mut value, root, &mut loader);
            let value = map_scalars(&value, &mut known_as_text).unwrap_or(value);
            if !edit::is_empty(&value) || matches!(value.content, Content::List(_)) {
                documents.values.push(value);
            }
        }
        documents
    }

    fn broken(&self, source: &Source) -> Option<Documents> {
        let fault = source.harmful_faults().next();
        let (reason, at) = match (source.refusal(), fault) {
            (Some(_), _) => (Reason::TooLarge, self.range(0..0)),
            (None, Some(fault)) if fault.near_placeholder => (Reason::Placeholder, self.range(fault.span)),
            (None, Some(fault)) => (Reason::Broken, self.range(fault.span)),
            (None, None) => return None,
        };
        let unknown = Value::new(Content::Unknown(reason), Origin::new(at.file, at.span.clone()));
        let malformation = (reason == Reason::Broken).then_some((at, Malformation::Syntax));
        Some(Documents { values: vec![unknown], is_readable: true, malformation })
    }

    fn range(&self, span: Span) -> FileRange {
        let in_file = |offset| self.holder.map_or(offset, |(holder, start)| start + holder.map.to_original(offset));
        FileRange { file: self.file, span: in_file(span.start)..in_file(span.end) }
    }
}

fn keep_first_keys(value: &mut Arc<Value>, node: Node<'_>, loader: &mut Loader<'_>) {
    let mut seen = FxHashSet::default();
    let repeated: FxHashSet<_> =
        node.children().filter_map(|child| child.key).map(Node::text).filter(|key| !seen.insert(key.clone())).collect();
    seen.clear();
    for (index, child) in node.children().enumerate() {
        let slot = match child.key.map(Node::text) {
            Some(key) if seen.insert(key.clone()) => {
                edit::entries_mut(value).and_then(|entries| entries.get_mut(&*key))
            }
            Some(_) => None,
            None => edit::items_mut(value).and_then(|items| items.get_mut(index)),
        };
        let Some(slot) = slot else { continue };
        if child.key.is_some_and(|key| repeated.contains(&key.text())) {
            *slot = loader.load(child.value);
        }
        keep_first_keys(slot, child.value, loader);
    }
}

/// The first key that stops Kustomize from writing an object as JSON.
fn bad_key(node: Node<'_>) -> Option<(Node<'_>, Malformation)> {
    let mut seen = FxHashSet::default();
    for child in node.children() {
        let key = child.key.filter(|key| !key.is_opaque() && !is_merge_key(*key));
        if let Some(key) = key {
            let is_bare = key.kind() == Kind::Scalar(Style::Plain) && key.tag_span().is_none();
            if is_bare && !node.is_root() && Reader::GoYamlV3.read(key.written()) != Reading::Str {
                return Some((key, Malformation::KeyType));
            }
            let is_merged = key.text() == "annotations" && node.parent().is_some_and(Node::is_root);
            if !seen.insert(key.text()) && !is_merged {
                return Some((key, Malformation::RepeatedKey));
            }
        }
        if let Some(found) = bad_key(child.value) {
            return Some(found);
        }
    }
    None
}

/// Kustomize takes an object's first `annotations` out and writes them back, and so into the second.
fn merge_repeated_annotations(object: &mut Arc<Value>, root: Node<'_>, loader: &mut Loader<'_>) {
    let entries = root.get("metadata").into_iter().flat_map(Node::children);
    let mut annotations = entries.filter(|entry| entry.key.is_some_and(|key| key.text() == "annotations"));
    let (Some(first), Some(_)) = (annotations.next(), annotations.next()) else { return };
    for (key, value) in loader.load(first.value).entries().into_iter().flatten() {
        edit::set(object, &["metadata", "annotations", key], value.clone());
    }
}

/// The loader leaves some scalars unknown that Kustomize takes as they stand.
fn known_as_text(scalar: &Arc<Value>) -> Option<Arc<Value>> {
    let Content::Unknown(reason) = scalar.content else { return None };
    let text = scalar.spelling.as_deref()?;
    if Reader::GoYamlV3.read(text) == Reading::Timestamp {
        return Some(scalar.with_content(Content::Text(text.into())));
    }
    let is_template = text.starts_with(['{', '%']) || ["{{", "{%", "<%"].iter().any(|opener| text.contains(opener));
    if reason != Reason::Placeholder || is_template {
        return None;
    }
    Some(edit::text(text, &scalar.origin))
}
