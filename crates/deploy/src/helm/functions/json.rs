//! `toJson`, `toRawJson` and `toPrettyJson`.

use yamlens_gotemplate::{Data, Runtime, Text, Value};
use yamlens_model::quoting::double_quoted;

use super::{MAX_WRITTEN_LEVELS, serialised};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Compact,
    /// `<`, `>` and `&` are not escaped.
    Raw,
    Pretty,
}

pub(super) fn to_json<'a>(subject: &Value<'a>, layout: Layout, runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let mut writer = Writer { text: Text::default(), layout, runtime };
    writer.value(subject, 0)?;
    Some(writer.text)
}

struct Writer<'a, 'r> {
    text: Text<'a>,
    layout: Layout,
    runtime: &'r mut Runtime<'a>,
}

impl<'a> Writer<'a, '_> {
    fn value(&mut self, value: &Value<'a>, depth: usize) -> Option<()> {
        let (opening, closing) = if value.is_list() { ('[', ']') } else { ('{', '}') };
        let children = match self.runtime.children(value) {
            Some(children) if children.is_empty() => {
                return self.append(&serialised(value, format!("{opening}{closing}")));
            }
            Some(_) if depth == MAX_WRITTEN_LEVELS => return None,
            Some(children) => children,
            None => return self.append(&self.scalar(value)),
        };
        for (index, (name, child)) in children.iter().enumerate() {
            self.runtime.spend_bytes(depth + name.len())?;
            self.text.string.push(if index == 0 { opening } else { ',' });
            self.new_line(depth + 1);
            if !value.is_list() {
                self.text.string += &self.string(name);
                self.text.string += if self.layout == Layout::Pretty { ": " } else { ":" };
            }
            self.value(child, depth + 1)?;
        }
        self.new_line(depth);
        self.text.string.push(closing);
        Some(())
    }

    fn append(&mut self, text: &Text<'a>) -> Option<()> {
        self.text.append(text);
        self.runtime.spend_on(text)
    }

    fn new_line(&mut self, depth: usize) {
        if self.layout == Layout::Pretty {
            self.text.string += &format!("\n{}", "  ".repeat(depth));
        }
    }

    fn scalar(&self, value: &Value<'a>) -> Text<'a> {
        let string = match &value.data {
            Data::Nil => "null".into(),
            Data::Bool(truth) => truth.to_string(),
            Data::Int(number) => number.to_string(),
            Data::Float(number) if *number == 0.0 || (1e-6..1e21).contains(&number.abs()) => number.to_string(),
            Data::Float(number) if number.abs() < 1.0 => format!("{number:e}"),
            Data::Float(number) => format!("{number:e}").replace('e', "e+"),
            Data::Text(text) => self.string(&text.string),
            Data::Unknown | Data::Input(..) | Data::Built(_) => return value.made_unknown().printed(),
        };
        serialised(value, string)
    }

    fn string(&self, text: &str) -> String {
        let escaped = if self.layout == Layout::Raw { "\u{2028}\u{2029}" } else { "<>&\u{2028}\u{2029}" };
        let escape = |text: String, c: char| text.replace(c, &format!("\\u{:04x}", c as u32));
        escaped.chars().filter(|c| text.contains(*c)).fold(double_quoted(text), escape)
    }
}
