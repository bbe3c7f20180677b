//! What an editor shows over and between the text.

use yamlens_model::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InlayLevel {
    /// Only where the value differs from how it looks.
    #[default]
    Surprising,
    /// The type of every other value too.
    All,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlayHint {
    pub offset: usize,
    pub label: String,
}
