//! Turns what the rules have found into what users see: one finding for each mistake, without those that are ignored.

pub(crate) mod broken_blocks;
pub(crate) mod build_marks;
pub(crate) mod cascades;
pub(crate) mod conflicts;
pub(crate) mod excuses;
pub mod ignores;
pub(crate) mod leftovers;
pub(crate) mod markup;
pub mod protection;
pub(crate) mod rivals;
pub mod strays;
