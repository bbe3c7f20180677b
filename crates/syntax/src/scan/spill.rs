//! Finds the lines of a script that have been left at the margin, and so have fallen out of their block scalar.
//!
//! Each of them could be a fault of its own. They are kept in the block, so that the mistake is reported once.

use super::Scanner;
use crate::Span;
use crate::placeholder::Lines;

/// How many lines are searched for the end of a heredoc or of a string.
const MAX_SPILT_LINES: usize = 300;

impl Scanner<'_> {
    /// The lines after a block's text that finish a heredoc or a string which that text leaves open, from the first
    /// that is no comment. There are none unless one of them is certainly not YAML.
    pub(super) fn spilt_lines(&self, body: Span) -> Option<Span> {
        let first = self.text.next_content(body.end).filter(|line| !self.text.is_blank(*line))?;
        let is_stray =
            !self.is_marker(first) && self.key(first).is_none() && self.text.placeholder(first, Lines::Many).is_none();
        let mut lines = self.lines_from(first);
        let last = match open_heredoc(self.text.slice(body.clone())) {
            // A later heredoc with the same word has that word's line for itself.
            Some(word) => lines.find(|line| self.text.slice(line.clone()).contains(word)).filter(|line| {
                let written = self.text.slice(line.clone()).trim_end();
                written == word || (is_stray && written.trim_start() == word)
            }),
            None if is_stray && has_odd_quotes(self.text.slice(body)) => {
                lines.find(|line| has_odd_quotes(self.text.slice(line.clone())))
            }
            None => None,
        };
        Some(first..last?.end)
    }

    fn lines_from(&self, start: usize) -> impl Iterator<Item = Span> {
        let line_at = |start: usize| start..self.text.line_end(start);
        let next = move |line: &Span| (line.end < self.text.len()).then(|| line_at(self.text.next_line(line.end)));
        let lines = std::iter::successors(Some(line_at(start)), next).take(MAX_SPILT_LINES);
        lines.take_while(|line| !self.text.is_document_marker(line.start))
    }
}

/// The word that is to end a script's last heredoc, unless a line of the script has ended it.
fn open_heredoc(script: &str) -> Option<&str> {
    let opener = memchr::memmem::rfind(script.as_bytes(), b"<<")?;
    let rest = script[opener + 2..].trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let word = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let is_open = rest.split(['\n', '\r']).skip(1).all(|line| line.trim() != word);
    (word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && is_open).then_some(word)
}

fn has_odd_quotes(script: &str) -> bool {
    (script.matches('"').count() - script.matches("\\\"").count()) % 2 == 1
}
