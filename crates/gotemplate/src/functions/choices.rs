//! Functions that pick one of their arguments.

use crate::runtime::Runtime;
use crate::value::{Data, Value};

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &Runtime<'a>) -> Option<Value<'a>> {
    match (name, arguments) {
        ("default", [fallback, given]) => Some(first_that_is(true, std::slice::from_ref(given), fallback, runtime)),
        ("default", [fallback]) => Some(fallback.clone()),
        ("plural", [one, many, count]) => Some(if count.as_int()? == 1 { one } else { many }.clone()),
        ("coalesce", _) => {
            // A branch that tests this is only taken once one of the inputs is filled in.
            let nothing = Value::derived(Data::Nil, arguments.iter().find_map(|argument| argument.origin));
            Some(first_that_is(true, arguments, &nothing, runtime))
        }
        ("or", [others @ .., last]) => Some(first_that_is(true, others, last, runtime)),
        ("and", [others @ .., last]) => {
            let chosen = first_that_is(false, others, last, runtime);
            // Whatever an unknown argument is, a later one that is false makes the whole false.
            let is_false = arguments.iter().any(|argument| runtime.truth(argument) == Some(false));
            Some(if is_false && runtime.truth(&chosen).is_none() { Data::Nil.into() } else { chosen })
        }
        ("ternary", [yes, no, Value { data: Data::Bool(truth), .. }]) => Some(if *truth { yes } else { no }.clone()),
        _ => None,
    }
}

/// The first candidate whose truth is as wanted, or else the fallback. It is unknown if an unknown comes before it.
fn first_that_is<'a>(wanted: bool, candidates: &[Value<'a>], fallback: &Value<'a>, runtime: &Runtime<'a>) -> Value<'a> {
    for candidate in candidates {
        match runtime.truth(candidate) {
            None => return candidate.made_unknown(),
            Some(truth) if truth == wanted => return candidate.clone(),
            Some(_) => {}
        }
    }
    fallback.clone()
}
