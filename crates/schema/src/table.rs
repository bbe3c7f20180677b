//! Reads the embedded tables, whose format is in docs/tables.md.
//!
//! Lines are sorted, so one is found by bisecting the text, and is parsed only when a path first reaches it.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::field::{Shape, Source};
use crate::{Accepts, Field, Format};

pub(crate) struct Table {
    text: &'static str,
    /// One entry per type, which gives fields their identity and lets types be recursive.
    entries: Mutex<BTreeMap<&'static str, &'static Entry>>,
}

/// A named, list or map type of a table.
pub(crate) struct Entry {
    table: &'static Table,
    spelling: &'static str,
    shape: OnceLock<Shape>,
}

impl Table {
    pub(crate) const fn new(text: &'static str) -> Self {
        Self { text, entries: Mutex::new(BTreeMap::new()) }
    }

    /// The type on the line `@name`.
    pub(crate) fn root(&'static self, name: &str) -> Option<Field> {
        self.field(self.line(&format!("@{name}"))?)
    }

    /// The columns that follow `name`.
    fn line(&self, name: &str) -> Option<&'static str> {
        let mut rest = self.text;
        while !rest.is_empty() {
            let bytes = rest.as_bytes();
            let start = memchr::memrchr(b'\n', &bytes[..bytes.len() / 2]).map_or(0, |newline| newline + 1);
            let (line, after) = rest[start..].split_once('\n')?;
            let (found, columns) = line.split_once('\t')?;
            match name.cmp(found) {
                Ordering::Less => rest = &rest[..start],
                Ordering::Equal => return Some(columns),
                Ordering::Greater => rest = after,
            }
        }
        None
    }

    fn field(&'static self, spelling: &'static str) -> Option<Field> {
        if spelling == "any" {
            return None;
        }
        if let Some(accepts) = accepts(spelling) {
            return Some(Field(Source::Leaf(accepts)));
        }
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        // The leak is bounded by the size of the table.
        let new = || &*Box::leak(Box::new(Entry { table: self, spelling, shape: OnceLock::new() }));
        Some(Field(Source::Table(entries.entry(spelling).or_insert_with(new))))
    }

    fn parse(&'static self, spelling: &'static str) -> Option<Shape> {
        if let Some(item) = spelling.strip_prefix("[]") {
            return Some(Shape { items: self.field(item), ..Shape::new(Accepts::SEQUENCE) });
        }
        if let Some(value) = spelling.strip_prefix("{}") {
            return Some(Shape { other_properties: self.field(value), ..Shape::new(Accepts::MAPPING) });
        }
        let mut columns = self.line(spelling)?.split('\t');
        let mut shape = Shape::new(accepts(columns.next()?)?);
        for column in columns {
            match column.rsplit_once('=')? {
                ("[]", item) => shape.items = self.field(item),
                ("{}", value) => shape.other_properties = self.field(value),
                (key, value) => _ = shape.properties.insert(key.into(), self.field(value)),
            }
        }
        Some(shape)
    }
}

impl Entry {
    pub(crate) fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| self.table.parse(self.spelling).expect("tests parse every type of every table"))
    }
}

/// Reads a union of basic types, such as `string|int32`.
fn accepts(spelling: &str) -> Option<Accepts> {
    spelling.split('|').try_fold(Accepts::NOTHING, |union, name| {
        let (accepts, format) = match name {
            "int32" => (Accepts::INTEGER, Format::Int32),
            "int64" => (Accepts::INTEGER, Format::Int64),
            "int-or-string" => (Accepts::INTEGER.union(Accepts::STRING), Format::IntOrString),
            "quantity" => (Accepts::NUMBER.union(Accepts::STRING), Format::Quantity),
            "byte" => (Accepts::STRING, Format::Bytes),
            "date-time" => (Accepts::STRING, Format::Time),
            _ => (Accepts::of_type(name)?, Format::Plain),
        };
        Some(union.union(Accepts { format, ..accepts }))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::builtin::{CLOUDFORMATION, COMPOSE, KUBERNETES, KUSTOMIZATION};

    #[test]
    fn every_line_is_found_parses_and_is_used() {
        for table in [&KUBERNETES, &KUSTOMIZATION, &CLOUDFORMATION, &COMPOSE] {
            let lines: Vec<_> = table.text.lines().map(|line| line.split_once('\t').unwrap()).collect();
            let mut pending = Vec::new();
            for (name, columns) in &lines {
                assert_eq!(table.line(name), Some(*columns), "{name} is out of order or defined twice");
                pending.extend(name.strip_prefix('@').map(|root| table.root(root).unwrap()));
            }
            let mut used = HashSet::new();
            while let Some(field) = pending.pop() {
                if let Source::Table(entry) = field.0
                    && used.insert(entry.spelling)
                {
                    let shape = table.parse(entry.spelling).unwrap_or_else(|| panic!("bad type {}", entry.spelling));
                    pending
                        .extend(shape.properties.into_values().chain([shape.other_properties, shape.items]).flatten());
                }
            }
            for (name, _) in lines {
                assert!(name.starts_with('@') || used.contains(name), "{name} is unused");
            }
        }
    }

    #[test]
    fn absent_names_are_not_found() {
        let table = Table::new("b\t1\nd\t2\né\t3\n");
        for name in ["", "a", "b\t1", "c", "dd", "z", "ü"] {
            assert_eq!(table.line(name), None);
        }
    }
}
