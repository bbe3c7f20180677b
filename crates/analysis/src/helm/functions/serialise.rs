//! `toYaml` and `toJson`. The text means what Helm's does, though Helm may lay out a long string differently.

use yamlens_readers::{Reader, Value, go_float};

use crate::helm::datum::{Data, Datum};
use crate::helm::store::Store;
use crate::helm::text::{Text, Way};
use crate::model::quoting::can_stand_bare;
use crate::model::quoting::double_quoted;

pub(super) fn serialise<'a>(subject: &Datum<'a>, json: bool, store: &mut Store<'a>) -> Option<Text<'a>> {
    let mut writer = Writer { text: Text::default(), json, store };
    writer.value(subject, 0, false)?;
    Some(writer.text)
}

struct Writer<'a, 's> {
    text: Text<'a>,
    json: bool,
    store: &'s mut Store<'a>,
}

impl<'a> Writer<'a, '_> {
    /// `column` is that of a collection's entries.
    fn value(&mut self, value: &Datum<'a>, column: usize, after_key: bool) -> Option<()> {
        let children = self.store.children(value);
        let Some(children) = children.as_ref().filter(|children| !children.is_empty()) else {
            let scalar = self.scalar(value, children.is_some());
            self.text.string += if after_key && !self.json { " " } else { "" };
            self.text.append(&scalar);
            return self.store.spend_on(&scalar);
        };
        let brackets = if value.is_list() { ["[", "]"] } else { ["{", "}"] };
        for (index, (name, child)) in children.iter().enumerate() {
            self.store.spend_bytes(column + name.len())?;
            if self.json {
                self.text.string += if index == 0 { brackets[0] } else { "," };
            } else if index > 0 || after_key {
                self.text.string.push('\n');
                self.text.string.extend(std::iter::repeat_n(' ', column));
            }
            if value.is_map() {
                self.text.string += &(self.string(name) + ":");
            } else if !self.json {
                self.text.string += "- ";
            }
            // A list stands in the column of its key.
            self.value(child, if value.is_map() && child.is_list() { column } else { column + 2 }, value.is_map())?;
        }
        self.text.string += if self.json { brackets[1] } else { "" };
        Some(())
    }

    fn scalar(&self, value: &Datum<'a>, is_empty_collection: bool) -> Text<'a> {
        let string = match &value.data {
            _ if is_empty_collection => if value.is_list() { "[]" } else { "{}" }.into(),
            Data::Nil => "null".into(),
            Data::Bool(_) | Data::Int(_) => value.printed().string,
            Data::Float(number) if number.abs() < 1e19 && (self.json || number.fract() == 0.0) => number.to_string(),
            Data::Float(number) => go_float(*number),
            Data::Text(text) if value.derived || value.origin.is_none() => {
                return text.recast(self.string(&text.string));
            }
            Data::Text(text) => self.string(&text.string),
            _ => return value.forgotten().printed(),
        };
        Text::new(string).of_value(value.origin, if value.derived { Way::Converted } else { Way::Carried })
    }

    fn string(&self, text: &str) -> String {
        let is_bare = !self.json && can_stand_bare(text, false) && Reader::Kubectl.read(text) == Value::Str;
        if is_bare { text.into() } else { double_quoted(text) }
    }
}
