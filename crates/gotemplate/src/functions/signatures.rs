//! The types that functions insist on. Go stops at an argument of another type.

use crate::value::{Kind, Value};

/// An argument that a function refuses.
pub(crate) struct Refusal<'v, 'a> {
    pub argument: &'v Value<'a>,
    /// For messages: "text", "a list".
    pub wanted: &'static str,
}

/// The first argument that is known to be refused. What is missing is left to whoever gives the values.
pub(crate) fn refusal<'v, 'a>(name: &str, arguments: &'v [Value<'a>]) -> Option<Refusal<'v, 'a>> {
    let (first, last) = (&arguments[..arguments.len().min(1)], &arguments[arguments.len().saturating_sub(1)..]);
    let (checked, kinds): (_, &[Kind]) = match name {
        "indent" | "nindent" | "trunc" | "repeat" | "substr" => (last, &[Kind::Text]),
        "trim"
        | "trimAll"
        | "trimPrefix"
        | "trimSuffix"
        | "replace"
        | "lower"
        | "upper"
        | "title"
        | "nospace"
        | "b64enc"
        | "b64dec"
        | "sha1sum"
        | "sha256sum"
        | "contains"
        | "hasPrefix"
        | "hasSuffix"
        | "split"
        | "splitList"
        | "regexMatch"
        | "regexFind"
        | "regexReplaceAll"
        | "regexReplaceAllLiteral"
        | "semver"
        | "semverCompare"
        | "atoi"
        | "base"
        | "dir"
        | "fromYaml"
        | "fromJson" => (arguments, &[Kind::Text]),
        "tpl" => (first, &[Kind::Text]),
        "ternary" if arguments.len() == 3 => (last, &[Kind::Bool]),
        "hasKey" | "get" | "set" | "unset" | "pick" | "omit" => (first, &[Kind::Map]),
        "keys" | "values" | "merge" | "mustMerge" | "mergeOverwrite" | "mustMergeOverwrite" => {
            (arguments, &[Kind::Map])
        }
        "append" | "prepend" | "first" | "last" | "rest" | "uniq" | "compact" | "without" => (first, &[Kind::List]),
        "concat" => (arguments, &[Kind::List]),
        "has" if arguments.len() == 2 => (last, &[Kind::List]),
        "len" => (first, &[Kind::List, Kind::Map, Kind::Text]),
        "range" => (first, &[Kind::List, Kind::Map, Kind::Int]),
        "eq" | "ne" | "lt" | "le" | "gt" | "ge" => return incomparable(arguments),
        _ => return None,
    };
    let is_refused = |it: &&Value<'a>| it.kind().is_some_and(|kind| kind != Kind::Nil && !kinds.contains(&kind));
    let wanted = if kinds.len() == 1 { kinds[0].described() } else { "a list or a mapping" };
    Some(Refusal { argument: checked.iter().find(is_refused)?, wanted })
}

/// Go compares only scalars of one kind, and to it an integer and a float are two.
fn incomparable<'v, 'a>(arguments: &'v [Value<'a>]) -> Option<Refusal<'v, 'a>> {
    let [one, other, ..] = arguments else { return None };
    let (argument, model) = if one.origin.is_some() && !one.is_derived { (one, other) } else { (other, one) };
    let is_scalar = |kind: &Kind| !matches!(kind, Kind::Nil | Kind::List | Kind::Map);
    let (given, wanted) = (argument.kind().filter(is_scalar)?, model.kind().filter(is_scalar)?);
    (given != wanted).then(|| Refusal { argument, wanted: wanted.described() })
}
