//! What Helm's functions make of their arguments. A function that is not here, or that would fail, gives an unknown.

mod collections;
mod deserialise;
mod logic;
mod printf;
mod serialise;
mod strings;

use super::datum::{Data, Datum};
use super::store::Store;
use super::values::RELEASE_NAME;

pub(super) fn call<'a>(name: &str, arguments: &[Datum<'a>], store: &mut Store<'a>) -> Datum<'a> {
    inspected(name, arguments).for_each(|argument| store.inspect(argument));
    // These hand on one of their arguments, or a part of one, as it is.
    if let Some(chosen) = logic::choose(name, arguments, store).or_else(|| collections::call(name, arguments, store)) {
        return chosen;
    }
    let made = (strings::call(name, arguments, store).map(Datum::from))
        .or_else(|| logic::compute(name, arguments, store).map(Datum::from))
        .filter(|made| made.as_text().is_none_or(|text| store.spend_on(text).is_some()));
    let origin = arguments.iter().rev().find_map(|argument| argument.origin);
    Datum { data: made.map_or(Data::Unknown, |made| made.data), origin, derived: true }
}

/// The arguments of which it matters what word they are. The others are only copied, or tested for being empty.
fn inspected<'s, 'a>(name: &str, arguments: &'s [Datum<'a>]) -> impl Iterator<Item = &'s Datum<'a>> {
    let first = |count: usize| &arguments[..count.min(arguments.len())];
    let inspected = match (name, arguments) {
        ("default" | "coalesce" | "required" | "ternary" | "or" | "and" | "not" | "empty" | "list", _) => &[],
        (
            "quote" | "squote" | "toString" | "print" | "toYaml" | "toJson" | "tpl" | "indent" | "nindent" | "trim",
            _,
        ) => &[],
        ("printf" | "kindIs" | "typeIs", _) => first(1),
        // The usual ways of making a name.
        ("trunc", [length, _]) if length.as_int() > Some(16) => &[],
        ("trimSuffix", [suffix, _]) if suffix.as_str() == Some("-") => first(1),
        ("contains", [_, whole]) if whole.origin.is_none() && whole.as_str() == Some(RELEASE_NAME) => &[],
        _ => arguments,
    };
    inspected.iter().step_by(if name == "dict" { 2 } else { 1 })
}
