//! Tells which objects a patch is for.

use super::object::Object;
use super::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    No,
    Maybe,
    Yes,
}

/// A target's field, unless it is a regular expression. A dot is taken for itself.
pub(super) fn literal<'a>(target: &'a Tree, field: &str) -> Option<&'a str> {
    let is_literal = |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c));
    target.text_of(field).filter(is_literal)
}

/// Whether a patch's `target` selects an object.
pub(super) fn selects(target: &Tree, object: &Object) -> Match {
    if !matches!(target, Tree::Mapping(_)) {
        return Match::Maybe;
    }
    let (group, version) = object.api_version.rsplit_once('/').unwrap_or(("", &object.api_version));
    let is = |same: bool| if same { Match::Yes } else { Match::No };
    let fields =
        target.entries().iter().filter(|(key, value)| !value.is_null() && target.text_of(&key.text) != Some(""));
    let matches = fields.map(|(field, _)| match (field.text.as_str(), literal(target, &field.text)) {
        ("group", Some(wanted)) => is(wanted == group),
        ("version", Some(wanted)) => is(wanted == version),
        ("kind", Some(wanted)) => is(wanted == object.kind),
        ("name", Some(wanted)) => in_history(wanted, &object.names),
        // Which kinds have a namespace is not known here.
        ("namespace", Some(wanted)) => in_history(wanted, &object.namespaces).max(Match::Maybe),
        _ => Match::Maybe,
    });
    matches.min().unwrap_or(Match::Yes)
}

/// A target finds an object by its first name and by its present one.
fn in_history(wanted: &str, history: &[String]) -> Match {
    if [history.first(), history.last()].into_iter().flatten().any(|name| name == wanted) {
        Match::Yes
    } else if history.iter().any(|name| name == wanted) {
        Match::Maybe
    } else {
        Match::No
    }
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
