//! Judges files and what they render: the rules, the engine that calls them, and the proof of fixes.

pub mod baseline;
pub mod engine;
pub mod fix;
pub mod report;
pub mod rules;
pub mod secrets;

pub use fix::Proof;
pub use rules::{RULES, Rule, Trait};
