//! The syntax tree of a file that has texts inside its scalars.

use std::sync::Arc;

use yamlens_model::file::parse_once;
use yamlens_syntax::Source;
use yamlens_workspace::{FileId, Lookup, Query};

pub fn parsed(file: FileId, lookup: &Lookup<'_>) -> Arc<Option<Source>> {
    lookup.get(&Parsed(file))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Parsed(FileId);

impl Query for Parsed {
    type Value = Option<Source>;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<Source> {
        Some(parse_once(&lookup.read(&self.0).ok()?))
    }
}
