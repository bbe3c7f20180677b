//! Finds a template's actions, and nests them into blocks.

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::pipeline::{Pipeline, Tokens};
use super::tokens::{self, LexedAction, SPACE, Token};
use super::{Action, Branch, Control, Keyword, Part, Problem};
use crate::Span;

const MAX_NESTED_BLOCKS: usize = 64;

/// What ends a run of parts.
enum Ending {
    End,
    Else(Keyword, Action),
    EndOfText,
}

#[derive(Default)]
pub(super) struct Parser<'a> {
    text: &'a str,
    offset: usize,
    branch_count: usize,
    /// Where the action that was read last begins.
    action_start: usize,
    pub actions: Vec<Action>,
    pub definitions: FxHashMap<String, Vec<Part>>,
    pub problems: Vec<(Span, Problem)>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    pub(super) fn whole_text(&mut self) -> Vec<Part> {
        self.body(0).0
    }

    /// Reads parts up to the `else` or `end` of the block that is `depth` deep.
    fn body(&mut self, depth: usize) -> (Vec<Part>, Ending) {
        let mut parts = Vec::new();
        while let Some(lexed) = self.next_action(&mut parts) {
            let span = lexed.span;
            self.action_start = span.start;
            let Some(tokens) = lexed.tokens.as_deref() else {
                parts.push(self.add_action(span, None));
                continue;
            };
            let (word, rest) = match tokens {
                [] => continue,
                [(Token::Word(word), _), rest @ ..] => (*word, rest),
                _ => ("", tokens),
            };
            match word {
                "end" | "else" if depth == 0 => self.problems.push((span, Problem::ClosesNothing)),
                // No `define` stands in a block, so an `end` is missing before it. It is read again at the top.
                "define" if depth > 0 => {
                    self.offset = span.start;
                    return (parts, Ending::EndOfText);
                }
                "end" => return (parts, Ending::End),
                "else" => return (parts, self.else_branch(span, rest)),
                "if" | "with" | "range" | "define" | "block" if depth == MAX_NESTED_BLOCKS => {
                    self.problems.push((span, Problem::NestedTooDeeply));
                    self.offset = self.text.len();
                }
                "if" => parts.push(self.control(Keyword::If, span, rest, depth)),
                "with" => parts.push(self.control(Keyword::With, span, rest, depth)),
                "range" => parts.push(self.control(Keyword::Range, span, rest, depth)),
                "define" => self.definition(span, rest, depth),
                "block" => {
                    parts.push(self.add_action(span.clone(), Pipeline::template_call(rest)));
                    self.definition(span, rest, depth);
                }
                "template" => parts.push(self.add_action(span, Pipeline::template_call(rest))),
                "break" => parts.push(Part::Break),
                "continue" => parts.push(Part::Continue),
                _ => parts.push(self.add_action(span, Pipeline::parse(tokens))),
            }
        }
        if self.offset < self.text.len() {
            parts.push(Part::Text(self.offset..self.text.len()));
        }
        self.offset = self.text.len();
        (parts, Ending::EndOfText)
    }

    /// Moves past the next action, and adds the text before it to `parts`. Trim markers take effect here.
    fn next_action(&mut self, parts: &mut Vec<Part>) -> Option<LexedAction<'a>> {
        let text = self.text;
        let start = self.offset + memmem::find(&text.as_bytes()[self.offset..], b"{{")?;
        let lexed = tokens::lex_action(text, start);

        let before = &text[self.offset..start];
        let before = if lexed.trims_before { before.trim_end_matches(SPACE) } else { before };
        if !before.is_empty() {
            parts.push(Part::Text(self.offset..self.offset + before.len()));
        }
        let after = &text[lexed.span.end..];
        let after = if lexed.trims_after { after.trim_start_matches(SPACE) } else { after };
        self.offset = text.len() - after.len();
        Some(lexed)
    }

    fn else_branch(&mut self, span: Span, tokens: Tokens<'_>) -> Ending {
        let (keyword, pipeline) = match tokens {
            [] => return Ending::Else(Keyword::Else, Action { span, pipeline: None }),
            [(Token::Word("with"), _), rest @ ..] => (Keyword::With, Pipeline::parse(rest)),
            [(Token::Word("if"), _), rest @ ..] => (Keyword::If, Pipeline::parse(rest)),
            _ => (Keyword::If, None),
        };
        Ending::Else(keyword, self.action(span, pipeline))
    }

    fn control(&mut self, keyword: Keyword, span: Span, condition: Tokens<'_>, depth: usize) -> Part {
        let head = self.action(span, Pipeline::parse(condition));
        let first_action = self.actions.len();
        let branches = self.branches(keyword, head, depth);
        Part::Control(Control { branches, actions: first_action..self.actions.len() })
    }

    fn definition(&mut self, span: Span, tokens: Tokens<'_>, depth: usize) {
        let mut branches = self.branches(Keyword::Else, Action { span, pipeline: None }, depth);
        if let [(Token::Text(name), _), ..] = tokens {
            self.definitions.insert(name.clone(), branches.swap_remove(0).body);
        }
    }

    /// Reads the block that `head` opens, up to its `end`.
    fn branches(&mut self, mut keyword: Keyword, mut head: Action, depth: usize) -> Vec<Branch> {
        let opening = head.span.clone();
        let mut branches = Vec::new();
        loop {
            let number = self.branch_count;
            self.branch_count += 1;
            let (body, ending) = self.body(depth + 1);
            branches.push(Branch { keyword, head, body, end: self.action_start, numbers: number..self.branch_count });
            match ending {
                Ending::Else(next_keyword, next_head) => (keyword, head) = (next_keyword, next_head),
                Ending::End => return branches,
                Ending::EndOfText => {
                    self.problems.push((opening, Problem::NeverClosed));
                    return branches;
                }
            }
        }
    }

    fn action(&mut self, span: Span, pipeline: Option<Pipeline>) -> Action {
        if pipeline.is_none() {
            self.problems.push((span.clone(), Problem::UnreadableAction));
        }
        Action { span, pipeline }
    }

    fn add_action(&mut self, span: Span, pipeline: Option<Pipeline>) -> Part {
        let action = self.action(span, pipeline);
        self.actions.push(action);
        Part::Action(self.actions.len() - 1)
    }
}
