//! Functions that make one list out of another, or out of a text.

use super::collections::entries;
use super::numbers::to_int;
use super::predicates::are_deeply_equal;
use super::printf::formatted;
use crate::runtime::Runtime;
use crate::text::Text;
use crate::value::{Data, STRING_MAP, STRINGS, Value};

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    let items = match (name, arguments) {
        ("append" | "push", [list, item]) => [runtime.items(list)?, vec![item.clone()]].concat(),
        ("prepend", [list, item]) => [vec![item.clone()], runtime.items(list)?].concat(),
        ("concat", _) => arguments.iter().map(|list| runtime.items(list)).collect::<Option<Vec<_>>>()?.concat(),
        ("rest", [list]) => runtime.items(list)?.into_iter().skip(1).collect(),
        ("initial", [list]) => runtime.items(list)?.split_last().map_or(Vec::new(), |(_, others)| others.to_vec()),
        ("reverse", [list]) => runtime.items(list)?.into_iter().rev().collect(),
        ("slice", [list, bounds @ ..]) => return slice(list, bounds, runtime),
        ("chunk", [size, list]) => {
            let size = usize::try_from(size.as_int()?).ok().filter(|size| *size > 0)?;
            runtime.items(list)?.chunks(size).map(|chunk| runtime.new_list(chunk.iter().cloned())).collect()
        }
        ("compact", [list]) => kept(runtime.items(list)?, |item, _| runtime.truth(item))?,
        ("without", [list, unwanted @ ..]) => {
            kept(compared_items(list, unwanted.len(), runtime)?, |item, _| is_not_among(item, unwanted, runtime))?
        }
        ("uniq", [list]) => {
            let count = runtime.items(list)?.len();
            kept(compared_items(list, count, runtime)?, |item, earlier| is_not_among(item, earlier, runtime))?
        }
        ("values", [map]) => entries(map, runtime)?.into_iter().map(|(_, value)| value).collect(),
        ("split", [separator, text]) => return numbered(parts(text, separator, usize::MAX, runtime)?, runtime),
        ("splitn", [separator, count, text]) => {
            return numbered(
                parts(text, separator, count.as_int()?.try_into().unwrap_or(usize::MAX), runtime)?,
                runtime,
            );
        }
        ("regexFindAll" | "regexSplit", _) => return super::patterns::parts(name, arguments, runtime),
        _ => {
            let texts = list_of_texts(name, arguments, runtime)?;
            return Some(runtime.new_list(texts).typed(STRINGS));
        }
    };
    Some(runtime.new_list(items))
}

fn list_of_texts<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Vec<Value<'a>>> {
    match (name, arguments) {
        ("toStrings", [list]) => texts(list, runtime),
        ("sortAlpha", [list]) => {
            let mut items = texts(list, runtime)?;
            note_compared(&items, 1, runtime)?;
            if items.iter().any(|item| item.as_str().is_none()) {
                return None;
            }
            items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
            Some(items)
        }
        // Go gives these in any order, so a template that depends on it sorts them.
        ("keys", maps) => {
            let entries = maps.iter().map(|map| entries(map, runtime)).collect::<Option<Vec<_>>>()?;
            Some(entries.into_iter().flatten().map(|(name, _)| Text::new(&*name).into()).collect())
        }
        ("splitList", [separator, text]) => parts(text, separator, usize::MAX, runtime),
        _ => None,
    }
}

/// The items of a list that are not nil, as text. Anything else stands for a list of one.
pub(super) fn texts<'a>(list: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<Vec<Value<'a>>> {
    list.kind()?;
    let items = if list.is_list() { runtime.items(list)? } else { vec![list.clone()] };
    let as_text = |item: Value<'a>| match item.as_text() {
        Some(_) => item,
        None => Value::derived(formatted(&item, runtime).into(), item.origin),
    };
    Some(items.into_iter().filter(|item| !item.is_nil()).map(as_text).collect())
}

fn slice<'a>(list: &Value<'a>, bounds: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    let items = runtime.items(list)?;
    if items.is_empty() {
        return Some(Data::Nil.into());
    }
    let bound = |index: usize, default| bounds.get(index).map_or(Some(default), |it| to_int(it)?.try_into().ok());
    let items = items.get(bound(0, 0)?..bound(1, items.len())?)?;
    Some(Value { go_type: list.go_type, ..runtime.new_list(items.iter().cloned()) })
}

fn numbered<'a>(parts: Vec<Value<'a>>, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    let entries = parts.into_iter().enumerate().map(|(index, part)| (format!("_{index}").into(), part));
    Some(runtime.new_map(entries.collect()).typed(STRING_MAP))
}

/// The items of a list, each of which is about to be compared so many times.
fn compared_items<'a>(list: &Value<'a>, times: usize, runtime: &mut Runtime<'a>) -> Option<Vec<Value<'a>>> {
    let items = runtime.items(list)?;
    note_compared(&items, times, runtime)?;
    Some(items)
}

fn note_compared<'a>(items: &[Value<'a>], times: usize, runtime: &mut Runtime<'a>) -> Option<()> {
    runtime.spend(items.len().saturating_mul(times) / 16)?;
    for item in items {
        runtime.inspect(item);
        // The audit is not told how each comparison comes out.
        runtime.lose(item);
    }
    Some(())
}

/// The items that pass a test, which also sees those kept so far. `None` if it has no answer for one.
fn kept<'a>(
    items: Vec<Value<'a>>,
    mut test: impl FnMut(&Value<'a>, &[Value<'a>]) -> Option<bool>,
) -> Option<Vec<Value<'a>>> {
    let mut kept = Vec::new();
    for item in items {
        if test(&item, &kept)? {
            kept.push(item);
        }
    }
    Some(kept)
}

fn is_not_among<'a>(item: &Value<'a>, others: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<bool> {
    others.iter().try_fold(true, |is_new, other| Some(is_new && !are_deeply_equal(item, other, 0, runtime)?))
}

fn parts<'a>(
    text: &Value<'a>,
    separator: &Value<'a>,
    count: usize,
    runtime: &mut Runtime<'a>,
) -> Option<Vec<Value<'a>>> {
    let (string, separator) = (text.as_str()?, separator.as_str()?);
    runtime.spend_bytes(string.len())?;
    runtime.spend(string.matches(separator).count())?;
    runtime.lose(text);
    Some(match separator {
        "" => {
            let starts: Vec<usize> = string.char_indices().map(|(start, _)| start).take(count).collect();
            let ends = starts.iter().copied().skip(1).chain([string.len()]);
            starts.iter().zip(ends).map(|(start, end)| text.part(&string[*start..end])).collect()
        }
        _ => string.splitn(count, separator).map(|part| text.part(part)).collect(),
    })
}
