//! Gives a text the white space of the library's layout, without joining or splitting a line.

use rustc_hash::FxHashSet;
use yaml_parser::SyntaxKind;
use yamlens_model::{Edit, Span};

use super::tokens::{BlockHeader, Token, column};

/// As many as yamllint allows in a row.
const MAX_BLANK_LINES: usize = 2;

/// In order. Each replaces as little as it can.
pub(super) fn edits(tokens: &[Token], text: &str, layout: &str) -> Vec<Edit> {
    if tokens.is_empty() {
        return Vec::new();
    }
    let mut spacer = Spacer { tokens, text, layout, wrapped_by_author: FxHashSet::default(), edits: Vec::new() };
    for (index, token) in tokens.iter().enumerate() {
        if let Some(bracket) = token.bracket
            && token.kind != SyntaxKind::COMMENT
            && spacer.starts_line(index) != spacer.gap_in_layout(index).contains('\n')
        {
            spacer.wrapped_by_author.insert(bracket);
        }
    }
    spacer.run();
    spacer.edits
}

struct Spacer<'a> {
    tokens: &'a [Token],
    text: &'a str,
    layout: &'a str,
    /// The flow collections whose lines the library breaks at other places. Their lines only move with their key.
    wrapped_by_author: FxHashSet<usize>,
    edits: Vec<Edit>,
}

/// A column before and after formatting.
#[derive(Clone, Copy, Default)]
struct Move {
    from: usize,
    to: usize,
}

impl Move {
    /// Where another column goes if it keeps its distance.
    fn applied_to(self, column: usize) -> usize {
        (column + self.to).saturating_sub(self.from)
    }
}

