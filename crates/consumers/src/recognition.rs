//! Works out the [`Context`] of a document.

use yamlens_model::endings::{is_template, is_terraform_code};
use yamlens_model::file::File;
use yamlens_model::{Overrides, Span};
use yamlens_syntax::SegmentView;

use super::candidate::Candidate;
use super::context::{Context, has_engine_marks};
use super::directive::{file_overrides, modelines};
use super::{choice, published, schemas};

impl Context {
    /// Recognises the document made of these segments. `overrides` are the whole file's.
    pub fn of(file: File<'_>, segments: Span, overrides: &Overrides) -> Self {
        let first = file.source.segment(segments.start);
        let mut overrides = overrides.clone();
        for directive in modelines(first) {
            overrides.merge(&directive.overrides);
        }
        let candidate = Candidate { file, root: first.root() };
        if overrides.schema.as_deref().is_some_and(|location| is_for_another_kind(location, &candidate, first)) {
            overrides.schema.clone_from(&file.settings.overrides.schema);
        }
        let schema_is_from_comment = overrides.schema != file.settings.overrides.schema;
        let mut readers = overrides.readers.unwrap_or_default();
        let mut emitter = overrides.rewritten_by;
        let mut releases = None;
        // A setting for a whole folder is not meant for the Terraform code in it.
        let is_code = file.path.is_some_and(is_terraform_code);
        let declared = if is_code { None } else { overrides.consumer.as_deref().and_then(choice::named) };
        let (consumer, reason) = match declared {
            Some(choice) => {
                // With further tools declared, a finding need not be this one's doing.
                if emitter.is_none() && readers.is_empty() {
                    releases = choice.releases;
                }
                readers.extend(choice.reader.filter(|reader| !readers.contains(reader)));
                emitter = emitter.or(choice.emitter);
                (choice.consumer, format!("a setting says `consumer = \"{}\"`", choice.name))
            }
            None => choice::recognise(&candidate),
        };
        let declares = |words: [&str; 2]| first.directives().any(|(_, text)| text.split_whitespace().take(2).eq(words));
        let is_rendered = file.path.is_some_and(is_template) || file.usage().module_uses().any(|used| used.is_template);
        let is_known_template = file.templated || consumer.profile().templated || is_rendered;
        let parses_as_written = consumer.parses_as_written(file);
        let is_for_an_engine = |segment: SegmentView<'_>| {
            segment.is_templated() && (!parses_as_written || has_engine_marks(segment.text()))
        };
        let looks_templated = || segments.into_iter().any(|index| is_for_an_engine(file.source.segment(index)));
        // A program may well render a file that is embedded in one that is no template.
        let declared_templated = overrides.templated.filter(|templated| *templated || file.nesting == 0);
        let templated = is_known_template || declared_templated.unwrap_or_else(looks_templated);
        let named = overrides.schema.or_else(|| consumer.schema(file)).map(|location| {
            let schema = schemas::load(&location, file.folder(), file);
            (location, schema)
        });
        let published = match candidate.root {
            Some(root) if named.is_none() => published::schema(consumer, root, file),
            _ => None,
        };
        Self {
            consumer,
            reason,
            readers,
            emitter,
            reader_name: file.settings.reader_name.or(consumer.profile().reader_name),
            releases,
            schema_is_published: published.is_some(),
            schema: named.or(published),
            schema_is_from_comment,
            declares_1_2: declares(["%YAML", "1.2"]),
            redefines_tags: declares(["%TAG", "!!"]),
            is_known_template: is_known_template || declared_templated == Some(true),
            templated,
            is_parsed_as_written: parses_as_written && !templated,
            is_never_templated: !is_known_template && declared_templated == Some(false),
        }
    }

    /// Recognises the document that holds a segment.
    pub fn around(file: File<'_>, segment: usize) -> Self {
        Self::of(file, file.source.document_around(segment), &file_overrides(file))
    }
}

/// Whether a URL is named only above an earlier Kubernetes object. A published schema is for one kind, and the objects
/// that share a file are seldom of one kind.
fn is_for_another_kind(location: &str, candidate: &Candidate<'_>, first: SegmentView<'_>) -> bool {
    location.contains("://")
        && candidate.has("kind")
        && candidate.file.source.roots().next() != candidate.root
        && modelines(first).all(|directive| directive.overrides.schema.is_none())
}
