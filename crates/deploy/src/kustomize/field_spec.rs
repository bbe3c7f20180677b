//! Field specs: which fields of which kinds a transformer changes.

use std::sync::Arc;

use yamlens_model::value::{Content, Origin, Reason, Value};
use yamlens_syntax::has_placeholder;

use super::builder::Builder;
use super::fields::Fields;
use super::identity::TypeFilter;
use crate::edit;
use crate::rendered::{KustomizeFailure, Shape};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct FieldSpec {
    pub types: TypeFilter,
    /// Lists on the way are passed through. A key that ends in `[]` is never created.
    pub path: Arc<[String]>,
    pub creates: bool,
}

/// A value that does not have the shape that a step needs.
pub(super) struct Misshapen {
    pub value: Arc<Value>,
    pub needed: Shape,
}

/// The new value of a field, or `None` if it stays.
pub(super) type Changed = Result<Option<Arc<Value>>, Misshapen>;

impl FieldSpec {
    pub(super) fn of(entry: &Value) -> Self {
        let path = split_path(entry.text_field("path"), '/').into();
        Self { types: TypeFilter::of(entry), path, creates: entry.flag("create") }
    }

    pub(super) fn all_of(entries: &[Arc<Value>]) -> Vec<Self> {
        entries.iter().map(|entry| Self::of(entry)).collect()
    }

    /// See [`TypeFilter::parse`].
    pub(super) fn new(types: &str, path: &str) -> Self {
        Self { types: TypeFilter::parse(types), path: split_path(path, '/').into(), creates: false }
    }

    pub(super) fn creating(types: &str, path: &str) -> Self {
        Self { creates: true, ..Self::new(types, path) }
    }

    pub(super) fn below(&self, key: &str) -> Self {
        Self { path: [&self.path[..], &[key.to_owned()]].concat().into(), ..self.clone() }
    }

    pub(super) fn has_path(&self, path: &str) -> bool {
        self.path.iter().map(String::as_str).eq(path.split('/'))
    }
}

/// Adds specs to a list. Kustomize leaves one out if the list has the same path for the same types, or for fewer.
/// Returns one that differs from such a spec in `create`, which Kustomize refuses.
pub(super) fn merge_specs<'a>(specs: &mut Vec<FieldSpec>, more: &'a [FieldSpec]) -> Option<&'a FieldSpec> {
    let mut conflict = None;
    for new in more {
        match specs.iter().find(|old| new.types.covers(&old.types) && old.path == new.path) {
            Some(old) if old.creates != new.creates => conflict = conflict.or(Some(new)),
            Some(_) => {}
            None => specs.push(new.clone()),
        }
    }
    conflict
}

/// A backslash keeps the separator after it in the key.
pub(super) fn split_path(path: &str, separator: char) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for part in path.strip_prefix(separator).unwrap_or(path).split(separator) {
        match keys.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => {
                last.pop();
                last.push(separator);
                last.push_str(part);
            }
            None => keys.push(part.into()),
        }
    }
    keys
}

/// Changes each field at a path. With `creator`, missing ones are made there, and `change` gets a null for them.
pub(super) fn change_at(
    value: &Arc<Value>,
    path: &[String],
    creator: Option<&Origin>,
    change: &mut impl FnMut(&Arc<Value>) -> Changed,
) -> Changed {
    let Some((step, rest)) = path.split_first() else { return change(value) };
    match &value.content {
        Content::Null | Content::Unknown(_) => Ok(None),
        Content::List(_) => change_children(value, |item| change_at(item, path, creator, change)),
        Content::Map(entries) => {
            let key = step.strip_suffix("[]").unwrap_or(step);
            let child = entries.get(key);
            let new = match (child, creator) {
                (_, Some(origin)) if key == step && child.is_none_or(|child| edit::is_null(child)) => {
                    let content = if rest.is_empty() { Content::Null } else { Content::Map(Default::default()) };
                    let made = Value::new(content, origin.clone());
                    change_at(&made, rest, creator, change)?.or(Some(made))
                }
                (Some(child), _) => change_at(child, rest, creator, change)?,
                (None, _) => None,
            };
            Ok(new.map(|new| {
                let mut changed = value.clone();
                edit::set(&mut changed, &[key], new);
                changed
            }))
        }
        _ => Err(Misshapen { value: value.clone(), needed: Shape::Mapping }),
    }
}

pub(super) fn change_children(value: &Arc<Value>, mut change: impl FnMut(&Arc<Value>) -> Changed) -> Changed {
    let mut error = None;
    let changed = edit::map_children(value, |_, child| {
        change(child).unwrap_or_else(|misshapen| {
            error.get_or_insert(misshapen);
            None
        })
    });
    error.map_or(Ok(changed), Err)
}

pub(super) fn require(value: &Arc<Value>, needed: Shape) -> Result<(), Misshapen> {
    let is_open = matches!(value.content, Content::Null | Content::Unknown(_));
    if is_open || edit::shape(value) == needed { Ok(()) } else { Err(Misshapen { value: value.clone(), needed }) }
}

/// Puts a scalar into a field.
pub(super) fn set_scalar(field: &Arc<Value>, new: &Arc<Value>) -> Changed {
    require(field, Shape::Scalar)?;
    Ok(Some(if edit::is_null(field) { new.clone() } else { edit::overwriting(new.clone(), field) }))
}

impl Builder<'_> {
    /// Changes the fields of one object that the specs name. A step that creates fields gives its origin.
    pub(super) fn change_fields<'s>(
        &mut self,
        index: usize,
        specs: impl IntoIterator<Item = &'s FieldSpec>,
        creator: Option<&Origin>,
        mut change: impl FnMut(&Arc<Value>) -> Changed,
    ) {
        self.lookup.stop_if_cancelled();
        for spec in specs {
            let resource = &self.state.resources[index];
            if spec.types.selects(&resource.id) {
                let creator = if spec.creates { creator } else { None };
                let changed = change_at(&resource.value, &spec.path, creator, &mut change);
                self.store(index, changed);
            }
        }
    }

    pub(super) fn store(&mut self, index: usize, changed: Changed) {
        match changed {
            Ok(Some(value)) => self.state.resources.set_value(index, value),
            Ok(None) => {}
            Err(Misshapen { value, needed }) => {
                let object = self.state.resources[index].id.clone();
                if has_placeholder(edit::written(&value)) {
                    self.note_gap(&value, "value", Reason::Placeholder);
                    return self.doubt(index, Reason::Placeholder);
                }
                let failure = KustomizeFailure::WrongShape { object, found: edit::shape(&value), needed };
                let at =
                    if edit::shape(&value) == Shape::Scalar { value.origin.range() } else { value.origin.key_range() };
                self.fail_on(index, at, failure);
            }
        }
    }
}
