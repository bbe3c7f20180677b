//! `fromYaml`, with which charts merge labels and annotations. A value that `toYaml` wrote is still itself afterwards.

use yamlens_gotemplate::{Data, Mark, Output, Runtime, Text, Value};
use yamlens_model::file::parse_once;
use yamlens_model::merge::is_merge_key;
use yamlens_model::value::{Content, KeyNames};
use yamlens_readers::Reader;
use yamlens_syntax::{Kind, Node, Style};

/// Parsing costs this many times more than copying.
const COST_FACTOR: usize = 16;
/// Even an empty text costs as much as one of this length.
const FIXED_COST_IN_BYTES: usize = 64;

/// `kind` is that of a mapping for `fromYaml`, and of a list for `fromYamlArray`.
pub(crate) fn from_yaml<'a>(text: &Text<'a>, kind: Kind, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    runtime.spend_bytes(COST_FACTOR * (text.string.len() + FIXED_COST_IN_BYTES))?;
    // A hole inside a line is taken for a part of one scalar. One that begins a line may be any number of entries.
    if text.is_guessed || (text.is_vague && text.string.lines().any(|line| line.trim_start().starts_with("{{"))) {
        return None;
    }
    if matches!((text.string.trim(), kind), ("" | "null", _) | ("{}", Kind::Mapping)) {
        return Some(if kind == Kind::Mapping { runtime.new_map(Vec::new()) } else { runtime.new_list([]) });
    }
    let source = parse_once(&text.string);
    let is_sound = source.refusal().is_none() && source.segments().all(|segment| segment.faults().next().is_none());
    let root = source.roots().next().filter(|root| is_sound && root.kind() == kind)?;
    value_of(root, text, runtime)
}

/// `None` if there is an alias or a merge key in it.
fn value_of<'a>(node: Node<'_>, text: &Text<'a>, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    match node.kind() {
        Kind::Scalar(style) => Some(scalar(node, style, text)),
        Kind::Alias => None,
        Kind::Sequence => {
            let items = node.children().map(|item| value_of(item.value, text, runtime)).collect::<Option<Vec<_>>>()?;
            Some(runtime.new_list(items))
        }
        Kind::Mapping => {
            let mut entries = Vec::new();
            for entry in node.children() {
                let key = entry.key.filter(|key| !key.is_opaque() && !is_merge_key(*key))?;
                entries.push((KeyNames::AsKubectl.of(key)?, value_of(entry.value, text, runtime)?));
            }
            Some(runtime.new_map(entries))
        }
    }
}

fn scalar<'a>(node: Node<'_>, style: Style, text: &Text<'a>) -> Value<'a> {
    let span = node.span();
    let mark = text.marks.get(text.marks.partition_point(|mark| mark.span.end <= span.start));
    let input = mark.filter(|mark| mark.span == span).and_then(Mark::input);
    let origin = input.map(|(id, _)| id);
    let data = match Content::of_scalar(node, style, Reader::Kubectl) {
        _ if text.is_vague && node.written().contains("{{") => Data::Unknown,
        Content::Null => Data::Nil,
        Content::Bool(truth) => Data::Bool(truth),
        Content::Number(number) => Data::Float(number),
        Content::Text(string) => Text::new(&*string).made_from(origin, Output::Printed).into(),
        Content::Unknown(_) | Content::List(_) | Content::Map(_) => Data::Unknown,
    };
    Value { data, origin, is_derived: !matches!(input, Some((_, Output::Carried))) }
}
