//! Reads the embedded tables, whose format is in tables/README.md.
//!
//! Lines are sorted, so one is found by bisecting the text, and is parsed only when a path first reaches it.

use std::cmp::Ordering;
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::field::Field;
use super::schema::Schema;
use super::shape::{Edge, NodeId, Shape};
use crate::accepts::{Accepts, Format};
use crate::constraints::{Constraints, Pattern};
use crate::source::Source;

pub(super) struct Table {
    text: &'static str,
    /// One node for each spelling of a type, which gives fields their identity and lets types be recursive.
    nodes: Mutex<FxHashMap<&'static str, NodeId>>,
    /// The lines that begin with `@`, by name. Every document asks for some of them.
    entry_points: OnceLock<FxHashMap<&'static str, EntryPoint>>,
}

struct EntryPoint {
    columns: &'static str,
    node: OnceLock<Option<NodeId>>,
}

impl Table {
    /// The line that starts with `name`: the name, and the columns that follow it.
    fn line(&self, name: &str) -> Option<(&'static str, &'static str)> {
        let mut rest = self.text;
        while !rest.is_empty() {
            let bytes = rest.as_bytes();
            let start = memchr::memrchr(b'\n', &bytes[..bytes.len() / 2]).map_or(0, |newline| newline + 1);
            let end = start + memchr::memchr(b'\n', &bytes[start..])?;
            let tab = start + memchr::memchr(b'\t', &bytes[start..end])?;
            let (found, columns, after) = (&rest[start..tab], &rest[tab + 1..end], &rest[end + 1..]);
            match name.cmp(found) {
                Ordering::Less => rest = &rest[..start],
                Ordering::Equal => return Some((found, columns)),
                Ordering::Greater => rest = after,
            }
        }
        None
    }
}

impl Schema {
    pub(crate) fn from_table(source: Source, text: &'static str) -> Self {
        let mut schema = Self::new(source);
        schema.table = Some(Table { text, nodes: Mutex::default(), entry_points: OnceLock::new() });
        schema
    }

    /// The type on the line `@name`.
    pub(crate) fn entry_point(&'static self, name: &str) -> Option<Field> {
        let EntryPoint { columns, node } = self.entry_points_by_name()?.get(name)?;
        Some(Field::built_in(self, (*node.get_or_init(|| self.node_for(columns.split('\t').next()?)))?))
    }

    /// The name and the columns of the line `@name`.
    pub(crate) fn entry_point_line(&self, name: &str) -> Option<(&'static str, &'static str)> {
        self.entry_points_by_name()?.get_key_value(name).map(|(name, entry_point)| (*name, entry_point.columns))
    }

    fn entry_points_by_name(&self) -> Option<&FxHashMap<&'static str, EntryPoint>> {
        let unread = |(name, columns)| (name, EntryPoint { columns, node: OnceLock::new() });
        Some(self.table.as_ref()?.entry_points.get_or_init(|| self.entry_points().map(unread).collect()))
    }

    /// The name and the columns of each entry point.
    pub(crate) fn entry_points(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let lines = self.table.iter().flat_map(|table| table.text.lines());
        let entry_points = lines.skip_while(|line| !line.starts_with('@')).map_while(|line| line.strip_prefix('@'));
        entry_points.filter_map(|line| line.split_once('\t'))
    }

    fn node_for(&self, spelling: &'static str) -> Option<NodeId> {
        match spelling {
            "any" => return Some(NodeId::UNTYPED),
            "metadata" if self.metadata.is_some() => return Some(NodeId::METADATA),
            _ => {}
        }
        let mut nodes = self.table.as_ref()?.nodes.lock().unwrap_or_else(PoisonError::into_inner);
        Some(*nodes.entry(spelling).or_insert_with(|| self.add_spelled(spelling)))
    }

    /// The node for items or other keys, which have no name to be known by.
    fn unnamed_node_for(&self, spelling: &'static str) -> Option<NodeId> {
        if spelling == "any" { Some(NodeId::OPEN) } else { self.node_for(spelling) }
    }

    pub(super) fn parse(&self, spelling: &'static str) -> Option<Shape> {
        if let Some(item) = spelling.strip_prefix("[]") {
            return Some(Shape { other_items: self.unnamed_node_for(item)?, ..Shape::new(Accepts::SEQUENCE) });
        }
        if let Some(value) = spelling.strip_prefix("{}") {
            return Some(Shape { other_keys: self.unnamed_node_for(value)?, ..Shape::new(Accepts::MAPPING) });
        }
        basic_types(spelling).or_else(|| self.parse_line(self.table.as_ref()?.line(spelling)?.1))
    }

    fn parse_line(&self, line: &'static str) -> Option<Shape> {
        let mut columns = line.split('\t');
        let mut shape = basic_types(columns.next()?)?;
        let mut required = Vec::new();
        for column in columns {
            if column.starts_with("{\"") {
                read_keywords(&serde_json::from_str(column).ok()?, &mut shape);
                continue;
            }
            match column.rsplit_once('=')? {
                ("[]", item) => shape.other_items = self.unnamed_node_for(item)?,
                ("{}", value) => shape.other_keys = self.unnamed_node_for(value)?,
                (key, value) if key.starts_with('~') => {
                    shape.key_patterns.push((Pattern::new(&key[1..]), self.node_for(value)?));
                }
                (key, value) => {
                    let name = key.strip_suffix('!').inspect(|name| required.push((*name).into())).unwrap_or(key);
                    shape.properties.insert(name.into(), Edge::to(self.node_for(value)?));
                }
            }
        }
        shape.required = required.into();
        Some(shape)
    }
}

