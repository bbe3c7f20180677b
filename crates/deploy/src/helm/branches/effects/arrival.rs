//! Judges a scalar of rendered text that a fix has changed.

use yamlens_consumers::fit::{Fit, fit};
use yamlens_consumers::{Context, Scalar, Walker};
use yamlens_model::credentials::names_secret;
use yamlens_model::expectation::{Expectation, Meaning};
use yamlens_model::file::{File, parse_once};
use yamlens_model::path::Path;
use yamlens_model::quoting::can_stand_bare;
use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Kind, Node, Style, has_placeholder};

use crate::helm::branches::landing::Judge;

/// A scalar as kubectl reads it, before and after.
pub(super) struct Arrival {
    pub old: Value,
    pub old_text: String,
    was_quoted: bool,
    pub new: Value,
    pub new_text: String,
    pub field: Option<Expectation>,
    /// Its field takes it, and no rule has anything against it.
    pub is_sound: bool,
    /// Something outside the chart knows the object by this field's text, or has stored that text.
    is_relied_on: bool,
}

impl Arrival {
    /// `old` is what was written in its place. `None` for a key, for what is no scalar, and for a value that an
    /// alias may repeat.
    pub(super) fn of<'a>(
        leaf: Node<'a>,
        old: &str,
        judge: Judge,
        file: File<'a>,
        context: &'a Context,
    ) -> Option<Self> {
        if leaf.is_key() || leaf.ancestors().any(|node| node.anchor().is_some()) {
            return None;
        }
        // Without its quotes, `*.log` is an alias, and `@team` is no YAML.
        let is_bare =
            matches!(leaf.kind(), Kind::Alias | Kind::Scalar(Style::Plain)) && !has_placeholder(leaf.written());
        if is_bare && !can_stand_bare(leaf.written(), leaf.in_flow()) {
            return None;
        }
        let mut walker = Walker::new(file, context);
        let place = walker.go_to(leaf);
        let scalar = Scalar::new(leaf, false, &place, &walker);
        let was_quoted = old.starts_with(['"', '\'']);
        let old_text = if was_quoted { parse_once(old).roots().next()?.text().into_owned() } else { old.to_owned() };
        // A scalar with a hole in it has no reading. Unless the hole is all of it, it is taken for text.
        Some(Self {
            old: if was_quoted { Value::Str } else { Reader::Kubectl.read(old) },
            old_text,
            was_quoted,
            new: scalar.as_ref().map_or(Value::Str, |scalar| scalar.reading().1),
            new_text: leaf.text().into_owned(),
            field: walker.expectation(&place),
            is_relied_on: is_identity(walker.path()) || walker.path().is_in_secret() || is_password(walker.path()),
            is_sound: scalar.is_none_or(|it| fit(&it, &place) == Fit::Holds && (judge.scalar)(&it).is_none()),
        })
    }

    pub(super) fn is_file_mode(&self) -> bool {
        self.field.is_some_and(|field| field.meaning == Meaning::FileMode)
    }

    /// Whether the field gets just what it got before.
    pub(super) fn is_as_before(&self) -> bool {
        let was_one_scalar = self.was_quoted || can_stand_bare(&self.old_text, false);
        was_one_scalar && self.old.same_as(&self.new) && (self.new != Value::Str || self.old_text == self.new_text)
    }

    /// Whether an object that is accepted today gets another name, selector or password.
    pub(super) fn changes_live_object(&self) -> bool {
        self.is_relied_on && self.old == Value::Str && self.old_text != self.new_text
    }

    /// Whether the type is as before, or the field has a use for the new one and none for the old.
    pub(super) fn has_wanted_type(&self) -> bool {
        match (&self.old, &self.new) {
            // An empty value leaves the field unset, which is not the same as an empty string.
            (Value::Null, _) | (_, Value::Null) => false,
            (Value::Str, Value::Str) => true,
            (_, Value::Str) => self.field.is_some_and(|field| field.is_string_only()),
            (Value::Str, new) => self.field.is_some_and(|field| field.wants_instead(new, &self.old_text)),
            _ => self.is_file_mode(),
        }
    }

    /// Whether putting quotes on, or taking them off, has left the text its meaning.
    pub(super) fn survives_requoting(&self) -> bool {
        let text = &self.old_text;
        if *text != self.new_text {
            return false;
        }
        if self.was_quoted {
            // `"010"` means ten, and a bare `010` eight.
            let is_plain_number = Reader::Yaml12.read(text).same_as(&self.new);
            return is_plain_number || self.new.as_f64().is_none() || self.is_file_mode();
        }
        // YAML took a part of such a text for a comment, an anchor, a tag or mere space, and may have been meant to.
        let had_syntax = text.starts_with(['#', '&', '!', '|', '>']) || text.contains(" #") || text.trim() != text;
        let was_unreadable = text.starts_with(['*', '@', '%', '`']);
        let takes_no_collection = self.field.is_some_and(|field| !field.accepts.mapping && !field.accepts.sequence);
        !had_syntax && (can_stand_bare(text, false) || was_unreadable || takes_no_collection)
    }
}

/// Whether a field names an object, or selects others by their labels.
fn is_identity(path: Path<'_>) -> bool {
    const NAMES: [&str; 5] = ["name", "namespace", "generateName", "claimName", "serviceName"];

    let is_name = NAMES.contains(&path.last_key()) && !path.matches("**/env/*/name");
    is_name || path.keys().any(|key| matches!(key, "selector" | "matchLabels" | "matchExpressions"))
}

/// A database keeps the password that it was first started with.
fn is_password(path: Path<'_>) -> bool {
    let variable = path.0.last().filter(|step| step.is("value")).and_then(|step| step.collection.get_text("name"));
    variable.is_some_and(|name| names_secret(&name))
}
