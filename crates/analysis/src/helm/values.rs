//! All that one chart's templates can read, with a key for each value that outlives edits to other values.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use yamlens_readers::{Reader, Value};

use super::setting::{Content, Setting};

/// The name that `helm template` gives a release.
pub(super) const RELEASE_NAME: &str = "release-name";

/// A hash of the path to a value, whether or not there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Key(u64);

impl Key {
    pub(super) const VALUES: Self = Self(1);
    pub(super) const CHART: Self = Self(2);
    /// Above the collections that templates build.
    pub(super) const BUILT: Self = Self(3);

    pub(super) fn child(self, name: impl Hash) -> Self {
        // Fx alone is close to linear, so paths with the same steps in another order could meet.
        Self(FxBuildHasher.hash_one((self.0 ^ (self.0 >> 29), name)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Stands for which keys, or how many items, a collection has.
    pub(super) fn shape(self) -> Self {
        self.child(())
    }
}

struct Slot {
    setting: Arc<Setting>,
    parent: Option<Key>,
    step: Step,
}

enum Step {
    Name(Arc<str>),
    Index(usize),
}

#[derive(Default)]
pub(super) struct Values {
    slots: FxHashMap<Key, Slot>,
    /// Of each value, and of its likeness, which all plain words share.
    digests: FxHashMap<Key, [u64; 2]>,
}

impl Values {
    pub(super) fn new(values: &Arc<Setting>, chart: &Arc<Setting>) -> Self {
        let mut all = Self::default();
        all.add(Key::VALUES, Slot { setting: values.clone(), parent: None, step: Step::Name("Values".into()) });
        all.add(Key::CHART, Slot { setting: chart.clone(), parent: None, step: Step::Name("Chart".into()) });
        all
    }

    fn add(&mut self, key: Key, slot: Slot) {
        let below = |setting: &Arc<Setting>, step| Slot { setting: setting.clone(), parent: Some(key), step };
        let content = &slot.setting.content;
        let digest = match content {
            Content::Unknown | Content::Null => 0,
            Content::Bool(truth) => u64::from(*truth),
            Content::Number(number) => number.to_bits(),
            Content::Text(text) => FxBuildHasher.hash_one(text),
            Content::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.add(key.child(index), below(item, Step::Index(index)));
                }
                self.digests.insert(key.shape(), [items.len() as u64; 2]);
                u64::from(items.is_empty())
            }
            Content::Map(entries) => {
                for (name, value) in entries {
                    self.add(key.child(&**name), below(value, Step::Name(name.clone())));
                }
                self.digests.insert(key.shape(), [entries.keys().fold(key, Key::child).0; 2]);
                slot.setting.is_filled().map_or(2, u64::from)
            }
        };
        let digest = FxBuildHasher.hash_one((std::mem::discriminant(content), digest));
        self.digests.insert(
            key,
            [digest, if matches!(content, Content::Text(text) if is_plain_word(text)) { 1 } else { digest }],
        );
        self.slots.insert(key, slot);
    }

    pub(super) fn get(&self, key: Key) -> Option<&Setting> {
        self.slots.get(&key).map(|slot| &*slot.setting)
    }

    /// Changes when any of these values or shapes does, but not when one merely moves in its file.
    pub(super) fn digest(&self, keys: &[Key]) -> Key {
        keys.iter().fold(Key::VALUES, |digest, key| digest.child(self.digests.get(key).map(|[exact, _]| exact)))
    }

    /// Like [`Self::digest`], but it stays the same when one plain word replaces another.
    pub(super) fn likeness(&self, keys: &[Key]) -> Key {
        keys.iter().fold(Key::VALUES, |digest, key| digest.child(self.digests.get(key).map(|[_, likeness]| likeness)))
    }

    /// The keys of the values that pass a test, and of all that is inside them.
    pub(super) fn keys_within(&self, is_meant: impl Fn(&Setting) -> bool) -> FxHashSet<Key> {
        let mut waiting: Vec<Key> =
            self.slots.iter().filter(|(_, slot)| is_meant(&slot.setting)).map(|(key, _)| *key).collect();
        let mut keys = FxHashSet::default();
        while let Some(key) = waiting.pop() {
            match self.get(key).map(|setting| &setting.content).filter(|_| keys.insert(key)) {
                Some(Content::List(items)) => waiting.extend((0..items.len()).map(|index| key.child(index))),
                Some(Content::Map(entries)) => waiting.extend(entries.keys().map(|name| key.child(&**name))),
                _ => {}
            }
        }
        keys
    }

    /// ".Values.ports[0].name".
    pub(super) fn name(&self, key: Key) -> String {
        let steps = std::iter::successors(self.slots.get(&key), |slot| self.slots.get(&slot.parent?));
        steps.fold(String::new(), |name, slot| match &slot.step {
            Step::Name(step) => format!(".{step}{name}"),
            Step::Index(index) => format!("[{index}]{name}"),
        })
    }
}

/// Whether a text is a string to kubectl wherever it is printed, after digits too, and is not in the release's name.
fn is_plain_word(text: &str) -> bool {
    let word = text.trim_end_matches('-');
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._/-".contains(&byte))
        && text.bytes().any(|byte| byte.is_ascii_alphabetic())
        && !RELEASE_NAME.contains(word)
        && Reader::Kubectl.read(word) == Value::Str
        && (!word.starts_with(['e', 'E', 'x', 'X', 'o', 'O', 'b', 'B'])
            || Reader::Kubectl.read(&format!("0{word}")) == Value::Str)
}
