//! Helm's charts and templates. Helm itself is never run.
//!
//! Use [`render`] for the objects that a release deploys. Use [`OpenTemplate`] and [`Uses`] to see what a template does
//! with a value in any branch. Both ways share the chart's parsed templates and Helm's functions.

mod branches;
mod deployment;
pub(crate) mod functions;
mod inputs;
mod left_open;
mod printed_yaml;
mod render;
pub mod set;
mod templates;
mod top_objects;

pub use branches::*;
pub use deployment::{inputs_of_chart, installable_chart, render_defaults};
pub use left_open::has_default_release_name;
pub(crate) use render::values_by_chart;
pub use render::{ChartValues, DEFAULT_RELEASE_NAME, Release, render};
