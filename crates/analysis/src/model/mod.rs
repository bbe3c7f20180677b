//! The words that all other layers share. Nothing here knows of a consumer or a rule.

pub(crate) mod baseline;
pub(crate) mod endings;
pub(crate) mod expectation;
pub(crate) mod extent;
pub(crate) mod file;
pub(crate) mod fill_in;
pub(crate) mod finding;
pub(crate) mod fingerprint;
pub(crate) mod fixes;
pub(crate) mod floats;
pub(crate) mod key_filter;
pub(crate) mod merge;
pub(crate) mod path;
pub(crate) mod place;
pub(crate) mod precedence;
pub(crate) mod quantity;
pub(crate) mod quoting;
pub(crate) mod repeated_keys;
pub(crate) mod settings;
pub(crate) mod source_map;
pub(crate) mod text_form;
pub(crate) mod trial;
pub(crate) mod validation;
pub(crate) mod value_form;
pub(crate) mod value_tree;
pub(crate) mod wording;
