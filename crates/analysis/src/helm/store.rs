//! A template's way to the values. It notes what is read, hides what is in doubt, and limits the work.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::datum::{Children, Collection, Data, Datum};
use super::setting::{Content, Setting};
use super::text::{Source, Text, Way};
use super::values::{Key, RELEASE_NAME, Values};

/// The steps that all the passes over one template may take. A step is a term, an item, or a few bytes of text.
const MOST_STEPS: usize = 400_000;
const BYTES_PER_STEP: usize = 64;
const MOST_NESTED_COLLECTIONS: usize = 32;

pub(super) struct Store<'a> {
    values: &'a Values,
    pub read: FxHashSet<Key>,
    /// The strings whose very letters have made a difference.
    pub inspected: FxHashSet<Key>,
    /// Values that would have to be different for the present branch to be taken.
    pub doubted: FxHashSet<Key>,
    /// What `set`, `merge` and their like have written to.
    pub overwritten: FxHashSet<Key>,
    steps: usize,
}

impl<'a> Store<'a> {
    pub(super) fn new(values: &'a Values) -> Self {
        let (read, inspected, doubted, overwritten) = Default::default();
        Self { values, read, inspected, doubted, overwritten, steps: 0 }
    }

    /// `None` once the limit is passed.
    pub(super) fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.saturating_add(steps);
        (self.steps <= MOST_STEPS).then_some(())
    }

    pub(super) fn spend_bytes(&mut self, bytes: usize) -> Option<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    pub(super) fn spend_on(&mut self, text: &Text<'_>) -> Option<()> {
        self.spend(text.string.len() / BYTES_PER_STEP + text.marks.len() / 4)
    }

    /// What `$` stands for. The release is the one that `helm template` assumes.
    pub(super) fn top(&mut self) -> Datum<'a> {
        let named = |(name, value): (&str, Datum<'a>)| (name.into(), value);
        let release = [
            ("Name", Text::new(RELEASE_NAME).into()),
            ("Namespace", Text::new("default").into()),
            ("Service", Text::new("Helm").into()),
            ("Revision", Data::Int(1).into()),
            ("IsInstall", Data::Bool(true).into()),
            ("IsUpgrade", Data::Bool(false).into()),
        ];
        let known = [
            ("Values", self.root(Key::VALUES)),
            ("Chart", self.root(Key::CHART)),
            ("Release", self.map(release.map(named).into())),
        ];
        let unknown = ["Capabilities", "Files", "Subcharts", "Template"].map(|name| (name, Datum::UNKNOWN));
        self.map(known.into_iter().chain(unknown).map(named).collect())
    }

    fn root(&mut self, key: Key) -> Datum<'a> {
        self.load(self.values.get(key), key)
    }

    fn load(&mut self, setting: Option<&'a Setting>, key: Key) -> Datum<'a> {
        self.read.insert(key);
        let data = setting.map_or(Data::Nil, |setting| match &setting.content {
            Content::Unknown => Data::Unknown,
            Content::Null => Data::Nil,
            Content::Bool(truth) => Data::Bool(*truth),
            Content::Number(number) => Data::Float(*number),
            Content::Text(text) if self.spend_bytes(text.len()).is_none() => Data::Unknown,
            Content::Text(text) => Data::Text(Rc::new(Text::new(&**text).of_value(Some(key), Way::Printed))),
            Content::List(_) | Content::Map(_) => Data::Stored(setting, key),
        });
        self.vetted(Datum { data, origin: Some(key), derived: false })
    }

    pub(super) fn inspect(&mut self, datum: &Datum<'a>) {
        let marks = datum.as_text().into_iter().flat_map(|text| &text.marks);
        self.spend(marks.clone().count() / 4);
        let sources = marks.filter_map(|mark| if let Source::Value(key, _) = mark.source { Some(key) } else { None });
        self.inspected.extend(sources.chain(datum.origin));
    }

    /// The datum, unless it is in doubt or was overwritten.
    pub(super) fn vetted(&self, datum: Datum<'a>) -> Datum<'a> {
        let is_stale = |key: Key| self.doubted.contains(&key) || self.overwritten.contains(&key);
        if datum.origin.into_iter().chain(datum.key()).any(is_stale) { datum.forgotten() } else { datum }
    }

    pub(super) fn field(&mut self, map: &Datum<'a>, name: &str) -> Datum<'a> {
        let key = map.key().filter(|key| map.is_map() && !self.overwritten.contains(key)).map(|key| key.child(name));
        match (&map.data, key) {
            (_, Some(key)) if self.overwritten.contains(&key) => Datum::UNKNOWN,
            (Data::Stored(setting, parent), Some(key)) => match setting.get(name) {
                None if *parent == Key::CHART => Datum::UNKNOWN,
                None if *parent == Key::VALUES && name == "AsMap" => map.clone(),
                found => self.load(found.map(|found| &**found), key),
            },
            (Data::Built(built), Some(_)) => match built.children.binary_search_by(|(other, _)| (**other).cmp(name)) {
                Ok(index) => self.vetted(built.children[index].1.clone()),
                Err(_) => Data::Nil.into(),
            },
            _ => Datum::UNKNOWN,
        }
    }

    /// Whether a mapping has this entry, even if it is null.
    pub(super) fn holds(&self, map: &Datum<'a>, name: &str) -> bool {
        match &map.data {
            Data::Stored(setting, _) => setting.get(name).is_some(),
            Data::Built(built) => built.children.binary_search_by(|(other, _)| (**other).cmp(name)).is_ok(),
            _ => false,
        }
    }

    fn is_intact(&self, key: Key) -> bool {
        !self.overwritten.contains(&key) && !self.overwritten.contains(&key.shape())
    }

    pub(super) fn children(&mut self, collection: &Datum<'a>) -> Option<Children<'a>> {
        let key = collection.key().filter(|key| self.is_intact(*key))?;
        self.spend(0)?;
        let children: Children<'a> = match &collection.data {
            Data::Stored(setting, _) => {
                self.read.insert(key.shape());
                let items = setting.items().iter().enumerate().map(|(index, item)| (None, item, key.child(index)));
                let entries = setting.entries().into_iter().flatten();
                let all = items.chain(entries.map(|(name, value)| (Some(name), value, key.child(&**name))));
                let loaded = all.map(|(name, value, key)| (name, self.load(Some(value), key)));
                let kept = loaded.filter(|(name, value)| name.is_none() || !value.is_nil());
                kept.map(|(name, value)| (name.cloned().unwrap_or_default(), value)).collect()
            }
            Data::Built(built) => {
                built.children.iter().map(|(name, value)| (name.clone(), self.vetted(value.clone()))).collect()
            }
            _ => return None,
        };
        self.spend(children.len()).map(|()| children)
    }

    /// Whether `if` takes it for true.
    pub(super) fn truth(&self, datum: &Datum<'a>) -> Option<bool> {
        match &datum.data {
            Data::Unknown => None,
            Data::Nil => Some(false),
            Data::Bool(truth) => Some(*truth),
            Data::Int(number) => Some(*number != 0),
            Data::Float(number) => Some(*number != 0.0),
            Data::Text(_) => datum.as_str().map(|text| !text.is_empty()),
            Data::Stored(setting, key) => setting.is_filled().filter(|_| self.is_intact(*key)),
            Data::Built(built) => self.is_intact(built.key).then(|| !built.children.is_empty()),
        }
    }

    pub(super) fn list(&mut self, items: impl IntoIterator<Item = Datum<'a>>) -> Datum<'a> {
        self.build(true, items.into_iter().map(|item| (Default::default(), item)).collect())
    }

    /// Of entries with one name, the last counts.
    pub(super) fn map(&mut self, mut entries: Children<'a>) -> Datum<'a> {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        self.build(false, entries)
    }

    fn build(&mut self, is_list: bool, children: Children<'a>) -> Datum<'a> {
        let depths =
            children.iter().map(|(_, child)| if let Data::Built(built) = &child.data { built.depth } else { 0 });
        let depth = 1 + depths.max().unwrap_or(0);
        if depth > MOST_NESTED_COLLECTIONS || self.spend(1 + children.len()).is_none() {
            return Datum::UNKNOWN;
        }
        Data::Built(Rc::new(Collection { key: Key::BUILT.child(self.steps), is_list, children, depth })).into()
    }
}
