//! One mistake gives one finding: where one rule sees that a value is wrong and another sees why, the two are joined.

use yamlens_model::{Advice, Finding, Severity};

use crate::Trait;
use crate::rules::syntax::syntax_error;

/// The joined finding keeps the rule and severity of the effect, and has the cause's fixes.
pub(crate) fn join_with_effects(findings: &mut Vec<Finding>) {
    let is_cause = |finding: &Finding| Trait::Cause.holds_for(finding);
    if !findings.iter().any(is_cause) {
        return;
    }
    findings.sort_by_key(|finding| finding.span.start);
    findings.dedup_by(|later, kept| {
        if is_cause(later) == is_cause(kept) || later.span.start != kept.span.start {
            return false;
        }
        let (cause, effect) =
            if is_cause(later) { (later.clone(), kept.clone()) } else { (kept.clone(), later.clone()) };
        *kept = match effect.severity() {
            Severity::Hint => cause,
            // A syntax error's message names its cause already.
            _ if syntax_error::RULE.reported(&effect) => Finding { fixes: cause.fixes, ..effect },
            _ => Finding { fixes: cause.fixes.clone(), ..effect }.with_advice(Advice::Clause(cause.message())),
        };
        true
    });
}
