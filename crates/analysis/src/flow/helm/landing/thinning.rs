//! Blanks the lines of rendered text that are of no interest, since parsing is most of the cost of a pass.

use yamlens_gotemplate::HOLE;

use crate::flow::helm::rendering::{Origin, Rendered};

/// The lines that say which object the others belong to.
const OBJECT_LINES: [&str; 3] = ["kind:", "apiVersion:", "---"];

/// The text, at the same length, with only the lines of the wanted pieces, the keys above them, and [`OBJECT_LINES`].
pub(super) fn thinned(rendered: &Rendered<'_>, is_wanted: impl Fn(&Origin<'_>) -> bool) -> String {
    let text = &rendered.text;
    let mut kept = vec![b' '; text.len()];
    let mut wanted = rendered.map.pieces().iter().rev().filter(|piece| is_wanted(&piece.origin)).peekable();
    // The lines are visited from the last. One that is less deep than this holds a line that is kept.
    let mut kept_depth = 0;
    let mut end = text.len();
    for line in text.rsplit('\n') {
        let start = end - line.len();
        while wanted.next_if(|piece| piece.span.start > end).is_some() {}
        let has_wanted_piece = wanted.peek().is_some_and(|piece| piece.span.end >= start);

        let content = line.trim_ascii();
        let is_entry = !content.is_empty() && !content.starts_with('#') && content != HOLE;
        let after_dash = content.strip_prefix("- ").unwrap_or(content);
        let names_object = OBJECT_LINES.iter().any(|beginning| after_dash.starts_with(beginning));
        let depth = depth_of(line);
        if has_wanted_piece || names_object || (is_entry && depth < kept_depth) {
            // A line takes the break before it along. So what is left out becomes trailing space, which means nothing
            // even to a block scalar's header.
            let with_break = start.saturating_sub(1)..start + line.trim_end_matches('\r').len();
            kept[with_break.clone()].copy_from_slice(&text.as_bytes()[with_break]);
            kept_depth = if is_entry { depth } else { kept_depth.max(depth) };
        }
        end = start.saturating_sub(1);
    }
    String::from_utf8(kept).expect("whole lines were copied")
}

/// Twice the indentation, and one more for an item, since a list may stand in the column of its key.
pub(crate) fn depth_of(line: &str) -> usize {
    let content = line.trim_ascii();
    let is_item = content.starts_with("- ") || content == "-";
    2 * (line.len() - line.trim_ascii_start().len()) + usize::from(is_item)
}
