//! The expression inside an action.

use super::tokens::Token;
use crate::Span;

const MOST_PARENTHESES: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Pipeline {
    /// What stands before `:=` or `=`, without the `$`.
    pub variables: Vec<Box<str>>,
    pub declares: bool,
    pub commands: Vec<Command>,
}

#[derive(Debug)]
pub(super) struct Command {
    pub span: Span,
    pub terms: Vec<Term>,
}

#[derive(Debug)]
pub(super) enum Term {
    Function(Box<str>),
    Text(Box<str>),
    Int(i64),
    Float(f64),
    Bool(bool),
    Nil,
    Unknown,
    /// A start and the fields that follow it.
    Chain(Start, Vec<Box<str>>),
}

#[derive(Debug)]
pub(super) enum Start {
    Dot,
    Variable(Box<str>),
    Group(Pipeline),
}

pub(super) type Tokens<'a> = &'a [(Token<'a>, Span)];

impl Command {
    pub(super) fn function(&self) -> Option<&str> {
        match self.terms.first()? {
            Term::Function(name) => Some(name),
            _ => None,
        }
    }
}

impl Pipeline {
    pub(super) fn parse(mut tokens: Tokens<'_>) -> Option<Self> {
        let pipeline = Self::take(&mut tokens, 0)?;
        tokens.is_empty().then_some(pipeline)
    }

    /// What follows `template` or `block`, as a call of a function named `template`.
    pub(super) fn template_call(tokens: Tokens<'_>) -> Option<Self> {
        let [(Token::Text(name), span), argument @ ..] = tokens else { return None };
        let dot = match argument {
            [] => Term::Nil,
            _ => Term::Chain(Start::Group(Self::parse(argument)?), Vec::new()),
        };
        let terms = vec![Term::Function("template".into()), Term::Text(name.as_str().into()), dot];
        Some(Self { commands: vec![Command { span: span.clone(), terms }], ..Self::default() })
    }

    fn take(tokens: &mut Tokens<'_>, depth: usize) -> Option<Self> {
        let mut pipeline = Self::default();
        let names = match *tokens {
            [(Token::Variable(name), _), (Token::Declare | Token::Assign, _), ..] => vec![*name],
            [
                (Token::Variable(key), _),
                (Token::Comma, _),
                (Token::Variable(value), _),
                (Token::Declare | Token::Assign, _),
                ..,
            ] => {
                vec![*key, *value]
            }
            _ => Vec::new(),
        };
        if !names.is_empty() {
            pipeline.declares = tokens[2 * names.len() - 1].0 == Token::Declare;
            *tokens = &tokens[2 * names.len()..];
            pipeline.variables = names.into_iter().map(Box::from).collect();
        }
        loop {
            let (all, mut terms) = (*tokens, Vec::new());
            while !matches!(*tokens, [] | [(Token::Pipe | Token::Close, _), ..]) {
                terms.push(term(tokens, depth)?);
            }
            match &all[..all.len() - tokens.len()] {
                // Go allows a pipe with nothing after it.
                [] => return (!pipeline.commands.is_empty()).then_some(pipeline),
                read => pipeline.commands.push(Command { span: read[0].1.start..read[read.len() - 1].1.end, terms }),
            }
            let [(Token::Pipe, _), rest @ ..] = *tokens else { return Some(pipeline) };
            *tokens = rest;
        }
    }
}

fn term(tokens: &mut Tokens<'_>, depth: usize) -> Option<Term> {
    let (token, span) = tokens.split_off_first()?;
    let (mut end, mut fields) = (span.end, Vec::new());
    let start = match token {
        Token::Word("nil") => return Some(Term::Nil),
        Token::Word(word) => return Some(word.parse().map_or_else(|_| Term::Function((*word).into()), Term::Bool)),
        Token::Text(text) => return Some(Term::Text(text.as_str().into())),
        Token::Number(text) => return Some(number(text)),
        Token::Field(name) => {
            fields.extend((!name.is_empty()).then(|| Box::from(*name)));
            Start::Dot
        }
        Token::Variable(name) => Start::Variable((*name).into()),
        Token::Open if depth < MOST_PARENTHESES => {
            let inner = Pipeline::take(tokens, depth + 1)?;
            end = tokens.split_off_first().filter(|(token, _)| *token == Token::Close)?.1.end;
            Start::Group(inner)
        }
        _ => return None,
    };
    while let [(Token::Field(name), span), rest @ ..] = *tokens
        && span.start == end
    {
        fields.push(Some(*name).filter(|name| !name.is_empty())?.into());
        (end, *tokens) = (span.end, rest);
    }
    Some(Term::Chain(start, fields))
}

/// A Go integer literal, in any base.
pub(super) fn integer(text: &str) -> Option<i64> {
    let digits = text.trim_start_matches(['+', '-']).replace('_', "").to_ascii_lowercase();
    let prefixes = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)];
    let (prefix, radix) = prefixes.into_iter().find(|(prefix, _)| digits.starts_with(prefix) && digits != *prefix)?;
    let size = i64::from_str_radix(&digits[prefix.len()..], radix).ok()?;
    size.checked_mul(if text.starts_with('-') { -1 } else { 1 })
}

fn number(text: &str) -> Term {
    integer(text).map(Term::Int).or_else(|| text.parse().ok().map(Term::Float)).unwrap_or(Term::Unknown)
}
