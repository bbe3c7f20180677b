//! The keys of a values file, with their defaults and descriptions.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;
use yamlens_consumers::chart::dependencies::Dependencies;
use yamlens_consumers::chart::layout::{SCHEMA_FILE, VALUES_FILE};
use yamlens_consumers::schemas::{self, Schema};
use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::{File, parse_once};
use yamlens_model::merge;
use yamlens_model::value::Content;
use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node, Source};
use yamlens_workspace::{Lookup, Query};

use super::{Key, ValuePath, comments};
use crate::fields::Facts;

/// How many items of a list stand for all of them.
const MAX_ALTERNATIVES: usize = 32;

pub(crate) struct ValuesFile {
    pub path: PathBuf,
    text: String,
    source: Source,
    parameters: FxHashMap<String, String>,
}

pub(crate) struct Entry<'a> {
    pub name: Cow<'a, str>,
    pub key: Node<'a>,
    value: Node<'a>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ParsedValues(PathBuf);

impl Query for ParsedValues {
    type Value = ValuesFile;

    fn compute(&self, lookup: &Lookup<'_>) -> ValuesFile {
        let text = lookup.read(&self.0).unwrap_or_default();
        ValuesFile { path: self.0.clone(), source: parse_once(&text), parameters: comments::parameters(&text), text }
    }
}

impl ValuesFile {
    /// One that is missing is empty.
    pub(crate) fn at(path: PathBuf, lookup: &Lookup<'_>) -> Arc<Self> {
        lookup.get(&ParsedValues(path))
    }

    pub(crate) fn of_chart(chart: &Path, lookup: &Lookup<'_>) -> Arc<Self> {
        Self::at(chart.join(VALUES_FILE), lookup)
    }

    /// The entries directly under a path. Of those with one name, the one that counts is given.
    pub(crate) fn entries_under(&self, keys: &[Key]) -> Vec<Entry<'_>> {
        let mut seen = FxHashSet::default();
        let mut entries: Vec<Entry<'_>> = self.nodes_at(keys).into_iter().flat_map(entries_of).collect();
        entries.retain(|entry| seen.insert(entry.name.clone()));
        entries
    }

    /// The entries that a path may lead to.
    pub(crate) fn entries_at(&self, keys: &[Key]) -> Vec<Entry<'_>> {
        let Some((Key::Named(name), above)) = keys.split_last() else { return Vec::new() };
        let named = |mapping| entries_of(mapping).find(|entry| entry.name == **name);
        self.nodes_at(above).into_iter().filter_map(named).collect()
    }

    fn nodes_at(&self, keys: &[Key]) -> Vec<Node<'_>> {
        keys.iter().fold(self.source.roots().take(MAX_ALTERNATIVES).collect(), |collections, key| {
            let mut below = Vec::new();
            for collection in collections {
                match key.name() {
                    Some(name) => below.extend(entries_of(collection).find(|it| it.name == name).map(|it| it.value)),
                    None => below.extend(collection.children().take(MAX_ALTERNATIVES).map(|child| child.value)),
                }
            }
            below.into_iter().filter_map(Node::resolved).take(MAX_ALTERNATIVES).collect()
        })
    }

    /// `above` is the path of the entry's mapping.
    pub(crate) fn facts(&self, entry: &Entry<'_>, above: &[Key]) -> Facts {
        let (accepts, default) = match entry.value.resolved().map(|node| (node, node.kind())) {
            Some((_, Kind::Mapping)) => (Some(Accepts::MAPPING), None),
            Some((_, Kind::Sequence)) => (Some(Accepts::SEQUENCE), None),
            Some((node, Kind::Scalar(style))) => match Content::of_scalar(node, style, Reader::Kubectl) {
                Content::Bool(truth) => (Some(Accepts::BOOLEAN), Some(Json::from(truth))),
                Content::Number(number) => (Some(Accepts::NUMBER), Some(json_number(number))),
                Content::Text(text) => (Some(Accepts::STRING), Some(Json::from(&*text))),
                _ => (None, None),
            },
            _ => (None, None),
        };
        let parameter = || {
            let names = above.iter().map(Key::name).chain([Some(&*entry.name)]);
            self.parameters.get(&names.collect::<Option<Vec<&str>>>()?.join(".")).cloned()
        };
        Facts {
            expectation: accepts.map(|accepts| Expectation::new(accepts, Otherwise::Converted)),
            default,
            description: parameter().or_else(|| comments::around(entry.key, entry.value, &self.text)),
            ..Facts::default()
        }
    }

    /// Counts from 1.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        let rope = self.source.rope();
        rope.byte_to_line(offset.min(rope.len_bytes())) + 1
    }
}

