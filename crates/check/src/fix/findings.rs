//! Compares the findings of a file with those of its fixed copy.

use rustc_hash::FxHashMap;
use yamlens_model::trial::{Objections, Side, Trial};
use yamlens_model::{Finding, Severity};

use crate::engine;
use crate::rules::syntax::not_checked;

/// The fixes that leave their finding, or an error in its place.
pub(super) fn uncured<'a>(trial: Trial<'_>, targets: impl Iterator<Item = (usize, &'a Finding)>) -> Vec<usize> {
    let after = engine::findings(trial.after);
    let stays = |finding: &Finding| {
        let span = trial.moved(&finding.span);
        let from_start = &after[after.partition_point(|other| other.span.start < span.start)..];
        let at_start = from_start.iter().take_while(|other| other.span.start == span.start);
        // A collection may have several findings of one rule, such as one for each field that it lacks.
        let is_rewritten = !trial.changes_at(&finding.span, Side::Before).is_empty();
        at_start.filter(|other| other.span == span).any(|other| {
            let is_as_bad = other.severity() == Severity::Error
                || (other.rule == finding.rule && other.severity() >= finding.severity());
            (is_rewritten && is_as_bad) || other.has_same_claim(finding)
        })
    };
    targets.filter(|(_, finding)| stays(finding)).map(|(number, _)| number).collect()
}

/// A new hint is no objection, since it marks no harm, unless it says that a part is no longer checked.
pub(super) fn object_to_new(trial: Trial<'_>, objections: &mut Objections) {
    let before = engine::findings(trial.before);
    let known: FxHashMap<(&str, usize), Severity> =
        before.iter().map(|finding| ((finding.rule, trial.moved(&finding.span).start), finding.severity())).collect();
    for finding in engine::findings(trial.after).iter() {
        let counts = finding.severity() > Severity::Hint || not_checked::RULE.reported(finding);
        let is_known = known.get(&(finding.rule, finding.span.start)).is_some_and(|old| *old >= finding.severity());
        if counts && !is_known {
            objections.blame_changes(trial.changes_at(&finding.span, Side::After));
        }
    }
}
