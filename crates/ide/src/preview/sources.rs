//! Leads a place in a preview back to where it is written.

use yamlens_model::value::FileRange;
use yamlens_workspace::Lookup;

use super::Preview;

/// The indentation of a line, and a dash, count as a part of what follows them.
pub(super) fn at(preview: &Preview, offset: usize, lookup: &Lookup<'_>) -> Option<FileRange> {
    let text = &preview.text;
    let line_start = text.get(..offset)?.rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[offset..].find('\n').map_or(text.len(), |at| offset + at);
    let pieces = preview.sources.pieces_in(&(line_start..line_end + 1));
    let piece = pieces.iter().rfind(|piece| piece.span.start <= offset).or(pieces.first())?;
    if piece.span.start >= line_start {
        return Some(piece.origin.clone());
    }
    let lines_so_far = &text[piece.span.start..line_end];
    Some(line_of_block(lines_so_far, &piece.origin, lookup).unwrap_or_else(|| piece.origin.clone()))
}

/// Finds the last of these lines of a block scalar in its source, by counting the equal lines before it.
fn line_of_block(block: &str, source: &FileRange, lookup: &Lookup<'_>) -> Option<FileRange> {
    let (earlier, wanted) = block.rsplit_once('\n')?;
    let wanted = wanted.trim();
    let equal_before = earlier.lines().skip(1).filter(|line| line.trim() == wanted).count();

    let text = lookup.read(&source.file).ok()?;
    // A value that is a whole file has an empty span.
    let span = if source.span.is_empty() { source.span.start..text.len() } else { source.span.clone() };
    let mut start = span.start;
    let mut found = Vec::new();
    for line in text.get(span)?.split_inclusive('\n') {
        if line.trim() == wanted {
            found.push(start + line.trim_end().len() - wanted.len());
        }
        start += line.len();
    }
    found.get(equal_before).map(|start| FileRange { file: source.file, span: *start..start + wanted.len() })
}
