//! What Flux does to the objects that Kustomize has built: it fills in `${NAME}`, and parses the result again.

pub(crate) mod declarations;
pub(crate) mod filling;
mod reach;
pub(crate) mod substitution;
pub(crate) mod variables;

pub(crate) use reach::{SWITCH, builders, mentions_switch};
