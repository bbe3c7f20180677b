//! The bundled types of well-known custom resources. tables/README.md has their sources.
//!
//! An index names the kinds of each table. A table is decompressed when one of its kinds is first asked for.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use crate::builtin::kubernetes_object;
use crate::model::{Field, Schema};
use crate::source::Source;

static INDEX: &str = include_str!("../tables/catalogue.tsv");
static COMPRESSED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/catalogue.deflate"));
static RANGES: &[Range<usize>] = include!(concat!(env!("OUT_DIR"), "/catalogue_ranges.rs"));

/// Sorted by group.
static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entries = INDEX.lines().zip(RANGES).map(|(line, range)| Entry::parse(line, &COMPRESSED[range.clone()]));
    entries.collect::<Option<_>>().expect("tests read the whole index")
});

/// One version of a kind in the catalogue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kind {
    pub group: &'static str,
    pub version: &'static str,
    pub kind: &'static str,
    /// The package and the release that its types come from.
    pub source: &'static Source,
}

impl Kind {
    pub fn api_version(&self) -> String {
        format!("{}/{}", self.group, self.version)
    }
}

/// The types of a custom resource.
pub fn get(api_version: &str, kind: &str) -> Option<Field> {
    let (group, version) = api_version.split_once('/')?;
    let name = format!("{version} {kind}");
    entries_of(group).find(|entry| entry.names().any(|known| known == name))?.open().entry_point(&name)
}

/// The API groups, sorted. The catalogue need not have every kind of a group.
pub fn groups() -> Vec<&'static str> {
    let mut groups: Vec<&str> = ENTRIES.iter().map(|entry| entry.group).collect();
    groups.dedup();
    groups
}

/// Every version of every kind of a group, sorted by version and then by kind. This opens no table.
pub fn kinds(group: &str) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for entry in entries_of(group) {
        let names = entry.names().filter_map(|name| name.split_once(' '));
        kinds.extend(names.map(|(version, kind)| Kind { group: entry.group, version, kind, source: &entry.source }));
    }
    kinds.sort_by_key(|found| (found.version, found.kind));
    kinds
}

fn entries_of(group: &str) -> impl Iterator<Item = &'static Entry> {
    let first = ENTRIES.partition_point(|entry| entry.group < group);
    ENTRIES[first..].iter().take_while(move |entry| entry.group == group)
}

/// The kinds that one package has of one group.
struct Entry {
    group: &'static str,
    source: Source,
    /// Each `version kind`, with tabs between.
    names: &'static str,
    compressed: &'static [u8],
    schema: OnceLock<Box<Schema>>,
}

impl Entry {
    fn parse(line: &'static str, compressed: &'static [u8]) -> Option<Self> {
        let mut columns = line.splitn(5, '\t');
        // A group's second table is called `group+1`.
        let group = columns.next()?.split('+').next()?;
        let (package, release) = (columns.next()?, columns.next()?);
        let source = Source::Catalogue { package, release, keeps_patterns: columns.next()? == "patterns" };
        Some(Self { group, source, names: columns.next()?, compressed, schema: OnceLock::new() })
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.split('\t')
    }

    fn open(&self) -> &Schema {
        self.schema.get_or_init(|| {
            let bytes = miniz_oxide::inflate::decompress_to_vec(self.compressed).expect("the build compressed it");
            // A table is opened once, and its fields borrow its text for as long as the program runs.
            let text = String::from_utf8(bytes).expect("a table is text").leak();
            let mut schema = Schema::from_table(self.source.clone(), text);
            schema.metadata = kubernetes_object().property("metadata");
            Box::new(schema)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_is_sound_and_has_the_kinds_that_the_index_names() {
        assert_eq!(ENTRIES.len(), INDEX.lines().count());
        assert!(ENTRIES.is_sorted_by_key(|entry| entry.group));
        for entry in ENTRIES.iter() {
            entry.open().assert_table_is_sound();
            assert!(entry.open().entry_points().map(|(name, _)| name).eq(entry.names()), "{}", entry.group);
        }
    }
}
