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
pub(crate) mod effects;
mod functions;
mod host;
mod inputs;
mod landing;
mod open_template;
mod outcome;
mod read_index;
mod references;
mod release;
mod rendering;
mod templates;
mod uses;
mod whole;

pub(crate) use landing::{BareText, Cure, Fault, Interest, Judge, Landing, Slip, Standing, Subject};
pub(crate) use open_template::{Followed, OpenTemplate};
pub(crate) use references::{BadReference, Surroundings};
pub(crate) use uses::{TracedTemplate, Use, Uses};
pub(crate) use whole::{Flaw, FlawKind};
