//! The edits that a finding offers.

use crate::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub kind: FixKind,
    /// It is the one sensible meaning, and is shown to change nothing else. A rule sets it to say
    /// the first, and the proof takes it back where it cannot show the second.
    pub safe: bool,
    /// In order, and without overlaps.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixKind {
    /// Puts quotes around a scalar.
    Quote,
    /// Deletes a value, or brings back an object that would then be deployed. Only the author can choose that, so it
    /// is never done in bulk.
    AuthorsChoice,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Fix {
    pub fn new(title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { title: title.into(), kind: FixKind::Other, safe: false, edits }
    }

    pub fn replace(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self::new(title, vec![Edit { span, text: text.into() }])
    }

    pub fn authors_choice(self) -> Self {
        Self { kind: FixKind::AuthorsChoice, ..self }
    }

    pub fn safe_if(self, safe: bool) -> Self {
        Self { safe, ..self }
    }
}
