//! The regular expressions of schemas.

use std::fmt;
use std::sync::{Arc, OnceLock};

use regex_lite::{Regex, RegexBuilder};

/// Matching takes time in proportion to the compiled size, so a larger pattern is not run.
const MAX_COMPILED_BYTES: usize = 1 << 20;

/// A regular expression of a schema. It is compiled when it is first used, which most never are.
#[derive(Clone)]
pub struct Pattern(Arc<(Box<str>, OnceLock<Option<Regex>>)>);

impl Pattern {
    pub(crate) fn new(text: &str) -> Self {
        Self(Arc::new((text.into(), OnceLock::new())))
    }

    pub fn as_str(&self) -> &str {
        &self.0.0
    }

    /// Whether the pattern is found in `text`. `None` if that cannot be told here, as with look-ahead.
    pub fn matches(&self, text: &str) -> Option<bool> {
        let (pattern, compiled) = &*self.0;
        // Engines differ on which characters beyond ASCII are spaces, and on their upper and lower case.
        if !text.is_ascii() && [r"\s", r"\S", "(?i"].iter().any(|part| pattern.contains(part)) {
            return None;
        }
        Some(compiled.get_or_init(|| compile(pattern)).as_ref()?.is_match(text))
    }
}

fn compile(pattern: &str) -> Option<Regex> {
    // Go and JavaScript read these as the bracket itself, and Rust as the edge of a word.
    if pattern.contains(r"\<") || pattern.contains(r"\>") {
        return None;
    }
    RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build().ok()
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Pattern {}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Pattern").field(&self.as_str()).finish()
    }
}
