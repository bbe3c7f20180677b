//! Finds the keys that a mapping has more than once. A long mapping has an index, which an edit brings up to date.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use yamlens_syntax::{Child, Kind, Node, SegmentView, Source};

use super::extent::segments_of;
use super::file::File;
use crate::Span;

/// A mapping with more entries than this is not walked after every edit.
pub const MAX_WALKED_ENTRIES: usize = 256;

/// Up to this many keys are compared with each other, which is quicker than a table.
const FEW_KEYS: usize = 24;

/// How many long mappings of one file keep their index.
const MAX_INDEXES: usize = 4;

/// For each text that several scalar keys have, their entries. The groups, and the entries in each, are in order.
pub fn repeated_keys<'a>(mapping: Node<'a>, file: File<'a>) -> Vec<Vec<Child<'a>>> {
    if has_few_keys_and_no_repeat(mapping) {
        return Vec::new();
    }
    if !mapping.spans_segments() || mapping.children().nth(MAX_WALKED_ENTRIES).is_none() {
        return grouped(mapping.children());
    }
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct KeyIndexes;

    file.update(&KeyIndexes, |_, indexes| through_index(mapping, file.source, indexes))
}

/// `indexes` are those of the file's long mappings, the last used first.
fn through_index<'a>(mapping: Node<'a>, source: &'a Source, indexes: &mut Vec<KeyIndex>) -> Vec<Vec<Child<'a>>> {
    let long = LongMapping { mapping, segments: segments_of(mapping, source), source };
    let mut index = long.take_index(indexes);
    index.refresh(&long);
    let groups = grouped(index.suspects(&long));
    indexes.insert(0, index);
    indexes.truncate(MAX_INDEXES);
    groups
}

fn key_text<'a>(entry: &Child<'a>) -> Option<Cow<'a, str>> {
    entry.key.filter(|key| matches!(key.kind(), Kind::Scalar(_))).map(Node::text)
}

fn key_hash(entry: &Child<'_>) -> Option<u64> {
    key_text(entry).map(|text| FxBuildHasher.hash_one(text))
}

fn has_few_keys_and_no_repeat(mapping: Node<'_>) -> bool {
    let mut seen = [0; FEW_KEYS];
    for (count, hash) in mapping.children().filter_map(|entry| key_hash(&entry)).enumerate() {
        if count == FEW_KEYS || seen[..count].contains(&hash) {
            return false;
        }
        seen[count] = hash;
    }
    true
}

fn grouped<'a>(entries: impl Iterator<Item = Child<'a>>) -> Vec<Vec<Child<'a>>> {
    let mut first_entries: FxHashMap<Cow<'a, str>, (Child<'a>, Option<usize>)> = FxHashMap::default();
    let mut groups: Vec<Vec<Child<'a>>> = Vec::new();
    for (text, entry) in entries.filter_map(|entry| Some((key_text(&entry)?, entry))) {
        match first_entries.entry(text) {
            Entry::Vacant(vacant) => {
                vacant.insert((entry, None));
            }
            Entry::Occupied(mut occupied) => {
                let (first, group) = occupied.get_mut();
                let group = *group.get_or_insert_with(|| {
                    groups.push(vec![*first]);
                    groups.len() - 1
                });
                groups[group].push(entry);
            }
        }
    }
    groups.sort_by_key(|group| group[0].value.id());
    groups
}

struct LongMapping<'a> {
    mapping: Node<'a>,
    segments: Span,
    source: &'a Source,
}

impl<'a> LongMapping<'a> {
    fn depth(&self) -> usize {
        self.mapping.ancestors().skip(1).count()
    }

    fn segment(&self, part: usize) -> SegmentView<'a> {
        self.source.segment(self.segments.start + part)
    }

    /// Its entries in one of its segments.
    fn entries(&self, part: usize) -> Vec<Child<'a>> {
        if part == 0 {
            return self.mapping.children_here().collect();
        }
        let own_parts = self.segment(part).continued().filter(|(collection, _)| *collection == self.mapping);
        own_parts.flat_map(|(_, entries)| entries).collect()
    }

    fn identity(&self, part: usize) -> PartIdentity {
        let segment = self.segment(part);
        let begins_at = (part == 0).then(|| self.mapping.span().start - segment.span().start);
        PartIdentity { segment: segment.id(), surroundings: segment.surroundings(), begins_at }
    }

    fn is_unchanged(&self, part: usize, indexed: &Part) -> bool {
        self.identity(part) == indexed.identity
    }

    /// The index that this mapping had before the edit, which has left at least one of its ends alone.
    fn take_index(&self, indexes: &mut Vec<KeyIndex>) -> KeyIndex {
        let depth = self.depth();
        let is_its_own = |index: &KeyIndex| {
            let same_start = index.parts.first().is_some_and(|first| self.is_unchanged(0, first));
            let same_end = index.parts.last().is_some_and(|last| self.is_unchanged(self.segments.len() - 1, last));
            index.depth == depth && (same_start || same_end)
        };
        match indexes.iter().position(is_its_own) {
            Some(position) => indexes.remove(position),
            None => KeyIndex { depth, ..KeyIndex::default() },
        }
    }
}

