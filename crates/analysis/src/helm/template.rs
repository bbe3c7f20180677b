//! Parses a Go template. It never fails: what cannot be read is noted, and stands for unknown text.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::pipeline::{Pipeline, Tokens};
use super::tokens::{self, SPACE, Token};
use crate::Span;

const MOST_NESTED_BLOCKS: usize = 64;

pub(super) struct Template {
    pub path: Arc<Path>,
    pub text: String,
    pub body: Vec<Part>,
    /// Those that are not `if`, `end` and their like, in order.
    pub actions: Vec<Action>,
    pub definitions: FxHashMap<String, Vec<Part>>,
    /// What could not be read, and why.
    pub problems: Vec<(Span, &'static str)>,
}

pub(super) enum Part {
    Text(Span),
    /// An index into [`Template::actions`].
    Action(usize),
    Control(Control),
    Break,
    Continue,
}

pub(super) struct Action {
    pub span: Span,
    /// `None` if it cannot be read.
    pub pipeline: Option<Pipeline>,
}

/// An `if`, `with` or `range`, with its `else` branches.
pub(super) struct Control {
    pub branches: Vec<Branch>,
    /// The indices of the actions inside.
    pub actions: Span,
}

pub(super) struct Branch {
    pub keyword: Keyword,
    /// The action that opens it.
    pub head: Action,
    pub body: Vec<Part>,
    /// Branches are numbered in order. This is its own number, and those of the branches inside it.
    pub numbers: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    If,
    With,
    Range,
    Else,
}

impl Action {
    pub(super) fn prints(&self) -> bool {
        self.pipeline.as_ref().is_none_or(|pipeline| pipeline.variables.is_empty())
    }
}

impl Template {
    pub(super) fn parse(path: &Path, text: String) -> Self {
        let mut parser = Parser { text: &text, ..Parser::default() };
        let (body, _) = parser.body(0);
        let Parser { actions, definitions, problems, .. } = parser;
        Self { path: path.into(), text, body, actions, definitions, problems }
    }

    pub(super) fn action_at(&self, offset: usize) -> Option<&Action> {
        let action = self.actions.get(self.actions.partition_point(|action| action.span.end <= offset))?;
        action.span.contains(&offset).then_some(action)
    }
}

/// What ends a run of parts.
enum Ending {
    End,
    Else(Keyword, Action),
    Nothing,
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    at: usize,
    branches: usize,
    actions: Vec<Action>,
    definitions: FxHashMap<String, Vec<Part>>,
    problems: Vec<(Span, &'static str)>,
}

fn keyword(word: &str) -> Option<Keyword> {
    let keywords = [("if", Keyword::If), ("with", Keyword::With), ("range", Keyword::Range)];
    keywords.into_iter().find_map(|(name, keyword)| (name == word).then_some(keyword))
}

impl Parser<'_> {
    fn body(&mut self, depth: usize) -> (Vec<Part>, Ending) {
        let (text, mut parts) = (self.text, Vec::new());
        while let Some(start) = text[self.at..].find("{{").map(|distance| self.at + distance) {
            let lexed = tokens::action(text, start);
            let before = &text[self.at..start];
            let length = if lexed.trims_before { before.trim_end_matches(SPACE).len() } else { before.len() };
            parts.extend((length > 0).then(|| Part::Text(self.at..self.at + length)));
            let after = &text[lexed.end..];
            self.at = text.len() - if lexed.trims_after { after.trim_start_matches(SPACE).len() } else { after.len() };

            let span = start..lexed.end;
            let Some(tokens) = lexed.tokens.as_deref() else {
                parts.push(self.action(span, None));
                continue;
            };
            let (word, rest) = match tokens {
                [] => continue,
                [(Token::Word(word), _), rest @ ..] => (*word, rest),
                _ => ("", tokens),
            };
            match (word, keyword(word)) {
                ("end" | "else", _) if depth == 0 => self.problems.push((span, "this action closes nothing")),
                ("end", _) => return (parts, Ending::End),
                ("else", _) => return (parts, self.otherwise(span, rest)),
                ("define" | "block", _) | (_, Some(_)) if depth == MOST_NESTED_BLOCKS => {
                    self.problems.push((span, "blocks nest too deeply here for values to be followed further"));
                    self.at = text.len();
                }
                (_, Some(keyword)) => {
                    let head = self.checked(span, Pipeline::parse(rest));
                    parts.push(Part::Control(self.control(keyword, head, depth)));
                }
                ("define" | "block", _) => {
                    parts.extend((word == "block").then(|| self.action(span.clone(), Pipeline::template_call(rest))));
                    let head = Action { span, pipeline: None };
                    let body = self.control(Keyword::Else, head, depth).branches.swap_remove(0).body;
                    if let [(Token::Text(name), _), ..] = rest {
                        self.definitions.insert(name.clone(), body);
                    }
                }
                ("template", _) => parts.push(self.action(span, Pipeline::template_call(rest))),
                ("break", _) => parts.push(Part::Break),
                ("continue", _) => parts.push(Part::Continue),
                _ => parts.push(self.action(span, Pipeline::parse(tokens))),
            }
        }
        parts.extend((self.at < text.len()).then_some(Part::Text(self.at..text.len())));
        self.at = text.len();
        (parts, Ending::Nothing)
    }

    fn otherwise(&mut self, span: Span, tokens: Tokens<'_>) -> Ending {
        match tokens {
            [] => Ending::Else(Keyword::Else, Action { span, pipeline: None }),
            [(Token::Word("with"), _), rest @ ..] => {
                Ending::Else(Keyword::With, self.checked(span, Pipeline::parse(rest)))
            }
            [(Token::Word("if"), _), rest @ ..] => Ending::Else(Keyword::If, self.checked(span, Pipeline::parse(rest))),
            _ => Ending::Else(Keyword::If, self.checked(span, None)),
        }
    }

    fn control(&mut self, mut keyword: Keyword, mut head: Action, depth: usize) -> Control {
        let (opening, first_action, mut branches) = (head.span.clone(), self.actions.len(), Vec::new());
        loop {
            let number = self.branches;
            self.branches += 1;
            let (body, ending) = self.body(depth + 1);
            branches.push(Branch { keyword, head, body, numbers: number..self.branches });
            match ending {
                Ending::Else(next_keyword, next_head) => (keyword, head) = (next_keyword, next_head),
                Ending::End => break,
                Ending::Nothing => break self.problems.push((opening, "no `end` closes this action")),
            }
        }
        Control { branches, actions: first_action..self.actions.len() }
    }

    fn checked(&mut self, span: Span, pipeline: Option<Pipeline>) -> Action {
        if pipeline.is_none() {
            self.problems.push((span.clone(), "this action cannot be read"));
        }
        Action { span, pipeline }
    }

    fn action(&mut self, span: Span, pipeline: Option<Pipeline>) -> Part {
        let action = self.checked(span, pipeline);
        self.actions.push(action);
        Part::Action(self.actions.len() - 1)
    }
}
