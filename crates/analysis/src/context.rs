//! What is known about one YAML document before any of its scalars is looked at.

use std::path::Path;

use yamlens_readers::{Emitter, Reader};
use yamlens_syntax::{SegmentView, Source};

use crate::consumers::{self, Candidate, Consumer, Profile};
use crate::derived::Derived;
use crate::directives::Directive;
use crate::json::{self, Schema};
use crate::project::Lookup;
use crate::{Overrides, Settings, Span};

/// Where a text comes from.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    /// An unsaved buffer has none, and an embedded file only a name.
    pub path: Option<&'a Path>,
    /// How many literal blocks it is embedded in.
    pub nesting: usize,
    /// It is embedded in a template.
    pub templated: bool,
}

/// One text with all that its analysis may consult.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub source: &'a Source,
    pub origin: Origin<'a>,
    pub settings: &'a Settings,
    pub lookup: &'a Lookup<'a>,
    /// For the consumer's work on the whole file.
    pub derived: &'a Derived,
}

impl<'a> File<'a> {
    pub(crate) fn name(&self) -> &'a str {
        self.origin.path.and_then(Path::file_name).and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// The folder on disk that holds the file.
    pub(crate) fn folder(&self) -> Option<&'a Path> {
        self.origin.path.filter(|_| self.origin.nesting == 0).and_then(Path::parent)
    }

    /// The comments at the top of the document that begins with this segment.
    pub(crate) fn modelines(&self, first: SegmentView<'a>) -> impl Iterator<Item = Directive> + use<'a> {
        let content = first.root().map_or(usize::MAX, |root| root.span().start);
        let at_top = first.directives().take_while(move |(span, _)| span.start < content);
        at_top.map(|(span, comment)| Directive::parse(span, comment))
    }

    /// The settings, and what the top of the file adds to them.
    pub(crate) fn overrides(&self) -> Overrides {
        let mut overrides = self.settings.overrides.clone();
        for directive in self.source.segments().take(1).flat_map(|first| self.modelines(first)) {
            overrides.merge(&directive.overrides);
        }
        overrides
    }
}

#[derive(Clone)]
pub(crate) struct Context {
    pub consumer: &'static dyn Consumer,
    /// Why it is taken for that consumer's: "it has `apiVersion` and `kind`".
    pub reason: String,
    /// The other parsers that the user says load it.
    pub readers: Vec<Reader>,
    pub emitter: Option<Emitter>,
    /// A JSON Schema's location as the user wrote it, and what came of it.
    pub schema: Option<(String, Schema)>,
    /// It begins with `%YAML 1.2`.
    pub declares_1_2: bool,
    /// A `%TAG` directive gives `!!` another meaning.
    pub redefines_tags: bool,
    /// It is not YAML until a template engine has run.
    pub templated: bool,
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.profile().name == other.profile().name
            && (&self.readers, self.emitter, &self.schema) == (&other.readers, other.emitter, &other.schema)
            && self.redefines_tags == other.redefines_tags
            && (&self.reason, self.declares_1_2, self.templated) == (&other.reason, other.declares_1_2, other.templated)
    }
}

impl Context {
    /// Recognises the document made of these segments. `overrides` are the whole file's.
    pub(crate) fn of(file: File<'_>, segments: Span, overrides: &Overrides) -> Self {
        let first = file.source.segment(segments.start);
        let mut overrides = overrides.clone();
        for directive in file.modelines(first) {
            overrides.merge(&directive.overrides);
        }
        let candidate = Candidate { file, root: first.root() };
        let mut readers = overrides.readers.unwrap_or_default();
        let mut emitter = overrides.rewritten_by;
        let (consumer, reason) = match overrides.consumer.as_deref().and_then(consumers::named) {
            Some(choice) => {
                readers.extend(choice.reader.filter(|reader| !readers.contains(reader)));
                emitter = emitter.or(choice.emitter);
                (choice.consumer, format!("a setting says `consumer = \"{}\"`", choice.name))
            }
            None => consumers::recognise(&candidate),
        };
        let declares = |words: [&str; 2]| first.directives().any(|(_, text)| text.split_whitespace().take(2).eq(words));
        Self {
            consumer,
            reason,
            readers,
            emitter,
            schema: overrides.schema.or_else(|| consumer.schema(file)).map(|location| {
                let schema = json::schema(&location, file.folder(), file.settings, file.lookup);
                (location, schema)
            }),
            declares_1_2: declares(["%YAML", "1.2"]),
            redefines_tags: declares(["%TAG", "!!"]),
            templated: file.origin.templated
                || consumer.profile().templated
                || segments.into_iter().any(|index| file.source.segment(index).is_templated()),
        }
    }

    /// Recognises the document that holds a segment.
    pub(crate) fn around(file: File<'_>, segment: usize) -> Self {
        Self::of(file, file.source.document_around(segment), &file.overrides())
    }

    pub(crate) fn profile(&self) -> &'static Profile {
        self.consumer.profile()
    }

    /// The readers whose result counts: the consumer's, or else those declared, or else both specifications.
    pub(crate) fn deciding_readers(&self) -> &[Reader] {
        match (&self.profile().reader, self.readers.as_slice()) {
            (Some(reader), _) => std::slice::from_ref(reader),
            (None, []) if self.declares_1_2 => &[Reader::Yaml12],
            (None, []) => &[Reader::Yaml11, Reader::Yaml12],
            (None, declared) => declared,
        }
    }

    /// The declared readers, with the one that loads the file for the declared emitter.
    pub(crate) fn declared_readers(&self) -> impl Iterator<Item = Reader> {
        self.readers.iter().copied().chain(self.emitter.map(Emitter::reader))
    }
}
