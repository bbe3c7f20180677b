//! `fromYaml` and `fromJson`, with which charts merge what they have printed. A value is still itself afterwards.

use yamlens_gotemplate::{Data, HOLE, Output, Provenance, Runtime, Text, Value, ValueId};
use yamlens_model::Span;
use yamlens_model::value::{Content, Value as Loaded};

use crate::helm::printed_yaml;

/// Parsing costs this many times more than copying.
const COST_FACTOR: usize = 16;
/// Even an empty text costs as much as one of this length.
const FIXED_COST_IN_BYTES: usize = 64;

/// What the text has to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Mapping,
    List,
}

pub(super) fn from_json<'a>(text: &Text<'a>, shape: Shape, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    runtime.spend_bytes(COST_FACTOR * text.string.len())?;
    if !text.is_vague && serde_json::from_str::<serde_json::Value>(&text.string).is_err() {
        return error(shape, runtime);
    }
    from_yaml(text, shape, runtime)
}

pub(super) fn from_yaml<'a>(text: &Text<'a>, shape: Shape, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    runtime.spend_bytes(COST_FACTOR * (text.string.len() + FIXED_COST_IN_BYTES))?;
    // A hole inside a line is taken for a part of one scalar. One that begins a line may be any number of entries.
    let opener = if runtime.is_exact() { HOLE } else { "{{" };
    if text.is_guessed || (text.is_vague && text.string.lines().any(|line| line.trim_start().starts_with(opener))) {
        return None;
    }
    let root = match printed_yaml::parse(&text.string) {
        Ok(document) => document.map(|document| document.root).filter(|root| root.content != Content::Null),
        Err(_) if text.is_vague => return None,
        Err(_) => return error(shape, runtime),
    };
    match (root.as_deref(), shape) {
        (None, Shape::Mapping) => Some(runtime.new_map(Vec::new())),
        (None, Shape::List) => Some(runtime.new_list([])),
        (Some(root @ Loaded { content: Content::Map(_), .. }), Shape::Mapping)
        | (Some(root @ Loaded { content: Content::List(_), .. }), Shape::List) => value_of(root, text, runtime),
        _ if text.is_vague => None,
        _ => error(shape, runtime),
    }
}

/// Helm does not stop at text that it cannot parse. It hands on the parser's complaint.
fn error<'a>(shape: Shape, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    let complaint = Value { seems_true: true, ..Value::UNKNOWN };
    match shape {
        _ if !runtime.is_exact() => None,
        Shape::Mapping => Some(runtime.new_map(vec![("Error".into(), complaint)])),
        Shape::List => Some(runtime.new_list([complaint])),
    }
}

fn value_of<'a>(loaded: &Loaded, text: &Text<'a>, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    let collection = match &loaded.content {
        Content::List(items) => {
            let items = items.iter().map(|item| value_of(item, text, runtime)).collect::<Option<Vec<_>>>()?;
            runtime.new_list(items)
        }
        Content::Map(entries) => {
            let mut children = Vec::new();
            for (name, entry) in entries {
                let name = printed_yaml::key(name).filter(|name| !has_unrun_action(name, text, runtime))?;
                children.push((name.into(), value_of(entry, text, runtime)?));
            }
            runtime.new_map(children)
        }
        _ => return Some(scalar(loaded, text, runtime)),
    };
    let origin = loaded.origin.key.as_ref().and_then(|key| input_of_key(key, text));
    Some(Value { origin, is_derived: origin.is_some(), ..collection })
}

/// Where every branch is followed, the actions in a text that was given to `tpl` are holes too.
fn has_unrun_action(part: &str, text: &Text<'_>, runtime: &Runtime<'_>) -> bool {
    !runtime.is_exact() && text.is_vague && part.contains("{{")
}

fn input_of_key(key: &Span, text: &Text<'_>) -> Option<ValueId> {
    match text.marks_in(key).first()?.provenance {
        Provenance::Key(input) => Some(input),
        _ => None,
    }
}

fn scalar<'a>(loaded: &Loaded, text: &Text<'a>, runtime: &Runtime<'a>) -> Value<'a> {
    let span = &loaded.origin.span;
    let mut inputs = text.marks_in(span).iter().filter(|mark| mark.input().is_some());
    // In a release it may also be the one value between a scalar's quotes.
    let is_whole = |inner: &Span| inner == span || (runtime.is_exact() && inner.len() + 2 >= span.len());
    let input = inputs.next().filter(|mark| is_whole(&mark.span)).and_then(|mark| mark.input());
    let origin = input.map(|(id, _)| id);
    let data = match printed_yaml::content(loaded) {
        Content::Null => Data::Nil,
        Content::Bool(truth) => Data::Bool(truth),
        Content::Number(number) => Data::Float(number),
        Content::Text(string) if has_unrun_action(&string, text, runtime) => Data::Unknown,
        Content::Text(string) => Text::new(&*string).made_from(origin, Output::Printed).into(),
        Content::Unknown(_) | Content::List(_) | Content::Map(_) => Data::Unknown,
    };
    let is_derived = !matches!(input, Some((_, Output::Carried)));
    Value { data, origin, is_derived, go_type: None, seems_true: true }
}
