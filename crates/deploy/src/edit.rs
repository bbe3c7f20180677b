//! Makes and changes values. What is not changed stays shared.

use std::sync::Arc;

use yamlens_model::value::{Content, Entries, Origin, Reason, Step, Value};
use yamlens_readers::{Reader, Value as Reading};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    List,
    Mapping,
}

/// How many earlier values a field remembers. A longer chain would be too deep to drop.
const MAX_REPLACED: usize = 64;

pub(crate) fn text(text: &str, origin: &Origin) -> Arc<Value> {
    Value::new(Content::Text(text.into()), origin.clone())
}

pub(crate) fn mapping(origin: &Origin) -> Arc<Value> {
    Value::new(Content::Map(Entries::new()), origin.clone())
}

pub(crate) fn list(items: Vec<Arc<Value>>, origin: &Origin) -> Arc<Value> {
    Value::new(Content::List(items), origin.clone())
}

pub(crate) fn unknown(reason: Reason, origin: &Origin) -> Arc<Value> {
    Value::new(Content::Unknown(reason), origin.clone())
}

/// What Kustomize makes of a text that it writes without quotes and without a type.
pub(crate) fn bare(written: &str, origin: &Origin) -> Arc<Value> {
    let content = match Reader::GoYamlV3.read(written) {
        Reading::Null => return Value::new(Content::Null, origin.clone()),
        Reading::Bool(truth) => Content::Bool(truth),
        Reading::Timestamp => Content::Text(written.into()),
        reading => match reading.as_f64() {
            Some(number) => Content::Number(number),
            None => return text(written, origin),
        },
    };
    Arc::new(Value { content, origin: origin.clone(), spelling: Some(written.into()), is_quoted: false })
}

/// A scalar's text, whatever its type. That of a list or a mapping is empty.
pub(crate) fn written(value: &Value) -> &str {
    match &value.content {
        Content::Null if !value.origin.span.is_empty() => "null",
        _ => value.text().or(value.spelling.as_deref()).unwrap_or_default(),
    }
}

/// The value as a text. One that is not known stays so.
pub(crate) fn as_text(value: &Arc<Value>) -> Arc<Value> {
    match value.content {
        Content::Unknown(_) => value.clone(),
        Content::Text(_) if value.spelling.is_none() => value.clone(),
        Content::List(_) | Content::Map(_) => text("", &value.origin.then(Step::Emptied)),
        _ => text(written(value), &value.origin),
    }
}

/// Whether a text that a generator sets is marked to be written in quotes or in a block.
pub(crate) fn is_quoted_when_set(text: &str) -> bool {
    text.contains('\n') || (!text.is_empty() && Reader::Kubectl.read(text) != Reading::Str)
}

pub(crate) fn reason(value: &Value) -> Option<Reason> {
    match value.content {
        Content::Unknown(reason) => Some(reason),
        _ => None,
    }
}

/// Why some part of it is not known.
pub(crate) fn reason_within(value: &Value) -> Option<Reason> {
    let mut children = value.items().iter().chain(value.entries().into_iter().flat_map(Entries::values));
    reason(value).or_else(|| children.find_map(|child| reason_within(child)))
}

pub(crate) fn is_null(value: &Value) -> bool {
    matches!(value.content, Content::Null)
}

/// It is a null, `{}` or `[]`.
pub(crate) fn is_empty(value: &Value) -> bool {
    match &value.content {
        Content::Null => true,
        Content::List(items) => items.is_empty(),
        Content::Map(entries) => entries.is_empty(),
        _ => false,
    }
}

pub(crate) fn shape(value: &Value) -> Shape {
    match value.content {
        Content::List(_) => Shape::List,
        Content::Map(_) => Shape::Mapping,
        _ => Shape::Scalar,
    }
}

pub(crate) fn with_step(mut value: Arc<Value>, step: Step) -> Arc<Value> {
    Arc::make_mut(&mut value).origin = value.origin.then(step);
    value
}

/// `new`, in the place of `old`.
pub(crate) fn replacing(new: Arc<Value>, old: &Arc<Value>) -> Arc<Value> {
    fn earlier(value: &Value) -> Option<&Value> {
        value.origin.steps().find_map(|step| if let Step::Replaced(old) = step { Some(&**old) } else { None })
    }
    if std::iter::successors(Some(&**old), |value| earlier(value)).nth(MAX_REPLACED).is_some() {
        return new;
    }
    with_step(new, Step::Replaced(old.clone()))
}

