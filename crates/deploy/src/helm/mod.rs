//! Follows a chart's values through its templates to the fields that they land in.
//!
//! ```text
//! release (values for each chart) ─┐                                        ┌→ open_template (from a template)
//!                                  ├→ rendering (text and its map) → landing ┤
//! templates (and the named ones) ──┘                                        └→ uses (from a file of values)
//! ```
//!
//! Helm is never run. What is not modelled is unknown, and stands in the text as a hole that no rule looks into.

mod capabilities;
mod deployment;
pub mod effects;
mod functions;
mod host;
mod inputs;
mod landing;
mod open_template;
mod outcome;
mod printed_yaml;
mod read_index;
mod references;
mod release;
mod render;
mod rendering;
pub mod set;
mod templates;
mod uses;
mod whole;

pub use deployment::{inputs_of_chart, installable_chart, render_defaults};
pub use landing::{BareText, Cure, Fault, Interest, Judge, Landing, Slip, Standing, Subject};
pub use open_template::{Followed, OpenTemplate};
pub use references::{BadReference, Surroundings};
pub use render::{DEFAULT_RELEASE_NAME, Release, render};
pub use uses::{TracedTemplate, Use, Uses};
pub use whole::{Flaw, FlawKind};
