//! Functions that build lists and mappings, or take something out of one.

use super::deserialise::deserialise;
use crate::helm::datum::{Children, Data, Datum};
use crate::helm::store::Store;
use crate::helm::text::Text;

/// A longer `until` shows nothing new.
const MOST_COUNTED: i64 = 100;

pub(super) fn call<'a>(name: &str, arguments: &[Datum<'a>], store: &mut Store<'a>) -> Option<Datum<'a>> {
    Some(match (name, arguments) {
        ("list" | "tuple", _) => store.list(arguments.iter().cloned()),
        ("dict", _) => {
            let entry = |pair: &[Datum<'a>]| Some((pair[0].as_str()?.into(), pair.get(1)?.clone()));
            store.map(arguments.chunks(2).map(entry).collect::<Option<_>>()?)
        }
        ("index", [start, steps @ ..]) => steps.iter().try_fold(start.clone(), |at, step| match step.as_int() {
            Some(index) => items(&at, store)?.into_iter().nth(index.try_into().ok()?),
            None => Some(store.field(&at, step.as_str()?)),
        })?,
        ("get", [map, key]) => {
            let found = store.field(map, key.as_str()?);
            if found.is_nil() && !store.holds(map, key.as_str()?) { Text::new("").into() } else { found }
        }
        ("dig", [keys @ .., fallback, start]) => {
            let mut at = start.clone();
            for key in keys {
                let found = store.field(&at, key.as_str()?);
                if found.is_nil() {
                    return (!store.holds(&at, key.as_str()?)).then(|| fallback.clone());
                }
                at = found;
            }
            at
        }
        ("fromYaml", [text]) => deserialise(text.as_text()?, store)?,
        ("first", [list]) => items(list, store)?.into_iter().next()?,
        ("last", [list]) => items(list, store)?.pop()?,
        ("until", [count]) => {
            let count = count.as_int().filter(|count| *count <= MOST_COUNTED)?;
            store.list((0..count).map(|index| Data::Int(index).into()))
        }
        ("append" | "mustAppend", [list, item]) => {
            let items = items(list, store)?;
            store.list(items.into_iter().chain([item.clone()]))
        }
        ("concat", _) => {
            let lists = arguments.iter().map(|list| items(list, store)).collect::<Option<Vec<_>>>()?;
            store.list(lists.into_iter().flatten())
        }
        ("omit" | "pick", [map, names @ ..]) => {
            let names = names.iter().map(Datum::as_str).collect::<Option<Vec<_>>>()?;
            let mut entries = entries(map, store)?;
            store.spend(entries.len() * names.len() / 16)?;
            entries.retain(|(key, _)| names.contains(&&**key) == (name == "pick"));
            store.map(entries)
        }
        ("deepCopy" | "mustDeepCopy", [map]) if map.is_map() => {
            let entries = entries(map, store)?;
            Datum { origin: map.origin, ..store.map(entries) }
        }
        ("deepCopy" | "mustDeepCopy", [other]) => other.clone(),
        ("set" | "unset", [map, key, value @ ..]) => {
            let (target, before) = (map.key()?, entries(map, store));
            store.overwritten.extend([target.shape(), key.as_str().map_or(target, |key| target.child(key))]);
            let (mut entries, key) = (before?, key.as_str()?);
            entries.retain(|(other, _)| **other != *key);
            entries.extend(value.first().map(|value| (key.into(), value.clone())));
            store.map(entries)
        }
        ("merge" | "mustMerge" | "mergeOverwrite" | "mustMergeOverwrite", [target, sources @ ..]) => {
            let overwrites = name.ends_with("Overwrite");
            let result = sources.iter().try_fold(target.clone(), |all, source| merged(&all, source, overwrites, store));
            store.overwritten.extend(target.key().filter(|_| !sources.is_empty()));
            result?
        }
        _ => return None,
    })
}

pub(super) fn items<'a>(list: &Datum<'a>, store: &mut Store<'a>) -> Option<Vec<Datum<'a>>> {
    Some(store.children(list).filter(|_| list.is_list())?.into_iter().map(|(_, item)| item).collect())
}

fn entries<'a>(map: &Datum<'a>, store: &mut Store<'a>) -> Option<Children<'a>> {
    if map.is_nil() { Some(Vec::new()) } else { store.children(map).filter(|_| map.is_map()) }
}

fn merged<'a>(target: &Datum<'a>, source: &Datum<'a>, overwrites: bool, store: &mut Store<'a>) -> Option<Datum<'a>> {
    let mut all = entries(target, store)?;
    for (key, new) in entries(source, store)? {
        let old = store.field(target, &key);
        let value = if old.is_map() && new.is_map() {
            merged(&old, &new, overwrites, store)?
        } else if old.is_nil() || (overwrites && store.truth(&new) == Some(true)) {
            new
        } else if !overwrites && store.truth(&old) == Some(true) {
            old
        } else {
            // Whether an empty value wins or loses depends on its type.
            Datum::UNKNOWN
        };
        all.push((key, value));
    }
    Some(store.map(all))
}
