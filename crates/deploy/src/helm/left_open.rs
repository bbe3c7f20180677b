//! The signs that a printed scalar may be another one once the chart is installed.

use yamlens_model::Span;

use super::DEFAULT_RELEASE_NAME;

/// Whether a text is a name that is made from the name which stands in for the release's.
pub fn has_default_release_name(text: &str) -> bool {
    let is_name = text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    is_name && text.contains(DEFAULT_RELEASE_NAME)
}

/// Where an empty value may have been printed into a scalar. One at its end may stand after blanks, as in `a > {{ .b }}`.
pub(super) fn with_edges(scalar: &Span, output: &str) -> Span {
    let blanks = output.bytes().skip(scalar.end).take_while(|byte| *byte == b' ').count();
    scalar.start.saturating_sub(1)..scalar.end + blanks + 1
}
