//! What Kustomize makes of a kustomization: which objects it gathers, and what each patch does to them.
//!
//! Whatever cannot be followed is unknown, and nothing is concluded from it.

mod build;
mod decoration;
pub mod listing;
mod merge;
mod object;
pub mod operations;
mod outcome;
pub mod patched_text;
pub mod patches;
pub mod selector;
pub mod successors;
pub mod tree;

pub use build::MAX_DEPTH;
pub use object::Object;
pub use outcome::Use;
