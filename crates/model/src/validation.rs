//! Reads the tables of validations that a consumer applies beyond its fields' types.
//!
//! A table has blocks. `[Name]` begins one, and several names may share it. Each line is `PATH DEMAND`, perhaps with
//! `if CONDITION...` after it. A path has keys joined by `/`, with `*` for every child and a number for one item, and
//! `.` is the block's own value. A line that is indented goes on with the one above. The blocks below the line
//! `[Stand-ins]` say what a custom resource's CRD would, and count only where that is not at hand.
//!
//! | Demand | Meaning |
//! | --- | --- |
//! | `-> Name` | What is there also follows that block, which stands further up |
//! | `needs KEY...` | The mapping has at least one of these, and not empty. An absent mapping has none. |
//! | `has PATH...` | One of these is there, even if it is empty |
//! | `at-most-one KEY...` | The mapping has no two of these |
//! | `forbidden` | Nothing is there |
//! | `is LANGUAGE`, `key-is LANGUAGE` | The text, or its key, is in this [`Language`] |
//! | `in WORD...` | The text is empty or one of these |
//! | `between MIN MAX`, `at-least MIN` | The number or quantity lies in this range |
//! | `max-items COUNT` | The list has at most so many items |
//! | `not-above PATH` | The number or quantity is at most the one there. A `*` stands for the same key in both paths. |
//! | `unique KEY...` | No two items of the list agree in all these keys. `KEY=VALUE` gives a default, and `.` is the item. |
//! | `among PATH...` | The text is one of those there |
//! | `selects PATH` | The mapping there has every entry of this one |
//!
//! A condition is `PATH` (something is there), `PATH=A|B` or `PATH!=A|B`, where `-` stands for nothing being there.
//! With a `*` in its path, it holds if it does for any child. A value `*A` stands for any that ends in `A`.
//!
//! The consumer rejects what breaks a demand. An `is` or `unique` line that ends in `or-else WORDS...` is different: the
//! consumer accepts the value, and the words say what goes wrong later.
//!
//! Blocks that have the same name add up, and `[GROUP KIND]` adds to each `[GROUP/VERSION KIND]`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_languages::Language;

use super::key_filter::KeyFilter;

type Word = &'static str;

/// The demands on one value, and the way to those on its children. Two are equal if they are the same one.
#[derive(Clone, Default)]
pub struct Validation {
    pub demands: Vec<Arc<Demand>>,
    children: Vec<(Word, Arc<Self>)>,
}

#[derive(Clone, Debug)]
pub struct Demand {
    /// It stands in for a CRD.
    pub is_stand_in: bool,
    pub path: Word,
    pub requirement: Requirement,
    pub conditions: Vec<Condition>,
    /// What goes wrong with a value that breaks it, if the consumer accepts such a value.
    pub or_else: Option<String>,
    /// It can only be broken by a value that has one of these keys. `None` if any value can break it.
    pub trigger: Option<KeyFilter>,
}

#[derive(Clone, Debug)]
pub enum Requirement {
    Needs(Vec<Word>),
    Has(Vec<Word>),
    AtMostOne(Vec<Word>),
    Forbidden,
    Is(&'static Language),
    KeyIs(&'static Language),
    In(Vec<Word>),
    Between(f64, f64),
    MaxItems(usize),
    NotAbove(Word),
    Unique(Vec<Word>),
    Among(Vec<Word>),
    Selects(Word),
}

#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub path: Word,
    /// Joined by `|`.
    pub values: Word,
    pub is_negated: bool,
}

impl Condition {
    pub fn lists(&self, value: &str) -> bool {
        let fits = |listed: &str| match listed.strip_prefix('*') {
            Some(ending) if !ending.is_empty() => value.ends_with(ending),
            _ => listed == value,
        };
        self.values.split('|').any(fits)
    }
}

/// In a condition, the value of what is not there.
pub const ABSENT: &str = "-";

impl Validation {
    /// The demands on the value under a key, or on an item if there is no key.
    pub fn child(&self, key: Option<&str>) -> Option<&Self> {
        let found = self.children.iter().find(|(name, _)| *name == "*" || Some(*name) == key);
        found.map(|(_, child)| &**child)
    }

    fn link(&mut self, path: Word, block: &Arc<Self>) {
        if path == "." {
            // Two blocks of one name may both take in a third.
            for demand in &block.demands {
                if !self.demands.iter().any(|own| Arc::ptr_eq(own, demand)) {
                    self.demands.push(demand.clone());
                }
            }
            for (key, child) in &block.children {
                self.link(key, child);
            }
            return;
        }
        let (key, rest) = first_step(path);
        match self.children.iter_mut().find(|(name, _)| *name == key) {
            Some((_, child)) => Arc::make_mut(child).link(rest, block),
            None if rest == "." => self.children.push((key, block.clone())),
            None => {
                let mut child = Self::default();
                child.link(rest, block);
                self.children.push((key, Arc::new(child)));
            }
        }
    }
}

/// The blocks of a table, by name.
pub struct Validations(FxHashMap<Word, Arc<Validation>>);

impl Validations {
    /// Reads a table that is built in, so a malformed line is a bug.
    pub fn parse(table: &'static str) -> Self {
        let mut blocks = Self(FxHashMap::default());
        let mut is_stand_in = false;
        for block in table.split("\n[").skip(1) {
            let (names, body) = block.split_once(']').expect("a block's names end with a bracket");
            is_stand_in |= names == "Stand-ins";
            let mut validation = Validation::default();
            for words in lines_of_words(body) {
                match words[..] {
                    [path, "->", name] => validation.link(path, &blocks.0[name]),
                    _ => validation
                        .demands
                        .push(demand(&words, is_stand_in).unwrap_or_else(|| panic!("malformed: {words:?}")).into()),
                }
            }
            let validation = Arc::new(validation);
            for name in names.split(',') {
                let add = |earlier: &mut Arc<Validation>| Arc::make_mut(earlier).link(".", &validation);
                blocks.0.entry(name.trim()).and_modify(add).or_insert_with(|| validation.clone());
            }
        }
        blocks.add_versionless_blocks();
        blocks
    }

