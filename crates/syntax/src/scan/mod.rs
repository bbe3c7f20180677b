//! The line scan. It follows indentation, block scalars, quotes and brackets just far enough to cut a text at
//! entries, mask placeholders, and mend the faults that typing leaves, before tree-sitter sees anything.

mod block_scalar;
mod cursor;
mod entry;
mod flow;
mod flow_recovery;
mod invisible;
mod json_stream;
mod levels;
mod long_flow;
mod patch;
mod quoting;
mod recovery;
mod spill;
mod tags;
mod value;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::nodes::Style;
use crate::placeholder::{Lines, Role};
use crate::{Fault, FaultKind, Refusal, Span, Tolerated, Unportable};
use cursor::Cursor;
pub(crate) use flow_recovery::BracketCount;
pub use invisible::is_unicode_break;
use json_stream::JsonStream;
pub(crate) use levels::Level;
pub(crate) use long_flow::opener;
use long_flow::{Bracket, FlowNotes, FlowStatement};
pub(crate) use patch::Patch;
pub use tags::is_tolerated_tag;

/// Cuts are chosen by a hash of the line, so that they depend on the text alone and never on the edits that led to
/// it, and so that an edit moves no distant cut.
const CUT_ONE_IN: u64 = 14;
const MIN_STATEMENTS: usize = 3;
const MAX_STATEMENTS: usize = 80;

/// A statement in a flow collection often has several lines.
const CUT_FLOW_ONE_IN: u64 = 10;
const MAX_FLOW_STATEMENTS: usize = 32;

/// All that the scan carries from one line to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct State {
    levels: Vec<Level>,
    /// The brackets of a long flow collection that are open inside those levels.
    brackets: Vec<Bracket>,
    /// The indentation of that collection's last line.
    flow_indent: usize,
    awaiting: Awaiting,
    in_document: bool,
    json_stream: JsonStream,
    /// A fault was just reported. Those that follow from it are not.
    recovering: bool,
    /// A bit for each column that was open before the last statement.
    previous_columns: u64,
    /// The columns that were open before a fault. A line that returns to one is no new fault.
    columns_before_fault: u64,
}

impl State {
    pub(crate) fn starts_document(&self) -> bool {
        !self.in_document
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Awaiting {
    /// The last entry has no value yet.
    #[default]
    Value,
    /// The last value is a plain scalar, which a deeper line continues.
    MoreText,
    Entry,
}

/// A line that begins an entry or a value, with the lines that continue it.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Statement {
    pub span: Span,
    /// The index of the level that its first `-` or key belongs to.
    pub depth: usize,
    pub dash: Option<usize>,
    pub key: Option<Span>,
    pub value: Span,
    pub style: Option<Style>,
    /// No more than a dash, a key and a value: no anchor, tag, alias or explicit key.
    pub simple: bool,
    /// Set if it is some of a long flow collection.
    pub flow: Option<Box<FlowStatement>>,
}

/// A run of lines that can be parsed alone. Its offsets count from its own start.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub length: usize,
    /// How far the scan read to decide on this piece. An edit before this offset may change it.
    pub reach: usize,
    /// The collections opened by earlier pieces that this one continues, outermost first.
    pub continued: Vec<Level>,
    /// The depth of the first of them.
    pub base: usize,
    pub statements: Vec<Statement>,
    pub patches: Vec<Patch>,
    /// It has a fault, even if one that is not reported.
    pub broken: bool,
    pub notes: Notes,
}

impl Piece {
    pub(crate) fn digest(&self) -> u64 {
        FxBuildHasher.hash_one((&self.continued, self.base, &self.statements, &self.patches, &self.notes))
    }
}

/// What the scan found that outlives the parse.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Notes {
    pub faults: Vec<Fault>,
    /// `%` directives, and the comments that speak to a tool.
    pub directives: Vec<Span>,
    /// A placeholder stands where structure would, so this is a template and not yet YAML.
    pub templated: bool,
    pub refusal: Option<(Refusal, usize)>,
    pub flow: FlowNotes,
    pub continues_json_stream: bool,
}

/// Scans the first piece of `text`, and leaves `state` and `bracket_count` as the next piece needs them. The count
/// only saves work: the piece is the same without it.
pub(crate) fn next_piece(text: &str, state: &mut State, bracket_count: &mut Option<BracketCount>) -> Piece {
    let (piece, opened_at) = Default::default();
    let mut scanner = Scanner { text: Cursor::new(text), state, piece, opened_at, bracket_count };
    let mut at = 0;
    while at < text.len() {
        match scanner.line(at) {
            Some(next) => at = next,
            None => break,
        }
    }
    scanner.note_invisible(at);
    let Scanner { text: cursor, mut piece, .. } = scanner;
    piece.length = at;
    piece.reach = cursor.reach().max(at);
    piece.continued.drain(..piece.base);
    *bracket_count = bracket_count.and_then(|count| count.advanced(at));
    piece
}

