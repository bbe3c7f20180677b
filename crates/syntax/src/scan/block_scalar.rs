//! Finds the end of a block scalar, and keeps its body from the parser.

use super::{Scanner, Statement};
use crate::nodes::Style;
use crate::placeholder::{Lines, Role};
use crate::{FaultKind, Tolerated, Unportable};

impl Scanner<'_> {
    pub(super) fn block_scalar(&mut self, start: usize, statement: &mut Statement) {
        statement.style = Some(if self.text.byte(start) == b'|' { Style::Literal } else { Style::Folded });
        let indicators = self.text.rest(start + 1).iter().take_while(|byte| matches!(byte, b'+' | b'-' | b'0'..=b'9'));
        let header_end = start + 1 + indicators.count();
        let header = self.text.slice(start + 1..header_end);
        let after = self.text.skip_blanks(header_end);
        let mut end = self.finish_line(header_end);
        statement.simple &= matches!(header, "" | "-" | "+") && self.text.ends_content(after);
        if self.text.byte(header_end) == b'#' {
            self.minor_fault(header_end..end, FaultKind::Tolerated(Tolerated::GluedComment));
        } else if self.text.placeholder(after, Lines::Many).is_some() {
            end = self.text.line_end(self.text.plain_value(after).end);
            self.patch(header_end..end, "");
        }
        let parent = self.state.levels.last().map(|top| top.column);
        let stated = header.bytes().find(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
        let mut indent = stated.map(|stated| parent.map_or(stated.saturating_sub(1), |parent| parent + stated));
        let header_line_end = end;
        let (mut line_end, mut widest_blank, mut leftmost_action) = (end, 0, usize::MAX);
        let (mut blanks_with_tabs, mut unspilt_from) = (Vec::new(), end);
        while line_end < self.text.len() {
            let line = self.text.next_line(line_end);
            let column = self.text.indent(line);
            let first = self.text.skip_blanks(line);
            line_end = self.text.line_end(first);
            let inside = indent.map_or(self.state.is_inside(column), |indent| column >= indent);
            let action = if self.text.byte(first) != b'$' { self.text.placeholder(first, Lines::Many) } else { None };
            if first == line_end && !(inside && first > line + column) {
                widest_blank = widest_blank.max(column);
                blanks_with_tabs.extend((first > line + column).then_some(line..first));
            } else if self.text.is_document_marker(line) {
                break;
            } else if let Some(action) = action
                && if inside {
                    indent.is_none() && (action.role != Role::Output || self.trims(first))
                } else {
                    self.key(first).is_none()
                }
            {
                // An action's own column says nothing about the column of what it prints.
                if action.role == Role::Define {
                    break;
                }
                if inside {
                    leftmost_action = leftmost_action.min(column);
                } else {
                    self.piece.notes.templated = true;
                }
                line_end = self.end_of_actions(first);
                if inside || action.role == Role::Output {
                    end = line_end;
                }
            } else if inside {
                if indent.is_none() && end == header_line_end {
                    if widest_blank > column {
                        self.note_fault(first..line_end, FaultKind::WideBlankLine);
                    }
                    self.note_tab(line + column..first, Unportable::TabOpensBlock);
                }
                blanks_with_tabs.drain(..).for_each(|blanks| self.note_tab(blanks, Unportable::Tab));
                indent.get_or_insert(column.min(leftmost_action));
                line_end = self.end_of_actions(first).max(line_end);
                line_end = self.skip_ordinary_lines(line_end, indent.unwrap_or(column));
                end = line_end;
            } else if let Some(spilt) = self.spilt_lines(unspilt_from..end) {
                self.fault(spilt.start..self.text.line_end(spilt.start), FaultKind::OutsideBlock);
                (line_end, end, unspilt_from) = (spilt.end, spilt.end, spilt.end);
            } else {
                break;
            }
        }
        if end > header_line_end {
            let column = indent.unwrap_or(parent.map_or(0, |parent| parent + 1));
            self.patch(header_line_end..end, format!("\n{}x", " ".repeat(column)));
        }
        statement.value.end = if end > header_line_end { end } else { header_end };
        statement.span.end = end;
    }

    /// Passes quickly over the lines after `line_end` that are plainly more text, as nearly all of a long block's are.
    /// Returns the end of the last.
    fn skip_ordinary_lines(&self, mut line_end: usize, indent: usize) -> usize {
        let start = line_end;
        let mut line = self.text.next_line(line_end);
        for end in memchr::memchr2_iter(b'\n', b'\r', self.text.rest(start)).map(|at| start + at) {
            if end < line {
                continue;
            }
            let column = self.text.indent(line);
            let is_ordinary = column >= indent.max(1) && !matches!(self.text.byte(line + column), b'{' | b'\t');
            if line + column < end {
                if !is_ordinary {
                    break;
                }
                line_end = end;
            }
            line = self.text.next_line(end);
        }
        line_end
    }

    fn trims(&self, at: usize) -> bool {
        self.text.rest(at).starts_with(b"{{-")
    }

    /// The end of the line at `at`, or of a later one if an action that trims or prints nothing runs on to it.
    fn end_of_actions(&self, at: usize) -> usize {
        let runs_on =
            self.text.placeholder(at, Lines::Many).filter(|found| found.role != Role::Output || self.trims(at));
        match runs_on {
            Some(found) if self.text.byte(at) == b'{' => self.text.line_end(at + found.length),
            _ => self.text.line_end(at),
        }
    }
}
