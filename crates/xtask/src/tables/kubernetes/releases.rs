//! Which releases of Kubernetes have each kind.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) struct Kind {
    group: String,
    version: String,
    pub(super) kind: String,
}

impl Kind {
    pub(super) fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.clone() } else { format!("{}/{}", self.group, self.version) }
    }

    /// Sorts last what is most stable, then newest, then in the core group.
    fn preference(&self) -> (bool, bool, &str, bool, &str) {
        let version = self.version.as_str();
        (!version.contains("alpha"), !version.contains("beta"), version, self.group.is_empty(), &self.group)
    }

    /// 1.16 stopped serving these. They stayed in OpenAPI until 1.18, while a flag could bring them back.
    fn was_turned_off_in_1_16(&self) -> bool {
        let is_ingress = self.kind.starts_with("Ingress");
        (self.group == "apps" && self.version.contains("beta")) || (self.group == "extensions" && !is_ingress)
    }
}

#[derive(Default)]
pub(super) struct Releases {
    /// The name of each kind's definition, and the first and last minor release that has it.
    kinds: BTreeMap<Kind, (String, RangeInclusive<u32>)>,
    oldest: Option<u32>,
    newest: u32,
}

impl Releases {
    /// Notes that a release has a kind. Releases come oldest first.
    pub(super) fn record(&mut self, kind: Kind, definition: &str, minor: u32) {
        let first = self.kinds.get(&kind).map_or(minor, |(_, minors)| *minors.start());
        self.kinds.insert(kind, (definition.to_owned(), first..=minor));
        self.oldest.get_or_insert(minor);
        self.newest = minor;
    }

    /// Each kind with the name of its definition. Of the versions of one kind, the preferred comes last.
    pub(super) fn kinds(&self) -> Vec<(&Kind, &str)> {
        let mut kinds = Vec::from_iter(self.kinds.iter().map(|(kind, (definition, _))| (kind, definition.as_str())));
        kinds.sort_by_key(|(kind, _)| kind.preference());
        kinds
    }

    /// The releases that have a kind as `FIRST..REMOVED`, with unknown ends left out, and then its successor.
    pub(super) fn columns(&self, kind: &Kind) -> Vec<String> {
        let introduced = Some(*self.kinds[kind].1.start()).filter(|first| Some(*first) != self.oldest);
        let removed = self.removed_in(kind);
        let spell = |minor: Option<u32>| minor.map(|minor| minor.to_string()).unwrap_or_default();
        let range = format!("{}..{}", spell(introduced), spell(removed));
        [range].into_iter().chain(removed.and_then(|_| self.successor(kind))).collect()
    }

    fn removed_in(&self, kind: &Kind) -> Option<u32> {
        let last = if kind.was_turned_off_in_1_16() { 15 } else { *self.kinds[kind].1.end() };
        (last < self.newest).then_some(last + 1)
    }

    /// The preferred version of the same kind that the newest release has, in the same group if there is one.
    fn successor(&self, removed: &Kind) -> Option<String> {
        let current = self.kinds.keys().filter(|kind| kind.kind == removed.kind && self.removed_in(kind).is_none());
        current.max_by_key(|kind| (kind.group == removed.group, kind.preference())).map(Kind::api_version)
    }
}
