//! Characters that cannot be seen, but that stop a parser.

use super::Scanner;
use crate::{Problem, Refusal, Snag};

/// Real parsers refuse these anywhere, also in the comments and block scalars that ours is not shown.
fn is_refused(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// YAML 1.1 ends a line at these, and YAML 1.2 does not.
pub fn is_unicode_break(c: char) -> bool {
    matches!(c, '\u{85}' | '\u{2028}' | '\u{2029}')
}

impl Scanner<'_> {
    /// Notes the first on each line of the piece, which ends at `end`.
    pub(super) fn note_invisible(&mut self, end: usize) {
        let text = self.text.slice(0..end);
        let is_usual = |byte: u8| matches!(byte, b' '..=b'~') | (byte == b'\n') | (byte == b'\r') | (byte == b'\t');
        if text.bytes().fold(true, |usual, byte| usual & is_usual(byte)) {
            return;
        }
        if let Some(nul) = text.find('\0') {
            self.piece.notes.refusal = Some((Refusal::Nul, nul));
        }
        let mut reported_to = 0;
        for (at, found) in text.match_indices(|c| is_refused(c) || is_unicode_break(c)) {
            let (span, is_control) = (at..at + found.len(), found.starts_with(is_refused));
            let splits_text = || text[span.end..].starts_with(|c: char| !c.is_whitespace()) && !self.is_enclosed(at);
            if at >= reported_to && (is_control || splits_text()) {
                self.note_fault(
                    span,
                    if is_control { Problem::ControlCharacter } else { Problem::Snag(Snag::UnicodeBreak) },
                );
                reported_to = self.text.line_end(at);
            }
        }
    }

    /// Whether an offset lies between quotes or brackets, where a line may break anywhere.
    fn is_enclosed(&self, at: usize) -> bool {
        let mut values = self.piece.statements.iter().map(|statement| &statement.value);
        values.any(|value| value.contains(&at) && b"\"'[{".contains(&self.text.byte(value.start)))
    }
}
