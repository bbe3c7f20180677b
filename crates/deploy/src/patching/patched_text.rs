//! Writes out what a patch puts into an object, as a partial manifest that the usual rules can judge.

use yamlens_model::Span;
use yamlens_model::quoting::double_quoted;
use yamlens_model::source_map::SourceMap;
use yamlens_readers::Value;

use super::merge::Base;
use super::object::Object;
use super::operations::Operation;
use super::tree::{Leaf, Quotes, Tree};

/// A larger object, such as a CRD, is not written out whole.
const MAX_NODES: usize = 2_000;

#[derive(Default)]
pub struct PatchedText {
    pub text: String,
    /// The name of the consumer that reads it as Kustomize reads the patch.
    pub consumer: &'static str,
    /// Each key and scalar, with its place in the patch.
    pub map: SourceMap<Written>,
    /// The places of the patch's numbers and booleans that Kustomize turns into text, whatever they land on.
    pub kept_as_text: Vec<Span>,
    /// `labels` or `annotations`, if it is an operation on those of the object itself.
    pub own_map: Option<&'static str>,
    /// The keys above what is being written. An item of a list has an empty one.
    path: Vec<String>,
    has_text_labels: bool,
}

#[derive(Clone, Debug)]
pub struct Written {
    pub span: Span,
    pub arrival: Arrival,
}

/// How a scalar of the patch gets into the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    AsWritten,
    /// With the quotes of the scalar that it replaces.
    Quoted,
    /// It replaces a scalar that may have quotes.
    MaybeQuoted,
    /// It is a step of an operation's path.
    Step,
    /// It is the step of an operation's path that gets the value.
    LastStep,
}

impl PatchedText {
    /// One text for a strategic merge patch, and one for each operation of a JSON patch that sets a value.
    pub fn of(patch: &Tree, target: &Object, has_text_labels: bool) -> Vec<Self> {
        if matches!(patch, Tree::Mapping(_)) {
            let mut text = Self { has_text_labels, consumer: "kustomize", ..Self::headed(target) };
            text.write(patch, Some(Base::of(target)));
            return vec![text];
        }
        let operations = patch.items().iter().filter_map(|item| Operation::of(item));
        let settings = operations.filter(|operation| operation.sets_value() && !operation.changes_identity());
        settings.filter_map(|operation| Self::of_operation(&operation, target)).collect()
    }

    /// All of an object, if that is known and of a modest size. Its places lie in several files.
    pub fn of_object(object: &Object) -> Option<Self> {
        let mut room = MAX_NODES;
        is_known(&object.tree, &mut room).then(|| {
            let mut text = Self::headed(object);
            text.write(&object.tree, None);
            text
        })
    }

    fn headed(target: &Object) -> Self {
        let mut text = format!("kind: {}", double_quoted(&target.kind));
        if !target.api_version.is_empty() {
            text += &format!("\napiVersion: {}", double_quoted(&target.api_version));
        }
        // A JSON patch is turned into JSON by the parser that kubectl has.
        Self { text, consumer: "kubernetes", ..Self::default() }
    }

    fn of_operation(operation: &Operation<'_>, target: &Object) -> Option<Self> {
        let mut text = Self::headed(target);
        let is_own =
            |map: &&str| matches!(&*operation.steps, [first, second, ..] if first == "metadata" && second == map);
        text.own_map = ["labels", "annotations"].into_iter().find(is_own);
        for (depth, step) in operation.steps.iter().enumerate() {
            let is_under_text_keys = text.path.last().is_some_and(|key| key == "data" || key == "stringData");
            let is_index = step == "-" || (step.parse::<i64>().is_ok() && !is_under_text_keys);
            if is_index {
                text.begin_item();
            } else {
                let arrival = if depth + 1 == operation.steps.len() { Arrival::LastStep } else { Arrival::Step };
                text.begin_entry(step, &double_quoted(step), &operation.path.span, arrival);
            }
        }
        text.write(operation.value?, None);
        Some(text)
    }

