//! Go's built-in functions and Sprig's. One that is not modelled, or that would fail, gives an unknown.
//!
//! Each group answers `None` both for a name that it does not have and for a result that it cannot work out.

mod choices;
mod collections;
mod lists;
mod mutations;
mod numbers;
mod patterns;
mod predicates;
mod printf;
mod signatures;
mod strings;

pub(crate) use self::printf::printed_in_full;
pub(crate) use self::signatures::refusal;
use crate::runtime::Runtime;
use crate::value::{Data, Value};

/// `trunc` to more than this many bytes is the usual way to keep a name within a limit, and leaves a word a word.
const LONGEST_CUTTING_TRUNC: i64 = 16;

pub(crate) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Value<'a> {
    note_inspected_arguments(name, arguments, runtime);
    let result = result_of(name, arguments, runtime);
    runtime.audit_call(name, arguments, &result);
    result
}

fn result_of<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Value<'a> {
    let host = runtime.host;

    // These hand on their arguments, or parts of them, with the origins that they have.
    let handed_on = choices::call(name, arguments, runtime)
        .or_else(|| collections::call(name, arguments, runtime))
        .or_else(|| lists::call(name, arguments, runtime))
        .or_else(|| mutations::call(name, arguments, runtime))
        .or_else(|| host.value_function(name, arguments, runtime));
    if let Some(value) = handed_on {
        return value;
    }

    // The others make something new, which is put down to the last argument that came from an input.
    let data = new_text(name, arguments, runtime)
        .or_else(|| numbers::call(name, arguments, runtime))
        .or_else(|| predicates::call(name, arguments, runtime).map(Data::Bool))
        .unwrap_or(Data::Unknown);
    let origin = arguments.iter().rev().find_map(|argument| argument.origin);
    Value { data, origin, is_derived: true }
}

fn new_text<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Data<'a>> {
    for text in arguments.iter().filter_map(Value::as_text) {
        runtime.spend_on(text)?;
    }
    let host = runtime.host;
    let text = strings::call(name, arguments, runtime).or_else(|| host.text_function(name, arguments, runtime))?;
    runtime.spend_on(&text)?;
    Some(text.into())
}

/// Notes the arguments of which it matters what word they are. The others are only copied, or tested for being empty.
fn note_inspected_arguments<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) {
    let only_first = &arguments[..arguments.len().min(1)];
    let inspected = match (name, arguments) {
        ("default" | "coalesce" | "ternary" | "or" | "and" | "not" | "empty" | "list", _) => &[],
        ("quote" | "squote" | "toString" | "print" | "indent" | "nindent" | "trim", _) => &[],
        ("printf" | "kindIs" | "typeIs", _) => only_first,
        ("set", [_, key, _]) => std::slice::from_ref(key),
        ("trunc", [length, _]) if length.as_int() > Some(LONGEST_CUTTING_TRUNC) => &[],
        ("trimSuffix", [suffix, _]) if suffix.as_str() == Some("-") => only_first,
        _ if runtime.host.ignores_spelling(name, arguments) => &[],
        _ => arguments,
    };
    // Every second argument of `dict` is a value, which is only stored.
    let stride = if name == "dict" { 2 } else { 1 };
    for argument in inspected.iter().step_by(stride) {
        runtime.inspect(argument);
    }
}
