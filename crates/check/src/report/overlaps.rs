//! One mistake gives one finding. This drops those that say again what another one says.

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_model::{Finding, RelatedKind, Severity, Span};

use crate::Trait;
use crate::rules::scalar::type_mismatch;

pub(crate) fn drop_repeats(findings: &mut Vec<Finding>) {
    if findings.len() > 1 {
        drop_those_reported_at_home(findings);
        drop_the_weaker_at_each_span(findings);
    }
}

/// A slip behind an alias is not reported at the alias, if it is a slip where it is written too.
fn drop_those_reported_at_home(findings: &mut Vec<Finding>) {
    let home_of =
        |finding: &Finding| finding.related_place(&RelatedKind::AliasedText).map(|related| related.span.clone());
    if findings.iter().any(|finding| home_of(finding).is_some()) {
        let reported: FxHashSet<(&str, Span)> = findings.iter().map(|found| (found.rule, found.span.clone())).collect();
        findings.retain(|finding| home_of(finding).is_none_or(|home| !reported.contains(&(finding.rule, home))));
    }
}

/// A structure rule says only that a value is refused, so it gives way to an equally severe one that may say why.
fn drop_the_weaker_at_each_span(findings: &mut Vec<Finding>) {
    let is_structural = |finding: &Finding| Trait::Structure.holds_for(finding);
    let rank = |finding: &Finding| (finding.severity(), !is_structural(finding));
    let mut strongest: FxHashMap<Span, (usize, (Severity, bool))> = FxHashMap::default();
    let mut contested: FxHashSet<Span> = FxHashSet::default();
    // What aliases bring to one place are different slips.
    let is_direct = |finding: &Finding| finding.related_place(&RelatedKind::AliasedText).is_none();
    let mut mismatches = FxHashSet::default();
    for finding in findings.iter().filter(|finding| is_direct(finding)) {
        let is_second_mismatch = type_mismatch::RULE.reported(finding)
            && finding.related.is_empty()
            && !mismatches.insert(finding.span.start);
        if is_structural(finding) || is_second_mismatch {
            contested.insert(finding.span.clone());
        }
    }
    if contested.is_empty() {
        return;
    }
    // What a mapping lacks is marked at its key, and has nothing to do with that key's own faults.
    let competes = |finding: &Finding| {
        is_direct(finding) && contested.contains(&finding.span) && !Trait::Absence.holds_for(finding)
    };
    for (index, finding) in findings.iter().enumerate().filter(|(_, finding)| competes(finding)) {
        let best = strongest.entry(finding.span.clone()).or_insert((index, rank(finding)));
        if rank(finding) > best.1 {
            *best = (index, rank(finding));
        }
    }
    let mut indices = 0..;
    let mut gaps = FxHashSet::default();
    findings.retain(|finding| {
        let index = indices.next();
        match Trait::Absence.holds_for(finding) && is_direct(finding) {
            true => gaps.insert(finding.span.clone()),
            false => !competes(finding) || index == strongest.get(&finding.span).map(|(index, _)| *index),
        }
    });
}
