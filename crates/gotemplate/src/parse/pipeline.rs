//! The expression inside an action.

use super::tokens::Token;
use crate::Span;

const MAX_PARENTHESES: usize = 32;

/// `$name := first | second`.
#[derive(Debug, Default)]
pub struct Pipeline {
    pub commands: Vec<Command>,
    /// What stands before `:=` or `=`, without the `$`.
    pub(crate) variables: Vec<Box<str>>,
    /// It has `:=`, and not `=`.
    pub(crate) declares: bool,
}

/// What stands between two pipes.
#[derive(Debug)]
pub struct Command {
    pub span: Span,
    pub(crate) terms: Vec<Term>,
}

#[derive(Debug)]
pub(crate) enum Term {
    Function(Box<str>),
    Text(Box<str>),
    Int(i64),
    Float(f64),
    Bool(bool),
    Nil,
    Unknown,
    /// A value, and the fields that follow it: `$item.image.tag`.
    Chain(ChainStart, Vec<Box<str>>),
}

#[derive(Debug)]
pub(crate) enum ChainStart {
    Dot,
    Variable(Box<str>),
    Parentheses(Pipeline),
}

pub(super) type Tokens<'a> = &'a [(Token<'a>, Span)];

impl Command {
    /// The function that it calls. The keyword `template` counts as one.
    pub fn function(&self) -> Option<&str> {
        match self.terms.first()? {
            Term::Function(name) => Some(name),
            _ => None,
        }
    }

    /// How many arguments are written after the function. One that is piped in does not count.
    pub fn argument_count(&self) -> usize {
        self.terms.len() - 1
    }
}

impl Pipeline {
    pub(super) fn parse(mut tokens: Tokens<'_>) -> Option<Self> {
        let pipeline = take_pipeline(&mut tokens, 0)?;
        tokens.is_empty().then_some(pipeline)
    }

    /// What follows `template` or `block`, as a call of a function named `template`.
    pub(super) fn template_call(tokens: Tokens<'_>) -> Option<Self> {
        let [(Token::Text(name), span), argument @ ..] = tokens else { return None };
        let dot = match argument {
            [] => Term::Nil,
            _ => Term::Chain(ChainStart::Parentheses(Self::parse(argument)?), Vec::new()),
        };
        let terms = vec![Term::Function("template".into()), Term::Text(name.as_str().into()), dot];
        Some(Self { commands: vec![Command { span: span.clone(), terms }], ..Self::default() })
    }
}

/// Takes a pipeline off the front of the tokens. `depth` counts the parentheses around it.
fn take_pipeline(tokens: &mut Tokens<'_>, depth: usize) -> Option<Pipeline> {
    let mut pipeline = take_variables(tokens);
    loop {
        let before = *tokens;
        let mut terms = Vec::new();
        while !matches!(*tokens, [] | [(Token::Pipe | Token::Close, _), ..]) {
            let previous = before[..before.len() - tokens.len()].last();
            if previous.is_some_and(|previous| lacks_space(previous, &tokens[0])) {
                return None;
            }
            terms.push(take_term(tokens, depth)?);
        }
        let taken = &before[..before.len() - tokens.len()];
        let (Some((_, first)), Some((_, last))) = (taken.first(), taken.last()) else {
            // Go allows a pipe with nothing after it.
            return (!pipeline.commands.is_empty()).then_some(pipeline);
        };
        pipeline.commands.push(Command { span: first.start..last.end, terms });
        let [(Token::Pipe, _), rest @ ..] = *tokens else { return Some(pipeline) };
        *tokens = rest;
    }
}

/// Go wants a space between two terms. `now.Year` is one term to it.
fn lacks_space((earlier, earlier_span): &(Token<'_>, Span), (later, later_span): &(Token<'_>, Span)) -> bool {
    let is_field_of_result = matches!((earlier, later), (Token::Word(_), Token::Field(name)) if !name.is_empty());
    earlier_span.end == later_span.start && !is_field_of_result
}

/// Takes `$name :=`, `$key, $value =` or nothing, and gives a pipeline that has no commands yet.
fn take_variables(tokens: &mut Tokens<'_>) -> Pipeline {
    use Token::{Assign, Comma, Declare, Variable};
    let (names, sign, rest) = match *tokens {
        [(Variable(name), _), (sign @ (Declare | Assign), _), rest @ ..] => (vec![*name], sign, rest),
        [(Variable(key), _), (Comma, _), (Variable(value), _), (sign @ (Declare | Assign), _), rest @ ..] => {
            (vec![*key, *value], sign, rest)
        }
        _ => return Pipeline::default(),
    };
    *tokens = rest;
    Pipeline { variables: names.into_iter().map(Box::from).collect(), declares: *sign == Declare, commands: Vec::new() }
}

fn take_term(tokens: &mut Tokens<'_>, depth: usize) -> Option<Term> {
    let (token, span) = tokens.split_off_first()?;
    let mut end = span.end;
    let mut fields = Vec::new();
    let start = match token {
        Token::Word("nil") => return Some(Term::Nil),
        Token::Word("true") => return Some(Term::Bool(true)),
        Token::Word("false") => return Some(Term::Bool(false)),
        Token::Word(name) => {
            let function = Term::Function((*name).into());
            if !matches!(*tokens, [(Token::Field(_), field), ..] if field.start == end) {
                return Some(function);
            }
            // `now.Unix` takes a field of what the function gives.
            let commands = vec![Command { span: span.clone(), terms: vec![function] }];
            ChainStart::Parentheses(Pipeline { commands, ..Pipeline::default() })
        }
        Token::Text(text) => return Some(Term::Text(text.as_str().into())),
        Token::Number(text) => return Some(number(text)),
        Token::Field("") => ChainStart::Dot,
        Token::Field(name) => {
            fields.push(Box::from(*name));
            ChainStart::Dot
        }
        Token::Variable(name) => ChainStart::Variable((*name).into()),
        Token::Open if depth < MAX_PARENTHESES => {
            let inner = take_pipeline(tokens, depth + 1)?;
            let (Token::Close, close) = tokens.split_off_first()? else { return None };
            end = close.end;
            ChainStart::Parentheses(inner)
        }
        _ => return None,
    };
    // A field belongs to the chain only if no space comes before it.
    while let [(Token::Field(name), span), rest @ ..] = *tokens
        && span.start == end
    {
        if name.is_empty() {
            return None;
        }
        fields.push((*name).into());
        end = span.end;
        *tokens = rest;
    }
    Some(Term::Chain(start, fields))
}

/// A Go integer literal, in any base.
pub(crate) fn integer(text: &str) -> Option<i64> {
    let digits = text.trim_start_matches(['+', '-']).replace('_', "").to_ascii_lowercase();
    let prefixes = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)];
    let (prefix, radix) = prefixes.into_iter().find(|(prefix, _)| digits.starts_with(prefix) && digits != *prefix)?;
    let magnitude = i64::from_str_radix(&digits[prefix.len()..], radix).ok()?;
    if text.starts_with('-') { magnitude.checked_neg() } else { Some(magnitude) }
}

fn number(text: &str) -> Term {
    if let [b'\'', character, b'\''] = text.as_bytes() {
        return Term::Int((*character).into());
    }
    integer(text).map(Term::Int).or_else(|| text.parse().ok().map(Term::Float)).unwrap_or(Term::Unknown)
}
