//! Where entries stand in the text, and the edits that indent or move them.

use ropey::Rope;
use yamlens_model::{Edit, Span};
use yamlens_syntax::{Kind, Node};

pub(super) fn is_collection(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Mapping | Kind::Sequence)
}

/// Whether a collection is written with indentation, and not with brackets.
pub(super) fn is_block(node: Node<'_>) -> bool {
    is_collection(node) && node.span().is_empty() && !node.in_flow()
}

/// Whether nothing at all is written for a value.
pub(super) fn is_left_empty(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Scalar(_)) && node.span().is_empty() && node.tag_span().is_none() && !node.is_opaque()
}

pub(super) fn key_of(value: Node<'_>) -> Option<Node<'_>> {
    value.as_child()?.key
}

/// The offset after a node's last character.
pub(super) fn end_of(node: Node<'_>) -> usize {
    let is_made_of_children = is_collection(node) && node.span().is_empty();
    let last = if is_made_of_children { node.children().last() } else { None };
    match last {
        Some(last) => end_of(last.value).max(last.key.map_or(0, end_of)),
        None => node.span().start + node.written().trim_end().len(),
    }
}

/// What a finding about a node underlines. For a collection that runs over lines, that is its key or its first word.
pub(super) fn mark_of(node: Node<'_>) -> Span {
    let first_line = node.written().lines().next().unwrap_or_default().trim_end();
    if !first_line.is_empty() {
        return node.span().start..node.span().start + first_line.len();
    }
    let first_child = || node.children().next().map(|child| child.key.unwrap_or(child.value));
    key_of(node).or_else(first_child).map_or(node.span(), |marked| match marked.span().is_empty() {
        true if !is_collection(marked) => marked.span(),
        _ => mark_of(marked),
    })
}

pub(super) fn line_of(offset: usize, rope: &Rope) -> usize {
    rope.byte_to_line(offset)
}

/// The whole lines that a span touches, with the last one's line break.
pub(super) fn whole_lines(span: Span, rope: &Rope) -> Span {
    rope.line_to_byte(line_of(span.start, rope))..rope.line_to_byte(line_of(span.end, rope) + 1)
}

/// What stands on an offset's line before it.
pub(super) fn text_before(offset: usize, rope: &Rope) -> String {
    rope.byte_slice(rope.line_to_byte(line_of(offset, rope))..offset).to_string()
}

pub(super) fn begins_line(node: Node<'_>, rope: &Rope) -> bool {
    text_before(node.span().start, rope).bytes().all(|byte| byte == b' ')
}

/// The edits that move whole lines to the right, or with a negative `shift` to the left.
pub(super) fn shift_lines(lines: Span, shift: isize, rope: &Rope) -> Vec<Edit> {
    let (mut edits, mut start) = (Vec::new(), lines.start);
    for line in rope.byte_slice(lines).to_string().split_inclusive('\n') {
        let margin = line.len() - line.trim_start_matches(' ').len();
        let removed = margin.min(shift.min(0).unsigned_abs());
        let added = " ".repeat(shift.max(0).unsigned_abs());
        if !line.trim().is_empty() && (removed > 0 || !added.is_empty()) {
            edits.push(Edit { span: start..start + removed, text: added });
        }
        start += line.len();
    }
    edits
}

/// The edits that shift whole lines, and put them at the start of a later line.
pub(super) fn move_lines(lines: Span, shift: isize, to: usize, rope: &Rope) -> Vec<Edit> {
    let text = rope.byte_slice(lines.clone()).to_string();
    let moved = Rope::from_str(&text);
    let mut shifted = yamlens_model::fixes::apply(&text, &shift_lines(0..text.len(), shift, &moved));
    if rope.byte(to - 1) != b'\n' {
        // The file's last line has no line break, and the moved lines become its end.
        let line_break = if shifted.ends_with("\r\n") { "\r\n" } else { "\n" };
        shifted = format!("{line_break}{}", shifted.strip_suffix(line_break).unwrap_or(&shifted));
    }
    vec![Edit { span: lines, text: String::new() }, Edit { span: to..to, text: shifted }]
}
