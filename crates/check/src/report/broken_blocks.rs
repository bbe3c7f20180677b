//! Reports once a line of a block scalar that has lost its indentation. It ends the block, so the rest of the script or
//! the text in that block is read as YAML, and nearly each line of it would be an error.

use ropey::{Rope, RopeSlice};
use rustc_hash::FxHashSet;
use yamlens_model::{Finding, Span};
use yamlens_syntax::{Kind, Source, Style};

use crate::rules::syntax::syntax_error;

pub(crate) fn report_once(findings: &mut Vec<Finding>, source: &Source) {
    let rope = source.rope();
    let errors = findings.iter().filter(|it| syntax_error::is_fatal(it));
    let mut lines: Vec<usize> = errors.map(|finding| rope.byte_to_line(finding.span.start)).collect();
    lines.sort_unstable();
    let broken_lines: FxHashSet<usize> = lines.iter().copied().collect();
    let mut rests: Vec<Span> = Vec::new();
    for line in lines {
        let is_covered = rests.last().is_some_and(|rest| rest.contains(&rope.line_to_byte(line)));
        if is_covered {
            continue;
        }
        if is_taken_for_structure(line, source) {
            let is_marker = |below: &usize| rope.line(*below).bytes().take(3).eq(*b"---");
            let end = (line + 1..rope.len_lines()).find(is_marker).unwrap_or(rope.len_lines());
            rests.push(rope.line_to_byte(line + 1)..rope.line_to_byte(end));
        } else if let Some(indent) = indent_of_block_before(line, source) {
            rests.push(rest_of_block(line, indent, &broken_lines, rope));
        }
    }
    if !rests.is_empty() {
        findings.retain(|finding| {
            let next = rests.partition_point(|rest| rest.end <= finding.span.start);
            !rests.get(next).is_some_and(|rest| rest.contains(&finding.span.start))
        });
    }
}

/// Whether a text has slipped out of a block to the margin, and opens a list or a mapping there. All the lines below
/// are then read as a part of that.
fn is_taken_for_structure(line: usize, source: &Source) -> bool {
    let rope = source.rope();
    let text = rope.line(line).to_string();
    if text.starts_with(' ') {
        return false;
    }
    if text.starts_with("- ") {
        let is_indented = |above: &usize| indent_of(rope.line(*above)).is_some_and(|indent| indent > 0);
        return (0..line).rfind(is_indented).is_some_and(|last| indent_of_block_before(last + 1, source).is_some());
    }
    text.trim_end().ends_with(':') && indent_of_block_before(line, source).is_some()
}

/// The indentation of the text in a block scalar that ends just before a line.
fn indent_of_block_before(line: usize, source: &Source) -> Option<usize> {
    let rope = source.rope();
    let last = (0..line).rfind(|above| indent_of(rope.line(*above)).is_some())?;
    let text_start = rope.line_to_byte(last) + indent_of(rope.line(last))?;
    let block = source.leaf_at(text_start)?;
    if !matches!(block.kind(), Kind::Scalar(Style::Literal | Style::Folded)) {
        return None;
    }
    let header = rope.byte_to_line(block.span().start);
    (header + 1..=last).find_map(|own| indent_of(rope.line(own)))
}

/// The lines after `broken` that are indented as the block is. Further broken lines among them are a part of it.
fn rest_of_block(broken: usize, indent: usize, broken_lines: &FxHashSet<usize>, rope: &Rope) -> Span {
    let mut end = broken + 1;
    for line in broken + 1..rope.len_lines() {
        match indent_of(rope.line(line)) {
            Some(own) if own >= indent => end = line + 1,
            Some(_) if !broken_lines.contains(&line) => break,
            _ => {}
        }
    }
    rope.line_to_byte(broken + 1)..rope.line_to_byte(end)
}

/// `None` for a blank line.
fn indent_of(line: RopeSlice<'_>) -> Option<usize> {
    line.bytes().position(|byte| !byte.is_ascii_whitespace())
}
