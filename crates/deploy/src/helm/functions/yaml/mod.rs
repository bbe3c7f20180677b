//! `toYaml` and `toYamlPretty`.
//!
//! In a release the text is Helm's to the byte, since charts put it into ConfigMaps and checksums. Where every branch
//! is followed, each string stays on one line, so that it can be traced to its field.

mod key_order;
mod strings;

use yamlens_gotemplate::{Children, Data, Mark, Provenance, Runtime, Text, Value};
use yamlens_readers::go_float;

use self::strings::Position;
use super::{MAX_WRITTEN_LEVELS, serialised};

/// A longer key is written after a `?`.
const MAX_SIMPLE_KEY_BYTES: usize = 128;

/// The release of go-yaml that writes the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GoYaml {
    /// For `toYaml`. The value goes by way of JSON first, and long lines are folded.
    V2,
    /// For `toYamlPretty`. A large number gets an exponent, and lists are indented.
    V3,
}

pub(crate) fn to_yaml<'a>(subject: &Value<'a>, go_yaml: GoYaml, runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let mut writer = Writer { text: Text::default(), go_yaml, runtime };
    writer.value(subject, 0, Start::Line)?;
    // Helm drops the last line break, even if it belongs to a block scalar.
    let mut text = writer.text;
    if text.string.ends_with('\n') {
        text.string.pop();
        text.marks.iter_mut().for_each(|mark| mark.span.end = mark.span.end.min(text.string.len()));
    }
    Some(text)
}

/// What stands before a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    /// Nothing, or only such marks as `- `.
    Line,
    Key,
}

struct Writer<'a, 'r> {
    text: Text<'a>,
    go_yaml: GoYaml,
    runtime: &'r mut Runtime<'a>,
}

impl<'a> Writer<'a, '_> {
    /// `indent` is that of a collection's entries, or of the further lines of a scalar.
    fn value(&mut self, value: &Value<'a>, indent: usize, start: Start) -> Option<()> {
        let children = self.runtime.children(value);
        if let Some(children) = children.as_ref().filter(|children| !children.is_empty()) {
            return match value.is_list() {
                _ if indent > 2 * MAX_WRITTEN_LEVELS => None,
                true if start == Start::Key && self.go_yaml == GoYaml::V2 => self.list(children, indent - 2, start),
                true => self.list(children, indent, start),
                false => self.mapping(children, indent, start),
            };
        }
        if start == Start::Key {
            self.text.string.push(' ');
        }
        let text = match children {
            Some(_) => serialised(value, if value.is_list() { "[]" } else { "{}" }.into()),
            None => self.scalar(value, indent.max(2)),
        };
        self.text.append(&text);
        self.runtime.spend_on(&text)
    }

    fn list(&mut self, items: &Children<'a>, indent: usize, start: Start) -> Option<()> {
        for (index, (_, item)) in items.iter().enumerate() {
            if index > 0 || start == Start::Key {
                self.new_line(indent)?;
            }
            self.text.string += "- ";
            self.value(item, indent + 2, Start::Line)?;
        }
        Some(())
    }

    fn mapping(&mut self, entries: &Children<'a>, indent: usize, start: Start) -> Option<()> {
        for (index, (name, value)) in key_order::sorted(entries, self.go_yaml).into_iter().enumerate() {
            if index > 0 || start == Start::Key {
                self.new_line(indent)?;
            }
            self.runtime.spend_bytes(name.len())?;
            if self.runtime.is_exact() && (name.len() > MAX_SIMPLE_KEY_BYTES || name.contains('\n')) {
                self.text.string += "? ";
                self.text.string += &self.string(name, indent + 2);
                self.new_line(indent)?;
                self.text.string += ": ";
                self.value(value, indent + 2, Start::Line)?;
                continue;
            }
            let key_start = self.text.string.len();
            self.text.string += &strings::on_one_line(name, self.go_yaml);
            if let Some(input) = value.origin.filter(|_| self.runtime.is_exact()) {
                self.text.marks.push(Mark::new(key_start..self.text.string.len(), Provenance::Key(input)));
            }
            self.text.string.push(':');
            self.value(value, indent + 2, Start::Key)?;
        }
        Some(())
    }

    fn new_line(&mut self, indent: usize) -> Option<()> {
        // A block scalar may have ended its own last line.
        if !self.text.string.ends_with('\n') {
            self.text.string.push('\n');
        }
        self.text.string.extend(std::iter::repeat_n(' ', indent));
        self.runtime.spend_bytes(indent)
    }

    fn scalar(&self, value: &Value<'a>, indent: usize) -> Text<'a> {
        let string = match &value.data {
            Data::Nil => "null".into(),
            Data::Bool(truth) => truth.to_string(),
            Data::Int(number) => number.to_string(),
            Data::Float(number) if self.go_yaml == GoYaml::V3 && go_float(*number).contains("e+") => {
                return value.printed();
            }
            Data::Float(number) if number.abs() < 1e19 && number.fract() == 0.0 => number.to_string(),
            Data::Float(number) => go_float(*number),
            Data::Text(text) if self.runtime.is_exact() => self.string(&text.string, indent),
            // Unlike a quoted text, a block's header may stand in the column of the key that the template has for it.
            Data::Text(text) if self.text.string.is_empty() && text.string.contains('\n') => {
                self.string(&text.string, indent)
            }
            Data::Text(text) => strings::on_one_line(&text.string, self.go_yaml),
            Data::Unknown | Data::Input(..) | Data::Built(_) => return value.made_unknown().printed(),
        };
        serialised(value, string)
    }

    fn string(&self, text: &str, indent: usize) -> String {
        let line = self.text.string.rsplit('\n').next().unwrap_or_default();
        strings::written(text, Position { column: line.chars().count(), indent }, self.go_yaml)
    }
}
