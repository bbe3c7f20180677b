//! Chooses the fixes that are applied without asking, and applies them.

use std::collections::BTreeMap;

use super::quoting::double_quoted;
use crate::{Edit, Finding, Fix, FixKind, Severity, Span};

const QUOTE_TITLE: &str = "Quote this value";

/// Which findings are fixed in bulk.
#[derive(Clone, Copy, Debug)]
pub struct FixPolicy {
    pub min_severity: Severity,
    pub allow_unsafe: bool,
}

impl FixPolicy {
    /// Whether it may choose a fix of a finding that is not yet proved.
    pub fn may_choose(self, finding: &Finding) -> bool {
        finding.severity() >= self.min_severity && finding.fixes.iter().any(|fix| fix.safe || self.allow_unsafe)
    }

    /// The fix that this policy applies to a finding.
    pub fn choose(self, finding: &Finding) -> Option<&Fix> {
        if finding.protection.is_some() {
            return None;
        }
        let is_allowed = |fix: &&Fix| finding.severity() >= self.min_severity && (fix.safe || self.allow_unsafe);
        finding.fixes.first().filter(is_allowed).filter(|fix| fix.kind != FixKind::AuthorsChoice)
    }
}

impl Fix {
    /// The edits of as many of these fixes as do not overlap, in order, and the number of those fixes.
    pub fn combine<'a>(fixes: impl IntoIterator<Item = &'a Self>) -> (Vec<Edit>, usize) {
        let mut fixes: Vec<&Self> = fixes.into_iter().filter(|fix| !fix.edits.is_empty()).collect();
        fixes.sort_by_key(|fix| fix.edits[0].span.start);
        let mut taken = Edits::default();
        let count = fixes.into_iter().filter(|fix| taken.add(fix)).count();
        (taken.by_start.into_values().cloned().collect(), count)
    }

    /// Writes `text` in quotes in place of `span`, with the kind of quotes that needs no escapes if there is one.
    pub fn quote(span: Span, text: &str) -> Self {
        let quoted = if suits_single_quotes(text) { format!("'{text}'") } else { double_quoted(text) };
        Self { kind: FixKind::Quote, ..Self::replace(QUOTE_TITLE, span, quoted) }
    }

    /// Puts quotes around a span that has to stay as it is written. `text` is the part of it that YAML will read.
    pub fn wrap_in_quotes(span: Span, text: &str) -> Option<Self> {
        let needs_no_escapes = !text.contains(['"', '\\']) && !text.contains(char::is_control);
        let quote = if suits_single_quotes(text) { "'" } else { needs_no_escapes.then_some("\"")? };
        let edits = [span.start, span.end].map(|at| Edit { span: at..at, text: quote.into() }).into();
        Some(Self { title: QUOTE_TITLE.into(), kind: FixKind::Quote, safe: false, edits })
    }

    /// Fixes are built with double quotes. This restyles one for a file that prefers single ones.
    pub fn use_single_quotes(&mut self) {
        if self.kind != FixKind::Quote {
            return;
        }
        for edit in &mut self.edits {
            if edit.text.starts_with('"') && !edit.text.contains(['\\', '\'']) {
                edit.text = edit.text.replace('"', "'");
            }
        }
    }
}

fn suits_single_quotes(text: &str) -> bool {
    text.contains(['"', '\\']) && !text.contains('\'') && !text.contains(char::is_control)
}

/// The edits of fixes that can be made together.
#[derive(Default)]
pub struct Edits<'a> {
    /// Two edits of one fix may begin at one offset, so the key also has the edit's position in its fix.
    by_start: BTreeMap<(usize, usize), &'a Edit>,
}

impl<'a> Edits<'a> {
    /// Adds a fix, unless it touches one that is there.
    pub fn add(&mut self, fix: &'a Fix) -> bool {
        let is_clear = |edit: &Edit| {
            let nearest = self.by_start.range(..=(edit.span.end, usize::MAX)).next_back();
            nearest.is_none_or(|(_, other)| other.span.end < edit.span.start)
        };
        let fits = fix.edits.iter().all(is_clear);
        if fits {
            self.by_start.extend(fix.edits.iter().enumerate().map(|(index, edit)| ((edit.span.start, index), edit)));
        }
        fits
    }
}

pub fn apply(text: &str, edits: &[Edit]) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len() + 2 * edits.len()), 0);
    for edit in edits {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}
