//! The strategic merge of a patch into an object, with the oddities that Kustomize's has.

use std::sync::Arc;

use yamlens_model::value::{Content, Value};

use super::merge_keys::{Field, Type};
use crate::edit::{self, written};
use crate::rendered::Shape;

const DIRECTIVE: &str = "$patch";

pub(super) enum MergeError {
    /// This part of the patch meets a value of another shape.
    Shape { patch: Arc<Value>, found: Shape },
    /// The value of a `$patch` is none that Kustomize knows.
    Directive(Arc<Value>),
}

/// `None` is a value that is deleted.
type Merged = Result<Option<Arc<Value>>, MergeError>;

#[derive(PartialEq)]
enum Directive {
    Merge,
    Replace,
    Delete,
}

pub(super) fn merge_object(object: &Arc<Value>, patch: &Arc<Value>, of_type: Type<'_>) -> Merged {
    merge(Some(object), Some(patch), Field { of_type, merge_keys: None })
}

/// Kustomize also goes through what the patch does not mention. It drops keys without a value, and repeated items.
fn merge(old: Option<&Arc<Value>>, patch: Option<&Arc<Value>>, field: Field<'_>) -> Merged {
    let Some(patch) = patch else {
        let Some(old) = old else { return Ok(None) };
        return match (&old.content, &field.merge_keys) {
            (Content::Null, _) if old.origin.span.is_empty() => Ok(None),
            (Content::Map(_), _) => merge_entries(old, None, field.of_type).map(Some),
            (Content::List(items), Some(keys)) => merge_items(old, items, &[], keys, field.of_type).map(Some),
            _ => Ok(Some(old.clone())),
        };
    };
    let old = old.filter(|old| !edit::is_null(old));
    match (old, &patch.content) {
        (_, Content::Null) => return Ok(None),
        (Some(old), Content::Unknown(_)) => return Ok(Some(edit::replacing(patch.clone(), old))),
        (Some(old), Content::List(_) | Content::Map(_)) if edit::reason(old).is_some() => return Ok(Some(old.clone())),
        (Some(old), _) if edit::shape(old) != edit::shape(patch) => {
            return Err(MergeError::Shape { patch: patch.clone(), found: edit::shape(old) });
        }
        _ => {}
    }
    let in_place_of_old = |new: Arc<Value>| Some(old.map_or(new.clone(), |old| edit::overwriting(new, old)));
    match (&patch.content, &field.merge_keys) {
        (Content::Map(_), _) => match (directive(patch.get(DIRECTIVE))?, old) {
            (Directive::Delete, _) => Ok(None),
            (Directive::Merge, Some(old)) => merge_entries(old, Some(patch), field.of_type).map(Some),
            _ => merge_entries(&edit::mapping(&patch.origin), Some(patch), field.of_type).map(in_place_of_old),
        },
        (Content::List(items), Some(keys)) => {
            let is_directive =
                |item: &Value| item.get(DIRECTIVE).is_some() && item.entries().is_some_and(|it| it.len() == 1);
            let directive =
                directive(items.iter().find(|item| is_directive(item)).and_then(|item| item.get(DIRECTIVE)))?;
            let items: Vec<_> = items.iter().filter(|item| !is_directive(item)).cloned().collect();
            match (directive, old) {
                (Directive::Delete, Some(_)) => Ok(None),
                (Directive::Merge, Some(old)) => merge_items(old, old.items(), &items, keys, field.of_type).map(Some),
                _ => merge_items(patch, &items, &items, keys, field.of_type).map(in_place_of_old),
            }
        }
        _ if old.is_some_and(|old| Arc::ptr_eq(old, patch)) => Ok(Some(patch.clone())),
        _ => Ok(in_place_of_old(patch.clone())),
    }
}

fn directive(value: Option<&Arc<Value>>) -> Result<Directive, MergeError> {
    let Some(value) = value else { return Ok(Directive::Merge) };
    match written(value) {
        "merge" => Ok(Directive::Merge),
        "replace" => Ok(Directive::Replace),
        "delete" => Ok(Directive::Delete),
        _ => Err(MergeError::Directive(value.clone())),
    }
}

