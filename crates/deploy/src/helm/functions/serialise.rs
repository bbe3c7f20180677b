//! `toYaml`, `toYamlPretty` and `toJson`. The text means what Helm's does, though Helm may lay out a long string differently.

use yamlens_gotemplate::{Children, Data, Output, Runtime, Text, Value};
use yamlens_model::quoting::{can_stand_bare, double_quoted};
use yamlens_readers::{Reader, go_float};

/// A mapping may have been written into itself.
const DEEPEST_COLUMN: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    Yaml,
    /// It does not go by way of JSON, so a large number gets an exponent. It also indents lists.
    PrettyYaml,
    Json,
}

pub(crate) fn serialise<'a>(subject: &Value<'a>, notation: Notation, runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let mut writer = Writer { text: Text::default(), notation, runtime };
    writer.value(subject, 0, false)?;
    Some(writer.text)
}

struct Writer<'a, 'r> {
    text: Text<'a>,
    notation: Notation,
    runtime: &'r mut Runtime<'a>,
}

impl<'a> Writer<'a, '_> {
    /// `column` is that of a collection's entries.
    fn value(&mut self, value: &Value<'a>, column: usize, follows_key: bool) -> Option<()> {
        let on_one_line = match self.runtime.children(value) {
            Some(children) if children.is_empty() => carrying(value, if value.is_list() { "[]" } else { "{}" }.into()),
            Some(_) if column > DEEPEST_COLUMN => return None,
            Some(children) => return self.collection(value.is_list(), &children, column, follows_key),
            None => self.scalar(value),
        };
        if follows_key && self.notation != Notation::Json {
            self.text.string.push(' ');
        }
        self.text.append(&on_one_line);
        self.runtime.spend_on(&on_one_line)
    }

    fn collection(&mut self, is_list: bool, children: &Children<'a>, column: usize, follows_key: bool) -> Option<()> {
        let (opening, closing) = if is_list { ('[', ']') } else { ('{', '}') };
        for (index, (name, child)) in children.iter().enumerate() {
            self.runtime.spend_bytes(column + name.len())?;
            match self.notation {
                Notation::Json => self.text.string.push(if index == 0 { opening } else { ',' }),
                _ if index > 0 || follows_key => {
                    self.text.string.push('\n');
                    self.text.string.extend(std::iter::repeat_n(' ', column));
                }
                _ => {}
            }
            if !is_list {
                self.text.string += &(self.string(name) + ":");
            } else if self.notation != Notation::Json {
                self.text.string += "- ";
            }
            let stands_under_key = !is_list && child.is_list() && self.notation == Notation::Yaml;
            let child_column = if stands_under_key { column } else { column + 2 };
            self.value(child, child_column, !is_list)?;
        }
        if self.notation == Notation::Json {
            self.text.string.push(closing);
        }
        Some(())
    }

    fn scalar(&self, value: &Value<'a>) -> Text<'a> {
        let has_no_exponent =
            |number: f64| number.abs() < 1e19 && (self.notation == Notation::Json || number.fract() == 0.0);
        let string = match &value.data {
            Data::Nil => "null".into(),
            Data::Bool(truth) => truth.to_string(),
            Data::Int(number) => number.to_string(),
            Data::Float(_) if self.notation == Notation::PrettyYaml && value.printed().string.contains("e+") => {
                return value.printed();
            }
            Data::Float(number) if has_no_exponent(*number) => number.to_string(),
            Data::Float(number) => go_float(*number),
            Data::Text(text) if value.is_derived || value.origin.is_none() => {
                return text.recast(self.string(&text.string));
            }
            Data::Text(text) => self.string(&text.string),
            Data::Unknown | Data::Input(..) | Data::Built(_) => return value.made_unknown().printed(),
        };
        carrying(value, string)
    }

    fn string(&self, text: &str) -> String {
        let is_read_as_text = || Reader::Kubectl.read(text) == yamlens_readers::Value::Str;
        let is_bare = self.notation != Notation::Json && can_stand_bare(text, false) && is_read_as_text();
        if is_bare { text.into() } else { double_quoted(text) }
    }
}

/// `string`, marked as the serialised form of a value.
fn carrying<'a>(value: &Value<'a>, string: String) -> Text<'a> {
    Text::new(string).made_from(value.origin, if value.is_derived { Output::Converted } else { Output::Carried })
}
