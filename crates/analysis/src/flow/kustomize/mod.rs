//! What Kustomize makes of a kustomization: which objects it gathers, and what each patch does to them.
//!
//! Whatever cannot be followed is unknown, and nothing is concluded from it.

mod build;
mod decoration;
pub(crate) mod listing;
mod merge;
mod object;
pub(crate) mod operations;
mod outcome;
pub(crate) mod patched_text;
pub(crate) mod patches;
pub(crate) mod selector;
pub(crate) mod successors;
pub(crate) mod tree;

pub(crate) use build::MOST_DEPTH;
pub(crate) use object::Object;
pub(crate) use outcome::Use;
