//! Finds the node that a piece of rendered text belongs to.

use yamlens_model::Span;
use yamlens_syntax::{Kind, Node, Source, Style};

/// How far a line is read to either side of a piece.
const MAX_LINE_BYTES: usize = 512;

/// How a piece stands in the YAML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// It is a whole value.
    Whole,
    /// It is inside quotes, or a part of a bare value.
    Inside,
    InBlock,
    Key,
    /// It is in a comment, or stands for entries that are not known.
    Loose,
}

pub(super) fn is_block(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Scalar(Style::Literal | Style::Folded))
}

/// The node of the piece at `span`, and how the piece stands in it. `source` is the parsed form of `text`.
pub(super) fn locate<'a>(span: &Span, text: &str, source: &'a Source) -> Option<(Node<'a>, Position)> {
    let last_byte = span.end.saturating_sub(1).max(span.start);
    let leaf = source.leaf_before(last_byte)?;
    let leaf_span = leaf.span();
    let mut upwards = leaf.ancestors();

    let is_within_leaf = !leaf_span.is_empty() && leaf_span.start <= span.start && span.end <= leaf_span.end;
    if is_within_leaf {
        return Some((leaf, position_within(leaf, span)));
    }
    if leaf_span.start >= span.start {
        // It is a collection: the largest node that begins in it.
        let collection = upwards.take_while(|node| node.span().start >= span.start).last()?;
        return Some((collection, Position::Whole));
    }
    // It left no scalar, so it belongs to the nearest entry that starts further left.
    let column = line_before(span.start, text).len();
    let entry = upwards.find(|node| node.parent().is_none_or(|parent| parent.column() < column))?;
    let node = entry.as_child().map_or(entry, |child| child.value);
    let is_whole_value = bare_value(span, text).as_ref() == Some(span);
    Some((node, if is_whole_value { Position::Whole } else { Position::Loose }))
}

fn position_within(leaf: Node<'_>, span: &Span) -> Position {
    if leaf.is_key() {
        Position::Key
    } else if is_block(leaf) {
        Position::InBlock
    } else if leaf.span() == *span {
        Position::Whole
    } else {
        Position::Inside
    }
}

/// If this span comes right after a `:` or `-`, the value that it begins, up to a comment or the end of the line.
pub(super) fn bare_value(span: &Span, text: &str) -> Option<Span> {
    let before = line_before(span.start, text);
    let follows_indicator = before.ends_with(b" ") && matches!(before.trim_ascii_end(), [.., b':' | b'-']);
    let is_in_comment_or_brackets = || before.iter().any(|byte| b"#[{".contains(byte));
    if !follows_indicator || is_in_comment_or_brackets() {
        return None;
    }
    let rest = &text.as_bytes()[span.start..];
    let ends_value = |length: &usize| match rest[*length..] {
        [] | [b'\r' | b'\n', ..] => true,
        // A `#` in the value's own text was not meant as a comment.
        [b' ', b'#', ..] => *length >= span.len(),
        _ => false,
    };
    let length = (0..=rest.len().min(MAX_LINE_BYTES)).find(ends_value)?;
    let end = span.start + rest[..length].trim_ascii_end().len();
    (end >= span.end).then_some(span.start..end)
}

/// The line up to an offset.
fn line_before(offset: usize, text: &str) -> &[u8] {
    let before = &text.as_bytes()[offset.saturating_sub(MAX_LINE_BYTES)..offset];
    before.rsplit(|byte| *byte == b'\n').next().unwrap_or_default()
}
