//! Where a file names its schemas, which is where a finding about one is shown.

use std::sync::Arc;

use yamlens_consumers::Context;
use yamlens_consumers::schemas::Schema;
use yamlens_model::Span;

use super::Setup;

pub(super) struct SchemaNaming {
    /// The comment. A schema that the settings or the consumer name has none, and gets the file's first line.
    pub span: Span,
    /// As the user wrote it.
    pub location: String,
    /// The first segment of the document that it is named for.
    pub segment: usize,
    pub context: Arc<Context>,
}

impl SchemaNaming {
    /// Why the schema is broken, if it is.
    pub(super) fn problem(&self) -> Option<&str> {
        match &self.context.schema {
            Some((_, Schema::Broken(why))) => Some(why),
            _ => None,
        }
    }
}

impl Setup<'_> {
    pub(super) fn schema_namings(&self) -> Vec<SchemaNaming> {
        let naming = |segment: usize, span: Span| {
            let context = (self.context_of)(segment).filter(|context| !context.schema_is_published)?;
            Some(SchemaNaming { span, location: context.schema.as_ref()?.0.clone(), segment, context })
        };
        let mut namings = Vec::new();
        let mut is_named_at_top = false;
        for comment in self.directives {
            let Some(named) = &comment.overrides.schema else { continue };
            let Some(segment) = self.document_under(comment) else { continue };
            is_named_at_top |= segment == 0;
            namings.extend(naming(segment, comment.span.clone()).filter(|naming| naming.location == *named));
        }
        if let Some(unwritten) = naming(0, 0..0)
            && !is_named_at_top
        {
            let first_line = self.file.source.rope().line(0).to_string();
            namings.push(SchemaNaming { span: 0..first_line.trim_end().len(), ..unwritten });
        }
        namings
    }
}