    /// Writes the value of the entry or item that was begun last. A JSON patch has no `base` to take quotes from.
    fn write<'a>(&mut self, value: &'a Tree, base: Option<Base<'a>>) {
        match value {
            // Left empty, it would be judged as a null.
            Tree::Unknown => self.text += " $(UNKNOWN)",
            Tree::Scalar(leaf) => self.write_scalar(leaf, base),
            Tree::Mapping(entries) if entries.iter().all(|(_, inner)| takes_away(inner)) => self.text += " {}",
            Tree::Mapping(entries) => {
                for (key, inner) in entries {
                    let is_type = self.path.is_empty() && matches!(key.text.as_str(), "apiVersion" | "kind");
                    if !is_type && !takes_away(inner) {
                        self.begin_entry(&key.text, &spelling(key), &key.span, Arrival::AsWritten);
                        self.write(inner, base.map(|base| base.below(value, &key.text)));
                        self.path.pop();
                    }
                }
            }
            Tree::List { items, .. } if items.is_empty() => self.text += " []",
            Tree::List { items, .. } => {
                for item in items {
                    self.begin_item();
                    self.write(item, base.map(|base| base.item(item)));
                    self.path.pop();
                }
            }
        }
    }

    fn write_scalar(&mut self, leaf: &Leaf, base: Option<Base<'_>>) {
        let is_typed = leaf.quotes == Quotes::Bare && !matches!(leaf.read_bare(), Value::Str | Value::Null);
        self.text.push(' ');
        if self.is_always_text() {
            self.kept_as_text.extend(is_typed.then(|| leaf.span.clone()));
            self.text += "text";
            return;
        }
        match base.filter(|_| is_typed).map(Base::quotes) {
            Some(Quotes::Quoted) => self.put(&double_quoted(&leaf.text), &leaf.span, Arrival::Quoted),
            Some(Quotes::Unsure) => self.put(&leaf.text, &leaf.span, Arrival::MaybeQuoted),
            Some(Quotes::Bare) | None => self.put(&spelling(leaf), &leaf.span, Arrival::AsWritten),
        }
    }

    /// Whether the scalar at the present path becomes text, or only says which object is meant.
    fn is_always_text(&self) -> bool {
        match self.path.as_slice() {
            [metadata, key] => metadata == "metadata" && (key == "name" || key == "namespace"),
            [metadata, map, _] => {
                metadata == "metadata" && (map == "annotations" || (map == "labels" && self.has_text_labels))
            }
            _ => false,
        }
    }

    fn begin_entry(&mut self, key: &str, spelling: &str, span: &Span, arrival: Arrival) {
        self.begin_line();
        self.put(spelling, span, arrival);
        self.text.push(':');
        self.path.push(key.into());
    }

    fn begin_item(&mut self) {
        self.begin_line();
        self.text.push('-');
        self.path.push(String::new());
    }

    fn begin_line(&mut self) {
        self.text.push('\n');
        self.text += &"  ".repeat(self.path.len());
    }

    fn put(&mut self, spelling: &str, span: &Span, arrival: Arrival) {
        let start = self.text.len();
        self.text += spelling;
        self.map.push(start..self.text.len(), Written { span: span.clone(), arrival });
    }
}

/// Whether a patch removes the key that has this value.
fn takes_away(value: &Tree) -> bool {
    value.is_null() || value.text_of("$patch") == Some("delete")
}

/// Whether no part of a tree is unknown. Each node takes one from `room`.
fn is_known(tree: &Tree, room: &mut usize) -> bool {
    *room = room.saturating_sub(1);
    *room > 0 && !matches!(tree, Tree::Unknown) && tree.children().all(|child| is_known(child, room))
}

/// A scalar on one line.
fn spelling(leaf: &Leaf) -> String {
    let is_bare = leaf.quotes == Quotes::Bare && !leaf.text.contains('\n');
    if is_bare { leaf.text.clone() } else { double_quoted(&leaf.text) }
}
