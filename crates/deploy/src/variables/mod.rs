//! What Flux does to the objects that Kustomize has built: it fills in `${NAME}`, and parses the result again.

pub mod declarations;
pub mod filling;
mod reach;
pub mod substitution;
pub mod variables;

pub use reach::{SWITCH, builders, mentions_switch};