struct Scanner<'a> {
    text: Cursor<'a>,
    state: &'a mut State,
    piece: Piece,
    /// The offsets of those open brackets that stand in this piece. They are the innermost ones.
    opened_at: Vec<usize>,
    bracket_count: &'a mut Option<BracketCount>,
}

impl Scanner<'_> {
    /// Scans the line at `start` and those that belong to it. Returns where the next begins, or `None` to cut here.
    fn line(&mut self, line_start: usize) -> Option<usize> {
        if !self.state.brackets.is_empty() {
            let end = self.continue_long_flow(line_start)?;
            return Some(self.after_statement(end));
        }
        let ended_document = !self.state.in_document && !self.piece.statements.is_empty();
        let before_content = self.state.levels.is_empty() && self.state.awaiting == Awaiting::Value;
        let bom = (before_content || !self.state.in_document)
            && self.text.rest(line_start).starts_with("\u{feff}".as_bytes());
        let start = if bom { line_start + 3 } else { line_start };
        let end = self.text.line_end(start);
        let first = self.text.skip_blanks(start);
        if ended_document {
            return None;
        }
        if bom {
            self.patch(line_start..start, "");
            if self.state.in_document {
                self.note_fault(line_start..start, FaultKind::Tolerated(Tolerated::LateByteOrderMark));
            }
        }
        if first == end || self.text.byte(first) == b'#' {
            // libyaml and its ports pass over the tabs that could indent more of a plain scalar, and over no others.
            let may_continue =
                self.state.awaiting == Awaiting::MoreText && self.state.is_inside(self.text.indent(start));
            if !self.state.levels.is_empty() && !may_continue {
                self.note_tab(start..first, if first == end { Unportable::Tab } else { Unportable::TabBeforeComment });
            }
            if first < end && self.state.awaiting == Awaiting::MoreText {
                self.state.awaiting = Awaiting::Entry;
            }
            self.note_comment(first..end);
            return Some(self.drop_lines(start, end));
        }
        if self.text.is_document_marker(start) {
            return self.document_marker(start, end);
        }
        if let Some(end) = self.placeholder_line(first) {
            self.piece.notes.templated = true;
            self.hide_continued_scalar(start, first);
            let end = self.finish_line(end);
            return Some(self.drop_lines(start, end));
        }
        if !self.state.in_document && self.text.byte(start) == b'%' {
            self.piece.notes.directives.push(start..end);
            self.note_fault(start..end, FaultKind::Unportable(Unportable::Directive));
            return Some(self.text.next_line(end));
        }
        let end = self.statement(start)?;
        self.state.in_document = true;
        Some(self.after_statement(end))
    }

    /// Where the scan goes on after the statement whose last line ends at `end`.
    fn after_statement(&mut self, end: usize) -> usize {
        self.end_json_object().unwrap_or_else(|| self.text.next_line(end))
    }

    fn document_marker(&mut self, start: usize, end: usize) -> Option<usize> {
        let opens = self.text.byte(start) == b'-';
        if opens && self.state.in_document {
            *self.state = State::default();
            if start > 0 {
                return None;
            }
        }
        *self.state = State { in_document: opens, ..State::default() };
        let rest = self.text.skip_blanks(start + 3);
        let simple = opens && self.text.ends_content(rest);
        let mut statement = Statement { span: start..end, simple, ..Statement::default() };
        self.value(rest, None, &mut statement);
        let next = self.text.next_line(statement.span.end);
        self.piece.statements.push(statement);
        Some(next)
    }

    /// If nothing but placeholders stands from `first` to a comment or the end of a line, where they end.
    fn placeholder_line(&mut self, first: usize) -> Option<usize> {
        let mut at = first;
        while let Some(found) = self.text.placeholder(at, Lines::Many) {
            let end = if found.role == Role::Define { self.text.definition_end(at) } else { None };
            at = self.text.skip_blanks(end.unwrap_or(at + found.length));
        }
        // One branch of a template often says "nothing" where the other lists entries.
        if self.piece.notes.templated && matches!(self.text.rest(at), [b'{', b'}', ..] | [b'[', b']', ..]) {
            at = self.text.skip_blanks(at + 2);
        }
        (at > first && (self.text.at_line_end(at) || self.text.byte(at) == b'#')).then_some(at)
    }

    /// Makes the plain scalar above opaque, if the placeholder at `first` prints more of it.
    fn hide_continued_scalar(&mut self, start: usize, first: usize) {
        const PRINT_LINES: [&str; 5] = ["indent", "include", "template", "tpl", "toYaml"];
        let Some(found) = self.text.placeholder(first, Lines::Many).filter(|found| found.role == Role::Output) else {
            return;
        };
        let written = self.text.slice(first..first + found.length);
        let joins_scalar = written.starts_with("{{-") || self.state.is_inside(self.text.indent(start));
        let prints_lines = written.starts_with('{') && PRINT_LINES.iter().any(|function| written.contains(function));
        if self.state.awaiting == Awaiting::MoreText
            && joins_scalar
            && !prints_lines
            && let Some(end) = self.piece.statements.last().map(|statement| statement.value.end)
        {
            self.mask(end..end, "");
        }
    }

    /// Hides whole lines from the parser, whose row counter has only 16 bits. Returns the start of the next.
    fn drop_lines(&mut self, start: usize, end: usize) -> usize {
        let next = self.text.next_line(end);
        match self.piece.patches.last_mut() {
            Some(last) if last.span.end == start && last.text.is_empty() && !last.opaque => last.span.end = next,
            _ => self.patch(start..next, ""),
        }
        next
    }

    fn wants_cut(&self, start: usize, depth: usize) -> bool {
        let count = self.piece.statements.len();
        if count < MIN_STATEMENTS || self.state.levels[..depth].iter().any(|level| level.explicit) {
            return false;
        }
        let line = &self.text.rest(start)[..self.text.line_end(start) - start];
        count >= MAX_STATEMENTS || (FxBuildHasher.hash_one(line) >> 8).is_multiple_of(CUT_ONE_IN)
    }

    /// Many lines in a flow collection are a mere bracket, so the whole statement before the cut is hashed.
    fn wants_flow_cut(&self) -> bool {
        let count = self.piece.statements.len();
        let Some(last) = self.piece.statements.last() else { return false };
        if count < MIN_STATEMENTS {
            return false;
        }
        let hash = FxBuildHasher.hash_one(self.text.slice(last.span.clone()));
        count >= MAX_FLOW_STATEMENTS || (hash >> 8).is_multiple_of(CUT_FLOW_ONE_IN)
    }

    fn note_comment(&mut self, span: Span) {
        // ytt's code stands in comments, and supplies values and whole entries.
        const YTT_MARKS: [&[u8]; 4] = [b"#@ ", b"#@overlay/", b"#@data/", b"#@yaml/"];
        if YTT_MARKS.iter().any(|mark| self.text.rest(span.start).starts_with(mark)) {
            self.piece.notes.templated = true;
        }
        if let [b'#', comment @ ..] = &self.text.rest(span.start)[..span.len()]
            && (comment.trim_ascii_start().starts_with(b"yaml") || comment.windows(8).any(|word| word == b"yamlens:"))
        {
            self.piece.notes.directives.push(span);
        }
    }

    fn note_tab(&mut self, blanks: Span, unportable: Unportable) {
        if self.text.slice(blanks.clone()).contains('\t') {
            self.note_fault(blanks, FaultKind::Unportable(unportable));
        }
    }

    /// Shows the parser other text that means the same.
    fn patch(&mut self, span: Span, text: impl Into<std::borrow::Cow<'static, str>>) {
        self.piece.patches.push(Patch { span, text: text.into(), opaque: false });
    }

    /// Shows the parser a stand-in for text whose meaning is unknown.
    fn mask(&mut self, span: Span, text: &'static str) {
        self.piece.patches.push(Patch::mask(span, text));
    }

    fn fault(&mut self, span: Span, problem: FaultKind) {
        self.piece.broken = true;
        self.state.columns_before_fault |= self.state.previous_columns | self.state.open_columns();
        let follows_another = std::mem::replace(&mut self.state.recovering, true);
        if !follows_another {
            self.note_fault(span, problem);
        }
    }

    fn note_fault(&mut self, span: Span, problem: FaultKind) {
        let near_placeholder = crate::has_placeholder(self.text.slice(span.clone()));
        self.piece.notes.faults.push(Fault { span, problem, near_placeholder });
    }

    fn refuse_depth(&mut self, at: usize) {
        self.piece.notes.refusal.get_or_insert((Refusal::TooDeep, at));
    }
}
