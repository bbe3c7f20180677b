//! What one object names, and what it can be named as. It knows nothing of clusters: start at [`crate::references`].
//!
//! `table` has the kinds of reference, `kinds` the kinds of target, and `makers` the objects that stand for another.

pub(crate) mod address;
pub(crate) mod expression;
pub(crate) mod glance;
pub(crate) mod in_text;
pub mod kinds;
pub(crate) mod makers;
pub(crate) mod name;
pub(crate) mod path;
pub(crate) mod reference;
pub(crate) mod table;
pub(crate) mod target;
