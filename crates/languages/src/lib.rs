//! Checks the small languages that are written inside values: durations, schedules, images, PromQL and others.
//!
//! [`Language::named`] finds one in the registry, and [`Language::check`] tells the first [`Mistake`] in a text: where it
//! is, why, and what was likely meant. Nothing here knows of YAML, or of which field takes which language. Validation
//! tables say that, by the names in `registry.rs`.
//!
//! This crate is a part of the `yamlens` program and has no stable interface of its own.

pub mod compose;
mod cron;
mod duration;
pub mod encoding;
pub mod formats;
mod image;
mod kubernetes;
mod language;
pub mod pattern;
mod promql;
pub mod quantity;
mod regex;
mod registry;
pub mod spelling;
mod template;
mod time_zone;

pub use language::{Language, Mistake, Notation};
pub use promql::{dropped_labels, may_be_metricsql};
pub use template::printed_labels;

/// A range of bytes.
pub type Span = std::ops::Range<usize>;
