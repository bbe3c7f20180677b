//! What the parser is shown in place of a piece's own text.

use std::borrow::Cow;

use crate::Span;

/// Replaces a span of a piece for the parser's eyes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Patch {
    pub span: Span,
    pub text: Cow<'static, str>,
    /// The meaning of a scalar that touches this span is unknown.
    pub opaque: bool,
}

impl Patch {
    pub(crate) fn mask(span: Span, text: &'static str) -> Self {
        Self { span, text: text.into(), opaque: true }
    }
}
