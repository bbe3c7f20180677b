//! The facts about one scalar, from which findings, hovers and inlay hints are all made.

use std::borrow::Cow;

use yamlens_model::expectation::Expectation;
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::place::Place;
use yamlens_model::wording::reads;
use yamlens_readers::{Emitter, Reader, Value};
use yamlens_syntax::{Kind, Node, Style};

use super::Walker;
use crate::Context;

const STANDARD_TAGS: [&str; 8] = ["!", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!binary"];

pub struct Scalar<'a> {
    pub node: Node<'a>,
    pub text: Cow<'a, str>,
    pub style: Style,
    pub tag: Option<Cow<'a, str>>,
    pub is_key: bool,
    /// For a key, the path to its value.
    pub path: Path<'a>,
    pub expectation: Option<Expectation>,
    pub context: &'a Context,
    pub file: &'a File<'a>,
}

impl<'a> Scalar<'a> {
    /// The value `node` as it is used at the walker's path. `None` if nothing can be said of it.
    pub fn of_value(node: Node<'a>, place: &Place, walker: &'a Walker<'_>) -> Option<Self> {
        Self::new(node, false, place, walker)
    }

    /// The same for a key. `place` is that of its value.
    pub fn of_key(node: Node<'a>, place: &Place, walker: &'a Walker<'_>) -> Option<Self> {
        Self::new(node, true, place, walker)
    }

    /// The key or value `node` as it is used at the walker's path. `None` if nothing can be said of it.
    pub fn new(node: Node<'a>, is_key: bool, place: &Place, walker: &'a Walker<'_>) -> Option<Self> {
        let Kind::Scalar(style) = node.kind() else { return None };
        let (tag, context) = (node.tag(), walker.context);
        // A tag such as `!secret` or `!!python/name:x` belongs to an application, which may do anything with the value.
        let is_foreign = |tag: &str| !STANDARD_TAGS.contains(&tag) && (!tag.starts_with("!!") || tag.contains('/'));
        let foreign = tag.as_deref().is_some_and(|tag| is_foreign(tag) || context.redefines_tags)
            && !context.profile().ignores_tags;
        if node.is_opaque() || place.opaque || place.merged || foreign {
            return None;
        }
        if context.is_parsed_as_written && has_expression_below(node, walker.file) {
            return None;
        }
        let text = node.text();
        // SOPS leaves this in place of a value of any type, and restores the value before it is used.
        if text.starts_with("ENC[") {
            return None;
        }
        let expectation = if is_key { None } else { walker.expectation(place) };
        let (path, file) = (walker.path(), &walker.file);
        let mut scalar = Self { node, text, style, tag, is_key, path, expectation, context, file };
        if let Some(usual) = expectation
            && let Some(otherwise) = context.consumer.outcome(&scalar, walker.file)
        {
            scalar.expectation = Some(Expectation { otherwise, ..usual });
        }
        Some(scalar)
    }

    pub fn has_standard_tag(&self) -> bool {
        self.tag.as_deref().is_some_and(|tag| STANDARD_TAGS.contains(&tag))
    }

    /// Whether its type is left to the reader's guess.
    pub fn is_guessed(&self) -> bool {
        self.style == Style::Plain && self.tag.is_none()
    }

    pub fn read(&self, reader: Reader) -> Value {
        match (&self.tag, self.style) {
            (Some(tag), _) => reader.read_tagged(tag, &self.text),
            (None, Style::Plain) if self.context.profile().reader == Some(reader) && self.gains_quotes() => Value::Str,
            (None, Style::Plain) => reader.read(&self.text),
            (None, _) => Value::Str,
        }
    }

    /// Whether the declared emitter loads this bare text as a string and writes it back in quotes, as Psych does `y`.
    fn gains_quotes(&self) -> bool {
        let emitter = if self.is_guessed() { self.context.emitter } else { None };
        emitter.is_some_and(|emitter| emitter.reader().read(&self.text) == Value::Str && emitter.quotes(&self.text))
    }

    /// The declared readers whose reading has an effect. Psych and PyYAML write a date back as they found it.
    pub fn declared_readers(&self) -> impl Iterator<Item = Reader> {
        let restores = |reader: &Reader| {
            let is_date = self.text.len() == "2031-05-04".len() && self.read(*reader) == Value::Timestamp;
            is_date && matches!(reader, Reader::Psych | Reader::PyYaml)
        };
        let loader = self.context.emitter.map(Emitter::reader).filter(|reader| !restores(reader));
        self.context.readers.iter().copied().chain(loader)
    }

    /// The reading that counts. Of several, this is the first that is not a string, since that is the surprise.
    pub fn reading(&self) -> (Reader, Value) {
        if let Some(emitter) = self.context.emitter
            && self.gains_quotes()
        {
            return (emitter.reader(), Value::Str);
        }
        let readers = self.context.deciding_readers();
        let mut readings = readers.iter().map(|reader| (*reader, self.read(*reader)));
        readings.find(|(_, value)| *value != Value::Str).unwrap_or((readers[0], Value::Str))
    }

    /// The scalar as messages quote it: as written, with its tag.
    pub fn written(&self) -> Cow<'a, str> {
        let written = match self.style {
            Style::Literal | Style::Folded => self.text.clone(),
            _ => Cow::Borrowed(self.node.written()),
        };
        match &self.tag {
            Some(tag) => format!("{tag} {written}").trim_end().to_owned().into(),
            None => written,
        }
    }

    /// "kubectl reads `NO` as the boolean false".
    pub fn as_read_by(&self, reader: Reader) -> String {
        reads(self.context.name_of(reader), &self.written(), &self.read(reader))
    }

    pub fn wants_string(&self) -> bool {
        self.expectation.is_some_and(|expectation| expectation.is_string_only())
    }
}

/// Whether a value only seems empty, because the tree leaves out a line that has nothing but a `${{ }}`.
fn has_expression_below(value: Node<'_>, file: File<'_>) -> bool {
    if !value.span().is_empty() {
        return false;
    }
    let rope = file.source.rope();
    let is_content = |line: &String| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let mut below =
        (rope.byte_to_line(value.span().start) + 1..rope.len_lines()).map(|line| rope.line(line).to_string());
    below.find(is_content).is_some_and(|line| line.trim_start().starts_with("${{"))
}
