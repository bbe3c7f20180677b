//! Flux's `${NAME}`, with its defaults and other operators.
//!
//! [`references`] finds them in a text, and [`Reference::value`] works one out.

use globset::GlobBuilder;
use yamlens_model::Span;
use yamlens_model::value::Reason;

/// References that stand inside one another deeper than this are not read.
const MAX_NESTING: usize = 8;

/// Each operator, with the longer of two that begin alike first.
const OPERATORS: [(&str, Operator); 18] = [
    // Flux takes all five for a default.
    (":=", Operator::Default),
    (":-", Operator::Default),
    (":?", Operator::Default),
    (":+", Operator::Default),
    ("=", Operator::Default),
    (":", Operator::Substring),
    (",,", Operator::Lower),
    (",", Operator::LowerFirst),
    ("^^", Operator::Upper),
    ("^", Operator::UpperFirst),
    ("//", Operator::ReplaceAll),
    ("/#", Operator::ReplacePrefix),
    ("/%", Operator::ReplaceSuffix),
    ("/", Operator::ReplaceFirst),
    ("##", Operator::TrimLongestPrefix),
    ("#", Operator::TrimPrefix),
    ("%%", Operator::TrimLongestSuffix),
    ("%", Operator::TrimSuffix),
];

pub struct Reference<'a> {
    pub span: Span,
    pub name: &'a str,
    pub operator: Operator,
    arguments: Vec<Argument<'a>>,
}

enum Argument<'a> {
    Text(String),
    Reference(Reference<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    None,
    Default,
    Length,
    Substring,
    Lower,
    LowerFirst,
    Upper,
    UpperFirst,
    ReplaceAll,
    ReplaceFirst,
    ReplacePrefix,
    ReplaceSuffix,
    TrimPrefix,
    TrimLongestPrefix,
    TrimSuffix,
    TrimLongestSuffix,
    /// Flux cannot parse it, and gives up the whole build.
    Invalid,
    /// It does not end in this text. A brace further on in the object may close it.
    Unclosed,
}

/// Each outermost `${…}` in a text. Flux turns `$$` into a `$` that starts nothing.
pub fn references(text: &str) -> Vec<Reference<'_>> {
    let (mut references, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find('$').map(|distance| at + distance) {
        at = start + 1;
        if text[at..].starts_with('$') {
            at += 1;
        } else if text[at..].starts_with('{') {
            let mut parser = Parser { text, at: start };
            let reference = parser.reference(0).unwrap_or_else(|operator| broken(text, start, operator));
            at = reference.span.end;
            references.push(reference);
        }
    }
    references
}

/// It is taken to run to the next brace on its line.
fn broken(text: &str, start: usize, operator: Operator) -> Reference<'_> {
    let rest = &text[start..];
    let length = rest.find(['}', '\n', '\r']).map_or(rest.len(), |at| at + usize::from(rest[at..].starts_with('}')));
    let name = Parser { text, at: start + "${".len() }.name();
    Reference { span: start..start + length, name, operator, arguments: Vec::new() }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, expected: &str) -> bool {
        let is_there = self.rest().starts_with(expected);
        self.at += if is_there { expected.len() } else { 0 };
        is_there
    }

    fn name(&mut self) -> &'a str {
        let name = self.rest().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        self.at += name.len();
        name
    }

    /// Fails with [`Operator::Invalid`] or [`Operator::Unclosed`].
    fn reference(&mut self, nesting: usize) -> Result<Reference<'a>, Operator> {
        let start = self.at;
        self.take("${");
        let is_length = self.take("#");
        let name = self.name();
        if nesting == MAX_NESTING {
            return Err(Operator::Unclosed);
        }
        if name.is_empty() {
            return Err(Operator::Invalid);
        }
        let operator = if is_length {
            Operator::Length
        } else {
            OPERATORS.iter().find(|(sign, _)| self.take(sign)).map_or(Operator::None, |(_, operator)| *operator)
        };
        let arguments = self.arguments(operator, nesting)?;
        if !self.take("}") {
            return Err(Operator::Invalid);
        }
        Ok(Reference { span: start..self.at, name, operator, arguments })
    }

    fn arguments(&mut self, operator: Operator, nesting: usize) -> Result<Vec<Argument<'a>>, Operator> {
        use Operator::*;
        let mut arguments = Vec::new();
        match operator {
            Default => {
                while !self.rest().starts_with('}') {
                    arguments.push(self.argument(&['}'], nesting)?);
                }
            }
            Substring => {
                arguments.push(self.argument(&[':', '}'], nesting)?);
                if self.take(":") {
                    arguments.push(self.argument(&['}'], nesting)?);
                }
            }
            TrimPrefix | TrimLongestPrefix | TrimSuffix | TrimLongestSuffix => {
                arguments.push(self.argument(&['}'], nesting)?);
            }
            ReplaceAll | ReplaceFirst | ReplacePrefix | ReplaceSuffix => {
                // Unlike a shell, Flux needs the second slash.
                arguments.push(self.argument(&['/'], nesting).map_err(|_| Invalid)?);
                if !self.take("/") {
                    return Err(Invalid);
                }
                while self.take("/") {}
                if !self.rest().starts_with('}') {
                    arguments.push(self.argument(&['}'], nesting)?);
                }
                for argument in &mut arguments {
                    if let Argument::Text(text) = argument {
                        *text = text.replace("\\/", "/").replace("\\\\", "\\").replace("$$", "$");
                    }
                }
            }
            _ => {}
        }
        Ok(arguments)
    }

    fn argument(&mut self, ends: &[char], nesting: usize) -> Result<Argument<'a>, Operator> {
        let rest = self.rest();
        if rest.starts_with("${") {
            return self.reference(nesting + 1).map(Argument::Reference);
        }
        let is_end = |(at, c): &(usize, char)| {
            let is_escaped = *c == '/' && rest[..*at].ends_with('\\');
            (ends.contains(c) && !is_escaped) || rest[*at..].starts_with("${")
        };
        match rest.char_indices().find(is_end) {
            None => Err(Operator::Unclosed),
            Some((0, _)) => Err(Operator::Invalid),
            Some((length, _)) => {
                self.at += length;
                Ok(Argument::Text(rest[..length].into()))
            }
        }
    }
}

