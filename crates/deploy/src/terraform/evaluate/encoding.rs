//! What `yamlencode` and `jsonencode` print. Long strings are not folded, which changes no value.

use yamlens_model::quoting::double_quoted;

use crate::terraform::text::{Text, UNKNOWN};
use crate::terraform::value::{Kind, Value};

/// A value that prints more, or is nested deeper, is unknown.
const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    Yaml,
    Json,
}

pub(super) fn encode(value: &Value, notation: Notation) -> Text {
    let mut text = Text::default();
    let written = match notation {
        Notation::Json => write_json(value, 0, &mut text),
        // A lone number or boolean is followed by an end marker.
        Notation::Yaml if matches!(value.kind, Kind::Number(_) | Kind::Bool(_) | Kind::Null) => None,
        Notation::Yaml => write_yaml(value, 0, &mut text).map(|()| text.content.push('\n')),
    };
    written.map_or_else(Text::unknown, |()| text)
}

/// The entries or items of a collection that has some, if all are known. An item has no key.
fn children(value: &Value) -> Option<Vec<(Option<&str>, &Value)>> {
    let children: Vec<_> = match &value.kind {
        Kind::Object { entries, is_open: false } => entries.iter().map(|(key, it)| (Some(key.as_str()), it)).collect(),
        Kind::List { items, is_open: false } => items.iter().map(|item| (None, item)).collect(),
        _ => return None,
    };
    (!children.is_empty()).then_some(children)
}

/// Writes a value whose first line has been begun, and ends without a line break.
fn write_yaml(value: &Value, depth: usize, text: &mut Text) -> Option<()> {
    if text.content.len() > MAX_BYTES || depth > MAX_DEPTH {
        return None;
    }
    text.has_default |= value.is_default;
    let line_break = |depth: usize| format!("\n{}", "  ".repeat(depth));
    let Some(entries) = children(value) else {
        write_scalar(value, text);
        return Some(());
    };
    for (index, (key, child)) in entries.into_iter().enumerate() {
        if index > 0 {
            text.content += &line_break(depth);
        }
        // A list stands in the column of its key.
        let inner = depth + usize::from(key.is_none() || !matches!(child.kind, Kind::List { .. }));
        text.content += &match (key, children(child)) {
            (None, _) => "- ".into(),
            (Some(key), None) => format!("{}: ", double_quoted(key)),
            (Some(key), Some(_)) => format!("{}:{}", double_quoted(key), line_break(inner)),
        };
        write_yaml(child, inner, text)?;
    }
    Some(())
}

fn write_json(value: &Value, depth: usize, text: &mut Text) -> Option<()> {
    if text.content.len() > MAX_BYTES || depth > MAX_DEPTH {
        return None;
    }
    text.has_default |= value.is_default;
    let Some(entries) = children(value) else {
        write_scalar(value, text);
        return Some(());
    };
    let (opening, closing) = if matches!(value.kind, Kind::List { .. }) { ('[', ']') } else { ('{', '}') };
    for (index, (key, child)) in entries.into_iter().enumerate() {
        text.content.push(if index == 0 { opening } else { ',' });
        text.content.extend(key.map(|key| double_quoted(key) + ":"));
        write_json(child, depth + 1, text)?;
    }
    text.content.push(closing);
    Some(())
}

/// A string of several lines is written in quotes, where `yamlencode` has a block scalar of the same value.
fn write_scalar(value: &Value, text: &mut Text) {
    let spelling = match &value.kind {
        Kind::Null => Some("null".into()),
        Kind::Text(_) => value.known_text().map(|content| double_quoted(&content)),
        Kind::List { is_open: false, .. } => Some("[]".into()),
        Kind::Object { is_open: false, .. } => Some("{}".into()),
        _ => value.known_text(),
    };
    text.has_unknown |= spelling.is_none();
    text.content += spelling.as_deref().unwrap_or(UNKNOWN);
}
