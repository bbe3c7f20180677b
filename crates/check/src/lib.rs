//! Judges files and what they render: the rules, the engine that calls them, and the proof of fixes.

pub mod engine;
pub mod proof;
pub mod rules;

pub use proof::Proof;
pub use rules::{RULES, Rule, Trait};
