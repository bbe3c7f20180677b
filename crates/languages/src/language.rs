//! `Language` and `Mistake`.

use crate::Span;

pub(crate) type Checked = Result<(), Mistake>;

/// A set of texts. Two are equal if they have the same name.
#[derive(Debug)]
pub struct Language {
    /// As validation tables call it.
    pub name: &'static str,
    /// The words that follow "must be" or "takes".
    pub description: &'static str,
    pub notation: Notation,
    grammar: Grammar,
}

/// Which marks in a text are the language's own, and so do not ask for something to be filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Word,
    /// It has brackets and operators, as in `a < b`.
    Expression,
    /// It also has `{{ … }}` and `$name`.
    Template,
}

#[derive(Debug)]
enum Grammar {
    /// It only tells whether a text is right. The description says all there is to say.
    Test(fn(&str) -> bool),
    Parser(fn(&str) -> Checked),
}

impl Language {
    pub(crate) const fn tested(name: &'static str, holds: fn(&str) -> bool, description: &'static str) -> Self {
        Self { name, description, notation: Notation::Word, grammar: Grammar::Test(holds) }
    }

    pub(crate) const fn parsed(name: &'static str, parse: fn(&str) -> Checked, description: &'static str) -> Self {
        Self { name, description, notation: Notation::Word, grammar: Grammar::Parser(parse) }
    }

    pub(crate) const fn with_notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// Whether its mistakes can say more than its description does.
    pub fn gives_reasons(&self) -> bool {
        matches!(self.grammar, Grammar::Parser(_))
    }

    pub fn holds(&self, text: &str) -> bool {
        match self.grammar {
            Grammar::Test(holds) => holds(text),
            Grammar::Parser(parse) => parse(text).is_ok(),
        }
    }

    pub fn check(&self, text: &str) -> Result<(), Mistake> {
        match self.grammar {
            Grammar::Parser(parse) => parse(text),
            Grammar::Test(holds) if holds(text) => Ok(()),
            Grammar::Test(holds) => {
                let tidied = [text.trim().to_owned(), text.trim().to_lowercase().replace(['_', ' '], "-")];
                let examples = self.description.split('`').skip(1).step_by(2).filter(|word| word.len() > 2);
                let near = crate::spelling::nearest(text, examples).map(str::to_owned);
                Err(Mistake::of_whole(text).replaced_by(tidied.into_iter().chain(near).find(|tidy| holds(tidy))))
            }
        }
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Language {}

/// What is wrong in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// It is empty only if the text is.
    pub span: Span,
    /// A clause such as "the hour 30 is past 23". `None` if the language's description says it best.
    pub reason: Option<String>,
    /// What was likely meant in place of the span.
    pub replacement: Option<String>,
    /// Some releases take the text, or it may be meant.
    pub is_doubtful: bool,
}

impl Mistake {
    pub(crate) fn new(span: Span, reason: impl Into<String>) -> Self {
        Self { span, reason: Some(reason.into()), replacement: None, is_doubtful: false }
    }

    /// `part` is a slice of `text`. An empty one stands for the whole text.
    pub(crate) fn in_part(text: &str, part: &str, reason: impl Into<String>) -> Self {
        Self::new(if part.is_empty() { 0..text.len() } else { span_of(text, part) }, reason)
    }

    pub(crate) fn of_whole(text: &str) -> Self {
        Self { span: 0..text.len(), reason: None, replacement: None, is_doubtful: false }
    }

    pub(crate) fn replaced_by(self, replacement: Option<impl Into<String>>) -> Self {
        Self { replacement: replacement.map(Into::into), ..self }
    }

    pub(crate) fn doubtful(self) -> Self {
        Self { is_doubtful: true, ..self }
    }

    /// Moves a mistake in `part` to the `text` of which that is a slice.
    pub(crate) fn within(self, text: &str, part: &str) -> Self {
        if part.is_empty() {
            return Self { span: 0..text.len(), replacement: None, ..self };
        }
        let start = span_of(text, part).start;
        Self { span: start + self.span.start..start + self.span.end, ..self }
    }

    /// The whole text with the replacement in its place.
    pub fn mended(&self, text: &str) -> Option<String> {
        Some([&text[..self.span.start], self.replacement.as_ref()?, &text[self.span.end..]].concat())
    }
}

/// Where a slice of a text lies in it.
pub(crate) fn span_of(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The first character that is not allowed, as a slice.
pub(crate) fn stray_character(text: &str, is_allowed: impl Fn(char) -> bool) -> Option<&str> {
    text.matches(|character| !is_allowed(character)).next()
}

/// A piece of the user's text, for a reason. It stays one short Markdown code span whatever it holds.
pub(crate) fn quoted(text: &str) -> String {
    const MAX_LENGTH: usize = 40;

    match text {
        " " => "a space".into(),
        "\n" => "a line break".into(),
        _ => {
            let shown: String = text.chars().take(MAX_LENGTH).map(|c| if c == '`' { '\'' } else { c }).collect();
            format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
        }
    }
}

/// "`a`, `b` or `c`".
pub(crate) fn choices(words: &[impl AsRef<str>]) -> String {
    let words: Vec<String> = words.iter().map(|word| quoted(word.as_ref())).collect();
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}
