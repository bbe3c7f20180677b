//! Writes an object as YAML that kubectl reads as that object, with a map that leads back to each value.

use std::borrow::Cow;
use std::sync::Arc;

use yamlens_consumers::DEFINITION_KIND;
use yamlens_model::quoting::{can_stand_bare, double_quoted};
use yamlens_model::source_map::SourceMap;
use yamlens_model::value::{Content, Step, Value};
use yamlens_readers::{Reader, Value as Reading, is_ordinary};

/// An alias without its anchor, so that kubectl refuses the text.
pub const UNKNOWN_MARK: &str = "*unknown";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// As Kustomize and Helm's `toYaml` print: keys in order, and numbers in their usual form.
    Printed,
    /// For the rules: keys and spellings as the user wrote them, each scalar on one line, and a placeholder for what is
    /// unknown.
    AsWritten,
}

pub struct ObjectText<'a> {
    pub text: String,
    /// Each key and each scalar.
    pub map: SourceMap<Part<'a>>,
    layout: Layout,
    /// Most of a CRD's text is descriptions, on which no rule has anything to say.
    shortens_descriptions: bool,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// For a key, the value under it.
    pub value: &'a Arc<Value>,
    pub is_key: bool,
}

impl<'a> ObjectText<'a> {
    pub fn of(object: &'a Arc<Value>, layout: Layout) -> Self {
        let shortens_descriptions = layout == Layout::AsWritten && object.text_at("kind") == Some(DEFINITION_KIND);
        let mut text = Self { text: String::new(), map: SourceMap::default(), layout, shortens_descriptions };
        text.value(object, 0);
        text
    }

    /// Writes a value at the end of the text, which is where its first line belongs.
    fn value(&mut self, value: &'a Arc<Value>, indent: usize) {
        match &value.content {
            Content::Map(entries) if !entries.is_empty() => {
                let mut entries: Vec<_> = entries.iter().collect();
                if self.layout == Layout::AsWritten {
                    // What other files have added comes last.
                    let own = value.origin.file;
                    entries.sort_by_cached_key(|(_, it)| (it.origin.file != own, it.origin.key_range().span.start));
                }
                for (position, (key, entry)) in entries.into_iter().enumerate() {
                    self.begin_line(position, indent);
                    self.entry(key, entry, indent);
                }
            }
            Content::List(items) if !items.is_empty() => {
                for (position, item) in items.iter().enumerate() {
                    self.begin_line(position, indent);
                    self.text += "- ";
                    self.value(item, indent + 2);
                }
            }
            _ => {
                let spelling = self.spelling(value, indent);
                self.put(&spelling, Part { value, is_key: false });
                self.text.push('\n');
            }
        }
    }

    fn entry(&mut self, key: &str, value: &'a Arc<Value>, indent: usize) {
        let spelling = if is_plain_text(key) && key != "<<" { Cow::from(key) } else { quoted(key).into() };
        self.put(&spelling, Part { value, is_key: true });
        let is_untouched_text = matches!(value.content, Content::Text(_)) && value.origin.steps().next().is_none();
        if self.shortens_descriptions && key == "description" && is_untouched_text {
            self.text += ": ";
            self.put("text", Part { value, is_key: false });
            return self.text.push('\n');
        }
        let below = match &value.content {
            Content::Map(entries) if !entries.is_empty() => Some(indent + 2),
            Content::List(items) if !items.is_empty() => Some(indent),
            _ => None,
        };
        self.text += if below.is_some() { ":\n" } else { ": " };
        self.text.extend(std::iter::repeat_n(' ', below.unwrap_or(0)));
        self.value(value, below.unwrap_or(indent + 2));
    }

    fn begin_line(&mut self, position: usize, indent: usize) {
        if position > 0 {
            self.text.extend(std::iter::repeat_n(' ', indent));
        }
    }

    fn put(&mut self, spelling: &str, part: Part<'a>) {
        self.map.push(self.text.len()..self.text.len() + spelling.len(), part);
        self.text += spelling;
    }

    fn spelling(&self, value: &Value, indent: usize) -> String {
        let is_as_written = self.layout == Layout::AsWritten;
        match &value.content {
            Content::Unknown(_) if is_as_written => "${unknown}".into(),
            Content::Unknown(_) => UNKNOWN_MARK.into(),
            Content::Text(text) if is_plain_text(text) && !(is_as_written && value.is_quoted) => text.to_string(),
            Content::Text(text) if !is_as_written && suits_block(text) => block(text, indent),
            Content::Text(text) => quoted(text),
            _ => match first_spelling(value) {
                Some(spelling) if is_as_written && reads_as(spelling, &value.content) => spelling.into(),
                _ => value.to_json().to_string(),
            },
        }
    }
}

/// Whether a text without quotes is that text to kubectl and to Kustomize, and no template to yamlens.
fn is_plain_text(text: &str) -> bool {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) && is_ordinary(text) && !text.is_empty() {
        return true;
    }
    let is_text = |reader: &Reader| reader.read(text) == Reading::Str;
    let is_word = is_ordinary(text) || [Reader::Kubectl, Reader::GoYamlV3].iter().all(is_text);
    let has_odd_character = text.contains(['{', '<', '%', '$']) || !text.is_ascii();
    is_word && !text.is_empty() && !has_odd_character && can_stand_bare(text, false) && !text.starts_with(['.', '-'])
}

/// JSON leaves some characters as they are that YAML refuses, and that a terminal would act on.
fn quoted(text: &str) -> String {
    let json = double_quoted(text);
    if !json.contains(is_unprintable) {
        return json;
    }
    json.chars().map(|c| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// How the user has spelt a number or a boolean.
fn first_spelling(value: &Value) -> Option<&str> {
    let earlier =
        value.origin.steps().filter_map(|step| if let Step::Respelt(text) = step { Some(&**text) } else { None });
    earlier.last().or(value.spelling.as_deref())
}

fn reads_as(spelling: &str, content: &Content) -> bool {
    match (Reader::Kubectl.read(spelling), content) {
        (Reading::Bool(read), Content::Bool(truth)) => read == *truth,
        (reading, Content::Number(number)) => reading.as_f64() == Some(*number),
        _ => false,
    }
}

fn suits_block(text: &str) -> bool {
    text.trim_end().contains('\n')
        && !text.starts_with([' ', '\n'])
        && !text.contains(|c| c != '\n' && is_unprintable(c))
        && !text.contains(" \n")
}

fn block(text: &str, indent: usize) -> String {
    let mut block = String::from(match text.len() - text.trim_end_matches('\n').len() {
        0 => "|-",
        1 => "|",
        _ => "|+",
    });
    for line in text.lines() {
        block.push('\n');
        block.extend(std::iter::repeat_n(' ', if line.is_empty() { 0 } else { indent }));
        block += line;
    }
    block
}
