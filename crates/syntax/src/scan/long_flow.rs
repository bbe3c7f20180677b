//! A long flow collection, such as pretty-printed JSON. It is scanned a few lines at a time: a statement ends at each
//! line that ends in a comma, and a piece may end there too.

use super::flow::{Token, Tokens};
use super::levels::Level;
use super::{Scanner, Statement};
use crate::nodes::Kind;
use crate::placeholder::Lines;
use crate::{FaultKind, MAX_DEPTH, Span, Tolerated};

/// A collection with fewer lines than this is scanned and parsed whole.
const MIN_LINES: usize = 100;

/// A bracket that is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bracket {
    pub kind: Kind,
    /// The indentation of the line that opened it.
    pub indent: usize,
    /// It is an item or a value, as are those around it. A key or a pair in a sequence is never cut.
    can_cut: bool,
}

/// A bracket that a statement opens or closes, whether it is written or the scan supplies it.
#[derive(Clone, Copy, Debug, Hash)]
struct BracketMark {
    at: usize,
    kind: Kind,
    opens: bool,
    /// The kind of the flow collection around it.
    parent: Option<Kind>,
}

/// What the parser needs to know of a statement in a long flow collection.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct FlowStatement {
    marks: Vec<BracketMark>,
    /// How far its lines must be indented.
    indent: usize,
    /// The brackets that are still open at its end, outermost first.
    open: Vec<Kind>,
    /// The depth of the first of them.
    depth: usize,
}

impl FlowStatement {
    /// A line that closes the brackets which are open at its end, down to the depth `base`. It begins with `entry`.
    pub(crate) fn closers(&self, base: usize, entry: &str) -> String {
        let open = self.open.iter().skip(base.saturating_sub(self.depth));
        let closers: String = open.rev().map(|kind| closer(*kind)).collect();
        if closers.is_empty() { closers } else { format!("{}{entry}{closers}\n", " ".repeat(self.indent)) }
    }

    /// A stand-in for a span that has no entries, but leaves the same brackets open and closed.
    pub(crate) fn brackets_only(&self, span: &Span) -> String {
        let mut unpaired: Vec<&BracketMark> = Vec::new();
        for mark in self.marks.iter().filter(|mark| (span.start..=span.end).contains(&mark.at)) {
            if !mark.opens && unpaired.last().is_some_and(|last| last.opens) {
                unpaired.pop();
            } else {
                unpaired.push(mark);
            }
        }
        let mut text = " ".repeat(if unpaired.is_empty() { 0 } else { self.indent });
        for mark in unpaired {
            let (before, after) = match (mark.opens, mark.parent) {
                (true, Some(Kind::Mapping)) => ("x: ", ""),
                (false, Some(_)) => ("", ","),
                _ => ("", ""),
            };
            text.extend([before, if mark.opens { opener(mark.kind) } else { closer(mark.kind) }, after]);
        }
        text
    }
}

/// What a piece knows of long flow collections, for the faults that can only be told when the pieces are joined.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct FlowNotes {
    /// A long collection begins in the piece.
    pub opens: bool,
    /// One goes on after the piece.
    pub stays_open: bool,
    /// The last one has an under-indented line in the piece.
    pub is_under_indented: bool,
    /// The index of the fault for the first such line of the collection that the piece begins in.
    pub under_indented_fault: Option<usize>,
    /// The depths of brackets from earlier pieces that turn out never to be closed.
    pub unclosed: Vec<usize>,
}

pub(crate) fn opener(kind: Kind) -> &'static str {
    if kind == Kind::Mapping { "{" } else { "[" }
}

pub(super) fn closer(kind: Kind) -> &'static str {
    if kind == Kind::Mapping { "}" } else { "]" }
}

/// How much of the current entry has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seen {
    Nothing,
    Text,
    /// A `:`, or in a sequence a `?`.
    Pair,
}