/// The hashes of a long mapping's keys.
#[derive(Default)]
struct KeyIndex {
    depth: usize,
    parts: Vec<Part>,
    counts: FxHashMap<u64, Occurrences>,
    /// The hashes that occur more than once, each with the ids of the segments that hold it.
    repeated: FxHashMap<u64, FxHashMap<u64, u32>>,
}

/// The keys that one segment gives to the mapping.
struct Part {
    identity: PartIdentity,
    hashes: Box<[u64]>,
}

#[derive(PartialEq)]
struct PartIdentity {
    /// The segment's id.
    segment: u64,
    surroundings: u64,
    /// Where in the segment the mapping begins, if it does so there.
    begins_at: Option<usize>,
}

struct Occurrences {
    count: u32,
    /// The id of the segment that holds the key, while there is only one.
    segment: u64,
}

impl KeyIndex {
    /// Reads the keys of the segments that are new, and forgets those of the segments that are gone.
    fn refresh(&mut self, long: &LongMapping<'_>) {
        let count = long.segments.len();
        let is_unchanged = |(part, indexed): &(usize, &Part)| long.is_unchanged(*part, indexed);
        let before = (0..count).zip(&self.parts).take_while(is_unchanged).count();
        let after = (before..count).rev().zip(self.parts[before..].iter().rev()).take_while(is_unchanged).count();
        let read = |part: usize| Part {
            identity: long.identity(part),
            hashes: long.entries(part).iter().filter_map(key_hash).collect(),
        };
        let mut parts = std::mem::take(&mut self.parts);
        let replaced = before..parts.len() - after;
        parts.splice(replaced, (before..count - after).map(read)).for_each(|gone| self.forget(&gone));
        parts[before..count - after].iter().for_each(|new| self.learn(new));
        self.parts = parts;
    }

    fn learn(&mut self, part: &Part) {
        for hash in &part.hashes {
            let seen = self.counts.entry(*hash).or_insert(Occurrences { count: 0, segment: part.identity.segment });
            seen.count += 1;
            if seen.count > 1 {
                let holders = self.repeated.entry(*hash).or_insert_with(|| FxHashMap::from_iter([(seen.segment, 1)]));
                *holders.entry(part.identity.segment).or_default() += 1;
            }
        }
    }

    fn forget(&mut self, part: &Part) {
        for hash in &part.hashes {
            let (Some(holders), Some(seen)) = (self.repeated.get_mut(hash), self.counts.get_mut(hash)) else {
                self.counts.remove(hash);
                continue;
            };
            seen.count -= 1;
            if let Entry::Occupied(mut held) = holders.entry(part.identity.segment) {
                *held.get_mut() -= 1;
                if *held.get() == 0 {
                    held.remove();
                }
            }
            if seen.count == 1 {
                seen.segment = holders.keys().copied().next().unwrap_or_default();
                self.repeated.remove(hash);
            }
        }
    }

    /// The entries whose key has the hash of another.
    fn suspects<'a>(&self, long: &LongMapping<'a>) -> impl Iterator<Item = Child<'a>> {
        let holders: FxHashSet<u64> = self.repeated.values().flat_map(FxHashMap::keys).copied().collect();
        let parts = if holders.is_empty() { &[] } else { self.parts.as_slice() };
        let holding = parts.iter().enumerate().filter(move |(_, part)| holders.contains(&part.identity.segment));
        let entries = holding.flat_map(|(part, _)| long.entries(part));
        entries.filter(|entry| key_hash(entry).is_some_and(|hash| self.repeated.contains_key(&hash)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(groups: Vec<Vec<Child<'_>>>) -> Vec<Vec<usize>> {
        groups.iter().map(|group| group.iter().map(|entry| entry.value.span().start).collect()).collect()
    }

    #[test]
    fn the_index_agrees_with_a_walk_after_every_edit() {
        let mut random = fastrand::Rng::with_seed(1);
        let entries: String = (0..900).map(|n| format!("  key{n}: {n}\n")).collect();
        let mut source =
            Source::new(&format!("first:\n{entries}second:\n{entries}"), yamlens_syntax::Options::default());
        let mut indexes = Vec::new();
        let mut repeats = 0;
        for _ in 0..150 {
            let line = random.usize(1..source.rope().len_lines() - 40);
            let start = source.rope().line_to_byte(line);
            let (removed_lines, typed) = match random.u8(0..12) {
                0 => (0, format!("part{line}:\n")),
                1 => (30, String::new()),
                2 => (0, " half typed\n".into()),
                3 | 4 => (1, String::new()),
                _ => (0, format!("  'key{}': again\n", random.usize(0..900))),
            };
            source.edit(start..source.rope().line_to_byte(line + removed_lines), &typed);
            let values = source.roots().flat_map(Node::children).map(|entry| entry.value);
            for mapping in values.filter(|value| value.kind() == Kind::Mapping) {
                let walked = starts(grouped(mapping.children()));
                repeats += walked.len();
                assert_eq!(starts(through_index(mapping, &source, &mut indexes)), walked);
            }
        }
        assert!(repeats > 1000);
    }
}
