//! The functions that Helm adds to Sprig's, or replaces. Both ways to run a template use them.

mod json;
mod parsing;
mod toml;
mod yaml;

use yamlens_gotemplate::{Data, FailureKind, Output, Runtime, Text, Value};

use self::json::Layout;
use self::parsing::Shape;
pub(super) use self::yaml::{GoYaml, to_yaml};

/// A mapping may have been written into itself.
const MAX_WRITTEN_LEVELS: usize = 128;

/// The functions whose result keeps the origins that they give it.
pub(crate) fn value_function<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    match (name, arguments) {
        ("required", [message, given]) if given.is_nil() || given.as_str() == Some("") => {
            if runtime.is_exact() {
                return runtime
                    .fail(FailureKind::Refused { input: given.origin, message: message.printed().string.into() });
            }
            // Whoever installs the chart has to give a value, and we cannot know which.
            Some(given.made_unknown())
        }
        ("required", [_, given]) => Some(given.clone()),
        ("fromYaml", [text]) => parsing::from_yaml(text.as_text()?, Shape::Mapping, runtime),
        ("fromYamlArray", [text]) => parsing::from_yaml(text.as_text()?, Shape::List, runtime),
        ("fromJson", [text]) => parsing::from_json(text.as_text()?, Shape::Mapping, runtime),
        ("fromJsonArray", [text]) => parsing::from_json(text.as_text()?, Shape::List, runtime),
        ("fromToml", [text]) if !runtime.is_audited() => toml::from_toml(text.as_str()?, runtime),
        _ => None,
    }
}

pub(crate) fn text_function<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    match (name, arguments) {
        ("toYaml", [subject]) => to_yaml(subject, GoYaml::V2, runtime),
        ("toYamlPretty", [subject]) => to_yaml(subject, GoYaml::V3, runtime),
        ("toJson", [subject]) => json::to_json(subject, Layout::Compact, runtime),
        ("toRawJson", [subject]) => json::to_json(subject, Layout::Raw, runtime),
        ("toPrettyJson", [subject]) => json::to_json(subject, Layout::Pretty, runtime),
        ("toToml", [subject]) if !runtime.is_audited() => toml::to_toml(subject, runtime),
        // Helm looks up no names unless it is told to.
        ("getHostByName", _) => Some(Text::default()),
        ("tpl", [subject, _]) => {
            // The actions in it were not run, and so become holes.
            let text = subject.as_string_argument()?;
            Some(Text { is_vague: text.is_vague || text.string.contains("{{"), ..text })
        }
        _ => None,
    }
}

/// `string`, marked as the serialised form of a value.
fn serialised<'a>(value: &Value<'a>, string: String) -> Text<'a> {
    match &value.data {
        Data::Text(text)
            if text.is_vague
                || value.origin.is_none()
                || (value.is_derived && text.marks.iter().any(|it| it.input().is_some())) =>
        {
            text.recast(string)
        }
        _ => Text::new(string)
            .made_from(value.origin, if value.is_derived { Output::Converted } else { Output::Carried }),
    }
}