/// Reads the column of JSON Schema keywords, in which `defaults` has the default of each property that has one.
fn read_keywords(keywords: &Map<String, Value>, shape: &mut Shape) {
    let of_basic_types = shape.constraints.take().unwrap_or_default();
    shape.constrain(of_basic_types.and(Constraints::read(keywords, &mut Pattern::new)));
    for (name, default) in keywords.get("defaults").and_then(Value::as_object).into_iter().flatten() {
        if let Some(edge) = shape.properties.get_mut(name.as_str()) {
            edge.default = Some(Box::new(default.clone()));
        }
    }
}

/// Reads a union of basic types, such as `string|int32`.
fn basic_types(spelling: &str) -> Option<Shape> {
    let mut shape = Shape::new(Accepts::NOTHING);
    for name in spelling.split('|') {
        let (accepts, format) = match name {
            "any" => (Accepts::ANY, Format::Plain),
            "record" | "caseless-record" => {
                shape.ignores_case = name != "record";
                shape.other_keys = NodeId::FORBIDDEN;
                (Accepts::MAPPING, Format::Plain)
            }
            "int32" => (Accepts::INTEGER, Format::Int32),
            "int64" => (Accepts::INTEGER, Format::Int64),
            "int-or-string" => (Accepts::INTEGER.union(Accepts::STRING), Format::IntOrString),
            "quantity" => (Accepts::NUMBER.union(Accepts::STRING), Format::Quantity),
            "byte" => (Accepts::STRING, Format::Bytes),
            "date-time" | "micro-time" => {
                shape.constrain(Constraints { format: Some(name.to_owned()), ..Constraints::default() });
                (Accepts::STRING, Format::Time)
            }
            _ => (Accepts::of_type(name)?, Format::Plain),
        };
        shape.accepts = shape.accepts.union(Accepts { format, ..accepts });
    }
    Some(shape)
}

#[cfg(test)]
impl Schema {
    /// Panics unless every line of the table is found, parses and is used.
    pub(crate) fn assert_table_is_sound(&self) {
        let table = self.table.as_ref().unwrap();
        let lines: Vec<_> = table.text.lines().map(|line| line.split_once('\t').unwrap()).collect();
        for (name, columns) in &lines {
            assert_eq!(table.line(name), Some((*name, *columns)), "{name} is out of order or defined twice");
            if name.starts_with('@') {
                self.node_for(columns.split('\t').next().unwrap()).unwrap();
            }
        }
        // Parsing a type adds the types that it refers to.
        let mut used = std::collections::HashSet::new();
        loop {
            let known: Vec<&str> = table.nodes.lock().unwrap().keys().copied().collect();
            if known.len() == used.len() {
                break;
            }
            for spelling in known.into_iter().filter(|spelling| used.insert(*spelling)) {
                assert!(self.parse(spelling).is_some(), "bad type {spelling}");
            }
        }
        for (name, _) in lines {
            assert!(name.starts_with('@') || used.contains(name), "{name} is unused");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absent_names_are_not_found() {
        let table = Table { text: "b\t1\nd\t2\né\t3\n", nodes: Mutex::default(), entry_points: OnceLock::new() };
        for name in ["", "a", "b\t1", "c", "dd", "z", "ü"] {
            assert_eq!(table.line(name), None);
        }
    }
}
