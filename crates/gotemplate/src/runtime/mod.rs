//! An evaluation's way to values. It notes what is read, hides what is in doubt, and limits the work.

mod audit;
mod host;
mod writes;

use std::rc::Rc;
use std::sync::Arc;

use regex_lite::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

pub use audit::Audit;
pub use host::Host;

use self::writes::Writes;
use crate::failure::FailureKind;
use crate::id::ValueId;
use crate::input::{Input, InputKind};
use crate::reads::{Reads, Selector};
use crate::text::{Output, Text};
use crate::value::{Children, Collection, Data, INT64, STRING_MAP, Value};

/// The steps that all the passes over one template may take. A step is a term, an item, or a few bytes of text.
const MAX_STEPS: usize = 400_000;
/// In an exact execution, the steps for one template and for all of them.
const MAX_EXACT_STEPS: usize = 2_000_000;
const MAX_STEPS_OF_EXECUTION: usize = 10_000_000;
/// A text that is past either of these uses up the template's steps.
const MAX_TEXT_BYTES: usize = 16 << 20;
const MAX_MARKS: usize = 1 << 16;
const BYTES_PER_STEP: usize = 64;
const MARKS_PER_STEP: usize = 4;
const STEPS_BETWEEN_CANCELLATION_CHECKS: usize = 4096;
const MAX_NESTED_COLLECTIONS: usize = 64;

pub struct Runtime<'a> {
    pub(crate) host: &'a dyn Host,
    pub(crate) reads: Reads,
    /// Inputs that would have to be different for the present branch to be taken.
    pub(crate) doubted: FxHashSet<ValueId>,
    pub(crate) writes: Writes<'a>,
    /// What `set`, `merge` and their like have changed in a way that is not known.
    pub(crate) overwritten: FxHashSet<ValueId>,
    pub(crate) audit: Option<Audit>,
    /// Why the function that is being called stops Go.
    pub(crate) failure: Option<FailureKind>,
    pub(crate) patterns: FxHashMap<Box<str>, Rc<Regex>>,
    is_exact: bool,
    steps: usize,
    step_limit: usize,
    next_cancellation_check: usize,
}

/// The limit on work. Each `spend` gives `None` once it is passed, so that a function can give up with `?`.
impl Runtime<'_> {
    pub(crate) fn spend(&mut self, steps: usize) -> Option<()> {
        // One request that is far too large must not use up the steps of the templates that come later.
        self.steps += steps.min(self.step_limit.saturating_sub(self.steps) + 1);
        if self.steps >= self.next_cancellation_check {
            self.next_cancellation_check = self.steps.saturating_add(STEPS_BETWEEN_CANCELLATION_CHECKS);
            self.host.stop_if_cancelled();
        }
        self.has_steps_left().then_some(())
    }

    pub fn spend_bytes(&mut self, bytes: usize) -> Option<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    /// Pays for copying a text.
    pub fn spend_on(&mut self, text: &Text<'_>) -> Option<()> {
        if text.string.len() > MAX_TEXT_BYTES || text.marks.len() > MAX_MARKS {
            self.step_limit = 0;
        }
        self.spend(text.string.len() / BYTES_PER_STEP + text.marks.len() / MARKS_PER_STEP)
    }

    pub(crate) fn has_steps_left(&self) -> bool {
        self.steps <= self.step_limit
    }
}

