//! Rules about what configures a file.

mod invalid_directive;
mod schema_error;
mod schema_naming;
mod schema_not_fetched;

use std::sync::Arc;

use yamlens_consumers::Context;
use yamlens_consumers::directive::{Directive, modelines};
use yamlens_model::file::File;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&schema_error::RULE, &schema_not_fetched::RULE, &invalid_directive::RULE];

pub(crate) struct Setup<'a> {
    pub file: File<'a>,
    pub directives: &'a [Directive],
    /// The context of the document that holds a segment.
    pub context_of: &'a dyn Fn(usize) -> Option<Arc<Context>>,
}

impl Setup<'_> {
    /// If a comment stands at the top of a document, where it can configure it, the first segment of that document.
    fn document_under(&self, comment: &Directive) -> Option<usize> {
        let index = self.file.source.segment_at(comment.span.start)?;
        let segment = self.file.source.segment(index);
        (segment.starts_document() && modelines(segment).any(|modeline| modeline.span == comment.span)).then_some(index)
    }
}
