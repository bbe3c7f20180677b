//! Asks `promql-parser` about the order of the tokens and the types of the operands, and finds the place of its objection.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use promql_parser::parser::Expr;

use super::tokens::{Kind, Token};
use super::{AGGREGATIONS, FUNCTIONS, is_keyword};
use crate::language::{Checked, Mistake, quoted, span_of};

/// The parser's tree is as deep as the expression is long, and is walked by recursion.
const MAX_TOKENS: usize = 1000;
const MAX_DURATION_LENGTH: usize = 9;
/// How many calls are parsed once more to find the one that is wrong.
const MAX_TRIED_CALLS: usize = 32;

/// What the parser says when it has no rule for a mistake.
const NO_DETAILS: &str = "invalid promql query";

const OPERATORS: [&str; 15] = ["+", "-", "*", "/", "%", "^", "==", "!=", "<", "<=", ">", ">=", "and", "or", "unless"];

const MAX_RECENT: usize = 64;

type Parsed = Result<Rc<Expr>, String>;

thread_local! {
    /// Two rules parse each expression, and each keystroke has the alerts around it checked again.
    static RECENT: RefCell<HashMap<String, Parsed>> = RefCell::default();
}

/// The brackets of `tokens` are balanced.
pub(super) fn check(text: &str, tokens: &[Token<'_>]) -> Checked {
    if tokens.len() > MAX_TOKENS || has_newer_syntax(tokens) {
        return Ok(());
    }
    let Some(objection) = objection_to(text, tokens) else { return Ok(()) };
    if let Some(mistake) = misplaced_token(text, tokens) {
        return Err(mistake);
    }
    let wrong_call =
        calls(tokens).into_iter().take(MAX_TRIED_CALLS).find_map(|call| Some((call, objection_to(text, call)?)));
    let (part, objection) = wrong_call.unwrap_or((tokens, objection));
    let span = match part {
        [first, .., last] => span_of(text, first.text).start..span_of(text, last.text).end,
        _ => 0..text.len(),
    };
    if objection == NO_DETAILS {
        return Err(Mistake::new(span, "this is not a PromQL expression"));
    }
    // Prometheus's manual has other names for the types.
    let objection = objection
        .replace("type matrix", "a range vector such as errors[5m]")
        .replace("got matrix", "got a range vector");
    Err(Mistake::new(span, objection.replace("got vector", "got an instant vector").replace('`', "'")))
}

/// Arithmetic on durations and the modifiers of ranges are in Prometheus 3, and not in the parser.
fn has_newer_syntax(tokens: &[Token<'_>]) -> bool {
    tokens.windows(4).any(|window| match [window[0].text, window[1].text, window[2].text, window[3].text] {
        ["[" | ":", _, "+" | "-" | "*" | "/" | "%" | "^", next] => {
            next != "]"
                && (window[3].kind != Kind::Word || FUNCTIONS.split(' ').chain(["min", "max"]).any(|it| it == next))
        }
        ["[" | "offset", "(", ..] | ["[" | "offset", _, "(", _] => true,
        [.., "]" | "}", "anchored" | "smoothed"] => true,
        _ => false,
    })
}

/// `None` if the expression has a mistake, or is too long.
pub(super) fn tree(text: &str, tokens: &[Token<'_>]) -> Option<Rc<Expr>> {
    if tokens.len() > MAX_TOKENS { None } else { parse(text, tokens).ok() }
}

fn objection_to(text: &str, tokens: &[Token<'_>]) -> Option<String> {
    parse(text, tokens).err()
}

fn parse(text: &str, tokens: &[Token<'_>]) -> Parsed {
    let mut expression = String::new();
    let (mut before, mut end) = ("", 0);
    for token in tokens {
        let span = span_of(text, token.text);
        if span.start > end {
            expression.push(' ');
        }
        expression += stand_in(token, before);
        (before, end) = (token.text, span.end);
    }
    RECENT.with_borrow_mut(|recent| {
        if recent.len() == MAX_RECENT {
            recent.clear();
        }
        recent.entry(expression).or_insert_with_key(|it| promql_parser::parser::parse(it).map(Rc::new)).clone()
    })
}

/// What the parser gets for a token. It reads regular expressions as Rust does, and lacks a few functions.
fn stand_in<'a>(token: &Token<'a>, before: &str) -> &'a str {
    match (token.kind, token.text) {
        (Kind::Mark, "=~") => "= ",
        (Kind::Mark, "!~") => "!= ",
        (Kind::Text, _) if before == "!~" => "''",
        (Kind::Text, "\".*\"") if before == "=~" => "''",
        (Kind::Text, literal) if literal.len() > 2 && (before == "=~" || literal.contains('\\')) => "'a'",
        (Kind::Word, "holt_winters") => "double_exponential_smoothing",
        (Kind::Word, "xrate" | "xincrease" | "xdelta") => "rate",
        // The parser takes some numbers for lengths of time, and those can overflow.
        (Kind::Number, number) if number.parse::<f64>().is_ok_and(|number| number > 1e9) => "1",
        (Kind::Number, length) if length.len() > MAX_DURATION_LENGTH && length.ends_with(char::is_alphabetic) => "1m",
        (_, text) => text,
    }
}

/// Each call with its arguments, inner ones first.
fn calls<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let (mut calls, mut open) = (Vec::new(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.text == "(" {
            open.push(index);
        } else if token.text == ")"
            && let Some(start) = open.pop().and_then(|start| start.checked_sub(1))
            && FUNCTIONS.split(' ').chain(AGGREGATIONS.split(' ')).any(|name| name == tokens[start].text)
            && (start == 0 || tokens[start - 1].text != "@")
        {
            calls.push(&tokens[start..=index]);
        }
    }
    calls
}

/// The common slips that show in two tokens side by side. Only asked of an expression that the parser refuses.
fn misplaced_token(text: &str, tokens: &[Token<'_>]) -> Option<Mistake> {
    let is_operand = |token: &Token<'_>| token.kind != Kind::Mark && !is_keyword(token.text);
    let mut is_in_selector = false;
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1);
        let at = |token: &Token<'_>, reason: String| Mistake::in_part(text, token.text, reason);
        is_in_selector = token.text == "{" || (is_in_selector && token.text != "}");
        match (token.text, next) {
            ("==", _) if is_in_selector => {
                return Some(at(token, "a label is matched with `=`".into()).replaced_by(Some("=")));
            }
            ("=", _) if !is_in_selector => {
                return Some(at(token, "values are compared with `==`".into()).replaced_by(Some("==")));
            }
            ("=" | "!=" | "=~" | "!~", Some(value)) if is_in_selector && value.kind != Kind::Text => {
                return Some(at(value, "a label's value needs quotes".into()));
            }
            (operator, _)
                if OPERATORS.contains(&operator) && !is_in_selector && next.is_none_or(|it| it.text == ")") =>
            {
                return Some(at(token, format!("{} has nothing after it", quoted(operator))));
            }
            (_, Some(next)) if (is_operand(token) || matches!(token.text, "]" | "}")) && is_operand(next) => {
                let missing = if is_in_selector { "a comma" } else { "an operator or a comma" };
                return Some(at(next, format!("{missing} is missing before {}", quoted(next.text))));
            }
            _ => {}
        }
    }
    None
}
