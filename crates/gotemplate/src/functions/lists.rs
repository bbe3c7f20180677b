//! Functions that make one list out of another, or out of a text.

use super::predicates::are_deeply_equal;
use crate::runtime::Runtime;
use crate::text::{Output, Text};
use crate::value::Value;

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    let items = match (name, arguments) {
        ("append" | "mustAppend" | "push", [list, item]) => [runtime.items(list)?, vec![item.clone()]].concat(),
        ("prepend" | "mustPrepend", [list, item]) => [vec![item.clone()], runtime.items(list)?].concat(),
        ("concat", _) => arguments.iter().map(|list| runtime.items(list)).collect::<Option<Vec<_>>>()?.concat(),
        ("rest" | "mustRest", [list]) => runtime.items(list)?.into_iter().skip(1).collect(),
        ("reverse" | "mustReverse", [list]) => runtime.items(list)?.into_iter().rev().collect(),
        ("compact" | "mustCompact", [list]) => kept(runtime.items(list)?, |item, _| runtime.truth(item))?,
        ("without" | "mustWithout", [list, unwanted @ ..]) => {
            kept(compared_items(list, unwanted.len(), runtime)?, |item, _| is_not_among(item, unwanted))?
        }
        ("uniq" | "mustUniq", [list]) => {
            let count = runtime.items(list)?.len();
            kept(compared_items(list, count, runtime)?, is_not_among)?
        }
        ("sortAlpha", [list]) => {
            let mut items = compared_items(list, 1, runtime)?;
            items.iter().all(|item| item.as_str().is_some()).then_some(())?;
            items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
            items
        }
        // Go gives these in any order, so a template that depends on it sorts them.
        ("keys", [map]) if map.is_map() => {
            runtime.children(map)?.into_iter().map(|(name, _)| Text::new(&*name).into()).collect()
        }
        ("values", [map]) if map.is_map() => runtime.children(map)?.into_iter().map(|(_, value)| value).collect(),
        ("splitList", [separator, text]) => parts(text, separator, runtime)?,
        ("split", [separator, text]) => {
            let numbered = parts(text, separator, runtime)?.into_iter().enumerate();
            return Some(runtime.new_map(numbered.map(|(index, part)| (format!("_{index}").into(), part)).collect()));
        }
        _ => return None,
    };
    Some(runtime.new_list(items))
}

/// The items of a list, each of which is about to be compared so many times.
fn compared_items<'a>(list: &Value<'a>, times: usize, runtime: &mut Runtime<'a>) -> Option<Vec<Value<'a>>> {
    let items = runtime.items(list)?;
    runtime.spend(items.len().saturating_mul(times) / 16)?;
    for item in &items {
        runtime.inspect(item);
        // The audit is not told how each comparison comes out.
        runtime.lose(item);
    }
    Some(items)
}

/// The items that pass a test, which also sees those kept so far. `None` if it has no answer for one.
fn kept<'a>(items: Vec<Value<'a>>, test: impl Fn(&Value<'a>, &[Value<'a>]) -> Option<bool>) -> Option<Vec<Value<'a>>> {
    let mut kept = Vec::new();
    for item in items {
        if test(&item, &kept)? {
            kept.push(item);
        }
    }
    Some(kept)
}

fn is_not_among<'a>(item: &Value<'a>, others: &[Value<'a>]) -> Option<bool> {
    others.iter().try_fold(true, |is_new, other| Some(is_new && !are_deeply_equal(item, other)?))
}

fn parts<'a>(text: &Value<'a>, separator: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<Vec<Value<'a>>> {
    let (string, separator) = (text.as_str()?, separator.as_str().filter(|it| !it.is_empty())?);
    runtime.spend_bytes(string.len())?;
    runtime.spend(string.matches(separator).count())?;
    runtime.lose(text);
    let part = |part: &str| Text::new(part).made_from(text.origin, Output::Converted).into();
    Some(string.split(separator).map(|it| Value { data: part(it), origin: text.origin, is_derived: true }).collect())
}
