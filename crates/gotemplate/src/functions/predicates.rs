//! Comparisons, and other functions that answer yes or no.

use std::cmp::Ordering;

use crate::runtime::Runtime;
use crate::value::{Data, INT64, Kind, Value};

/// A mapping may have been written into itself.
const MAX_COMPARED_LEVELS: usize = 32;

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<bool> {
    match (name, arguments) {
        ("not" | "empty", [subject]) => runtime.truth(subject).map(|truth| !truth),
        ("eq", [subject, others @ ..]) => equals_any(subject, others),
        ("ne", [a, b]) => equal(a, b).map(|equal| !equal),
        ("lt", [a, b]) => compare(a, b).map(Ordering::is_lt),
        ("le", [a, b]) => compare(a, b).map(Ordering::is_le),
        ("gt", [a, b]) => compare(a, b).map(Ordering::is_gt),
        ("ge", [a, b]) => compare(a, b).map(Ordering::is_ge),
        ("contains", [part, whole]) => Some(whole.as_str()?.contains(part.as_str()?)),
        ("hasPrefix", [part, whole]) => Some(whole.as_str()?.starts_with(part.as_str()?)),
        ("hasSuffix", [part, whole]) => Some(whole.as_str()?.ends_with(part.as_str()?)),
        ("kindIs", [kind, subject]) => Some(kind_name(subject)? == kind.as_str()?),
        ("typeIs" | "typeIsLike", [name, subject]) => Some(type_name(subject)? == name.as_str()?),
        ("isAbs" | "osIsAbs", [path]) => Some(path.as_str()?.starts_with('/')),
        ("all", _) => arguments.iter().try_fold(true, |all, argument| Some(all && runtime.truth(argument)?)),
        ("any", _) => arguments.iter().try_fold(false, |any, argument| Some(any || runtime.truth(argument)?)),
        ("deepEqual", [a, b]) => are_deeply_equal(a, b, 0, runtime),
        ("has", [_, list]) if list.is_nil() && runtime.is_exact() => Some(false),
        ("has", [wanted, list]) if list.is_list() => {
            let items = runtime.items(list)?;
            items.iter().for_each(|item| runtime.inspect(item));
            items.iter().try_fold(false, |has, item| Some(has || are_deeply_equal(wanted, item, 0, runtime)?))
        }
        ("regexMatch", [pattern, text]) => {
            let text = text.as_str()?;
            Some(super::patterns::compiled(pattern, text, runtime)?.is_match(text))
        }
        ("hasKey", [map, key]) => has_key(map, key.as_str()?, runtime),
        _ => None,
    }
}

pub(super) fn has_key<'a>(map: &Value<'a>, key: &str, runtime: &mut Runtime<'a>) -> Option<bool> {
    let found = runtime.field(map, key);
    if runtime.is_exact() && map.kind().is_some() && runtime.truth(map).is_some() {
        return Some(runtime.has_entry(map, key));
    }
    match found.kind()? {
        // An entry that is null may have been dropped on the way in.
        Kind::Nil if runtime.has_entry(map, key) => matches!(map.data, Data::Built(_)).then_some(true),
        Kind::Nil => Some(false),
        _ => Some(true),
    }
}

/// What `kindOf` gives.
pub(super) fn kind_name(subject: &Value<'_>) -> Option<&'static str> {
    if subject.go_type == Some(INT64) { Some(INT64) } else { subject.kind().map(Kind::go_name) }
}

/// What `typeOf` gives.
pub(super) fn type_name(subject: &Value<'_>) -> Option<&'static str> {
    match subject.kind()? {
        _ if subject.go_type.is_some() => subject.go_type,
        Kind::Nil => Some("<nil>"),
        Kind::Map => Some("map[string]interface {}"),
        Kind::List => Some("[]interface {}"),
        _ => kind_name(subject),
    }
}

fn equals_any(subject: &Value<'_>, others: &[Value<'_>]) -> Option<bool> {
    for other in others {
        if equal(subject, other)? {
            return Some(true);
        }
    }
    Some(false)
}

/// Unlike `eq`, this takes values of different kinds for different.
pub(super) fn are_deeply_equal<'a>(
    a: &Value<'a>,
    b: &Value<'a>,
    depth: usize,
    runtime: &mut Runtime<'a>,
) -> Option<bool> {
    if type_name(a)? != type_name(b)? {
        return Some(false);
    }
    if a.collection_id().is_none() {
        return equal(a, b);
    }
    // An audit is not told how the comparison of what is inside comes out.
    if runtime.is_audited() || depth == MAX_COMPARED_LEVELS {
        return None;
    }
    let (these, those) = (runtime.children(a)?, runtime.children(b)?);
    let mut are_equal = these.len() == those.len();
    for ((name, this), (other_name, that)) in these.iter().zip(&those) {
        runtime.inspect(this);
        runtime.inspect(that);
        are_equal = are_equal && name == other_name && are_deeply_equal(this, that, depth + 1, runtime)?;
    }
    Some(are_equal)
}

fn equal(a: &Value<'_>, b: &Value<'_>) -> Option<bool> {
    if a.is_nil() || b.is_nil() {
        return Some(a.kind()? == b.kind()?);
    }
    compare(a, b).map(Ordering::is_eq)
}

fn compare(a: &Value<'_>, b: &Value<'_>) -> Option<Ordering> {
    match (&a.data, &b.data) {
        (Data::Bool(a), Data::Bool(b)) => Some(a.cmp(b)),
        (Data::Int(a), Data::Int(b)) => Some(a.cmp(b)),
        (Data::Float(a), Data::Float(b)) => a.partial_cmp(b),
        _ => Some(a.as_str()?.cmp(b.as_str()?)),
    }
}
