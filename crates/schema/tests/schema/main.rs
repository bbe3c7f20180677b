//! Follows paths through the public API.

mod builtin;
mod catalogue;
mod constraints;
mod custom_resources;
mod json_schema;
mod json_schema_references;
mod json_schema_soundness;
mod structure;

use yamlens_schema::{Accepts, Child, Field, Format};

/// Follows a dotted path, in which a number is an index.
fn follow(root: &Field, path: &str) -> Option<Field> {
    path.split('.').filter(|step| !step.is_empty()).try_fold(root.clone(), |field, step| match step.parse() {
        Ok(index) => field.item(index),
        Err(_) => field.property(step),
    })
}

fn child(field: &Field, step: &str) -> Child {
    step.parse().map_or_else(|_| field.child(step), |index| field.child_at(index))
}

/// Follows a dotted path of known children.
#[track_caller]
fn walk(root: &Field, path: &str) -> Field {
    let mut steps = path.split('.').filter(|step| !step.is_empty());
    let found = steps.try_fold(root.clone(), |field, step| child(&field, step).known());
    found.unwrap_or_else(|| panic!("`{path}` is not known"))
}

/// Whether the last step of a path is known, open or forbidden.
#[track_caller]
fn standing(root: &Field, path: &str) -> &'static str {
    let (parent, last) = path.rsplit_once('.').unwrap_or(("", path));
    match child(&walk(root, parent), last) {
        Child::Known(_) => "known",
        Child::Open => "open",
        Child::Forbidden => "forbidden",
    }
}

fn describe(accepts: Accepts) -> String {
    let types = [
        ("string", accepts.string),
        (if accepts.fraction { "number" } else { "integer" }, accepts.integer),
        ("boolean", accepts.boolean),
        ("null", accepts.null),
        ("mapping", accepts.mapping),
        ("sequence", accepts.sequence),
    ];
    let types = Vec::from_iter(types.iter().filter(|(_, accepted)| *accepted).map(|(name, _)| *name)).join("|");
    match accepts.format {
        _ if accepts == Accepts::ANY => "any".to_owned(),
        Format::Plain => types,
        format => format!("{types} {format:?}"),
    }
}

/// Checks the types at each path. An unknown field counts as `any`.
#[track_caller]
fn check(root: &Field, expected: &[(&str, &str)]) {
    for (path, types) in expected {
        assert_eq!(describe(follow(root, path).map_or(Accepts::ANY, |field| field.accepts())), *types, "at `{path}`");
    }
}
