//! The words that all other layers share. Nothing here knows of a consumer or a rule.

pub mod baseline;
pub mod credentials;
pub mod endings;
pub mod expectation;
pub mod extent;
pub mod file;
pub mod fill_in;
pub mod finding;
pub mod fingerprint;
pub mod fixes;
pub mod floats;
pub mod key_filter;
pub mod merge;
pub mod mirrors;
pub mod path;
pub mod place;
pub mod precedence;
pub mod quoting;
pub mod repeated_keys;
pub mod scalar_text;
pub mod scripts;
pub mod settings;
pub mod source_map;
pub mod trial;
pub mod usage;
pub mod validation;
pub mod value;
pub mod wording;

pub use finding::{Advice, Caveat, Consequence, Edit, Finding, Fix, FixKind, LeadIn, Related, RelatedKind, Severity};
pub use fingerprint::Fingerprint;
pub use fixes::FixPolicy;
pub use settings::{Overrides, Settings, unknown_name};
pub use yamlens_syntax::Span;
