//! The dotted paths of replacements and variables, such as `spec.containers.[name=web].image`.

use std::sync::Arc;

use yamlens_model::value::{Content, Entries, Origin, Value};

use super::field_spec::split_path;
use super::selector::go_regex;
use crate::edit::{self, written};

pub(super) enum PathStep {
    Key(String),
    Index(usize),
    /// `*`
    Every,
    /// `[key=value]`, or `[=value]` in a list of scalars.
    Where {
        key: String,
        value: String,
    },
    /// `[key]`, which leads nowhere. Brackets make a key only of a text with a dot in it.
    Malformed,
}

pub(super) fn parse(path: &str) -> Vec<PathStep> {
    let mut steps = Vec::new();
    let mut parts = split_path(path, '.').into_iter();
    while let Some(mut part) = parts.next() {
        // Dots between brackets separate nothing.
        let is_split = part.starts_with('[') && !part.ends_with(']');
        while is_split && !part.ends_with(']') {
            let Some(next) = parts.next() else { break };
            part = format!("{part}.{next}");
        }
        let inside = part.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        steps.push(match (inside.and_then(|inside| inside.split_once('=')), part.parse()) {
            (Some((key, value)), _) => PathStep::Where { key: key.into(), value: value.into() },
            (None, Ok(index)) => PathStep::Index(index),
            _ if part == "*" => PathStep::Every,
            _ if is_split => PathStep::Key(inside.unwrap_or(&part).into()),
            _ if inside.is_some() => PathStep::Malformed,
            _ => PathStep::Key(part),
        });
    }
    steps
}

fn compared<'a>(item: &'a Arc<Value>, key: &str) -> Option<&'a Arc<Value>> {
    if key.is_empty() { Some(item) } else { item.get(key) }
}

/// The one value at a path, or the unknown one on the way to it.
pub(super) fn get<'a>(mut value: &'a Arc<Value>, path: &[PathStep]) -> Option<&'a Arc<Value>> {
    for step in path {
        value = match step {
            _ if edit::reason(value).is_some() => break,
            PathStep::Key(key) if key.is_empty() => value,
            PathStep::Key(key) if key == "-" => value.items().last()?,
            PathStep::Key(key) => value.get(key)?,
            PathStep::Index(index) => value.items().get(*index)?,
            PathStep::Every | PathStep::Malformed => return None,
            PathStep::Where { key, value: wanted } => {
                value.items().iter().find(|item| compared(item, key).is_some_and(|found| written(found) == wanted))?
            }
        };
    }
    Some(value)
}

/// What is done at the end of a path.
pub(super) trait Setter {
    /// The new value of a field. `old` is `None` for one that is being created.
    fn set(&mut self, old: Option<&Arc<Value>>) -> Arc<Value>;

    /// The new value of a scalar in whose text the path goes on.
    fn set_inside(&mut self, scalar: &Arc<Value>, path: &[PathStep]) -> Option<Arc<Value>>;

    /// Where missing fields are created, if they are.
    fn creator(&self) -> Option<&Origin>;
}

/// The value with every field at the path set. `None` if there is no such field.
pub(super) fn set(value: Option<&Arc<Value>>, path: &[PathStep], setter: &mut impl Setter) -> Option<Arc<Value>> {
    let creator = setter.creator().cloned();
    let Some((step, rest)) = path.split_first() else {
        return (value.is_some() || creator.is_some()).then(|| setter.set(value));
    };
    let mut value = match value {
        Some(value) => value.clone(),
        None if matches!(step, PathStep::Key(_)) => edit::mapping(creator.as_ref()?),
        None => edit::list(Vec::new(), creator.as_ref()?),
    };
    match (&value.content, step) {
        (Content::Unknown(_), _) => {}
        (Content::Text(_), _) => return setter.set_inside(&value, path),
        (Content::Map(entries), PathStep::Key(key)) => {
            let new = set(entries.get(key.as_str()), rest, setter)?;
            edit::set(&mut value, &[key], new);
        }
        (Content::List(items), PathStep::Index(index)) if *index <= items.len() => {
            let new = set(items.get(*index), rest, setter)?;
            let items = edit::items_mut(&mut value)?;
            items.splice(*index..items.len().min(index + 1), [new]);
        }
        (Content::List(_), PathStep::Every) => {
            return edit::map_children(&value, |_, item| set(Some(item), rest, setter));
        }
        (Content::List(_), PathStep::Where { key, value: wanted }) => {
            // Here the value is a regular expression, and may match any part.
            let pattern = go_regex(wanted)?;
            let is_wanted =
                |item: &Arc<Value>| compared(item, key).is_some_and(|found| pattern.is_match(written(found)));
            let changed =
                edit::map_children(
                    &value,
                    |_, item| if is_wanted(item) { set(Some(item), rest, setter) } else { None },
                );
            if changed.is_some() {
                return changed;
            }
            let mut item = edit::bare(wanted, creator.as_ref()?);
            if !key.is_empty() {
                item = item.with_content(Content::Map(Entries::from_iter([(key.as_str().into(), item.clone())])));
            }
            let new = set(Some(&item), rest, setter)?;
            edit::items_mut(&mut value)?.push(new);
        }
        _ => return None,
    }
    Some(value)
}
