//! `Context`: the consumer, readers and schema of one YAML document. Get one from [`Context::around`].

use yamlens_model::endings::{is_template, is_terraform_code};
use yamlens_model::file::File;
use yamlens_model::{Overrides, Span};
use yamlens_readers::{Emitter, Reader};
use yamlens_syntax::SegmentView;

use super::directive::{file_overrides, modelines};
use super::recognition::{self, Candidate};
use super::schemas::{self, Schema};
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
    /// Nobody has named that schema. It is [published](schemas::published) for such files, and may not be meant for this one.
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
        let declared = if is_code { None } else { overrides.consumer.as_deref().and_then(recognition::named) };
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
            None => recognition::recognise(&candidate),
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
            Some(root) if named.is_none() => schemas::published::schema(consumer, root, file),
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

    /// The declared readers, with the one that loads the file for the declared emitter.
    pub fn declared_readers(&self) -> impl Iterator<Item = Reader> {
        self.readers.iter().copied().chain(self.emitter.map(Emitter::reader))
    }
}

/// Whether a text has the marks of a template engine, and not just `${{`. A project's template may hold a workflow.
fn has_engine_marks(text: &str) -> bool {
    let has_bare_braces = text.match_indices("{{").any(|(at, _)| !text[..at].ends_with('$'));
    has_bare_braces || ["{%", "<%", "#@"].iter().any(|mark| text.contains(mark))
}

/// Whether a URL is named only above an earlier Kubernetes object. A published schema is for one kind, and the objects
/// that share a file are seldom of one kind.
fn is_for_another_kind(location: &str, candidate: &Candidate<'_>, first: SegmentView<'_>) -> bool {
    location.contains("://")
        && candidate.has("kind")
        && candidate.file.source.roots().next() != candidate.root
        && modelines(first).all(|directive| directive.overrides.schema.is_none())
}
