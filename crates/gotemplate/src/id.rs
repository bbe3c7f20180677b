//! Names for values that stay the same when other values are edited.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// A hash of the path to a value, whether or not there is a value at that path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueId(u64);

impl ValueId {
    /// The input that a host offers under this name.
    pub fn root(name: &str) -> Self {
        Self(1).followed_by(name)
    }

    pub fn entry(self, name: &str) -> Self {
        self.followed_by(name)
    }

    pub fn item(self, index: usize) -> Self {
        self.followed_by(index)
    }

    /// Stands for which names, or how many items, this collection has.
    pub fn shape(self) -> Self {
        self.followed_by(())
    }

    /// A collection that a template has built. No two of them have the same number.
    pub(crate) fn built(number: usize) -> Self {
        Self(2).followed_by(number)
    }

    fn followed_by(self, step: impl Hash) -> Self {
        // Fx alone is close to linear, so paths with the same steps in another order could get the same hash.
        let mixed = self.0 ^ (self.0 >> 29);
        Self(FxBuildHasher.hash_one((mixed, step)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}
