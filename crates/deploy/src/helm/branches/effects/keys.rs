//! Which keys of its values a chart reads.
//!
//! Not every branch is rendered, so a key counts as unread only if the chart's text does not name it either.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;
use yamlens_consumers::chart::dependencies::{Dependencies, missing_keys};
use yamlens_consumers::chart::layout::{CHART_FILE, VALUES_FILE};
use yamlens_gotemplate::ValueId;
use yamlens_model::value::Value;
use yamlens_workspace::{Lookup, Query};

use super::baseline::{Baseline, BaselineOf};
use crate::helm::branches::instances::{Route, Standalone};
use crate::helm::inputs::VALUES;
use crate::helm::templates::Templates;

/// In each method, `keys` lead from the top of the values to a mapping.
pub struct ChartKeys<'a> {
    chart: &'a Path,
    mentions: Arc<Mentions>,
    lookup: &'a Lookup<'a>,
}

impl<'a> ChartKeys<'a> {
    pub fn of(chart: &'a Path, lookup: &'a Lookup<'a>) -> Self {
        Self { chart, mentions: lookup.get(&MentionsIn(chart.into())), lookup }
    }

    pub fn has_all_dependencies(&self) -> bool {
        !self.mentions.lacks_dependency
    }

    /// With those of its subcharts.
    pub fn defaults(&self) -> Arc<Value> {
        self.lookup.get(&Standalone(self.chart.into())).inputs.values.clone()
    }

    /// The names that the chart's text may mean for keys of a mapping.
    pub fn names_under(&self, keys: &[String]) -> impl Iterator<Item = &str> {
        let qualifiers = self.qualifiers(keys);
        let is_meant = move |found: &BTreeSet<String>| qualifiers.iter().any(|qualifier| found.contains(qualifier));
        self.mentions.qualifiers.iter().filter(move |(_, found)| is_meant(found)).map(|(name, _)| name.as_str())
    }

    pub fn may_be_named(&self, keys: &[String], name: &str) -> bool {
        let is_meant = |found: &BTreeSet<String>| self.qualifiers(keys).iter().any(|it| found.contains(it));
        !name.chars().all(is_name_character) || self.mentions.qualifiers.get(name).is_some_and(is_meant)
    }

    pub fn is_read(&self, keys: &[String], name: &str) -> bool {
        self.any_view(keys, |baseline, ids| baseline.readers.is_read(ids[ids.len() - 1].entry(name)))
    }

    /// Whether it is neither read, nor in a mapping that is used as a whole or that goes where it cannot be followed.
    pub fn is_unread(&self, keys: &[String], name: &str) -> bool {
        let has_unseen_templates = self.mentions.lacks_dependency;
        let may_be_read = |baseline: &Baseline, ids: &[ValueId]| {
            let mapping = ids[ids.len() - 1];
            // Most charts hand all their values to `tpl` somewhere, which reads only what a text names.
            let is_lost = ids.iter().skip(usize::from(!has_unseen_templates)).any(|id| baseline.lost.contains_key(id));
            let is_unfollowed = ids.iter().chain([&mapping.entry(name)]).any(|id| baseline.unfollowed.contains(id));
            is_lost || is_unfollowed || baseline.readers.is_read(mapping.shape())
        };
        !self.is_read(keys, name) && !self.any_view(keys, may_be_read)
    }

    /// Asks the chart, and each subchart that the keys lead into. Each has its own ids for the way to the mapping.
    fn any_view(&self, keys: &[String], holds: impl Fn(&Baseline, &[ValueId]) -> bool) -> bool {
        self.routes(keys).into_iter().any(|route| {
            let mut ids = vec![ValueId::root(VALUES)];
            keys[route.len()..].iter().for_each(|key| ids.push(ids[ids.len() - 1].entry(key)));
            let baseline = self.lookup.get(&BaselineOf(self.chart.into(), route));
            Option::as_ref(&baseline).is_some_and(|baseline| holds(baseline, &ids))
        })
    }

    /// The chart's own route, and those of the subcharts that the keys lead into.
    fn routes(&self, keys: &[String]) -> Vec<Route> {
        let (mut routes, mut folder) = (vec![Route::new()], Arc::<Path>::from(self.chart));
        for key in keys {
            let dependencies = Dependencies::of(&folder, self.lookup);
            let Some(index) = dependencies.position(key) else { break };
            folder = dependencies.all[index].folder.clone();
            routes.push([&routes[routes.len() - 1][..], &[index]].concat());
        }
        routes
    }

    /// What may stand before a name that means a key of this mapping.
    fn qualifiers(&self, keys: &[String]) -> Vec<String> {
        let is_top_of_chart = self.routes(keys).len() > keys.len();
        let top = is_top_of_chart.then(|| VALUES.to_owned());
        [String::new()].into_iter().chain(keys.last().cloned()).chain(top).collect()
    }
}

/// Each name that stands after a dot or a quote in a chart or its subcharts, with the names that stand before it.
/// `.Values.image.tag` has `image` before `tag`, and `$image.tag` has the empty name, which may mean any mapping.
struct Mentions {
    qualifiers: BTreeMap<String, BTreeSet<String>>,
    lacks_dependency: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct MentionsIn(PathBuf);

impl Query for MentionsIn {
    type Value = Mentions;

    fn compute(&self, lookup: &Lookup<'_>) -> Mentions {
        let mut mentions =
            Mentions { qualifiers: BTreeMap::new(), lacks_dependency: !missing_keys(&self.0, lookup).is_empty() };
        let templates = Templates::of(&self.0, lookup);
        for template in templates.manifests.iter().chain(&templates.others) {
            let text = template.text.as_bytes();
            let mut starts = memmem::find_iter(text, "{{").peekable();
            while let Some(start) = starts.next() {
                let limit = starts.peek().copied().unwrap_or(text.len());
                let end = memchr::memrchr(b'}', &text[start..limit]).map_or(limit, |length| start + length);
                mentions.add(&template.text[start..end]);
            }
        }
        for name in [CHART_FILE, VALUES_FILE, "requirements.yaml"] {
            mentions.add(&lookup.read(&self.0.join(name)).unwrap_or_default());
        }
        for dependency in &Dependencies::of(&self.0, lookup).all {
            let inner = lookup.get(&Self(dependency.folder.to_path_buf()));
            mentions.lacks_dependency |= inner.lacks_dependency;
            for (name, qualifiers) in &inner.qualifiers {
                mentions.qualifiers.entry(name.clone()).or_default().extend(qualifiers.iter().cloned());
            }
        }
        mentions
    }
}

impl Mentions {
    fn add(&mut self, text: &str) {
        for (at, mark) in text.match_indices(['.', '"']) {
            let name = text[at + 1..].split(|c| !is_name_character(c)).next().unwrap_or_default();
            if name.is_empty() {
                continue;
            }
            let before = text[..at].trim_end_matches(is_name_character);
            let qualifier = if mark == "." && !before.ends_with('$') { &text[before.len()..at] } else { "" };
            self.qualifiers.entry(name.into()).or_default().insert(qualifier.into());
        }
    }
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '-'
}
