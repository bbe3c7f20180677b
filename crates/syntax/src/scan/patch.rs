//! Replacement text that the parser is given for a part that it cannot read, such as a template action.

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
