//! Choices, comparisons and arithmetic.

use std::cmp::Ordering;

use crate::helm::datum::{Data, Datum};
use crate::helm::pipeline::integer;
use crate::helm::store::Store;
use crate::helm::text::Text;

/// The argument that a function picks.
pub(super) fn choose<'a>(name: &str, arguments: &[Datum<'a>], store: &Store<'a>) -> Option<Datum<'a>> {
    // The first argument that is as `wanted`, or else the last.
    let first = |candidates: &[&Datum<'a>], wanted: bool| {
        let (last, others) = candidates.split_last()?;
        match others.iter().find(|candidate| store.truth(candidate) != Some(!wanted)) {
            Some(found) if store.truth(found).is_none() => Some(found.forgotten()),
            found => Some(Datum::clone(found.unwrap_or(last))),
        }
    };
    match (name, arguments) {
        ("default", [fallback, given]) => first(&[given, fallback], true),
        ("coalesce", _) => first(&arguments.iter().chain([&Data::Nil.into()]).collect::<Vec<_>>(), true),
        ("or" | "and", _) => {
            let candidates: Vec<_> = arguments.iter().collect();
            let chosen = first(&candidates, name == "or")?;
            // Whatever the unknown one is, a later one may settle the truth of the whole.
            let is_settled = arguments.iter().any(|argument| store.truth(argument) == Some(name == "or"));
            Some(if name == "and" && is_settled && store.truth(&chosen).is_none() { Data::Nil.into() } else { chosen })
        }
        ("required", [_, given]) if given.is_nil() || given.as_str() == Some("") => Some(given.forgotten()),
        ("required", [_, given]) => Some(given.clone()),
        ("ternary", [yes, no, Datum { data: Data::Bool(truth), .. }]) => Some(if *truth { yes } else { no }.clone()),
        _ => None,
    }
}

pub(super) fn compute<'a>(name: &str, arguments: &[Datum<'a>], store: &mut Store<'a>) -> Option<Data<'a>> {
    let text = |text: &str| Datum::from(Text::new(text)).data;
    let fold =
        |step: fn(i64, i64) -> Option<i64>| arguments.iter().map(whole).reduce(|a, b| step(a?, b?))?.map(Data::Int);
    match (name, arguments) {
        ("int" | "int64", [number]) => whole(number).map(Data::Int),
        ("atoi", [digits]) => Some(Data::Int(digits.as_str()?.parse().unwrap_or(0))),
        ("float64", [number]) => match number.data {
            Data::Float(number) => Some(number),
            Data::Text(_) => number.as_str()?.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => whole(number).map(|number| number as f64),
        }
        .map(Data::Float),
        ("add1", [number]) => whole(number)?.checked_add(1).map(Data::Int),
        ("add", _) => fold(i64::checked_add),
        ("sub", _) => fold(i64::checked_sub),
        ("mul", _) => fold(i64::checked_mul),
        ("div", _) => fold(i64::checked_div),
        ("mod", _) => fold(i64::checked_rem),
        ("max", _) => fold(|a, b| Some(a.max(b))),
        ("min", _) => fold(|a, b| Some(a.min(b))),
        ("len", [subject]) => {
            subject.as_str().map(str::len).or_else(|| Some(store.children(subject)?.len())).map(|n| Data::Int(n as i64))
        }
        ("kindOf", [subject]) => kind(subject).map(text),
        ("typeOf", [subject]) => type_name(subject).map(text),
        _ => test(name, arguments, store).map(Data::Bool),
    }
}

fn test<'a>(name: &str, arguments: &[Datum<'a>], store: &mut Store<'a>) -> Option<bool> {
    match (name, arguments) {
        ("not" | "empty", [subject]) => store.truth(subject).map(|truth| !truth),
        ("eq", [subject, others @ ..]) => {
            others.iter().try_fold(false, |any, other| Some(any || equal(subject, other)?))
        }
        ("ne", [a, b]) => equal(a, b).map(|equal| !equal),
        ("lt", [a, b]) => compare(a, b).map(Ordering::is_lt),
        ("le", [a, b]) => compare(a, b).map(Ordering::is_le),
        ("gt", [a, b]) => compare(a, b).map(Ordering::is_gt),
        ("ge", [a, b]) => compare(a, b).map(Ordering::is_ge),
        ("contains", [part, whole]) => Some(whole.as_str()?.contains(part.as_str()?)),
        ("hasPrefix", [part, whole]) => Some(whole.as_str()?.starts_with(part.as_str()?)),
        ("hasSuffix", [part, whole]) => Some(whole.as_str()?.ends_with(part.as_str()?)),
        ("kindIs", [name, subject]) if name.as_str()?.starts_with("int") => Some(kind(subject)? == name.as_str()?),
        ("kindIs", [name, subject]) => Some(subject.kind()? == name.as_str()?),
        ("typeIs" | "typeIsLike", [name, subject]) => Some(type_name(subject)? == name.as_str()?),
        ("has", [wanted, list]) if list.is_list() => {
            let items = store.children(list)?;
            items.iter().for_each(|(_, item)| store.inspect(item));
            items.iter().try_fold(false, |any, (_, item)| Some(any || equal(wanted, item)?))
        }
        ("hasKey", [map, key]) => {
            let found = store.field(map, key.as_str()?);
            // Whether a null counts depends on the file that it is in, and on Helm's version.
            if found.is_nil() {
                (!store.holds(map, key.as_str()?)).then_some(false)
            } else {
                found.kind().map(|_| true)
            }
        }
        _ => None,
    }
}

/// `int` and `int64` are not told apart.
fn kind(subject: &Datum<'_>) -> Option<&'static str> {
    subject.kind().filter(|kind| *kind != "int")
}

fn type_name(subject: &Datum<'_>) -> Option<&'static str> {
    Some(match kind(subject)? {
        "invalid" => "<nil>",
        "map" => "map[string]interface {}",
        "slice" => "[]interface {}",
        other => other,
    })
}

/// What `int64` gives: 0 for all that is no number.
fn whole(subject: &Datum<'_>) -> Option<i64> {
    match subject.data {
        Data::Nil => Some(0),
        Data::Bool(truth) => Some(truth.into()),
        Data::Int(number) => Some(number),
        Data::Float(number) => (number.abs() < 9e18).then_some(number as i64),
        _ => subject.as_str().map(|text| {
            let zero_fraction = text.strip_suffix('0').and_then(|text| text.trim_end_matches('0').strip_suffix('.'));
            integer(zero_fraction.unwrap_or(text)).unwrap_or(0)
        }),
    }
}

fn equal(a: &Datum<'_>, b: &Datum<'_>) -> Option<bool> {
    if a.is_nil() || b.is_nil() {
        return Some(a.kind()? == b.kind()?);
    }
    compare(a, b).map(Ordering::is_eq)
}

fn compare(a: &Datum<'_>, b: &Datum<'_>) -> Option<Ordering> {
    match (&a.data, &b.data) {
        (Data::Bool(a), Data::Bool(b)) => Some(a.cmp(b)),
        (Data::Int(a), Data::Int(b)) => Some(a.cmp(b)),
        (Data::Float(a), Data::Float(b)) => a.partial_cmp(b),
        _ => Some(a.as_str()?.cmp(b.as_str()?)),
    }
}
