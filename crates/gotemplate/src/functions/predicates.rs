//! Comparisons, and other functions that answer yes or no.

use std::cmp::Ordering;

use crate::runtime::Runtime;
use crate::value::{Data, Kind, Value};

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
        ("kindIs", [kind, subject]) => is_of_kind(subject, kind.as_str()?),
        ("typeIs" | "typeIsLike", [name, subject]) => Some(type_name(subject)? == name.as_str()?),
        ("has" | "mustHas", [wanted, list]) if list.is_list() => {
            let items = runtime.items(list)?;
            items.iter().for_each(|item| runtime.inspect(item));
            items.iter().try_fold(false, |has, item| Some(has || are_deeply_equal(wanted, item)?))
        }
        ("regexMatch" | "mustRegexMatch", [pattern, text]) => {
            let text = text.as_str()?;
            Some(super::patterns::compiled(pattern, text, runtime)?.is_match(text))
        }
        ("hasKey", [map, key]) => has_key(map, key.as_str()?, runtime),
        _ => None,
    }
}

fn has_key<'a>(map: &Value<'a>, key: &str, runtime: &mut Runtime<'a>) -> Option<bool> {
    match runtime.field(map, key).kind()? {
        // An entry that is null may have been dropped on the way in.
        Kind::Nil if runtime.has_entry(map, key) => matches!(map.data, Data::Built(_)).then_some(true),
        Kind::Nil => Some(false),
        _ => Some(true),
    }
}

fn is_of_kind(subject: &Value<'_>, wanted: &str) -> Option<bool> {
    let actual = if wanted.starts_with("int") { kind_name(subject)? } else { subject.kind()?.go_name() };
    Some(actual == wanted)
}

/// What `kindOf` gives. It is unknown for an integer, since `int` and `int64` are not told apart.
pub(super) fn kind_name(subject: &Value<'_>) -> Option<&'static str> {
    subject.kind().filter(|kind| *kind != Kind::Int).map(Kind::go_name)
}

/// What `typeOf` gives.
pub(super) fn type_name(subject: &Value<'_>) -> Option<&'static str> {
    match subject.kind()? {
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
pub(super) fn are_deeply_equal(a: &Value<'_>, b: &Value<'_>) -> Option<bool> {
    if a.kind()? == b.kind()? { equal(a, b) } else { Some(false) }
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
