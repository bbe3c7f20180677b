//! Reads values below a node as the consumer gets them, through aliases and merge keys.

use std::borrow::Cow;
use std::cell::Cell;

use yamlens_consumers::Context;
use yamlens_model::Finding;
use yamlens_model::merge::{self, is_merge_key};
use yamlens_model::path::Step;
use yamlens_model::repeated_keys::MAX_WALKED_ENTRIES;
use yamlens_model::validation::first_step;
use yamlens_readers::{Value, is_ordinary};
use yamlens_syntax::{Kind, Node, Style, has_placeholder};

use crate::rules::{Reach, Visit, through_alias};

/// A list's items past this many are not read, which bounds the cost of a keystroke in it.
pub(super) const MAX_ITEMS: usize = 2000;

/// What a node is to the consumer.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Datum<'a> {
    /// A placeholder, a tag or a fault hides it, or its readers disagree.
    Unknown,
    Null,
    Text(Cow<'a, str>),
    Number(f64),
    Boolean(bool),
    Mapping,
    List,
}

/// A value that has been looked up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found<'a> {
    pub key: Option<Node<'a>>,
    /// Never an alias.
    pub node: Node<'a>,
    /// The first alias on the way to it.
    pub alias: Option<Node<'a>>,
}

impl<'a> Found<'a> {
    pub(super) fn at(node: Node<'a>) -> Self {
        Self { key: None, node, alias: None }
    }
}

/// Moves a finding to the alias that has brought its value here.
pub(super) fn relocated(finding: Finding, found: Found<'_>) -> Finding {
    match found.alias {
        Some(alias) => through_alias(finding, alias),
        None => finding,
    }
}

/// What is under a key.
#[derive(Clone, Copy, Debug)]
pub(super) enum Selected<'a> {
    Present(Found<'a>),
    /// `holder` is the last value on the way that is there, and `rest` the path that it lacks.
    Absent {
        holder: Found<'a>,
        rest: &'a str,
    },
    Unknown,
}

/// Looks values up for a rule, and tells the engine when it has followed an alias.
#[derive(Clone, Copy)]
pub(super) struct Selector<'a> {
    context: &'a Context,
    reach: &'a Cell<Reach>,
}

impl<'a> Selector<'a> {
    pub(super) fn new(visit: &Visit<'a>) -> Self {
        Self { context: visit.walker.context, reach: visit.reach }
    }

