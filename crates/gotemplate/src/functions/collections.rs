//! Functions that build lists and mappings, or take something out of one.

use super::paths::url_parse;
use super::predicates::has_key;
use super::printf::formatted;
use crate::runtime::Runtime;
use crate::text::Text;
use crate::value::{Children, Data, Value};

/// Where every branch is followed, a longer `until` shows nothing new.
const MAX_COUNTED_IN_PASSES: usize = 100;

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    match (name, arguments) {
        ("list" | "tuple", _) => Some(runtime.new_list(arguments.iter().cloned())),
        ("dict", _) => {
            let mut entries = Children::new();
            for pair in arguments.chunks(2) {
                let key = Value::from(formatted(&pair[0], runtime));
                entries.push((key.as_str()?.into(), pair.get(1).cloned().unwrap_or_else(|| Text::new("").into())));
            }
            Some(runtime.new_map(entries))
        }
        ("index", [start, keys @ ..]) => index(start, keys, runtime),
        ("get", [map, key]) => {
            let key = key.as_str()?;
            let found = runtime.field(map, key);
            Some(if found.is_nil() && !runtime.has_entry(map, key) { Text::new("").into() } else { found })
        }
        ("dig", [keys @ .., fallback, start]) => dig(start, keys, fallback, runtime),
        ("pluck", [key, maps @ ..]) => {
            let mut found = Vec::new();
            for map in maps {
                if has_key(map, key.as_str()?, runtime)? {
                    found.push(runtime.field(map, key.as_str()?));
                }
            }
            Some(runtime.new_list(found))
        }
        ("first", [list]) => runtime.items(list)?.into_iter().next().or(nil_if_exact(runtime)),
        ("last", [list]) => runtime.items(list)?.pop().or(nil_if_exact(runtime)),
        ("until" | "untilStep", _) => {
            let numbers = match arguments.iter().map(Value::as_int).collect::<Option<Vec<_>>>()?[..] {
                [end] => counted(0, end, end.signum(), runtime)?,
                [start, end, step] => counted(start, end, step, runtime)?,
                _ => return None,
            };
            Some(runtime.new_list(numbers.into_iter().map(|number| Data::Int(number).into())).typed("[]int"))
        }
        ("pick", [map, names @ ..]) => filtered(map, names, true, runtime),
        ("omit", [map, names @ ..]) => filtered(map, names, false, runtime),
        ("deepCopy", [subject]) if subject.is_nil() && runtime.is_exact() => {
            runtime.reject(subject, "is nil, which cannot be copied")
        }
        ("deepCopy", [subject]) => runtime.deep_copy(subject),
        ("urlParse", [url]) if !runtime.is_audited() => url_parse(url, runtime),
        _ => None,
    }
}

/// Where every branch is followed, an empty list stands for one that whoever installs the chart will fill.
fn nil_if_exact<'a>(runtime: &Runtime<'a>) -> Option<Value<'a>> {
    runtime.is_exact().then(|| Data::Nil.into())
}

/// The numbers from `start` up to or down to `end`, without it.
pub(super) fn counted(start: i64, end: i64, step: i64, runtime: &mut Runtime<'_>) -> Option<Vec<i64>> {
    if step == 0 || end.cmp(&start) != step.cmp(&0) {
        return Some(Vec::new());
    }
    let count = usize::try_from(end.abs_diff(start).div_ceil(step.unsigned_abs())).ok()?;
    if !runtime.is_exact() && count > MAX_COUNTED_IN_PASSES {
        return None;
    }
    runtime.spend(count)?;
    Some(std::iter::successors(Some(start), |number| number.checked_add(step)).take(count).collect())
}

/// The entries of a mapping. Nil counts as an empty one.
pub(super) fn entries<'a>(map: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<Children<'a>> {
    if map.is_nil() { Some(Vec::new()) } else { runtime.children(map).filter(|_| map.is_map()) }
}

fn index<'a>(start: &Value<'a>, keys: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    keys.iter().try_fold(start.clone(), |collection, key| match key.as_int() {
        Some(index) => {
            let mut items = runtime.items(&collection)?.into_iter();
            let item = usize::try_from(index).ok().and_then(|index| items.nth(index));
            item.or_else(|| runtime.reject(&collection, "has no item at that index"))
        }
        None if collection.is_nil() && runtime.is_exact() => runtime.reject(&collection, "is nil, and has no entries"),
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
            let is_kept =
                (runtime.is_exact() || matches!(map.data, Data::Built(_))) && std::ptr::eq(step, &keys[keys.len() - 1]);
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
