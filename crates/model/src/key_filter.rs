//! Tells at once that a mapping lacks a key. Most demands on an object are about keys that it does not have.

use yamlens_syntax::{Kind, Node};

/// A mapping with more keys than this would set most bits anyway.
const MAX_KEYS: usize = 32;

/// A set of keys that may seem to hold more than it does, but never less.
#[derive(Clone, Copy, Debug)]
pub struct KeyFilter(u128);

impl KeyFilter {
    pub const ANY: Self = Self(u128::MAX);

    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().fold(0, |bits, name| bits | bit_of(name)))
    }

    /// Anything but a short mapping whose keys are all words may hold any key.
    pub fn of_mapping(mapping: Node<'_>) -> Self {
        if mapping.kind() != Kind::Mapping {
            return Self::ANY;
        }
        let mut bits = 0;
        for (count, entry) in mapping.children().enumerate() {
            match entry.key.and_then(Node::word) {
                Some(name) if count < MAX_KEYS => bits |= bit_of(name),
                _ => return Self::ANY,
            }
        }
        Self(bits)
    }

    pub fn may_share_a_key(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

fn bit_of(name: &str) -> u128 {
    let byte = |byte: Option<&u8>| byte.copied().map_or(0, usize::from);
    1 << ((name.len() * 31 + byte(name.as_bytes().first()) * 7 + byte(name.as_bytes().last())) % 128)
}
