//! `Context`: the consumer, readers and schema of one YAML document. Get one from [`Context::around`].

use yamlens_readers::{Emitter, Reader};

use super::schemas::Schema;
use super::{Consumer, Profile};

#[derive(Clone)]
pub struct Context {
    pub consumer: &'static dyn Consumer,
    /// Why it is taken for that consumer's: "it has `apiVersion` and `kind`".
    pub reason: String,
    /// The other parsers that the user says load it.
    pub readers: Vec<Reader>,
    pub emitter: Option<Emitter>,
    /// What messages call the consumer's parser, where its own name would blame a tool that never sees the text.
    pub reader_name: Option<&'static str>,
    /// The releases of a tool for which a declared reader or emitter stands, as the end of a message.
    pub releases: Option<&'static str>,
    /// A JSON Schema's location as the user wrote it, and what came of it.
    pub schema: Option<(String, Schema)>,
    /// A comment names that schema, and not the settings or the consumer.
    pub schema_is_from_comment: bool,
    /// Nobody has named that schema. It is [published](crate::published) for such files, and may not be meant for this one.
    pub schema_is_published: bool,
    /// It begins with `%YAML 1.2`.
    pub declares_1_2: bool,
    /// A `%TAG` directive gives `!!` another meaning.
    pub redefines_tags: bool,
    /// It is not YAML until a template engine has run.
    pub templated: bool,
    /// Its place, its consumer or a setting says so, and not only the braces in its text.
    pub is_known_template: bool,
    /// A setting says that no template engine runs, so its `{{` is YAML's own.
    pub is_never_templated: bool,
    /// Its consumer parses it as it is, so `${{ … }}` and `$NAME` excuse no syntax error.
    pub is_parsed_as_written: bool,
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.profile().name == other.profile().name
            && (&self.readers, self.emitter, &self.schema) == (&other.readers, other.emitter, &other.schema)
            && self.is_known_template == other.is_known_template
            && self.is_never_templated == other.is_never_templated
            && self.schema_is_from_comment == other.schema_is_from_comment
            && self.schema_is_published == other.schema_is_published
            && self.reader_name == other.reader_name
            && self.is_parsed_as_written == other.is_parsed_as_written
            && self.redefines_tags == other.redefines_tags
            && (&self.reason, self.declares_1_2, self.templated) == (&other.reason, other.declares_1_2, other.templated)
    }
}

impl Context {
    /// Whether a template engine may make YAML of a broken line that has a placeholder.
    pub fn may_fill_in(&self, line: &str) -> bool {
        !self.is_parsed_as_written || has_engine_marks(line)
    }

    pub fn profile(&self) -> &'static Profile {
        self.consumer.profile()
    }

    /// The readers whose result counts: the consumer's, or else those declared, or else both specifications.
    pub fn deciding_readers(&self) -> &[Reader] {
        match (&self.profile().reader, self.readers.as_slice()) {
            (Some(reader), _) => std::slice::from_ref(reader),
            (None, []) if self.declares_1_2 => &[Reader::Yaml12],
            (None, []) => &[Reader::Yaml11, Reader::Yaml12],
            (None, declared) => declared,
        }
    }

    /// The consumer's own reader first, and then those that the user or the document declares. There may be none.
    pub fn known_readers(&self) -> impl Iterator<Item = Reader> {
        let own = self.profile().reader;
        let by_directive = (self.declares_1_2 && own.is_none() && self.readers.is_empty()).then_some(Reader::Yaml12);
        own.into_iter().chain(by_directive).chain(self.declared_readers())
    }

    pub fn is_reader_known(&self) -> bool {
        self.known_readers().next().is_some()
    }

    /// What a message calls a reader.
    pub fn name_of(&self, reader: Reader) -> &'static str {
        match self.reader_name {
            Some(name) if self.profile().reader == Some(reader) => name,
            _ => reader.label(),
        }
    }

    /// The declared readers, with the one that loads the file for the declared emitter.
    pub fn declared_readers(&self) -> impl Iterator<Item = Reader> {
        self.readers.iter().copied().chain(self.emitter.map(Emitter::reader))
    }
}

/// Whether a text has the marks of a template engine, and not just `${{`. A project's template may hold a workflow.
pub(super) fn has_engine_marks(text: &str) -> bool {
    let has_bare_braces = text.match_indices("{{").any(|(at, _)| !text[..at].ends_with('$'));
    has_bare_braces || ["{%", "<%", "#@"].iter().any(|mark| text.contains(mark))
}