impl Spacer<'_> {
    fn run(&mut self) {
        let indents = self.indents();
        let mut end = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        for (index, token) in self.tokens.iter().enumerate() {
            let gap = end..token.span.start;
            end = token.span.end;
            if let (SyntaxKind::BLOCK_SCALAR_TEXT, Some(header)) = (token.kind, token.ends_block) {
                end = self.indent_block(index, header);
                continue;
            }
            if index == 0 {
                self.replace(gap, &" ".repeat(indents[index]));
            } else if self.starts_line(index) {
                let max_blank_lines = if self.keeps_blank_lines(index - 1) { usize::MAX } else { MAX_BLANK_LINES };
                self.tidy_lines(gap, max_blank_lines, indents[index]);
            } else if !self.keeps_gap(index) {
                self.replace(gap, &self.layout[self.tokens[index - 1].in_layout.end..token.in_layout.start]);
            }
            self.indent_further_lines(index);
        }
        self.end_file(end..self.text.len());
    }

    fn gap(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.tokens[before].span.end);
        &self.text[start..self.tokens[index].span.start]
    }

    fn gap_in_layout(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.tokens[before].in_layout.end);
        &self.layout[start..self.tokens[index].in_layout.start]
    }

    fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.gap(index).contains('\n')
    }

    fn keeps_blank_lines(&self, index: usize) -> bool {
        self.tokens[index].ends_block.is_some_and(|header| header.keeps_blank_lines)
    }

    /// Whether the space before a token in the middle of a line stays as it is.
    fn keeps_gap(&self, index: usize) -> bool {
        let (before, token) = (&self.tokens[index - 1], &self.tokens[index]);
        // People align comments, and yamllint asks for two spaces before one.
        if token.kind == SyntaxKind::COMMENT || self.gap_in_layout(index).contains('\n') {
            return true;
        }
        let is_quoted =
            |it: &Token| matches!(it.kind, SyntaxKind::DOUBLE_QUOTED_SCALAR | SyntaxKind::SINGLE_QUOTED_SCALAR);
        let ends_entry = matches!(token.kind, SyntaxKind::COMMA | SyntaxKind::R_BRACE | SyntaxKind::R_BRACKET);
        // Some parsers take a sign that touches a colon, a dash or a tag for a part of it: `{a:}` has the key `a:`.
        match before.kind {
            SyntaxKind::COLON if ends_entry => true,
            SyntaxKind::COLON => self.gap(index).is_empty() && !self.tokens[..index - 1].last().is_some_and(is_quoted),
            SyntaxKind::PLAIN_SCALAR => self.text[before.span.clone()].ends_with([':', '-', '?']),
            SyntaxKind::TAG_CHAR | SyntaxKind::VERBATIM_TAG | SyntaxKind::EXCLAMATION_MARK => ends_entry,
            SyntaxKind::QUESTION_MARK => true,
            _ => false,
        }
    }

    fn move_of(&self, index: usize) -> Move {
        let token = &self.tokens[index];
        Move { from: column(self.text, token.span.start), to: column(self.layout, token.in_layout.start) }
    }

    /// How the key or the dash moves that a token belongs to.
    fn move_of_owner(&self, index: usize) -> Move {
        let token = &self.tokens[index];
        let owner = if token.opens_entry { Some(index) } else { token.owner };
        owner.map(|owner| self.move_of(owner)).unwrap_or_default()
    }

    /// The new indentation of each token that starts a line.
    fn indents(&self) -> Vec<usize> {
        let mut indents = vec![0; self.tokens.len()];
        let mut comments = Vec::new();
        let mut last_code = None;
        for (index, token) in self.tokens.iter().enumerate() {
            if token.kind == SyntaxKind::COMMENT {
                if self.starts_line(index) {
                    comments.push(index);
                }
                continue;
            }
            if self.starts_line(index) {
                let from = column(self.text, token.span.start);
                indents[index] = self.indent_of_code(index, from);
                for comment in comments.drain(..) {
                    indents[comment] = self.indent_of_comment(comment, last_code, Move { from, to: indents[index] });
                }
            }
            last_code = Some(index);
        }
        for comment in comments {
            indents[comment] = self.indent_of_comment(comment, last_code, Move::default());
        }
        indents
    }

    fn indent_of_code(&self, index: usize, from: usize) -> usize {
        let token = &self.tokens[index];
        if token.opens_entry || index == 0 {
            return self.move_of(index).to;
        }
        let in_layout = self.gap_in_layout(index).rsplit_once('\n').map(|(_, indent)| indent.len());
        self.indent_within_value(index, from, in_layout)
    }

    /// The indentation of a line that goes on with a value. It is the library's, unless that would put it too far left.
    fn indent_within_value(&self, index: usize, from: usize, in_layout: Option<usize>) -> usize {
        let (token, owner) = (&self.tokens[index], self.move_of_owner(index));
        let is_wrapped_by_author = token.bracket.is_some_and(|bracket| self.wrapped_by_author.contains(&bracket));
        let may_stand_left = token.owner.is_none() || from <= owner.from;
        match in_layout {
            Some(indent) if !is_wrapped_by_author && (indent > owner.to || may_stand_left) => indent,
            _ => owner.applied_to(from),
        }
    }

    /// A comment moves with the line below it if the two are aligned, and else with the entry that it stands in. The
    /// library would align them all, which spoils YAML that has been commented out.
    fn indent_of_comment(&self, index: usize, code_above: Option<usize>, below: Move) -> usize {
        let from = column(self.text, self.tokens[index].span.start);
        let around = std::iter::successors(code_above, |inner| self.tokens[*inner].owner);
        let mut entries = around.filter(|it| self.tokens[*it].opens_entry).map(|it| self.move_of(it));
        let indent = if from == below.from {
            below.to
        } else {
            entries.find(|entry| entry.from <= from).unwrap_or_default().applied_to(from)
        };
        // It must not become a line of a block scalar.
        match code_above.and_then(|above| Some((above, self.tokens[above].ends_block?))) {
            Some((above, header)) if above + 1 == index && self.tokens[above].kind == SyntaxKind::BLOCK_SCALAR_TEXT => {
                indent.min(self.move_of_block(above, header).to.saturating_sub(1))
            }
            _ => indent,
        }
    }

    /// Indents the later lines of a bare or quoted scalar.
    fn indent_further_lines(&mut self, index: usize) {
        let token = &self.tokens[index];
        let mut laid_out = self.layout[token.in_layout.clone()].lines().skip(1).filter(|line| !line.trim().is_empty());
        for line in lines(self.text, token.span.clone()).skip(1) {
            let words = self.text[line.clone()].trim_start_matches([' ', '\t']);
            if words.is_empty() {
                continue;
            }
            let from = line.len() - words.len();
            let indent = self.indent_within_value(index, from, laid_out.next().map(leading_spaces));
            self.replace(line.start..line.start + from, &" ".repeat(indent));
        }
    }

    fn move_of_block(&self, index: usize, header: BlockHeader) -> Move {
        let owner = self.move_of_owner(index);
        match header.indent {
            Some(stated) => Move { from: owner.from + stated, to: owner.to + stated },
            None => self.move_of(index),
        }
    }

    /// Moves the lines of a block scalar as a whole, since all else in them is its text. Returns where that text ends.
    fn indent_block(&mut self, index: usize, header: BlockHeader) -> usize {
        let (token, Move { from, to }) = (&self.tokens[index], self.move_of_block(index, header));
        let next_line = match self.tokens.get(index + 1) {
            Some(next) => next.span.start - column(self.text, next.span.start),
            None => self.text.len(),
        };
        // A line of nothing but spaces is text too, if they reach past the indentation.
        let below = lines(self.text, token.span.end..next_line.max(token.span.end)).skip(1);
        let end = below.filter(|line| line.len() > from).last().map_or(token.span.end, |line| line.end);

        for (number, line) in lines(self.text, self.tokens[index - 1].span.end..end).enumerate() {
            let spaces = leading_spaces(&self.text[line.clone()]);
            if spaces == line.len() && (spaces <= from || number == 0) {
                self.replace(line, "");
            } else if spaces >= from {
                self.replace(line.start..line.start + from, &" ".repeat(to));
            }
        }
        end
    }

    /// Makes a gap with line breaks end in `indent` spaces, and have no others. The line ends stay what they are.
    fn tidy_lines(&mut self, gap: Span, max_blank_lines: usize, indent: usize) {
        let lines: Vec<Span> = lines(self.text, gap).collect();
        let (last, whole) = lines.split_last().expect("any text has a line");
        let (kept, dropped) = whole.split_at(whole.len().min(max_blank_lines.saturating_add(1)));
        for line in kept {
            self.replace(line.clone(), "");
        }
        self.replace(dropped.first().unwrap_or(last).start..last.end, &" ".repeat(indent));
    }

    fn end_file(&mut self, gap: Span) {
        let last = self.tokens.len() - 1;
        if self.text[gap.clone()].contains('\n') {
            self.tidy_lines(gap, if self.keeps_blank_lines(last) { usize::MAX } else { 0 }, 0);
        } else if self.tokens[last].ends_block.is_none() {
            // A block scalar would get the line break as a part of its text.
            self.replace(gap, if self.text.contains("\r\n") { "\r\n" } else { "\n" });
        }
    }

    fn replace(&mut self, span: Span, new: &str) {
        let old = &self.text[span.clone()];
        if old == new {
            return;
        }
        let shared = old.bytes().rev().zip(new.bytes().rev()).take_while(|(old, new)| old == new).count();
        let (span, text) = (span.start..span.end - shared, &new[..new.len() - shared]);
        self.edits.push(Edit { span, text: text.into() });
    }
}

/// The parts of a span between its line ends.
fn lines(text: &str, span: Span) -> impl Iterator<Item = Span> {
    let mut start = span.start;
    text[span].split('\n').map(move |line| {
        let span = start..start + line.trim_end_matches('\r').len();
        start += line.len() + 1;
        span
    })
}

fn leading_spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
