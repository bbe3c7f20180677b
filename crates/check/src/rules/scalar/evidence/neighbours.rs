//! Tells whether the list that holds a scalar is a list of text.

use yamlens_consumers::Scalar;
use yamlens_model::Finding;
use yamlens_readers::{Reader, Value, is_ordinary};
use yamlens_syntax::{Kind, Node, Style};

use super::Spelling;
use crate::rules::Entry;

/// A list is known by this many of its first items, so an item costs the same however long the list is.
const SAMPLED_ITEMS: usize = 16;

pub(super) fn are_text(scalar: &Scalar<'_>, spelling: Spelling) -> bool {
    let list = scalar.node.parent().filter(|parent| parent.kind() == Kind::Sequence);
    let Some(list) = list else { return false };
    if !may_be_judged_by_neighbours(scalar.node) {
        return false;
    }
    let items = list.children().take(SAMPLED_ITEMS).map(|item| item.value).filter(|item| *item != scalar.node);
    let (mut texts, mut others) = (0, 0);
    for item in items {
        match item_type(item) {
            ItemType::Text => texts += 1,
            ItemType::OtherScalar => others += 1,
            ItemType::Unclear => {}
        }
    }
    match spelling {
        // A name with its number, as in `[adam, 1e-5]`, is no list of text.
        Spelling::Number | Spelling::TwoDigits => texts >= 2 && others == 0,
        _ => texts > others,
    }
}

/// What both specifications take an item for.
enum ItemType {
    Text,
    OtherScalar,
    /// They disagree, or it is no scalar.
    Unclear,
}

fn item_type(item: Node<'_>) -> ItemType {
    match item.kind() {
        _ if item.is_opaque() || item.tag_span().is_some() => ItemType::Unclear,
        Kind::Scalar(Style::Plain) => {
            match [Reader::Yaml11, Reader::Yaml12].map(|reader| reader.read(item.written())) {
                [Value::Str, Value::Str] => ItemType::Text,
                [Value::Str | Value::Null, _] | [_, Value::Str] => ItemType::Unclear,
                _ => ItemType::OtherScalar,
            }
        }
        Kind::Scalar(_) => ItemType::Text,
        _ => ItemType::Unclear,
    }
}

/// Leaves out words and everyday numbers, of which the longest lists are made.
fn may_be_judged_by_neighbours(item: Node<'_>) -> bool {
    if item.kind() != Kind::Scalar(Style::Plain) || is_ordinary(item.written()) {
        return false;
    }
    let unsigned = item.written().trim_start_matches('-');
    let is_padded = matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let is_everyday_number = !is_padded && unsigned.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    !is_everyday_number && !matches!(unsigned, "true" | "false" | "null")
}

/// Reports nothing. It tells the engine that an item's finding rests on the rest of its list, which a scalar's own
/// check has no way to say, so that an edit to the list has the item checked again.
pub(in crate::rules::scalar) fn watch_neighbours(entry: &Entry<'_>) -> Option<Finding> {
    if entry.child.key.is_none() && may_be_judged_by_neighbours(entry.child.value) {
        entry.whole_collection();
    }
    None
}