fn merge_entries(old: &Arc<Value>, patch: Option<&Arc<Value>>, of_type: Type<'_>) -> Result<Arc<Value>, MergeError> {
    let mut merged = old.clone();
    let new_keys =
        patch.and_then(|patch| patch.entries()).into_iter().flatten().filter(|(key, _)| old.get(key).is_none());
    for (key, _) in old.entries().into_iter().flatten().chain(new_keys) {
        let before = old.get(key);
        let after = match &**key {
            DIRECTIVE if patch.is_some() => None,
            _ => merge(before, patch.and_then(|patch| patch.get(key)), of_type.field(key))?,
        };
        match after {
            Some(after) if before.is_some_and(|before| Arc::ptr_eq(before, &after)) => {}
            Some(after) => edit::set(&mut merged, &[key], after),
            None => edit::remove(&mut merged, &[key]),
        }
    }
    Ok(merged)
}

/// `list` with the merged items. Those that the patch names come first.
fn merge_items(
    list: &Arc<Value>,
    old: &[Arc<Value>],
    patch: &[Arc<Value>],
    keys: &[&str],
    of_type: Type<'_>,
) -> Result<Arc<Value>, MergeError> {
    if let Some(reason) = old.iter().chain(patch).find_map(|item| edit::reason(item)) {
        return Ok(if patch.is_empty() { list.clone() } else { edit::unknown(reason, &list.origin) });
    }
    let items = if keys.is_empty() { union(old, patch) } else { merge_by_keys(old, patch, keys, of_type)? };
    let is_same = items.len() == list.items().len() && items.iter().zip(list.items()).all(|(a, b)| Arc::ptr_eq(a, b));
    Ok(if is_same { list.clone() } else { list.with_content(Content::List(items)) })
}

fn union(old: &[Arc<Value>], patch: &[Arc<Value>]) -> Vec<Arc<Value>> {
    let mut seen = rustc_hash::FxHashSet::default();
    patch.iter().chain(old).filter(|item| seen.insert(written(item))).cloned().collect()
}

/// The keys that an item has, with their values.
type Identity<'a> = Vec<(&'a str, &'a str)>;

fn identity<'a>(item: &'a Value, keys: &[&'a str]) -> Identity<'a> {
    keys.iter().filter_map(|key| Some((*key, written(item.at(key)?)))).filter(|(_, value)| !value.is_empty()).collect()
}

fn has_identity(item: &Value, identity: &Identity<'_>) -> bool {
    identity.iter().all(|(key, value)| item.get(key).is_some_and(|found| written(found) == *value))
}

fn merge_by_keys(
    old: &[Arc<Value>],
    patch: &[Arc<Value>],
    keys: &[&str],
    of_type: Type<'_>,
) -> Result<Vec<Arc<Value>>, MergeError> {
    let mut identities: Vec<Identity<'_>> = Vec::new();
    for identity in patch.iter().chain(old).map(|item| identity(item, keys)) {
        if !identities.contains(&identity) {
            identities.push(identity);
        }
    }
    let has_second_key = identities.iter().any(|identity| identity.len() > 1);
    if has_second_key {
        // A port without a protocol takes that of another with its number, and is then not found under it.
        for index in 0..identities.len() {
            let [only] = identities[index][..] else { continue };
            if let Some(fuller) = identities.iter().find(|other| other.len() > 1 && other.contains(&only)) {
                identities[index] = fuller.clone();
            }
        }
    }

    let mut kept = old.to_vec();
    let mut merged: Vec<Arc<Value>> = Vec::new();
    for identity in &identities {
        if identity.is_empty() {
            // An item without its key takes with it all the old ones that are still to come.
            kept.retain(|item| item.get(keys[0]).is_none());
            continue;
        }
        let position = kept.iter().position(|item| has_identity(item, identity));
        let change = patch.iter().find(|item| has_identity(item, identity));
        let before = position.map(|position| &kept[position]);
        let Some(after) = merge(before, change, Field { of_type, merge_keys: None })? else {
            kept.retain(|item| !has_identity(item, identity) || (has_second_key && item.get(keys[1]).is_none()));
            continue;
        };
        // `$patch: replace` in an item has no effect on an old one.
        let is_replacement = change.is_some_and(|item| item.text_at(DIRECTIVE) == Some("replace"));
        if let Some(position) = position.filter(|_| !is_replacement) {
            kept[position] = after.clone();
        }
        if !merged.iter().any(|item| has_identity(item, identity)) {
            merged.push(after);
        }
    }

    // Each old item is put in once more, so of two with one key the last wins.
    for item in kept.iter().filter(|item| !edit::is_empty(item)) {
        let identity = identity(item, keys);
        match merged.iter().position(|other| has_identity(other, &identity)) {
            Some(position) if !has_second_key && !identity.is_empty() => merged[position] = item.clone(),
            _ => {
                merged.retain(|other| !has_identity(other, &identity));
                merged.push(item.clone());
            }
        }
    }
    Ok(merged)
}