fn json_number(number: f64) -> Json {
    if number.fract() == 0.0 && number.abs() < 1e18 { (number as i64).into() } else { number.into() }
}

fn entries_of(mapping: Node<'_>) -> impl Iterator<Item = Entry<'_>> {
    let entries = merge::entries(mapping, Reader::Kubectl.merge_order()).into_iter();
    entries.filter_map(|entry| Some(Entry { name: entry.key.resolved()?.text(), key: entry.key, value: entry.value }))
}

impl ValuePath {
    /// The wanted entries under it that a chart's schema or defaults have.
    pub(crate) fn entries(&self, file: File<'_>, is_wanted: impl Fn(&str) -> bool) -> BTreeMap<String, Facts> {
        let mut entries: BTreeMap<String, Facts> = BTreeMap::new();
        for path in self.in_all_charts(file.lookup) {
            for (name, facts) in declared_under(&path, file).into_iter().filter(|(name, _)| is_wanted(name)) {
                entries.entry(name).or_insert(facts);
            }
            let defaults = ValuesFile::of_chart(&path.chart, file.lookup);
            for entry in defaults.entries_under(&path.keys).iter().filter(|entry| is_wanted(&entry.name)) {
                entries.entry(entry.name.to_string()).or_default().fill_from(defaults.facts(entry, &path.keys));
            }
            path.add_subchart_keys(&mut entries, file.lookup);
        }
        entries
    }

    /// At the top of a chart's values, each subchart has a mapping, whether or not it is written.
    pub(crate) fn add_subchart_keys(&self, entries: &mut BTreeMap<String, Facts>, lookup: &Lookup<'_>) {
        for dependency in Dependencies::of(&self.chart, lookup).all.iter().filter(|_| self.keys.is_empty()) {
            let facts = entries.entry(dependency.name.to_string()).or_default();
            facts.expectation.get_or_insert(Expectation::new(Accepts::MAPPING, Otherwise::Converted));
        }
    }

    /// What the schemas of the chart, or of those around it, say of the value.
    pub(crate) fn declared_facts(&self, file: File<'_>) -> Option<Facts> {
        self.in_all_charts(file.lookup).into_iter().find_map(|mut path| {
            let key = path.keys.pop()?;
            let holder = declared_field(&path, file)?;
            let named = Facts::of_properties(&holder).into_iter().find(|(name, _)| Some(&**name) == key.name());
            match named {
                // Helm does not apply a schema's defaults.
                Some((_, facts)) => Some(Facts { default: None, ..facts }),
                None => Some(Facts::of_field(&child_of(&holder, &key)?)),
            }
        })
    }

    /// What the defaults of the chart, or of those around it, say of the value.
    pub(crate) fn facts(&self, lookup: &Lookup<'_>) -> Facts {
        let mut facts = Facts::default();
        for path in self.in_all_charts(lookup) {
            let defaults = ValuesFile::of_chart(&path.chart, lookup);
            if let Some(entry) = defaults.entries_at(&path.keys).first() {
                facts.fill_from(defaults.facts(entry, &path.keys[..path.keys.len() - 1]));
            }
        }
        facts
    }
}

/// The entries that the chart's values.schema.json names under a path.
pub(crate) fn declared_under(path: &ValuePath, file: File<'_>) -> Vec<(String, Facts)> {
    declared_field(path, file).iter().flat_map(Facts::of_properties).collect()
}

fn declared_field(path: &ValuePath, file: File<'_>) -> Option<Field> {
    if !file.lookup.exists(&path.chart.join(SCHEMA_FILE)) {
        return None;
    }
    let Schema::Loaded(top) = schemas::load(SCHEMA_FILE, Some(&path.chart), file) else { return None };
    path.keys.iter().try_fold(top, |field, key| child_of(&field, key))
}

fn child_of(field: &Field, key: &Key) -> Option<Field> {
    match key.name() {
        Some(name) => field.child(name).known(),
        None => field.item(0).or_else(|| field.property("")),
    }
}

impl Facts {
    /// Takes from a chart's defaults, or from the field that a value lands in, what is not yet known.
    pub(crate) fn fill_from(&mut self, defaults: Self) {
        self.expectation = self.expectation.or(defaults.expectation);
        if self.values.is_empty() {
            self.values = defaults.values;
        }
        self.default = self.default.take().or(defaults.default);
        self.description = self.description.take().or(defaults.description);
    }
}
