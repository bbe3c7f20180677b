//! Parses a Go template. It never fails: what cannot be read is noted, and stands for unknown text.

mod blocks;
mod calls;
mod pipeline;
mod tokens;
mod variables;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use pipeline::{ChainStart, Term, integer};
pub use pipeline::{Command, Pipeline};
pub use tokens::{LexedAction, Token, lex_action};

use crate::Span;

pub struct Template {
    pub path: Arc<Path>,
    pub text: String,
    /// What could not be read.
    pub problems: Vec<(Span, Problem)>,
    pub(crate) body: Vec<Part>,
    /// The actions that are not `if`, `end` and their like, in order.
    pub(crate) actions: Vec<Action>,
    pub(crate) definitions: FxHashMap<String, Vec<Part>>,
}

/// Why a part of a template was not followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    UnreadableAction,
    /// An `end` or `else` outside any block.
    ClosesNothing,
    NeverClosed,
    NestedTooDeeply,
    /// The evaluation reached its limit on steps or depth here.
    TooMuchWork,
    /// No pass was left for this branch.
    TooManyBranches,
}

pub(crate) enum Part {
    Text(Span),
    /// An index into [`Template::actions`].
    Action(usize),
    Control(Control),
    Break,
    Continue,
}

/// One `{{ … }}`.
pub struct Action {
    pub span: Span,
    /// `None` if it cannot be read.
    pub pipeline: Option<Pipeline>,
}

/// An `if`, `with` or `range`, with its `else` branches.
pub(crate) struct Control {
    pub branches: Vec<Branch>,
    /// The indices of the actions inside.
    pub actions: Span,
}

pub(crate) struct Branch {
    pub keyword: Keyword,
    /// The action that opens it.
    pub head: Action,
    pub body: Vec<Part>,
    /// Where the action that ends it begins.
    pub end: usize,
    /// A template's branches are numbered in order. This is its own number, then those of the branches inside it.
    pub numbers: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    If,
    With,
    Range,
    Else,
}

impl Action {
    /// An action prints unless it sets a variable.
    pub fn prints(&self) -> bool {
        self.pipeline.as_ref().is_none_or(|pipeline| pipeline.variables.is_empty())
    }
}

impl Template {
    pub fn parse(path: &Path, text: String) -> Self {
        let mut parser = blocks::Parser::new(&text);
        let body = parser.whole_text();
        let blocks::Parser { actions, definitions, problems, .. } = parser;
        Self { path: path.into(), text, body, actions, definitions, problems }
    }

    /// Whether an `end` is missing or one too many, so that there is no telling where any block ends.
    pub fn has_broken_blocks(&self) -> bool {
        self.problems.iter().any(|(_, problem)| matches!(problem, Problem::NeverClosed | Problem::ClosesNothing))
    }

    /// The action at an offset, unless it is an `if`, an `end` or the like.
    pub fn action_at(&self, offset: usize) -> Option<&Action> {
        let action = self.actions.get(self.actions.partition_point(|action| action.span.end <= offset))?;
        action.span.contains(&offset).then_some(action)
    }

    /// The names that it gives to templates with `define` or `block`.
    pub fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().map(String::as_str)
    }

    /// Whether its definition of a name has nothing but blanks. Go lets no such definition replace another.
    pub fn defines_as_empty(&self, name: &str) -> bool {
        let is_blank = |part: &Part| matches!(part, Part::Text(span) if self.text[span.clone()].trim().is_empty());
        self.definitions.get(name).is_some_and(|body| body.iter().all(is_blank))
    }
}

/// The branches that stand directly among these parts.
pub(crate) fn branches(parts: &[Part]) -> impl Iterator<Item = &Branch> {
    parts.iter().flat_map(|part| match part {
        Part::Control(control) => control.branches.as_slice(),
        _ => &[],
    })
}
