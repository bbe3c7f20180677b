//! Functions that build lists and mappings, or take something out of one.

use crate::runtime::Runtime;
use crate::text::Text;
use crate::value::{Children, Data, Value};

/// A longer `until` shows nothing new.
const MOST_COUNTED: i64 = 100;

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    match (name, arguments) {
        ("list" | "tuple", _) => Some(runtime.new_list(arguments.iter().cloned())),
        ("dict", _) => {
            let entry = |pair: &[Value<'a>]| Some((pair[0].as_str()?.into(), pair.get(1)?.clone()));
            let entries = arguments.chunks(2).map(entry).collect::<Option<_>>()?;
            Some(runtime.new_map(entries))
        }
        ("index", [start, keys @ ..]) => index(start, keys, runtime),
        ("get", [map, key]) => {
            let key = key.as_str()?;
            let found = runtime.field(map, key);
            Some(if found.is_nil() && !runtime.has_entry(map, key) { Text::new("").into() } else { found })
        }
        ("dig", [keys @ .., fallback, start]) => dig(start, keys, fallback, runtime),
        ("first", [list]) => runtime.items(list)?.into_iter().next(),
        ("last", [list]) => runtime.items(list)?.pop(),
        ("until", [count]) => {
            let count = count.as_int().filter(|count| *count <= MOST_COUNTED)?;
            Some(runtime.new_list((0..count).map(|index| Data::Int(index).into())))
        }
        ("append" | "mustAppend", [list, item]) => {
            let items = runtime.items(list)?;
            Some(runtime.new_list(items.into_iter().chain([item.clone()])))
        }
        ("concat", _) => {
            let lists = arguments.iter().map(|list| runtime.items(list)).collect::<Option<Vec<_>>>()?;
            Some(runtime.new_list(lists.into_iter().flatten()))
        }
        ("pick", [map, names @ ..]) => filtered(map, names, true, runtime),
        ("omit", [map, names @ ..]) => filtered(map, names, false, runtime),
        ("deepCopy" | "mustDeepCopy", [map]) if map.is_map() => {
            let entries = entries(map, runtime)?;
            Some(Value { origin: map.origin, ..runtime.new_map(entries) })
        }
        ("deepCopy" | "mustDeepCopy", [other]) => Some(other.clone()),
        ("set" | "unset", [map, key, value @ ..]) => set(map, key, value.first(), runtime),
        ("merge" | "mustMerge", [target, sources @ ..]) => merge(target, sources, false, runtime),
        ("mergeOverwrite" | "mustMergeOverwrite", [target, sources @ ..]) => merge(target, sources, true, runtime),
        _ => None,
    }
}

/// The entries of a mapping. Nil counts as an empty one.
fn entries<'a>(map: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<Children<'a>> {
    if map.is_nil() { Some(Vec::new()) } else { runtime.children(map).filter(|_| map.is_map()) }
}

fn index<'a>(start: &Value<'a>, keys: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    keys.iter().try_fold(start.clone(), |collection, key| match key.as_int() {
        Some(index) => runtime.items(&collection)?.into_iter().nth(index.try_into().ok()?),
        None => Some(runtime.field(&collection, key.as_str()?)),
    })
}

fn dig<'a>(
    start: &Value<'a>,
    keys: &[Value<'a>],
    fallback: &Value<'a>,
    runtime: &mut Runtime<'a>,
) -> Option<Value<'a>> {
    let mut map = start.clone();
    for key in keys {
        let key = key.as_str()?;
        let found = runtime.field(&map, key);
        if found.is_nil() {
            return (!runtime.has_entry(&map, key)).then(|| fallback.clone());
        }
        map = found;
    }
    Some(map)
}

/// A mapping with only the named entries, or with only the others.
fn filtered<'a>(
    map: &Value<'a>,
    names: &[Value<'a>],
    keeps_named: bool,
    runtime: &mut Runtime<'a>,
) -> Option<Value<'a>> {
    let names = names.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?;
    let mut entries = entries(map, runtime)?;
    runtime.spend(entries.len() * names.len() / 16)?;
    entries.retain(|(name, _)| names.contains(&&**name) == keeps_named);
    Some(runtime.new_map(entries))
}

/// Go changes the mapping in place. Here the result is a copy, and what has changed in the original becomes unknown.
fn set<'a>(
    map: &Value<'a>,
    key: &Value<'a>,
    value: Option<&Value<'a>>,
    runtime: &mut Runtime<'a>,
) -> Option<Value<'a>> {
    let map_id = map.collection_id()?;
    let entries_before = entries(map, runtime);
    let changed = key.as_str().map_or(map_id, |key| map_id.entry(key));
    runtime.overwritten.extend([map_id.shape(), changed]);

    let (mut entries, key) = (entries_before?, key.as_str()?);
    entries.retain(|(name, _)| **name != *key);
    entries.extend(value.map(|value| (key.into(), value.clone())));
    Some(runtime.new_map(entries))
}

/// Like [`set`], this gives a copy and makes the target unknown.
fn merge<'a>(
    target: &Value<'a>,
    sources: &[Value<'a>],
    overwrites: bool,
    runtime: &mut Runtime<'a>,
) -> Option<Value<'a>> {
    let result = sources.iter().try_fold(target.clone(), |all, source| merged(&all, source, overwrites, runtime));
    if !sources.is_empty() {
        runtime.overwritten.extend(target.collection_id());
    }
    result
}

fn merged<'a>(
    target: &Value<'a>,
    source: &Value<'a>,
    overwrites: bool,
    runtime: &mut Runtime<'a>,
) -> Option<Value<'a>> {
    let mut all = entries(target, runtime)?;
    for (name, new) in entries(source, runtime)? {
        let old = runtime.field(target, &name);
        let value = if old.is_map() && new.is_map() {
            merged(&old, &new, overwrites, runtime)?
        } else if old.is_nil() || (overwrites && runtime.truth(&new) == Some(true)) {
            new
        } else if !overwrites && runtime.truth(&old) == Some(true) {
            old
        } else {
            // Whether an empty value wins or loses depends on its type.
            Value::UNKNOWN
        };
        all.push((name, value));
    }
    Some(runtime.new_map(all))
}
