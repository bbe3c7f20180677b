//! Type inference, rules, fixes and hovers for yamlens.
//!
//! A [`Document`] holds one text. Each of its YAML documents is recognised as written for some consumer, each scalar
//! is read as that consumer reads it and compared with what its field takes, and rules report the differences.
//! The crate does no I/O of its own: other files come through a [`Project`].
//!
//! This crate is a part of the `yamlens` program and has no stable interface of its own.

mod branches;
mod cache;
mod check;
mod consumers;
mod context;
mod define_blocks;
mod derived;
mod directives;
mod document;
mod embedded;
mod expectation;
mod finding;
mod fixes;
mod flink_lines;
mod helm;
mod hover;
mod inlay;
mod json;
mod outcomes;
mod place;
mod project;
mod rules;
mod scalar;
mod settings;
mod wording;

pub use consumers::consumer_names;
pub use document::{Document, Mode, Status};
pub use finding::{Edit, Finding, Fix, FixKind, Related, Severity};
pub use fixes::FixPolicy;
pub use hover::{Hover, can_stand_bare};
pub use inlay::{InlayHint, InlayLevel};
pub use json::custom_resources;
pub use outcomes::{Outcome, outcomes};
pub use project::{DEFINITIONS, Files, Project};
pub use rules::{RULES, Rule};
pub use settings::{Overrides, Settings, unknown_name};
pub use wording::printable;
pub use yamlens_schema::{CustomResources, Field};
pub use yamlens_syntax::{MAX_SIZE, Refusal, Span};
