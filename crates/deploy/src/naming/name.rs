//! Names, of which a part may be unknown, and where they are written.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use yamlens_model::value::{Content, FileRange, Step, Value};

/// The name of an object, a namespace, a key or a port, or the value of a label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Known(Arc<str>),
    /// Anything may stand between these.
    Partial {
        start: Arc<str>,
        end: Arc<str>,
    },
}

impl Name {
    pub fn any() -> Self {
        Self::Partial { start: "".into(), end: "".into() }
    }

    pub fn of(value: &Value) -> Self {
        match (&value.content, value.text(), value.spelling.as_deref()) {
            (_, Some(text), _) => Self::parse(text),
            (Content::Unknown(_), _, Some(spelling)) if !spelling.starts_with("ENC[") => match Self::parse(spelling) {
                Self::Known(_) => Self::any(),
                partial => partial,
            },
            _ => Self::any(),
        }
    }

    /// No name has the characters of `${A}`, `$(A)`, `{{ a }}`, `<a>`, `%a%` or `*`, so they mark an unknown part.
    pub fn parse(text: &str) -> Self {
        let Some(first) = text.find(['$', '{', '<', '%', '*']) else { return Self::Known(text.into()) };
        let end = text.rfind(['}', ')', '>', '%', '*']).map_or("", |last| &text[last + 1..]);
        Self::Partial { start: text[..first].into(), end: if end.contains('$') { "" } else { end }.into() }
    }

    pub fn known(&self) -> Option<&str> {
        match self {
            Self::Known(text) => Some(text),
            Self::Partial { .. } => None,
        }
    }

    /// Whether the two may be the same.
    pub fn fits(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => a == b,
            (Self::Known(text), Self::Partial { start, end }) | (Self::Partial { start, end }, Self::Known(text)) => {
                text.strip_prefix(&**start).is_some_and(|rest| rest.ends_with(&**end))
            }
            (Self::Partial { start, end }, Self::Partial { start: other_start, end: other_end }) => {
                (start.starts_with(&**other_start) || other_start.starts_with(&**start))
                    && (end.ends_with(&**other_end) || other_end.ends_with(&**end))
            }
        }
    }

    /// Whether it fits every name.
    pub fn is_any(&self) -> bool {
        matches!(self, Self::Partial { start, end } if start.is_empty() && end.is_empty())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(text) => formatter.write_str(text),
            Self::Partial { start, end } => write!(formatter, "{start}*{end}"),
        }
    }
}

/// A name in a final object, and the value that it comes from.
#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    pub name: Name,
    pub value: Arc<Value>,
    pub form: Form,
}

/// How a name stands in its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    Whole,
    /// It is the value's key.
    Key,
    /// It is these bytes of the value's text, as the host of a URL is.
    Part(Range<usize>),
    /// It follows from the value, and is not written as such: the `-app` Secret of a database, or a URL's default port.
    Implied,
}

impl Written {
    pub(crate) fn whole(value: &Arc<Value>) -> Self {
        Self { name: Name::of(value), value: value.clone(), form: Form::Whole }
    }

    pub(crate) fn key(key: &str, value: &Arc<Value>) -> Self {
        Self { name: Name::parse(key), value: value.clone(), form: Form::Key }
    }

    pub(crate) fn part(value: &Arc<Value>, part: Range<usize>) -> Self {
        let name = Name::parse(&value.text().unwrap_or_default()[part.clone()]);
        Self { name, value: value.clone(), form: Form::Part(part) }
    }

    pub(crate) fn implied(name: &str, value: &Arc<Value>) -> Self {
        Self { name: Name::parse(name), value: value.clone(), form: Form::Implied }
    }

    /// Whether it stands for a family of names that an operator gives, and not for one that is unknown.
    pub fn is_pattern(&self) -> bool {
        self.form == Form::Implied && self.name.known().is_none() && Name::of(&self.value).known().is_some()
    }

    /// The whole key or scalar, with its quotes.
    pub fn at(&self) -> FileRange {
        if self.form == Form::Key { self.value.origin.key_range() } else { self.value.origin.range() }
    }

    /// The name before Kustomize gave it a prefix, a suffix or a hash.
    pub fn original(&self) -> Name {
        let mut value = &self.value;
        if self.form != Form::Whole {
            return self.name.clone();
        }
        while let Some(earlier) = value.origin.steps().find_map(|step| match step {
            Step::Replaced(earlier) if earlier.origin.range() == value.origin.range() => Some(earlier),
            _ => None,
        }) {
            value = earlier;
        }
        Name::of(value)
    }
}

#[cfg(test)]
mod tests {
    use super::Name;

    #[test]
    fn an_unknown_part_fits_anything_between_its_ends() {
        let fits = |a: &str, b: &str| Name::parse(a).fits(&Name::parse(b));
        assert!(fits("db-${ENV}-login", "db-live-login") && fits("{{ .name }}", "x") && fits("db-$ENV", "db-live"));
        assert!(fits("db-${A}", "${B}-login"));
        assert!(!fits("db-${ENV}-login", "db-login") && !fits("db-${A}", "web-${A}") && !fits("db", "db-1"));
    }
}
