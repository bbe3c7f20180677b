//! What rules report.

use std::path::PathBuf;

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// The preferred fix comes first.
    pub fixes: Vec<Fix>,
    pub related: Vec<Related>,
}

/// The other end of a finding: an anchor, a colliding key, the value behind a template action.
#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    /// `None` is the finding's own file.
    pub path: Option<PathBuf>,
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub kind: FixKind,
    /// It is the one sensible meaning, and is shown to change nothing else. Inside this crate, a rule sets it to say
    /// the first, and the proof takes it back where it cannot show the second.
    pub safe: bool,
    /// In order, and without overlaps.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixKind {
    /// Puts quotes around a scalar.
    Quote,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Finding {
    pub fn new(rule: &'static str, severity: Severity, span: Span, message: String) -> Self {
        Self { rule, severity, span, message, fixes: Vec::new(), related: Vec::new() }
    }

    pub fn with_fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    pub fn related_to(mut self, path: Option<PathBuf>, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related { path, span, message: message.into() });
        self
    }

    /// Moves every offset that lies in the finding's own file.
    pub fn moved(mut self, to: impl Fn(usize) -> usize) -> Self {
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        let related = self.related.iter_mut().filter(|related| related.path.is_none()).map(|related| &mut related.span);
        for span in edits.chain(related).chain([&mut self.span]) {
            *span = to(span.start)..to(span.end);
        }
        self
    }
}

impl Fix {
    pub fn replace(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self { title: title.into(), kind: FixKind::Other, safe: false, edits: vec![Edit { span, text: text.into() }] }
    }

    pub fn safe_if(self, safe: bool) -> Self {
        Self { safe, ..self }
    }
}
