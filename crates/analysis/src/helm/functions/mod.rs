//! What Helm's functions make of their arguments. A function that is not here, or that would fail, gives an unknown.

mod collections;
mod deserialise;
mod logic;
mod printf;
mod serialise;
mod strings;

use super::datum::{Data, Datum};
use super::store::Store;

pub(super) fn call<'a>(name: &str, arguments: &[Datum<'a>], store: &mut Store<'a>) -> Datum<'a> {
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