/// The statement that is being scanned.
pub(super) struct Progress {
    pub tokens: Tokens,
    /// Where the current line's first token begins.
    pub line_first: usize,
    /// The end of the last token that was not blank.
    pub last_end: usize,
    /// A fault has been reported, from which any other in the statement most likely follows.
    pub has_fault: bool,
    pub seen: Seen,
    marks: Vec<BracketMark>,
}

impl Progress {
    fn new(first: usize, last: u8) -> Self {
        let (tokens, marks) = (Tokens::after(last), Vec::new());
        Self { tokens, line_first: first, last_end: first, has_fault: false, seen: Seen::Nothing, marks }
    }

    /// Goes on as if this bracket or comma had been read.
    pub(super) fn start_entry(&mut self, after: u8) {
        self.tokens.assume(after);
        self.seen = Seen::Nothing;
    }
}

/// What a line is to the collection that is open before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Line {
    /// Blank, or a comment.
    Empty,
    Indented,
    UnderIndented,
    /// It is no part of the collection.
    Outside,
}

impl Scanner<'_> {
    /// Whether the bracket at `start` opens a long collection. Only the shape of the lines counts, so that a fault
    /// among them does not change the answer. A stray bracket above block entries opens none.
    pub(super) fn opens_long_flow(&self, start: usize, statement: &Statement) -> bool {
        let text = &self.text;
        let follows_document = !self.state.in_document && text.is_document_marker(statement.span.start);
        if follows_document || self.state.levels.iter().any(|level| level.explicit) {
            return false;
        }
        let (mut line_end, mut last, mut commas) = (text.line_end(start), self.last_on_line(start), 0);
        if matches!(last, b']' | b'}') {
            return false;
        }
        for _ in 0..MIN_LINES {
            let Some(line) = text.next_content(line_end) else { return false };
            let (kind, first) = self.flow_line(line, last);
            if kind == Line::Outside {
                return false;
            }
            (line_end, last) = (text.line_end(first), self.last_on_line(first));
            commas += usize::from(matches!(last, b',' | b'[' | b'{'));
        }
        commas >= MIN_LINES / 4 && matches!(self.flow(start, Lines::One), Ok(None))
    }

    /// The last character of a line, before what looks like a comment.
    fn last_on_line(&self, first: usize) -> u8 {
        let line = self.text.slice(first..self.text.line_end(first));
        let content = memchr::memchr_iter(b'#', line.as_bytes()).find(|at| self.text.ends_content(first + at));
        let ends_entry = line.trim_ascii_end().ends_with(',');
        let content = match content {
            Some(length) if !ends_entry => &line[..length],
            _ => line,
        };
        content.trim_ascii_end().bytes().next_back().unwrap_or(b' ')
    }

    /// What the line at `start` is, after the token `last`, and where its first token begins.
    #[inline]
    pub(super) fn flow_line(&self, start: usize, last: u8) -> (Line, usize) {
        let indent = self.text.indent(start);
        let first = self.text.skip_blanks(start + indent);
        let line = if start == self.text.len() || (indent == 0 && self.text.is_document_marker(start)) {
            Line::Outside
        } else if self.text.ends_content(first) {
            Line::Empty
        } else if self.state.is_inside(indent) {
            Line::Indented
        } else if self.may_be_under_indented(first, last) || self.looks_like_flow(first) {
            Line::UnderIndented
        } else {
            Line::Outside
        };
        (line, first)
    }

    /// Whether an under-indented line stands among flow entries, as it does while it is being typed.
    pub(super) fn looks_like_flow(&self, first: usize) -> bool {
        let last = self.last_on_line(first);
        let opens_block_value = b"[{|>:".contains(&last) && self.text.byte(first) != b'"' && self.key(first).is_some();
        if self.is_marker(first) || opens_block_value {
            return false;
        }
        let next_line = |line: &usize| self.text.next_content(self.text.line_end(*line));
        let below = std::iter::successors(next_line(&first), next_line).take(2);
        let mut inside = below.take_while(|line| self.state.is_inside(self.text.indent(*line)));
        last == b',' || inside.any(|line| b",[{]}".contains(&self.last_on_line(line)))
    }

    /// Scans the first statement of the long collection that opens at `start`.
    pub(super) fn begin_long_flow(&mut self, start: usize, statement: &mut Statement) {
        let notes = &mut self.piece.notes.flow;
        (notes.opens, notes.is_under_indented) = (true, false);
        self.state.flow_indent = self.text.skip_blanks(statement.span.start) - statement.span.start;
        self.flow_entries(start, Progress::new(start, b'['), statement);
    }

    /// Scans a later statement, on the line at `start`. Returns the end of its last line, or `None` to cut.
    pub(super) fn continue_long_flow(&mut self, start: usize) -> Option<usize> {
        if self.wants_flow_cut() {
            return None;
        }
        if self.piece.statements.is_empty() {
            let brackets = self.state.brackets.iter().map(|bracket| Level::flow(bracket.kind));
            self.piece.continued = self.state.levels.iter().copied().chain(brackets).collect();
            self.piece.base = self.piece.continued.len() - 1;
        }
        let (line, first) = self.flow_line(start, b',');
        let mut statement = Statement { span: start..first, value: first..first, ..Statement::default() };
        let mut progress = Progress::new(first, b',');
        self.enter_flow_line(start..first, line, &mut progress);
        self.flow_entries(first, progress, &mut statement);
        let end = statement.span.end;
        self.piece.statements.push(statement);
        Some(end)
    }

    fn enter_flow_line(&mut self, blanks: Span, line: Line, progress: &mut Progress) {
        self.text.line_end(blanks.end);
        if line == Line::UnderIndented {
            progress.tokens.found.under_indented_lines.push(blanks.start);
        }
        self.follow_indentation(blanks.clone(), progress);
        progress.line_first = blanks.end;
    }

    /// Reads tokens up to the end of the statement, which is where it can be cut or where the collection ends.
    fn flow_entries(&mut self, mut at: usize, mut progress: Progress, statement: &mut Statement) {
        statement.span.end = loop {
            let before = progress.tokens.last;
            let (token, mut next) = self.flow_token(at, &mut progress.tokens);
            match token {
                Token::LineBreak => {
                    let (line, first) = self.flow_line(next, before);
                    self.text.line_end(first);
                    if line == Line::Outside || (line == Line::UnderIndented && self.is_left_open(first, &progress)) {
                        self.close_all(&mut progress);
                        break at.min(self.text.len());
                    }
                    if line != Line::Empty {
                        // A missing closing bracket takes its comma with it.
                        if self.lacks_comma(first, &progress) && !self.lacks_closer(next..first, &progress) {
                            self.supply_comma(&mut progress);
                        }
                        if progress.tokens.last == b','
                            && self.state.brackets.last().is_some_and(|bracket| bracket.can_cut)
                        {
                            break at;
                        }
                        self.enter_flow_line(next..first, line, &mut progress);
                    }
                    next = first;
                }
                Token::Open(_) if self.state.levels.len() + self.state.brackets.len() >= MAX_DEPTH => {
                    self.refuse_depth(at);
                    self.close_all(&mut progress);
                    break self.text.line_end(at);
                }
                Token::Open(kind) => {
                    // `[a:[b]]` holds a pair, though the colon has no space after it.
                    progress.seen = if before == b':' { Seen::Pair } else { progress.seen };
                    self.open_bracket(at, kind, &mut progress);
                }
                Token::Close(kind) => self.closing_bracket(at, kind, &mut progress),
                Token::UnclosedQuote => self.unclosed_quote(at..next, &mut progress),
                Token::Comma => progress.seen = Seen::Nothing,
                Token::Colon => progress.seen = Seen::Pair,
                Token::Question if self.innermost_kind() == Some(Kind::Sequence) => progress.seen = Seen::Pair,
                Token::Text if progress.seen == Seen::Nothing => progress.seen = Seen::Text,
                Token::Text | Token::Question | Token::Property | Token::Blank => {}
            }
            if !matches!(token, Token::Blank | Token::LineBreak) {
                progress.last_end = next;
            }
            if self.state.brackets.is_empty() {
                break self.after_long_flow(next);
            }
            at = next;
        };
        self.finish_flow_statement(progress, statement);
    }

    fn unclosed_quote(&mut self, span: Span, progress: &mut Progress) {
        let (line, noted) = (span.start..self.text.line_end(span.start), self.piece.notes.faults.len());
        self.flow_fault(line.clone(), FaultKind::UnclosedQuote, progress);
        if self.stays_unclosed(line) {
            self.make_certain(noted);
        }
        let (stand_in, seen) = match self.text.byte(span.end - 1) {
            _ if progress.tokens.last == b',' => ("x,", Seen::Nothing),
            b':' => ("x:", Seen::Pair),
            _ => ("x", Seen::Text),
        };
        self.mask(span, stand_in);
        progress.seen = seen;
    }

    /// Scans what follows the last bracket, and returns the end of the line.
    fn after_long_flow(&mut self, end: usize) -> usize {
        let after = self.text.skip_blanks(end);
        if self.text.byte(end) == b'#' {
            self.minor_fault(end..self.text.line_end(end), FaultKind::Tolerated(Tolerated::GluedComment));
        } else if !self.text.ends_content(after) && self.next_json_object(end).is_none() {
            let stray = after..self.text.plain_value(after).end;
            if !crate::has_placeholder(self.text.slice(stray.clone())) {
                self.fault(stray.clone(), FaultKind::StrayText);
            }
            self.patch(stray.clone(), "");
            return self.finish_line(stray.end);
        }
        self.finish_line(end)
    }

    fn finish_flow_statement(&mut self, progress: Progress, statement: &mut Statement) {
        let mut found = progress.tokens.found;
        statement.value.end = progress.last_end;
        statement.simple = false;
        if let Some(&line) = found.under_indented_lines.first()
            && !self.piece.notes.flow.is_under_indented
        {
            let notes = &mut self.piece.notes;
            notes.flow.is_under_indented = true;
            if !notes.flow.opens {
                notes.flow.under_indented_fault = Some(notes.faults.len());
            }
            self.note_under_indented(line);
        }
        found.end = statement.span.end;
        self.show_enclosed(statement.value.start, found);

        let open: Vec<Kind> = self.state.brackets.iter().map(|bracket| bracket.kind).collect();
        if open.is_empty() {
            self.state.flow_indent = 0;
        }
        self.piece.notes.flow.stays_open = !open.is_empty();
        let (indent, depth) = (self.state.value_column(), self.state.levels.len());
        statement.flow = Some(Box::new(FlowStatement { marks: progress.marks, indent, open, depth }));
    }

    pub(super) fn innermost_kind(&self) -> Option<Kind> {
        self.state.brackets.last().map(|bracket| bracket.kind)
    }

    pub(super) fn open_bracket(&mut self, at: usize, kind: Kind, progress: &mut Progress) {
        let can_cut = self.state.brackets.last().is_none_or(|parent| {
            let is_key_or_pair = progress.seen == if parent.kind == Kind::Mapping { Seen::Nothing } else { Seen::Pair };
            parent.can_cut && !is_key_or_pair
        });
        progress.marks.push(BracketMark { at, kind, opens: true, parent: self.innermost_kind() });
        progress.seen = Seen::Nothing;
        self.state.brackets.push(Bracket { kind, indent: self.state.flow_indent, can_cut });
        self.opened_at.push(at);
    }

    pub(super) fn close_bracket(&mut self, at: usize, progress: &mut Progress) {
        let Some(Bracket { kind, .. }) = self.state.brackets.pop() else { return };
        self.opened_at.pop();
        progress.marks.push(BracketMark { at, kind, opens: false, parent: self.innermost_kind() });
        progress.seen = Seen::Text;
        // The comma after the bracket belongs to the collection around it.
        let depth = self.state.levels.len() + self.state.brackets.len().saturating_sub(1);
        self.piece.base = self.piece.base.min(depth);
    }
}
