//! Field types from any JSON Schema.
//!
//! A field accepts at least every type that a valid document can hold there. Keywords that say nothing about types,
//! or that depend on the rest of the document, are left out, which can only make a field accept more.

mod compile;
mod documents;
mod location;
mod rule;
mod terms;

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use crate::field::Source;
use crate::{Accepts, Field};
pub(crate) use rule::Step;
use terms::{Term, Terms};

/// Compiles the schema at `location`, an absolute path or a URL, with or without a `#fragment`.
///
/// `load` is given a location without a fragment, and returns that document or a sentence saying why not.
/// A `$ref` to a URL that it refuses accepts anything. Any other fault in the schema is an error.
pub fn json_schema(location: &str, load: &mut dyn FnMut(&str) -> Result<Value, String>) -> Result<Field, String> {
    let (terms, term) = compile::compile(location, load)?;
    let accepts = terms.accepts(term);
    // A root that refuses everything is not a matter of types.
    if accepts == Accepts::NOTHING {
        return Ok(Field(Source::Leaf(Accepts::ANY)));
    }
    Ok(Field(Source::JsonSchema(Position { terms: Arc::new(Mutex::new(terms)), term, accepts })))
}

/// A place in a compiled schema.
#[derive(Clone)]
pub(crate) struct Position {
    terms: Arc<Mutex<Terms>>,
    term: Term,
    accepts: Accepts,
}

impl Position {
    pub(crate) fn step(&self, step: Step<'_>) -> Option<Field> {
        let mut terms = self.terms.lock().unwrap_or_else(PoisonError::into_inner);
        let term = terms.step(self.term, step);
        // A key that is forbidden outright is not a matter of types either.
        (term != Term::ANYTHING && term != Term::NOTHING)
            .then(|| Field(Source::JsonSchema(Self { terms: self.terms.clone(), term, accepts: terms.accepts(term) })))
    }

    pub(crate) fn accepts(&self) -> Accepts {
        self.accepts
    }

    pub(crate) fn identity(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.terms).addr(), self.term.index())
    }
}
