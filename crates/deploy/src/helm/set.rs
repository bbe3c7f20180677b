//! Helm's `--set` and `--set-string`, whose syntax Argo CD, Flux, helmfile and Terraform use too.

use std::fmt;
use std::iter::Peekable;
use std::str::Chars;
use std::sync::Arc;

use yamlens_model::value::{Content, Origin, Step, Value};

/// Helm's own limits.
const MAX_INDEX: usize = 65_536;
const MAX_LEVELS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// `--set`: `true`, `false`, `null` and whole numbers are what they look like.
    Guessed,
    /// `--set-string`.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetError {
    NoValue,
    BadIndex,
    TooDeep,
    UnclosedList,
}

impl fmt::Display for SetError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoValue => formatter.write_str("a key has no `=` and value; write `\\,` for a comma in a value"),
            Self::BadIndex => write!(formatter, "an index is no number from 0 to {MAX_INDEX}"),
            Self::TooDeep => write!(formatter, "a key has more than {MAX_LEVELS} levels"),
            Self::UnclosedList => formatter.write_str("a list has no closing `}`"),
        }
    }
}

enum Selector {
    Key(String),
    Index(usize),
}

type Input<'a> = Peekable<Chars<'a>>;

/// The values with each assignment of a text such as `a.b[0]=1,c={x,y}` applied. What it sets gets this origin.
pub fn apply(values: &Arc<Value>, text: &str, typing: Typing, origin: &Origin) -> Result<Arc<Value>, SetError> {
    let (mut values, mut input) = (values.clone(), text.chars().peekable());
    while input.peek().is_some() {
        let path = path(&mut input)?;
        let value = if input.next_if_eq(&'{').is_some() {
            list(&mut input, typing, origin)?
        } else {
            scalar(&take_until(",", &mut input).0, typing, origin)
        };
        values = with_value(Some(&values), &path, value, origin);
    }
    Ok(values)
}

/// The text up to one of the `stops`, and which one it was. A backslash takes the next character as it is.
fn take_until(stops: &str, input: &mut Input<'_>) -> (String, Option<char>) {
    let mut text = String::new();
    while let Some(c) = input.next() {
        match c {
            '\\' => text.extend(input.next()),
            _ if stops.contains(c) => return (text, Some(c)),
            _ => text.push(c),
        }
    }
    (text, None)
}

fn path(input: &mut Input<'_>) -> Result<Vec<Selector>, SetError> {
    let mut path = Vec::new();
    while path.len() <= MAX_LEVELS {
        let (key, stop) = take_until("=[,.", input);
        if !key.is_empty() {
            path.push(Selector::Key(key));
        }
        match stop {
            Some('=') if !path.is_empty() => return Ok(path),
            Some('[') if !path.is_empty() => {
                let index = take_until("]", input).0.parse().ok().filter(|index| *index <= MAX_INDEX);
                path.push(Selector::Index(index.ok_or(SetError::BadIndex)?));
            }
            Some('.') => {}
            _ => return Err(SetError::NoValue),
        }
    }
    Err(SetError::TooDeep)
}

fn list(input: &mut Input<'_>, typing: Typing, origin: &Origin) -> Result<Arc<Value>, SetError> {
    let mut items = Vec::new();
    loop {
        let (text, stop) = take_until(",}", input);
        items.push(scalar(&text, typing, origin));
        if stop.ok_or(SetError::UnclosedList)? == '}' {
            input.next_if_eq(&',');
            return Ok(Value::new(Content::List(items), origin.clone()));
        }
    }
}

/// The value that `--set` makes of the text after the `=`.
pub fn scalar(text: &str, typing: Typing, origin: &Origin) -> Arc<Value> {
    let number = text.parse::<i64>().ok().filter(|_| text == "0" || !text.starts_with('0'));
    let (content, origin) = match (typing, &*text.to_ascii_lowercase(), number) {
        (Typing::Guessed, "null", _) => return Value::new(Content::Null, origin.clone()),
        (Typing::Guessed, word @ ("true" | "false"), _) => (Content::Bool(word == "true"), origin.clone()),
        (Typing::Guessed, _, Some(number)) => (Content::Number(number as f64), origin.then(Step::SetAsInteger(number))),
        _ => return Value::new(Content::Text(text.into()), origin.clone()),
    };
    Arc::new(Value { content, origin, spelling: Some(text.into()), is_quoted: false })
}

fn with_value(old: Option<&Arc<Value>>, path: &[Selector], value: Arc<Value>, origin: &Origin) -> Arc<Value> {
    let content = match path {
        [] => return value,
        [Selector::Key(key), rest @ ..] => {
            let mut entries = old.and_then(|old| old.entries()).cloned().unwrap_or_default();
            let entry = with_value(entries.get(&**key), rest, value, origin);
            entries.insert(key.as_str().into(), entry);
            Content::Map(entries)
        }
        [Selector::Index(index), rest @ ..] => {
            let mut items = old.map_or(Vec::new(), |old| old.items().to_vec());
            items.resize(items.len().max(index + 1), Value::new(Content::Null, origin.clone()));
            items[*index] = with_value(Some(&items[*index]), rest, value, origin);
            Content::List(items)
        }
    };
    Value::new(content, old.map_or(origin, |old| &old.origin).clone())
}
