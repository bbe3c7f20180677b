//! Tells which objects a patch is for.

use std::sync::Arc;

use regex_lite::Regex;
use yamlens_syntax::has_placeholder;

use super::object::Object;
use super::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Match {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// A target's field, unless it is a regular expression. A dot is taken for itself.
pub(super) fn literal<'a>(target: &'a Tree, field: &str) -> Option<&'a str> {
    let is_literal = |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c));
    target.text_of(field).filter(is_literal)
}

/// A patch's `target`.
pub(super) struct Selector<'a>(Vec<(&'a str, Wanted<'a>)>);

enum Wanted<'a> {
    Text(&'a str),
    Pattern(Regex),
    Unknown,
}

impl Wanted<'_> {
    fn fits(&self, text: &str) -> Match {
        match self {
            _ if has_placeholder(text) => Match::Maybe,
            Self::Text(wanted) => (*wanted == text).into(),
            Self::Pattern(pattern) => pattern.is_match(text).into(),
            Self::Unknown => Match::Maybe,
        }
    }

    /// A target finds an object by its first name and by its present one.
    fn fits_history(&self, history: &[String]) -> Match {
        let ends = [history.first(), history.last()].into_iter().flatten().map(|name| self.fits(name));
        ends.chain(history.iter().map(|name| self.fits(name).min(Match::Maybe))).max().unwrap_or(Match::No)
    }
}

impl<'a> Selector<'a> {
    pub(super) fn of(target: &'a Tree) -> Self {
        if !matches!(target, Tree::Mapping(_)) {
            return Self(vec![("", Wanted::Unknown)]);
        }
        let wanted = |field: &str| match target.text_of(field).filter(|text| !has_placeholder(text)) {
            Some(text) if field.ends_with("Selector") || literal(target, field).is_some() => Wanted::Text(text),
            Some(text) => Regex::new(&format!("^(?:{text})$")).map_or(Wanted::Unknown, Wanted::Pattern),
            None => Wanted::Unknown,
        };
        let given = target.entries().iter().filter(|(key, it)| !it.is_null() && target.text_of(&key.text) != Some(""));
        Self(given.map(|(field, _)| (field.text.as_str(), wanted(&field.text))).collect())
    }

    pub(super) fn selects(&self, object: &Object) -> Match {
        let (group, version) = object.api_version.rsplit_once('/').unwrap_or(("", &object.api_version));
        let matches = self.0.iter().map(|(field, wanted)| match (*field, wanted) {
            ("group", _) => wanted.fits(group),
            ("version", _) => wanted.fits(version),
            ("kind", _) => wanted.fits(&object.kind),
            ("name", _) => wanted.fits_history(&object.names),
            // Which kinds have a namespace is not known here.
            ("namespace", _) => wanted.fits_history(&object.namespaces).max(Match::Maybe),
            ("labelSelector", Wanted::Text(selector)) => has_labels(selector, "labels", object),
            ("annotationSelector", Wanted::Text(selector)) => has_labels(selector, "annotations", object),
            _ => Match::Maybe,
        });
        matches.min().unwrap_or(Match::Yes)
    }
}

/// Whether a `target` selects a document as it is written.
pub fn selects_document(target: &Tree, document: &Arc<Tree>) -> Match {
    Object::of(document).map_or(Match::Maybe, |object| Selector::of(target).selects(&object))
}

/// `map` is `labels` or `annotations`.
fn has_labels(selector: &str, map: &str, object: &Object) -> Match {
    let labels = object.tree.get("metadata").filter(|it| matches!(it, Tree::Mapping(_))).map(|it| it.get(map));
    let Some(labels) = labels.filter(|it| !matches!(it, Some(Tree::Unknown))) else {
        return Match::Maybe;
    };
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    let matches = selector.split(is_separator).map(|term| meets(term.trim(), labels).map_or(Match::Maybe, Match::from));
    matches.min().unwrap_or(Match::Yes)
}

/// One term, such as `tier!=web`, `!tier` or `tier in (web, api)`. `None` if it, or the label, is not understood.
fn meets(term: &str, labels: Option<&Tree>) -> Option<bool> {
    let is_absence = term.starts_with('!');
    let term = term.trim_start_matches('!');
    let (key, rest) = term.split_at(term.find([' ', '=', '!', '<', '>']).unwrap_or(term.len()));
    let value = match labels.and_then(|labels| labels.get(key)) {
        Some(value) => Some(value.leaf()?.text.as_str()),
        None => None,
    };
    if rest.trim().is_empty() {
        return Some(value.is_some() != is_absence);
    }
    let operators = [("!=", false), ("==", true), ("=", true), ("notin", false), ("in", true)];
    let (listed, is_wanted) =
        operators.iter().find_map(|(it, is_wanted)| Some((rest.trim().strip_prefix(it)?, *is_wanted)))?;
    let mut listed = listed.trim().trim_matches(['(', ')']).split(',').map(str::trim);
    Some(listed.any(|listed| Some(listed) == value) == is_wanted)
}

/// Whether a patch that has no `target` names an object. `has_rivals` says that others have the same name and kind.
pub(super) fn names(patch: &Object, object: &Object, has_rivals: bool) -> Match {
    if patch.kind != object.kind || patch.api_version != object.api_version {
        Match::No
    } else if !has_rivals || object.namespaces.contains(&patch.namespaces[0]) {
        Match::Yes
    } else {
        Match::Maybe
    }
}
