//! Tells whether two keys of a template are ever printed together.
//!
//! Unlike the parser, this also reads the conditions that stand in comments, as ytt's do.

use yamlens_model::Span;
use yamlens_syntax::{Node, Source};

use crate::rules::text::lines::{Line, first_line};

/// What a statement begins with: Go templates, Jinja, makejinja, ERB, Terraform and ytt.
const OPENERS: [&str; 6] = ["{{", "{%", "#%", "<%", "%{", "#@"];

enum Turn {
    Open,
    Else,
    End,
}

/// The branches of the conditions and loops in a part of a template.
pub(super) struct Branches {
    /// One that began before the part, or ends after it, reaches to that end of the text.
    spans: Vec<Span>,
    /// From each of these offsets on, the index of the innermost branch.
    innermost: Vec<(usize, usize)>,
    /// Where an action prints whole lines, and the column at which it does.
    indents: Vec<(usize, usize)>,
}

impl Branches {
    pub(super) fn of(source: &Source, segments: Span) -> Self {
        let mut branches = Self { spans: Vec::new(), innermost: Vec::new(), indents: Vec::new() };
        let mut open = vec![branches.begin(0)];
        branches.innermost.push((0, open[0]));
        for segment in segments.map(|index| source.segment(index)) {
            let text = segment.text();
            for (at, word) in text.match_indices("indent ") {
                let digits = text[at + word.len()..].split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
                branches.indents.extend(digits.parse().ok().map(|column| (segment.span().start + at, column)));
            }
            let mut line_start = segment.span().start;
            for line in text.split_inclusive('\n') {
                if is_bare_call(line) {
                    branches.indents.push((line_start, 0));
                }
                line_start += line.len();
            }
            for at in memchr::memchr3_iter(b'{', b'%', b'@', text.as_bytes()).filter_map(|at| at.checked_sub(1)) {
                let Some(turn) = text.get(at..).and_then(turn) else { continue };
                let offset = segment.span().start + at;
                if let Some(left) = open.pop_if(|_| matches!(turn, Turn::Else | Turn::End)) {
                    branches.spans[left].end = offset;
                }
                if open.is_empty() {
                    open.push(branches.begin(0));
                }
                if matches!(turn, Turn::Open | Turn::Else) {
                    open.push(branches.begin(offset));
                }
                branches.innermost.extend(open.last().map(|branch| (offset, *branch)));
            }
        }
        branches.indents.sort_unstable();
        branches
    }

    fn begin(&mut self, start: usize) -> usize {
        self.spans.push(start..usize::MAX);
        self.spans.len() - 1
    }

    /// Whether one of two keys is printed whenever the other is. Two conditions side by side may exclude each other.
    pub(super) fn prints_both(&self, one: Node<'_>, other: Node<'_>) -> bool {
        let (column, one, other) = (one.column(), one.span().start, other.span().start);
        let indents_before = |offset: usize| self.indents.partition_point(|(at, _)| *at < offset);
        let between = &self.indents[indents_before(one.min(other))..indents_before(one.max(other))];
        // What is printed further left ends the mapping, so the later key belongs to another.
        let is_split = between.iter().any(|(_, printed_at)| *printed_at < column);
        !is_split && (self.branch_at_holds(one, other) || self.branch_at_holds(other, one))
    }

    fn branch_at_holds(&self, offset: usize, other: usize) -> bool {
        let (_, branch) = self.innermost[self.innermost.partition_point(|(start, _)| *start <= offset) - 1];
        self.spans[branch].contains(&other)
    }
}

/// Whether a line prints a named template with that template's own indentation, which may be none.
fn is_bare_call(line: &str) -> bool {
    let Some(action) = line.trim_start().strip_prefix("{{") else { return false };
    let is_call = ["include ", "template "].iter().any(|call| action.trim_start_matches(['-', ' ']).starts_with(call));
    is_call && !action.contains("indent ")
}

/// What the statement at the start of a text does to the branches.
fn turn(text: &str) -> Option<Turn> {
    let opener = OPENERS.into_iter().find(|opener| text.starts_with(opener))?;
    let statement = text[2..].trim_start_matches(['-', '+', '~']).trim_start();
    let word = statement.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    match (opener, word) {
        (_, "else" | "elif" | "elsif") | ("<%", "when") => Some(Turn::Else),
        (_, "end" | "endif" | "endfor" | "endmacro") => Some(Turn::End),
        (_, "if" | "for") | ("{{", "with" | "range" | "define" | "block") | ("{%", "macro") => Some(Turn::Open),
        ("<%", "unless" | "case") | ("#@", "def") => Some(Turn::Open),
        ("<%", _) => {
            first_line(statement).split("%>").next()?.split(' ').any(|word| word == "do").then_some(Turn::Open)
        }
        _ => None,
    }
}

/// Whether a comment near a key holds a statement, which the parser does not take for a sign of a template.
pub(super) fn has_commented_statement(key: Node<'_>, source: &Source) -> bool {
    let text = source.segment_at(key.span().start).map_or("", |index| source.segment(index).text());
    let mut comments = text.match_indices('#').map(|(at, _)| &text[at..]);
    comments.any(|comment| turn(comment).or_else(|| turn(comment[1..].trim_start_matches(' '))).is_some())
}

/// Whether conda's `# [linux]` makes an entry conditional.
pub(super) fn has_selector(key: Node<'_>, source: &Source) -> bool {
    let line = Line::at(source, key.span().start).text;
    line.trim_end().ends_with(']') && line.contains("# [")
}

/// Whether a ytt annotation stands above a key, which may make it conditional or an overlay.
pub(super) fn is_annotated(key: Node<'_>, source: &Source) -> bool {
    let rope = source.rope();
    let above = rope.byte_to_line(key.span().start).checked_sub(1);
    above.is_some_and(|number| Line::at(source, rope.line_to_byte(number)).trimmed().text.starts_with("#@"))
}
