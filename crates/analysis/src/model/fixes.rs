//! Chooses the fixes that are applied without asking, and applies them.

use crate::{Edit, Finding, Fix, FixKind, Severity};

/// Which findings are fixed in bulk.
#[derive(Clone, Copy, Debug)]
pub struct FixPolicy {
    pub min_severity: Severity,
    pub allow_unsafe: bool,
}

impl FixPolicy {
    /// The fix that this policy applies to a finding.
    pub fn choose(self, finding: &Finding) -> Option<&Fix> {
        finding.fixes.first().filter(|fix| finding.severity >= self.min_severity && (fix.safe || self.allow_unsafe))
    }
}

impl Fix {
    /// The edits of as many of these fixes as do not overlap, in order, and the number of those fixes.
    pub fn combine<'a>(fixes: impl IntoIterator<Item = &'a Self>) -> (Vec<Edit>, usize) {
        let mut fixes: Vec<&Self> = fixes.into_iter().filter(|fix| !fix.edits.is_empty()).collect();
        fixes.sort_by_key(|fix| fix.edits[0].span.start);
        let (mut edits, mut count) = (Vec::<Edit>::new(), 0);
        for fix in fixes {
            if edits.last().is_none_or(|last| last.span.end < fix.edits[0].span.start) {
                edits.extend(fix.edits.iter().cloned());
                count += 1;
            }
        }
        (edits, count)
    }

    /// Fixes are built with double quotes. This restyles one for a file that prefers single ones.
    pub(crate) fn use_single_quotes(&mut self) {
        for edit in self.edits.iter_mut().filter(|_| self.kind == FixKind::Quote) {
            if edit.text.starts_with('"') && !edit.text.contains(['\\', '\'']) {
                edit.text = edit.text.replace('"', "'");
            }
        }
    }
}

pub(crate) fn apply(text: &str, edits: &[Edit]) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len() + 2 * edits.len()), 0);
    for edit in edits {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}
