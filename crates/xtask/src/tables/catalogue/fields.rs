//! Adds the compiled fields of a CRD to a graph.

use std::collections::BTreeSet;

use yamlens_schema::{Accepts, Field, Format, Source};

use crate::tables::graph::{Graph, ITEMS, OTHER_KEY, Type, VALUES};

/// Adds `field` and all below it. A CRD is a tree, so this ends.
pub(super) fn add(graph: &mut Graph, field: &Field, key: &str) -> usize {
    if *field.source() == Source::Kubernetes {
        return graph.add(Type { accepts: BTreeSet::from(["metadata".to_owned()]), ..Type::default() });
    }
    if field.accepts() == Accepts::ANY {
        return graph.add(Type::default());
    }
    let mut new = Type { name: type_name(key), accepts: basic_types(field.accepts()), ..Type::default() };
    new.learn_from(field);
    for property in field.properties() {
        new.children.insert(property.name.to_owned(), add(graph, &property.field, property.name));
    }
    for (column, child) in [(ITEMS, field.child_at(0)), (VALUES, field.child(OTHER_KEY))] {
        new.children.extend(child.known().map(|child| (column.to_owned(), add(graph, &child, key))));
    }
    graph.add(new)
}

/// It starts with a capital, which no basic type does.
fn type_name(key: &str) -> String {
    let letters: String = key.chars().filter(char::is_ascii_alphanumeric).collect();
    let (first, rest) = letters.split_at_checked(1).unwrap_or(("T", ""));
    let is_letter = first.starts_with(|first: char| first.is_ascii_alphabetic());
    if is_letter { first.to_uppercase() + rest } else { format!("T{letters}") }
}

fn basic_types(accepts: Accepts) -> BTreeSet<String> {
    let string = match accepts.format {
        Format::Bytes => "byte",
        Format::Time => "date-time",
        _ => "string",
    };
    let number = match accepts.format {
        _ if accepts.fraction => "number",
        Format::Int32 => "int32",
        Format::Int64 => "int64",
        _ => "integer",
    };
    let names = [
        (string, accepts.string),
        (number, accepts.integer),
        ("boolean", accepts.boolean),
        ("null", accepts.null),
        ("object", accepts.mapping),
        ("array", accepts.sequence),
    ];
    names.into_iter().filter(|(_, is_accepted)| *is_accepted).map(|(name, _)| name.to_owned()).collect()
}
