//! Follows a chart's values through every branch of its templates, to the fields that they land in.
//!
//! Start with [`OpenTemplate`] from a template, and with [`Uses`] from a file of values. Each template is run on its own,
//! and again only when something that it read has changed, so this is quick enough for a keystroke.
//!
//! ```text
//! instances (values for each chart) → pass (text and its map) → landing, output → open_template, uses, effects
//! ```

mod capabilities;
pub mod effects;
mod host;
mod instances;
mod landing;
mod open_template;
mod output;
mod pass;
mod read_index;
mod references;
mod template_report;
mod uses;

pub use landing::{BareText, Cure, Interest, Judge, Landing, ObjectFinding, Position, ScalarFinding, Subject};
pub use open_template::{Followed, OpenTemplate};
pub use output::{OutputFinding, OutputFindingKind};
pub use references::{BadReference, Surroundings};
pub use uses::{TracedTemplate, Use, Uses};
