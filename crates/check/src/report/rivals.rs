//! One mistake gives one finding. [`merge`] chooses between the findings that speak of the same mistake.

use std::collections::hash_map::Entry;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_model::{Advice, Finding, RelatedKind, Severity, Span};

use crate::Trait;
use crate::rules::syntax::syntax_error;

/// Leaves one finding for each mistake, in the order of the text.
///
/// Of rivals, the most severe stays. Among equals it is one that may say why a value is refused, and then the first,
/// so callers put first the findings that know the most.
pub(crate) fn merge(findings: &mut Vec<Finding>) {
    if findings.len() < 2 {
        return;
    }
    findings.sort_by_key(|finding| finding.span.start);
    join_causes_with_effects(findings);
    drop_repeats_at_aliases(findings);
    keep_the_strongest(findings);
}

/// Where one rule sees that a value is wrong and another sees why, the joined finding keeps the rule and severity of
/// the effect, and has the cause's fixes.
fn join_causes_with_effects(findings: &mut Vec<Finding>) {
    findings.dedup_by(|later, kept| {
        if later.span.start != kept.span.start || Trait::Cause.holds_for(later) == Trait::Cause.holds_for(kept) {
            return false;
        }
        if Trait::Cause.holds_for(kept) {
            std::mem::swap(kept, later);
        }
        let (effect, cause) = (kept, later);
        if effect.severity() == Severity::Hint {
            std::mem::swap(effect, cause);
            return true;
        }
        effect.fixes = std::mem::take(&mut cause.fixes);
        // A syntax error's message names its cause already.
        if !syntax_error::RULE.reported(effect) {
            effect.advice.push(Advice::Clause(cause.message()));
        }
        true
    });
}

/// A mistake behind an alias is not reported at the alias, if it is a mistake where it is written too.
fn drop_repeats_at_aliases(findings: &mut Vec<Finding>) {
    let written_at = |finding: &Finding| Some(finding.related_place(&RelatedKind::AliasedText)?.span.clone());
    if findings.iter().any(|finding| written_at(finding).is_some()) {
        let reported: FxHashSet<(&str, Span)> = findings.iter().map(|found| (found.rule, found.span.clone())).collect();
        findings.retain(|finding| written_at(finding).is_none_or(|span| !reported.contains(&(finding.rule, span))));
    }
}

fn keep_the_strongest(findings: &mut Vec<Finding>) {
    let rank = |finding: &Finding| (finding.severity(), !Trait::Structure.holds_for(finding));
    let mut strongest: FxHashMap<Subject<'_>, usize> = FxHashMap::default();
    for (index, finding) in findings.iter().enumerate() {
        match strongest.entry(Subject::of(finding)) {
            Entry::Vacant(entry) => _ = entry.insert(index),
            Entry::Occupied(mut entry) if rank(finding) > rank(&findings[*entry.get()]) => _ = entry.insert(index),
            Entry::Occupied(_) => {}
        }
    }
    let winners: FxHashSet<usize> = strongest.into_values().collect();
    let numbered = std::mem::take(findings).into_iter().enumerate();
    findings.extend(numbered.filter(|(index, _)| winners.contains(index)).map(|(_, finding)| finding));
}

/// What a finding is about. Findings with the same subject are rivals.
#[derive(PartialEq, Eq, Hash)]
struct Subject<'a> {
    span: &'a Span,
    /// What a mapping lacks is marked at its key, and has nothing to do with that key's own mistakes.
    is_absence: bool,
    /// An alias or the call of a template brings many places to one mark, and each may have its own mistake.
    brought_from: Option<(Option<&'a Path>, &'a Span)>,
}

impl<'a> Subject<'a> {
    fn of(finding: &'a Finding) -> Self {
        let source = finding.related.iter().find(|related| match related.kind {
            RelatedKind::AliasedText | RelatedKind::PrintedByTemplate | RelatedKind::Default => true,
            RelatedKind::ValueSource => related.path.is_none(),
            _ => false,
        });
        Self {
            span: &finding.span,
            is_absence: Trait::Absence.holds_for(finding),
            brought_from: source.map(|related| (related.path.as_deref(), &related.span)),
        }
    }
}