impl<'a> Runtime<'a> {
    pub(crate) fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            reads: Reads::default(),
            doubted: FxHashSet::default(),
            writes: Writes::default(),
            overwritten: FxHashSet::default(),
            audit: None,
            failure: None,
            patterns: FxHashMap::default(),
            is_exact: false,
            steps: 0,
            step_limit: MAX_STEPS,
            next_cancellation_check: STEPS_BETWEEN_CANCELLATION_CHECKS,
        }
    }

    pub(crate) fn exact(host: &'a dyn Host) -> Self {
        Self { is_exact: true, step_limit: MAX_EXACT_STEPS, ..Self::new(host) }
    }

    /// Gives the next template of an exact execution its own steps.
    pub(crate) fn begin_template(&mut self, top: &Value<'a>) {
        self.writes.top = top.collection_id();
        self.allow_more_steps();
    }

    /// The host calls this before it builds the values for a further template.
    pub fn allow_more_steps(&mut self) {
        self.step_limit = MAX_STEPS_OF_EXECUTION.min(self.steps + MAX_EXACT_STEPS);
    }

    /// Whether it serves an [`Execution`](crate::Execution), in which the inputs are just as Go has them.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// Notes that the function that is being called stops Go, and gives it no result.
    pub fn fail<T>(&mut self, kind: FailureKind) -> Option<T> {
        self.failure = Some(kind);
        None
    }

    /// Like [`Self::fail`], for an argument of the right type. `reason` follows "it", as in "is no version".
    pub(crate) fn reject<T>(&mut self, argument: &Value<'a>, reason: &'static str) -> Option<T> {
        self.fail(FailureKind::BadArgument { input: argument.origin, reason })
    }

    /// Whether an [`Audit`] is kept.
    pub fn is_audited(&self) -> bool {
        self.audit.is_some()
    }

    /// The value of a whole input. Paths to what is in it begin with `name`.
    pub fn root(&mut self, name: &str, input: &'a dyn Input) -> Value<'a> {
        let id = ValueId::root(name);
        self.reads.add(id, None, || Selector::Name(name.into()));
        self.load(Some(input), id, 0)
    }

    /// `copy` is the number of the deep copy that it is a part of.
    fn load(&mut self, input: Option<&'a dyn Input>, id: ValueId, copy: usize) -> Value<'a> {
        let data = input.map_or(Data::Nil, |input| match input.kind() {
            InputKind::Unknown => Data::Unknown,
            InputKind::Null => Data::Nil,
            InputKind::Bool(truth) => Data::Bool(truth),
            InputKind::Number(number) => Data::Float(number),
            InputKind::Int64(number) => Data::Int(number),
            InputKind::Text(text) => match self.spend_bytes(text.len()) {
                Some(()) => Text::new(text).made_from(Some(id), Output::Printed).into(),
                None => Data::Unknown,
            },
            InputKind::List | InputKind::Map => Data::Input(input, id, copy),
        });
        let go_type = matches!(data, Data::Int(_)).then_some(INT64);
        self.unless_in_doubt(Value { data, origin: Some(id), is_derived: false, go_type, seems_true: true })
    }

    /// Notes that it matters which words a value is made of.
    pub(crate) fn inspect(&mut self, value: &Value<'a>) {
        let marks = value.as_text().map_or(&[][..], |text| &text.marks);
        self.spend(marks.len() / MARKS_PER_STEP);
        let parts = marks.iter().filter_map(|mark| mark.input()).map(|(id, _)| id);
        for id in parts.chain(value.origin) {
            self.reads.mark_inspected(id);
        }
    }

    /// The value, or an unknown if it is in doubt or was overwritten.
    pub(crate) fn unless_in_doubt(&mut self, value: Value<'a>) -> Value<'a> {
        let is_in_doubt = |id: ValueId| self.doubted.contains(&id) || self.overwritten.contains(&id);
        if value.origin.into_iter().chain(value.collection_id()).any(is_in_doubt) {
            self.lose(&value);
            value.made_unknown()
        } else {
            value
        }
    }

    /// `.name` of a mapping.
    pub fn field(&mut self, map: &Value<'a>, name: &str) -> Value<'a> {
        let Some(map_id) = map.collection_id().filter(|_| map.is_map()) else {
            self.lose(map);
            if self.is_exact && map.is_nil() {
                return Value::derived(Data::Nil, map.origin);
            }
            let origin = map.origin.filter(|_| self.is_exact);
            return Value { seems_true: map.seems_true, ..Value::derived(Data::Unknown, origin) };
        };
        let id = map_id.entry(name);
        if self.overwritten.contains(&map_id) || self.overwritten.contains(&id) {
            self.lose_entry(map, map_id, name);
            return Value::UNKNOWN;
        }
        if let Some(written) = self.writes.changes_to(map).and_then(|changes| changes.get(name)).cloned() {
            return written.map_or(Data::Nil.into(), |value| self.unless_in_doubt(value));
        }
        match &map.data {
            Data::Input(input, _, copy) => {
                self.reads.add(id, Some(map_id), || Selector::Name(name.into()));
                match input.entry(name) {
                    Some(entry) => self.load(Some(entry), id, *copy),
                    None => self.missing_field(map, name).unwrap_or_else(|| self.load(None, id, *copy)),
                }
            }
            Data::Built(built) => match built.entry(name) {
                Some(entry) => self.unless_in_doubt(entry.clone()),
                None => self.missing_field(map, name).unwrap_or(Data::Nil.into()),
            },
            _ => Value::UNKNOWN,
        }
    }

    fn missing_field(&mut self, map: &Value<'a>, name: &str) -> Option<Value<'a>> {
        let host = self.host;
        if map.go_type == Some(STRING_MAP) { Some(Text::new("").into()) } else { host.missing_field(map, name, self) }
    }

    /// Whether a mapping has this entry, even if it is null.
    pub(crate) fn has_entry(&self, map: &Value<'a>, name: &str) -> bool {
        if let Some(written) = self.writes.changes_to(map).and_then(|changes| changes.get(name)) {
            return written.is_some();
        }
        match &map.data {
            Data::Input(input, ..) => input.entry(name).is_some(),
            Data::Built(built) => built.entry(name).is_some(),
            _ => false,
        }
    }

    /// Whether a collection still has the children that it began with.
    fn is_intact(&self, id: ValueId) -> bool {
        !self.overwritten.contains(&id) && !self.overwritten.contains(&id.shape())
    }

    /// What is in a list or a mapping, if that is known.
    pub fn children(&mut self, collection: &Value<'a>) -> Option<Children<'a>> {
        collection.collection_id().filter(|id| self.is_intact(*id) && self.has_steps_left())?;
        let mut children = match &collection.data {
            Data::Input(input, id, copy) => self.load_children(*input, *id, *copy),
            Data::Built(built) => {
                built.children.iter().map(|(name, child)| (name.clone(), self.unless_in_doubt(child.clone()))).collect()
            }
            _ => return None,
        };
        self.apply_changes(collection, &mut children);
        self.spend(children.len())?;
        Some(children)
    }

    fn load_children(&mut self, collection: &'a dyn Input, collection_id: ValueId, copy: usize) -> Children<'a> {
        self.reads.mark_listed(collection_id);
        // An audit has to hold where they are kept, too.
        let drops_null_entries = self.host.drops_null_entries() && self.audit.is_none();
        let mut children = Children::new();
        for (index, (name, child)) in collection.children().into_iter().enumerate() {
            let id = name.map_or_else(|| collection_id.item(index), |name| collection_id.entry(name));
            self.reads.add(id, Some(collection_id), || name.cloned().map_or(Selector::Index(index), Selector::Name));
            let value = self.load(Some(child), id, copy);
            if !(drops_null_entries && name.is_some() && value.is_nil()) {
                children.push((name.cloned().unwrap_or_default(), value));
            }
        }
        children
    }

    /// The names in a mapping. Unlike [`Self::children`], this reads none of its inputs.
    pub fn keys(&mut self, map: &Value<'a>) -> Option<Vec<Arc<str>>> {
        match &map.data {
            Data::Input(input, id, _) if self.is_intact(*id) && self.writes.changes_to(map).is_none() => {
                self.reads.mark_listed(*id);
                let names: Vec<_> = input.children().into_iter().filter_map(|(name, _)| name.cloned()).collect();
                self.spend(names.len()).map(|()| names)
            }
            _ => Some(self.children(map)?.into_iter().map(|(name, _)| name).collect()),
        }
    }

    /// The items of a list.
    pub(crate) fn items(&mut self, list: &Value<'a>) -> Option<Vec<Value<'a>>> {
        let children = self.children(list).filter(|_| list.is_list())?;
        Some(children.into_iter().map(|(_, item)| item).collect())
    }

    /// Whether `if` takes it for true.
    pub(crate) fn truth(&self, value: &Value<'a>) -> Option<bool> {
        match &value.data {
            Data::Unknown => None,
            Data::Nil => Some(false),
            Data::Bool(truth) => Some(*truth),
            Data::Int(number) => Some(*number != 0),
            Data::Float(number) => Some(*number != 0.0),
            Data::Text(text) => text.is_filled(),
            Data::Input(input, id, _) if self.is_exact => {
                self.is_filled(value, *id, input.is_filled().or_else(|| Some(!input.children().is_empty())))
            }
            Data::Input(input, id, _) => self.is_filled(value, *id, input.is_filled()),
            Data::Built(built) => self.is_filled(value, built.id, Some(!built.children.is_empty())),
        }
    }

    /// The truth of a value, or else the better guess at it.
    pub(crate) fn seems_true(&self, value: &Value<'a>) -> bool {
        self.truth(value).unwrap_or_else(|| match &value.data {
            Data::Unknown => value.seems_true,
            Data::Text(text) => !text.string.is_empty(),
            _ => true,
        })
    }

    fn is_filled(&self, collection: &Value<'a>, id: ValueId, at_first: Option<bool>) -> Option<bool> {
        match self.writes.changes_to(collection) {
            _ if !self.is_intact(id) => None,
            Some(changes) if changes.values().any(Option::is_some) => Some(true),
            Some(changes) if self.is_exact => Some(match &collection.data {
                Data::Input(input, ..) => {
                    input.children().iter().any(|(name, _)| name.is_some_and(|it| !changes.contains_key(it)))
                }
                Data::Built(built) => built.children.iter().any(|(name, _)| !changes.contains_key(name)),
                _ => return None,
            }),
            // What was taken out may have been all that it had.
            Some(_) => at_first.filter(|is_filled| !is_filled),
            None => at_first,
        }
    }

    pub fn new_list(&mut self, items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        self.build(true, items.into_iter().map(|item| (Arc::default(), item)).collect())
    }

    /// Of entries with one name, the last counts.
    pub fn new_map(&mut self, mut entries: Children<'a>) -> Value<'a> {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        self.build(false, entries)
    }

    fn build(&mut self, is_list: bool, children: Children<'a>) -> Value<'a> {
        let depth_of = |child: &Value<'a>| if let Data::Built(built) = &child.data { built.depth } else { 0 };
        let depth = 1 + children.iter().map(|(_, child)| depth_of(child)).max().unwrap_or(0);
        if depth > MAX_NESTED_COLLECTIONS || self.spend(1 + children.len()).is_none() {
            return Value::UNKNOWN;
        }
        // Building costs a step, so no other collection is built at the same count.
        let id = ValueId::built(self.steps);
        Data::Built(Rc::new(Collection { id, is_list, children, depth })).into()
    }
}