impl<'a> Reference<'a> {
    /// Itself, and the references inside it.
    pub fn with_inner(&self) -> Vec<&Self> {
        let inner = self.arguments.iter().flat_map(|argument| match argument {
            Argument::Reference(inner) => inner.with_inner(),
            Argument::Text(_) => Vec::new(),
        });
        [self].into_iter().chain(inner).collect()
    }

    /// `variable` gives the value of a name, which is empty if it is not set.
    pub(super) fn value(&self, variable: &dyn Fn(&str) -> Result<String, Reason>) -> Result<String, Reason> {
        use Operator::*;
        let value = variable(self.name)?;
        if self.operator == Default && !value.is_empty() {
            return Ok(value);
        }
        let argument = |argument: &Argument<'_>| match argument {
            Argument::Text(text) => Ok(text.clone()),
            Argument::Reference(inner) => inner.value(variable),
        };
        let arguments: Vec<String> = self.arguments.iter().map(argument).collect::<Result<_, _>>()?;
        let [first, second] = [0, 1].map(|index| arguments.get(index).map_or("", String::as_str));
        let (head, tail) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
        let has_both = arguments.len() == 2;
        Ok(match self.operator {
            None => value,
            Default => arguments.concat(),
            Length => value.len().to_string(),
            Substring => substring(&value, &arguments).unwrap_or(&value).into(),
            Lower => value.to_lowercase(),
            Upper => value.to_uppercase(),
            LowerFirst => head.to_lowercase() + tail,
            UpperFirst => head.to_uppercase() + tail,
            ReplaceAll => value.replace(first, second),
            ReplaceFirst => value.replacen(first, second, 1),
            ReplacePrefix if has_both && value.starts_with(first) => value.replacen(first, second, 1),
            ReplaceSuffix if has_both && value.ends_with(first) => {
                [&value[..value.len() - first.len()], second].concat()
            }
            ReplacePrefix | ReplaceSuffix => value,
            TrimPrefix | TrimLongestPrefix | TrimSuffix | TrimLongestSuffix => trimmed(&value, first, self.operator),
            Invalid | Unclosed => return Err(Reason::Broken),
        })
    }
}

/// `None` if an argument is no number, which leaves the value as it is.
fn substring<'a>(value: &'a str, arguments: &[String]) -> Option<&'a str> {
    let position: isize = arguments.first()?.parse().ok()?;
    let start = usize::try_from(position).unwrap_or_else(|_| value.len().saturating_add_signed(position));
    let length = arguments.get(1).map_or(Some(usize::MAX), |length| length.parse().ok())?;
    Some(value.get(start..start.saturating_add(length).min(value.len())).unwrap_or_default())
}

/// The pattern is that of a path, so its `*` stops at a slash.
fn trimmed(value: &str, pattern: &str, operator: Operator) -> String {
    let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() else { return value.into() };
    let glob = glob.compile_matcher();
    let cuts = (0..=value.len()).filter(|at| value.is_char_boundary(*at));
    let mut prefixes = cuts.clone().filter(|at| *at > 0 && glob.is_match(&value[..*at]));
    let mut suffixes = cuts.filter(|at| *at < value.len() && glob.is_match(&value[*at..]));
    let rest = match operator {
        Operator::TrimPrefix => prefixes.next().map(|at| &value[at..]),
        Operator::TrimLongestPrefix => prefixes.next_back().map(|at| &value[at..]),
        Operator::TrimSuffix => suffixes.next_back().map(|at| &value[..at]),
        _ => suffixes.next().map(|at| &value[..at]),
    };
    rest.unwrap_or(value).into()
}
