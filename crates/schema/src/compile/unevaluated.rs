//! Works out which keys `unevaluatedProperties` leaves alone.

use std::ptr;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::documents::{Documents, Located};

/// A schema that reaches more schemas in place than this is not judged, which keeps compiling linear.
const MAX_VISITED: usize = 500;

/// The keys that a schema, or one that applies in its place, may evaluate.
#[derive(Default)]
pub(super) struct EvaluatedKeys<'a> {
    pub(super) names: Vec<&'a str>,
    pub(super) patterns: Vec<&'a str>,
}

/// `None` if any key at all may be evaluated.
pub(super) fn evaluated_keys<'a>(top: &Located<'a>, documents: &mut Documents<'a>) -> Option<EvaluatedKeys<'a>> {
    let mut found = EvaluatedKeys::default();
    let mut visited = FxHashSet::default();
    let mut pending = vec![top.clone()];
    while let Some(Located { schema, scope }) = pending.pop() {
        if !visited.insert(ptr::from_ref(schema)) {
            continue;
        }
        if visited.len() > MAX_VISITED {
            return None;
        }
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            let entries = value.as_object().into_iter().flatten();
            let locate = |part: &'a Value| documents.locate(part, &scope);
            match keyword.as_str() {
                "properties" => found.names.extend(entries.map(|(name, _)| name.as_str())),
                "patternProperties" => found.patterns.extend(entries.map(|(pattern, _)| pattern.as_str())),
                "additionalProperties" | "unevaluatedProperties" if value != false => return None,
                "$dynamicRef" | "$recursiveRef" => return None,
                "$ref" => pending.push(documents.follow(value.as_str()?, &scope).ok()??),
                "allOf" | "anyOf" | "oneOf" => pending.extend(value.as_array()?.iter().map(locate)),
                "if" | "then" | "else" => pending.push(locate(value)),
                "dependentSchemas" | "dependencies" => pending.extend(entries.map(|(_, part)| locate(part))),
                _ => {}
            }
        }
    }
    Some(found)
}
