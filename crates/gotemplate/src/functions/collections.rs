//! Functions that build lists and mappings, or take something out of one.

use crate::runtime::Runtime;
use crate::text::Text;
use crate::value::{Children, Data, Value};

/// A longer `until` shows nothing new.
const MAX_COUNTED: i64 = 100;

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
        ("first" | "mustFirst", [list]) => runtime.items(list)?.into_iter().next(),
        ("last" | "mustLast", [list]) => runtime.items(list)?.pop(),
        ("until", [count]) => {
            let count = count.as_int().filter(|count| *count <= MAX_COUNTED)?;
            Some(runtime.new_list((0..count).map(|index| Data::Int(index).into())))
        }
        ("pick", [map, names @ ..]) => filtered(map, names, true, runtime),
        ("omit", [map, names @ ..]) => filtered(map, names, false, runtime),
        ("deepCopy" | "mustDeepCopy", [subject]) => runtime.deep_copy(subject),
        _ => None,
    }
}

/// The entries of a mapping. Nil counts as an empty one.
pub(super) fn entries<'a>(map: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<Children<'a>> {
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
    for step in keys {
        let key = step.as_str()?;
        let found = runtime.field(&map, key);
        if found.is_nil() {
            // A null among the inputs may have been dropped on the way in.
            let is_kept = matches!(map.data, Data::Built(_)) && std::ptr::eq(step, &keys[keys.len() - 1]);
            return if runtime.has_entry(&map, key) { is_kept.then_some(found) } else { Some(fallback.clone()) };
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