    /// Adds what `[GROUP KIND]` demands to each `[GROUP/VERSION KIND]`.
    fn add_versionless_blocks(&mut self) {
        let all = self.0.clone();
        for (name, block) in &mut self.0 {
            if let Some((group, version_and_kind)) = name.split_once('/')
                && let Some((_, kind)) = version_and_kind.split_once(' ')
                && let Some(common) = all.get(&*format!("{group} {kind}"))
            {
                Arc::make_mut(block).link(".", common);
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&Validation> {
        self.0.get(name).map(|block| &**block)
    }
}

fn lines_of_words(body: Word) -> Vec<Vec<Word>> {
    let mut lines: Vec<Vec<Word>> = Vec::new();
    for line in body.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
        match lines.last_mut() {
            Some(above) if line.starts_with(' ') => above.extend(line.split_ascii_whitespace()),
            _ => lines.push(line.split_ascii_whitespace().collect()),
        }
    }
    lines
}

fn demand(words: &[Word], is_stand_in: bool) -> Option<Demand> {
    let (words, or_else) = match words.iter().position(|word| *word == "or-else") {
        Some(at) => (&words[..at], Some(words[at + 1..].join(" "))),
        None => (words, None),
    };
    let mut parts = words.split(|word| *word == "if");
    let [path, name, arguments @ ..] = parts.next()? else { return None };
    let requirement = match (*name, arguments) {
        ("needs", [_, ..]) => Requirement::Needs(arguments.to_vec()),
        ("has", [_, ..]) => Requirement::Has(arguments.to_vec()),
        ("at-most-one", [_, _, ..]) => Requirement::AtMostOne(arguments.to_vec()),
        ("forbidden", []) => Requirement::Forbidden,
        ("is", [name]) => Requirement::Is(Language::named(name)?),
        ("key-is", [name]) => Requirement::KeyIs(Language::named(name)?),
        ("in", [_, ..]) => Requirement::In(arguments.to_vec()),
        ("between", [min, max]) => Requirement::Between(min.parse().ok()?, max.parse().ok()?),
        ("at-least", [min]) => Requirement::Between(min.parse().ok()?, f64::INFINITY),
        ("max-items", [count]) => Requirement::MaxItems(count.parse().ok()?),
        ("not-above", [other]) => Requirement::NotAbove(other),
        ("unique", [_, ..]) => Requirement::Unique(arguments.to_vec()),
        ("among", [_, ..]) => Requirement::Among(arguments.to_vec()),
        ("selects", [labels]) => Requirement::Selects(labels),
        _ => return None,
    };
    let conditions: Vec<Condition> = parts.flatten().copied().map(condition).collect();
    Some(Demand {
        path,
        trigger: trigger(path, &requirement, &conditions),
        requirement,
        conditions,
        or_else,
        is_stand_in,
    })
}

fn trigger(path: Word, requirement: &Requirement, conditions: &[Condition]) -> Option<KeyFilter> {
    let first_key = |path: Word| Some(first_step(path).0).filter(|key| !matches!(*key, "." | "*"));
    let is_broken_by_absence = matches!(requirement, Requirement::Needs(_) | Requirement::Has(_));
    let needs_presence = |condition: &&Condition| condition.is_negated == condition.lists(ABSENT);
    let of_path = if !is_broken_by_absence || path.contains('*') { first_key(path) } else { None };
    let of_condition = || conditions.iter().filter(needs_presence).find_map(|condition| first_key(condition.path));
    match (of_path.or_else(of_condition), requirement) {
        (Some(key), _) => Some(KeyFilter::of_names([key])),
        (None, Requirement::AtMostOne(keys)) if path == "." => Some(KeyFilter::of_names(keys.iter().copied())),
        (None, _) => None,
    }
}

/// A path's first key, and the rest of it.
pub fn first_step(path: &str) -> (&str, &str) {
    // Paths are so short that this is several times quicker than `split_once`.
    path.bytes().position(|byte| byte == b'/').map_or((path, "."), |slash| (&path[..slash], &path[slash + 1..]))
}

fn condition(word: Word) -> Condition {
    match (word.split_once("!="), word.split_once('=')) {
        (Some((path, values)), _) => Condition { path, values, is_negated: true },
        (None, Some((path, values))) => Condition { path, values, is_negated: false },
        (None, None) => Condition { path: word, values: ABSENT, is_negated: true },
    }
}

impl PartialEq for Validation {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Validation {}

impl Hash for Validation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl fmt::Debug for Validation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(&self.demands).finish()
    }
}
