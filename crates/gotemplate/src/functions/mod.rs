//! Go's built-in functions and Sprig's. One that rests on chance or the clock, or that would fail, gives an unknown.
//!
//! Each group answers `None` both for a name that it does not have and for a result that it cannot work out.

mod choices;
mod collections;
mod durations;
mod encodings;
mod lists;
mod mutations;
mod numbers;
mod paths;
mod patterns;
mod predicates;
mod printf;
mod signatures;
mod strings;
mod versions;
mod words;

pub(crate) use self::printf::printed_in_full;
pub use self::signatures::{Signature, function_names};
pub(crate) use self::signatures::{WrongArgument, wrong_argument};
use crate::id::ValueId;
use crate::runtime::Runtime;
use crate::value::{Data, INT64, Value};

/// `trunc` to more than this many bytes is the usual way to keep a name within a limit, and leaves a word a word.
const MAX_CUTTING_TRUNC: i64 = 16;

pub(crate) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Value<'a> {
    let plain_name = without_must(name);
    let name = plain_name.as_deref().unwrap_or(name);
    note_inspected_arguments(name, arguments, runtime);
    let mut result = result_of(name, arguments, runtime);
    if let Data::Unknown = result.data {
        result.seems_true = runtime.host.guess(name, arguments).unwrap_or_else(|| guess(name, arguments, runtime));
    }
    runtime.audit_call(name, arguments, &result);
    result
}

pub(crate) fn method<'a>(
    receiver: &Value<'a>,
    name: &str,
    arguments: &[Value<'a>],
    runtime: &mut Runtime<'a>,
) -> Value<'a> {
    let host = runtime.host;
    versions::method(receiver, name, arguments, runtime)
        .or_else(|| host.method(receiver, name, arguments, runtime))
        .unwrap_or(Value::UNKNOWN)
}

/// `mustMerge` does what `merge` does. It only fails in other words.
fn without_must(name: &str) -> Option<String> {
    let (first, rest) = name.strip_prefix("must")?.split_at_checked(1)?;
    Some(first.to_ascii_lowercase() + rest)
}

/// Whether an unknown result is likely to be true.
fn guess<'a>(name: &str, arguments: &[Value<'a>], runtime: &Runtime<'a>) -> bool {
    let seems_true = |argument: &Value<'a>| runtime.seems_true(argument);
    match name {
        "not" | "empty" => !arguments.iter().any(seems_true),
        "or" | "any" | "default" | "coalesce" => arguments.iter().any(seems_true),
        "and" | "all" => arguments.iter().all(seems_true),
        "eq" | "lt" | "le" | "gt" | "ge" | "contains" | "hasPrefix" | "hasSuffix" | "has" | "kindIs" | "typeIs" => {
            false
        }
        "ne" => true,
        // Any other function is likely to make something of something, and nothing of nothing.
        _ => arguments.iter().filter(|argument| argument.kind().is_none()).all(seems_true),
    }
}

fn result_of<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Value<'a> {
    let host = runtime.host;

    // These hand on their arguments, or parts of them, with the origins that they have.
    let handed_on = choices::call(name, arguments, runtime)
        .or_else(|| collections::call(name, arguments, runtime))
        .or_else(|| lists::call(name, arguments, runtime))
        .or_else(|| mutations::call(name, arguments, runtime))
        .or_else(|| host.value_function(name, arguments, runtime))
        .or_else(|| versions::call(name, arguments, runtime));
    if let Some(value) = handed_on {
        return value;
    }

    // The others make something new, which is put down to the last argument that came from an input.
    let data = new_text(name, arguments, runtime)
        .or_else(|| numbers::call(name, arguments, runtime))
        .or_else(|| predicates::call(name, arguments, runtime).map(Data::Bool))
        .unwrap_or(Data::Unknown);
    let mut origin = arguments.iter().rev().find_map(|argument| argument.origin);
    if runtime.is_exact() && numbers::is_conversion(name) {
        origin = origin.or_else(|| only_input_of(arguments.first()?));
    }
    let is_int64 = matches!(data, Data::Int(_)) && !numbers::gives_int(name);
    Value { go_type: is_int64.then_some(INT64), ..Value::derived(data, origin) }
}

/// The input that is all of a text, as when `include` has printed just one value.
fn only_input_of(argument: &Value<'_>) -> Option<ValueId> {
    let text = argument.as_text()?;
    let whole = text.marks.iter().find(|mark| text.string.get(mark.span.clone()) == Some(text.string.trim()))?;
    Some(whole.input()?.0)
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
        ("trunc", [length, _]) if length.as_int() > Some(MAX_CUTTING_TRUNC) => &[],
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