    pub(super) fn datum(self, node: Node<'a>) -> Datum<'a> {
        if let Some(word) = node.word().filter(|word| is_ordinary(word) && !word.starts_with("ENC[")) {
            return Datum::Text(word.into());
        }
        let style = match node.kind() {
            _ if node.is_opaque() || node.tag_span().is_some() => return Datum::Unknown,
            Kind::Alias => return Datum::Unknown,
            Kind::Mapping => return Datum::Mapping,
            Kind::Sequence => return Datum::List,
            Kind::Scalar(style) => style,
        };
        let text = node.text();
        // SOPS leaves `ENC[…]` in place of a value of any type.
        if has_placeholder(&text) || text.starts_with("ENC[") {
            return Datum::Unknown;
        }
        if style != Style::Plain || is_ordinary(&text) {
            return Datum::Text(text);
        }
        let mut readings = self.context.deciding_readers().iter().map(|reader| reader.read(&text));
        let first = readings.next().filter(|first| readings.all(|other| other.same_as(first)));
        match first {
            Some(Value::Str | Value::Timestamp) => Datum::Text(text),
            Some(Value::Null) => Datum::Null,
            Some(Value::Bool(flag)) => Datum::Boolean(flag),
            other => other.and_then(|value| value.as_f64()).map_or(Datum::Unknown, Datum::Number),
        }
    }

    /// Whether Go would take a value for one that is not set.
    pub(super) fn is_empty(self, node: Node<'a>) -> bool {
        match self.datum(node) {
            Datum::Null => true,
            Datum::Text(text) => text.is_empty(),
            Datum::List => node.children().next().is_none(),
            _ => false,
        }
    }

    /// The entries that count in a mapping, or a list's items. `None` if some are hidden, or if there are too many.
    pub(super) fn children(self, holder: Found<'a>) -> Option<Vec<Found<'a>>> {
        let most = if holder.node.kind() == Kind::Mapping { MAX_WALKED_ENTRIES } else { MAX_ITEMS };
        let mut children = Vec::new();
        for child in holder.node.children() {
            if children.len() == most || child.key.is_some_and(hides_its_name) {
                return None;
            }
            if child.key.is_some_and(is_merge_key) {
                return self.merged_children(holder);
            }
            children.push(self.resolve(child.key, child.value, holder.alias)?);
        }
        Some(children)
    }

    fn merged_children(self, holder: Found<'a>) -> Option<Vec<Found<'a>>> {
        self.reach.set(Reach::Document);
        let merges = holder.node.children().filter(|child| child.key.is_some_and(is_merge_key));
        let sources: Vec<Node<'a>> = merges.map(|child| child.value).collect();
        let is_known = |source: Node<'a>| source.resolved().is_some_and(|node| node.kind() == Kind::Mapping);
        let is_list_of_known =
            |source: Node<'a>| source.kind() == Kind::Sequence && source.children().all(|item| is_known(item.value));
        if !sources.iter().all(|source| is_known(*source) || is_list_of_known(*source)) {
            return None;
        }
        let entries = merge::entries(holder.node, self.context.deciding_readers()[0].merge_order());
        let mut children: Vec<Found<'a>> = Vec::new();
        for entry in entries {
            if children.len() == MAX_WALKED_ENTRIES || hides_its_name(entry.key) {
                return None;
            }
            if !children.iter().any(|stronger| stronger.key.is_some_and(|key| key.text() == entry.key.text())) {
                let alias = if entry.is_aliased { holder.alias.or(sources.first().copied()) } else { holder.alias };
                children.push(self.resolve(Some(entry.key), entry.value, alias)?);
            }
        }
        children.reverse();
        Some(children)
    }

    fn resolve(self, key: Option<Node<'a>>, value: Node<'a>, alias: Option<Node<'a>>) -> Option<Found<'a>> {
        if value.kind() != Kind::Alias {
            return Some(Found { key, node: value, alias });
        }
        self.reach.set(Reach::Document);
        Some(Found { key, node: value.resolved()?, alias: alias.or(Some(value)) })
    }

    /// The value under a key, or a list's item with this number. Of a repeated key, the last counts.
    pub(super) fn get(self, holder: Found<'a>, name: &'a str) -> Selected<'a> {
        let found = match holder.node.kind() {
            Kind::Mapping if holder.node.tag_span().is_none() => self.entry(holder, name),
            Kind::Sequence if let Ok(index) = name.parse::<usize>() => match holder.node.children().nth(index) {
                Some(item) => self.resolve(None, item.value, holder.alias).map(Some),
                None => Some(None),
            },
            _ => (self.datum(holder.node) == Datum::Null).then_some(None),
        };
        match found {
            Some(Some(found)) => Selected::Present(found),
            Some(None) => Selected::Absent { holder, rest: name },
            None => Selected::Unknown,
        }
    }

    /// `None` if that cannot be told. Most mappings are plain, and are searched without a copy.
    fn entry(self, holder: Found<'a>, name: &str) -> Option<Option<Found<'a>>> {
        let mut last = None;
        for (count, child) in holder.node.children().enumerate() {
            let Some(key) = child.key?.word() else {
                let is_named = |child: &Found<'a>| child.key.is_some_and(|key| key.text() == name);
                return Some(self.children(holder)?.into_iter().rfind(is_named));
            };
            if count == MAX_WALKED_ENTRIES {
                return None;
            }
            if key == name {
                last = Some(child);
            }
        }
        last.map_or(Some(None), |child| self.resolve(child.key, child.value, holder.alias).map(Some))
    }

    /// Calls `found` with all that a [path](yamlens_model::validation) leads to, and with the steps from `start` to it.
    pub(super) fn select(
        self,
        start: Found<'a>,
        path: &'a str,
        trail: &mut Vec<Step<'a>>,
        found: &mut dyn FnMut(Selected<'a>, &[Step<'a>]),
    ) {
        if path == "." {
            return found(Selected::Present(start), trail);
        }
        let (name, rest) = first_step(path);
        let mut descend = |child: Found<'a>, index: usize, found: &mut dyn FnMut(Selected<'a>, &[Step<'a>])| {
            trail.push(Step { collection: start.node, key: child.key.map(Node::text), index });
            self.select(child, rest, trail, found);
            trail.pop();
        };
        if name != "*" {
            return match self.get(start, name) {
                Selected::Present(child) => descend(child, 0, found),
                Selected::Absent { holder, .. } => found(Selected::Absent { holder, rest: path }, trail),
                Selected::Unknown => found(Selected::Unknown, trail),
            };
        }
        let children = match self.datum(start.node) {
            Datum::Mapping | Datum::List => self.children(start),
            Datum::Null => Some(Vec::new()),
            _ => None,
        };
        match children {
            Some(children) => children.into_iter().enumerate().for_each(|(index, child)| descend(child, index, found)),
            None => found(Selected::Unknown, trail),
        }
    }

    /// What a path without `*` leads to.
    pub(super) fn select_one(self, start: Found<'a>, path: &'a str) -> Selected<'a> {
        let mut last = Selected::Unknown;
        self.select(start, path, &mut Vec::new(), &mut |selected, _| last = selected);
        last
    }
}

fn hides_its_name(key: Node<'_>) -> bool {
    key.word().is_none()
        && (!matches!(key.kind(), Kind::Scalar(_)) || key.is_opaque() || has_placeholder(key.written()))
}