/// Like [`replacing`], for the steps that keep the style of the old scalar, and so may turn a number into text.
pub(crate) fn overwriting(mut new: Arc<Value>, old: &Arc<Value>) -> Arc<Value> {
    if shape(&new) != Shape::Scalar || shape(old) != Shape::Scalar {
        return replacing(new, old);
    }
    let is_typed = new.spelling.is_some() && reason(&new).is_none();
    if is_typed && old.is_quoted {
        new = with_step(as_text(&new), Step::InheritedQuotes);
    } else if is_typed && reason(old).is_some() {
        new = with_step(new, Step::MayInheritQuotes);
    }
    Arc::make_mut(&mut new).is_quoted = old.is_quoted;
    replacing(new, old)
}

pub(crate) fn entries_mut(value: &mut Arc<Value>) -> Option<&mut Entries> {
    match &mut Arc::make_mut(value).content {
        Content::Map(entries) => Some(entries),
        _ => None,
    }
}

pub(crate) fn items_mut(value: &mut Arc<Value>) -> Option<&mut Vec<Arc<Value>>> {
    match &mut Arc::make_mut(value).content {
        Content::List(items) => Some(items),
        _ => None,
    }
}

/// Sets a field, and makes the mappings on the way to it. Nothing is set below what is not a mapping.
pub(crate) fn set(holder: &mut Arc<Value>, path: &[&str], value: Arc<Value>) {
    let Some((key, rest)) = path.split_first() else { return *holder = value };
    if is_null(holder) {
        *holder = mapping(&value.origin);
    }
    if let Some(entries) = entries_mut(holder) {
        set(entries.entry((*key).into()).or_insert_with(|| mapping(&value.origin)), rest, value);
    }
}

pub(crate) fn remove(holder: &mut Arc<Value>, path: &[&str]) {
    let Some((key, rest)) = path.split_first() else { return };
    if holder.get(key).is_none() {
        return;
    }
    let Some(entries) = entries_mut(holder) else { return };
    if rest.is_empty() {
        entries.remove(*key);
    } else if let Some(child) = entries.get_mut(*key) {
        remove(child, rest);
    }
}

/// The value with other children. `change` gives `None` for a child that stays, and so does this if all of them do.
pub(crate) fn map_children(
    value: &Arc<Value>,
    mut change: impl FnMut(Option<&str>, &Arc<Value>) -> Option<Arc<Value>>,
) -> Option<Arc<Value>> {
    let mut changed: Option<Arc<Value>> = None;
    for (index, item) in value.items().iter().enumerate() {
        if let Some(new) = change(None, item) {
            items_mut(changed.get_or_insert_with(|| value.clone()))?[index] = new;
        }
    }
    for (key, child) in value.entries().into_iter().flatten() {
        if let Some(new) = change(Some(key), child) {
            entries_mut(changed.get_or_insert_with(|| value.clone()))?.insert(key.clone(), new);
        }
    }
    changed
}

/// Like [`map_children`], for the scalars at any depth.
pub(crate) fn map_scalars(
    value: &Arc<Value>,
    change: &mut impl FnMut(&Arc<Value>) -> Option<Arc<Value>>,
) -> Option<Arc<Value>> {
    match shape(value) {
        Shape::Scalar => change(value),
        _ => map_children(value, |_, child| map_scalars(child, change)),
    }
}

/// The same value, with every part of it at one origin.
pub(crate) fn relocated(value: &Arc<Value>, origin: &Origin) -> Arc<Value> {
    let mut moved = map_children(value, |_, child| Some(relocated(child, origin))).unwrap_or_else(|| value.clone());
    Arc::make_mut(&mut moved).origin = origin.clone();
    moved
}

/// The object with the values of its own `labels` or `annotations` as text, as Kustomize writes them back.
pub(crate) fn metadata_as_text(object: &mut Arc<Value>, field: &str) {
    let Some(map) = object.get("metadata").and_then(|metadata| metadata.get(field)) else { return };
    if is_empty(map) {
        return remove(object, &["metadata", field]);
    }
    let changed = map_children(map, |_, value| Some(as_text(value)).filter(|text| !Arc::ptr_eq(text, value)));
    if let Some(changed) = changed {
        set(object, &["metadata", field], changed);
    }
}
