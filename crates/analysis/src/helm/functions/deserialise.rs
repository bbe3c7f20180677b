//! `fromYaml`, with which charts merge labels and annotations. A value that `toYaml` wrote is still itself afterwards.

use yamlens_syntax::{Kind, Node};

use crate::helm::datum::{Data, Datum};
use crate::helm::store::Store;
use crate::helm::text::{Source, Text, Way};
use crate::model::file::parse_once;
use crate::model::merge::is_merge_key;
use crate::model::value_tree::{Content, KeyNames};

/// Parsing costs this many times more than copying.
const EFFORT: usize = 16;

pub(super) fn deserialise<'a>(text: &Text<'a>, store: &mut Store<'a>) -> Option<Datum<'a>> {
    store.spend_bytes(EFFORT * (text.string.len() + 64)).filter(|()| !text.vague)?;
    if matches!(text.string.trim(), "" | "{}" | "null") {
        return Some(store.map(Vec::new()));
    }
    let source = parse_once(&text.string);
    let is_sound = source.refusal().is_none() && source.segments().all(|segment| segment.faults().next().is_none());
    read(source.roots().next().filter(|root| is_sound && root.kind() == Kind::Mapping)?, text, store)
}

fn read<'a>(node: Node<'_>, text: &Text<'a>, store: &mut Store<'a>) -> Option<Datum<'a>> {
    let style = match node.kind() {
        Kind::Scalar(style) => style,
        Kind::Alias => return None,
        Kind::Sequence => {
            let items = node.children().map(|item| read(item.value, text, store)).collect::<Option<Vec<_>>>()?;
            return Some(store.list(items));
        }
        Kind::Mapping => {
            let entries = node.children().map(|entry| {
                let key = entry.key.filter(|key| !key.is_opaque() && !is_merge_key(*key))?;
                Some((KeyNames::AsKubectl.of(key)?, read(entry.value, text, store)?))
            });
            let entries = entries.collect::<Option<_>>()?;
            return Some(store.map(entries));
        }
    };
    let mark = text.marks.get(text.marks.partition_point(|mark| mark.span.end <= node.span().start));
    let (origin, derived) = match mark.filter(|mark| mark.span == node.span()).map(|mark| mark.source) {
        Some(Source::Value(key, way)) => (Some(key), way != Way::Carried),
        _ => (None, true),
    };
    let data = match Content::of_scalar(node, style, yamlens_readers::Reader::Kubectl) {
        Content::Null => Data::Nil,
        Content::Bool(truth) => Data::Bool(truth),
        Content::Number(number) => Data::Float(number),
        Content::Text(string) => Datum::from(Text::new(&*string).of_value(origin, Way::Printed)).data,
        _ => Data::Unknown,
    };
    Some(Datum { data, origin, derived })
}
