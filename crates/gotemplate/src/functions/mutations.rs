//! Functions that change a mapping in place.
//!
//! Where the change cannot be followed, the result is a copy, and what has changed in the original becomes unknown.

use super::collections::entries;
use crate::runtime::Runtime;
use crate::value::Value;

/// A mapping may have been written into itself.
const MAX_MERGED_LEVELS: usize = 64;

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    let map = match (name, arguments) {
        ("set", [map, ..]) if map.is_nil() => runtime.reject(map, "is nil, in which nothing can be set"),
        ("set" | "unset", [map, key, value @ ..]) => set(map, key, value.first(), runtime),
        ("merge", [target, sources @ ..]) => merge(target, sources, false, runtime),
        ("mergeOverwrite", [target, sources @ ..]) => merge(target, sources, true, runtime),
        _ => None,
    };
    // What comes back is a plain mapping, even if `.Values` went in.
    map.map(|map| Value { go_type: None, ..map })
}

fn set<'a>(
    map: &Value<'a>,
    key: &Value<'a>,
    value: Option<&Value<'a>>,
    runtime: &mut Runtime<'a>,
) -> Option<Value<'a>> {
    let Some(map_id) = map.collection_id().filter(|_| map.is_map()) else {
        runtime.overwritten.extend(map.origin);
        return None;
    };
    if let Some(key) = key.as_str().filter(|_| runtime.follows_writes()) {
        runtime.write(map, key, value.cloned());
        return Some(map.clone());
    }
    let entries_before = entries(map, runtime);
    let changed = key.as_str().map_or(map_id, |key| map_id.entry(key));
    runtime.overwritten.extend([map_id.shape(), changed]);

    let (mut entries, key) = (entries_before?, key.as_str()?);
    entries.retain(|(name, _)| **name != *key);
    entries.extend(value.map(|value| (key.into(), value.clone())));
    Some(runtime.new_map(entries))
}

fn merge<'a>(
    target: &Value<'a>,
    sources: &[Value<'a>],
    overwrites: bool,
    runtime: &mut Runtime<'a>,
) -> Option<Value<'a>> {
    let start = if target.is_nil() { runtime.new_map(Vec::new()) } else { target.clone() };
    let mut merger = Merger { overwrites, runtime, depth: 0 };
    let result = sources.iter().try_fold(start, |all, source| merger.merge(&all, source));
    if !sources.is_empty() && (result.is_none() || !runtime.follows_writes()) {
        runtime.overwritten.extend(target.collection_id().or(target.origin));
    }
    result
}

struct Merger<'a, 'r> {
    overwrites: bool,
    runtime: &'r mut Runtime<'a>,
    depth: usize,
}

impl<'a> Merger<'a, '_> {
    fn merge(&mut self, target: &Value<'a>, source: &Value<'a>) -> Option<Value<'a>> {
        if !target.is_map() || self.depth == MAX_MERGED_LEVELS {
            return None;
        }
        let is_in_place = self.runtime.follows_writes();
        let mut copied = if is_in_place { Vec::new() } else { entries(target, self.runtime)? };
        for (name, new) in entries(source, self.runtime)? {
            let old = self.runtime.field(target, &name);
            match self.merged_entry(old, new) {
                Some(value) if is_in_place => self.runtime.write(target, &name, Some(value)),
                Some(value) => copied.push((name, value)),
                None => {}
            }
        }
        Some(if is_in_place { target.clone() } else { self.runtime.new_map(copied) })
    }

    /// What an entry becomes, if it changes. `merge` fills in what is empty, and `mergeOverwrite` replaces anything.
    fn merged_entry(&mut self, old: Value<'a>, new: Value<'a>) -> Option<Value<'a>> {
        if old.is_map() && new.is_map() {
            self.depth += 1;
            let merged = self.merge(&old, &new);
            self.depth -= 1;
            return merged.or_else(|| Some(self.unknown_from(&old, &new)));
        }
        let may_both_be_maps = [&old, &new].iter().all(|it| it.is_map() || it.kind().is_none());
        match self.runtime.truth(&old) {
            _ if may_both_be_maps => Some(self.unknown_from(&old, &new)),
            _ if self.overwrites => Some(new),
            _ if new.is_nil() => None,
            Some(true) => None,
            Some(false) => Some(new),
            None => Some(self.unknown_from(&old, &new)),
        }
    }

    fn unknown_from(&mut self, old: &Value<'a>, new: &Value<'a>) -> Value<'a> {
        self.runtime.lose(old);
        self.runtime.lose(new);
        Value::UNKNOWN
    }
}
