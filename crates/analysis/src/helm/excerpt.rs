//! Cuts a template's output down to the lines of interest, since parsing is most of the cost of a pass.

use super::text::{HOLE, Mark, Text};

/// The text, at the same length, with only these marks' lines, the keys above them, and what names a kind.
pub(super) fn excerpt(text: &Text<'_>, is_wanted: impl Fn(&Mark<'_>) -> bool) -> String {
    let mut marks = text.marks.iter().rev().filter(|mark| is_wanted(mark)).peekable();
    let mut kept = vec![b' '; text.string.len()];
    // Going up, a line less deep than this holds one that is kept.
    let (mut below, mut end) = (0, text.string.len());
    for line in text.string.rsplit('\n') {
        let start = end - line.len();
        while marks.next_if(|mark| mark.span.start > end).is_some() {}
        let content = line.trim_ascii();
        let is_marked = marks.peek().is_some_and(|mark| mark.span.end >= start);
        let is_entry = !content.is_empty() && !content.starts_with('#') && content != HOLE;
        let is_item = content.starts_with("- ") || content == "-";
        // A list may stand in the column of its key.
        let depth = 2 * (line.len() - line.trim_ascii_start().len()) + usize::from(is_item);
        let steers = ["kind:", "apiVersion:", "---"]
            .iter()
            .any(|word| content.strip_prefix("- ").unwrap_or(content).starts_with(word));
        if is_marked || steers || (is_entry && depth < below) {
            // What is left out becomes trailing space, which means nothing even to a block scalar's header.
            let length = line.trim_end_matches('\r').len();
            kept[start.saturating_sub(1)..start + length]
                .copy_from_slice(&text.string.as_bytes()[start.saturating_sub(1)..start + length]);
            below = if is_entry { depth } else { below.max(depth) };
        }
        end = start.saturating_sub(1);
    }
    String::from_utf8(kept).expect("whole lines were copied")
}
