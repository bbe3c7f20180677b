//! Blanks the lines of rendered text that are of no interest, since parsing is most of the cost of a pass.

use memchr::memmem;
use yamlens_consumers::STEERING_KEYS;
use yamlens_gotemplate::HOLE;
use yamlens_model::source_map::Piece;

use crate::helm::branches::pass::{PassOutput, PieceOrigin};

/// The lines that say which object the others belong to.
const OBJECT_LINES: [&str; 3] = ["kind:", "apiVersion:", "---"];

/// How far a run of the template's own text is followed, and how far the lines that name an object are looked for
/// after the last piece. What goes on for longer, as a CRD does, is checked as it is written.
pub(super) const MAX_LITERAL_BYTES: usize = 4096;

/// The text with only the lines of the wanted pieces, the keys above them, and [`OBJECT_LINES`]. All that is kept
/// stays at its offset. `None` if no piece is wanted.
pub(super) fn filtered(
    rendered: &PassOutput<'_>,
    reach: usize,
    is_wanted: impl Fn(&PieceOrigin<'_>) -> bool,
) -> Option<String> {
    let within_reach = |piece: &Piece<PieceOrigin<'_>>| {
        let is_own_text = piece.origin.is_literal() && rendered.actions.pieces_in(&piece.span).is_empty();
        piece.span.start..if is_own_text {
            piece.span.end.min(piece.span.start.saturating_add(reach))
        } else {
            piece.span.end
        }
    };
    let pieces = rendered.map.pieces().iter().rev().filter(|piece| is_wanted(&piece.origin));
    let mut wanted = pieces.map(within_reach).peekable();
    let text = without_tail(&rendered.text, wanted.peek()?.end);
    let mut kept = vec![b' '; text.len()];
    // The lines are visited from the last. One that is less deep than this holds a line that is kept.
    let mut kept_depth = 0;
    let mut end = text.len();
    for line in text.rsplit('\n') {
        let start = end - line.len();
        while wanted.next_if(|span| span.start > end).is_some() {}
        let has_wanted_piece = wanted.peek().is_some_and(|span| span.end >= start);

        let content = line.trim_ascii();
        let is_entry = !content.is_empty() && !content.starts_with('#') && content != HOLE;
        let after_dash = content.strip_prefix("- ").unwrap_or(content);
        let names_object = OBJECT_LINES.iter().any(|beginning| after_dash.starts_with(beginning));
        let depth = depth_of(line);
        if has_wanted_piece || names_object || (is_entry && depth < kept_depth) {
            // A line takes the break before it along. So what is left out becomes trailing space, which means nothing
            // even to a block scalar's header.
            let with_break = start.saturating_sub(1)..start + without_unknown_value(line.trim_end_matches('\r')).len();
            kept[with_break.clone()].copy_from_slice(&text.as_bytes()[with_break]);
            kept_depth = if is_entry { depth } else { kept_depth.max(depth) };
        }
        end = start.saturating_sub(1);
    }
    Some(String::from_utf8(kept).expect("whole lines were copied"))
}

/// A line without a hole that is all of it, or all of its value. Such a piece finds its field as an empty one does,
/// and a text without holes mostly needs no parser.
fn without_unknown_value(line: &str) -> &str {
    let is_word = |key: &str| key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
    let is_lead = |lead: &&str| {
        let content = lead.trim_ascii_start();
        let after_dash = content.strip_prefix("- ").unwrap_or(content);
        let key = after_dash.strip_suffix(": ").filter(|key| !STEERING_KEYS.contains(key));
        content.is_empty() || key.is_some_and(is_word)
    };
    line.strip_suffix(HOLE).filter(is_lead).unwrap_or(line)
}

/// The text up to a line that is well past an offset, unless a later one names an object.
fn without_tail(text: &str, offset: usize) -> &str {
    let reached = text.ceil_char_boundary(offset + MAX_LITERAL_BYTES);
    let end = text[reached..].find('\n').map_or(text.len(), |length| reached + length);
    if ["\nkind:", "\napiVersion:"].iter().any(|line| memmem::find(&text.as_bytes()[end..], line.as_bytes()).is_some())
    {
        text
    } else {
        &text[..end]
    }
}

/// Twice the indentation, and one more for an item, since a list may stand in the column of its key.
pub(crate) fn depth_of(line: &str) -> usize {
    let content = line.trim_ascii_start();
    let is_item = content.starts_with("- ") || content.trim_ascii_end() == "-";
    2 * (line.len() - content.len()) + usize::from(is_item)
}
