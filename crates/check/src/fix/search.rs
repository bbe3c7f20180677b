//! Finds the fixes that hold, in few trials: each checks the file again from the first fix to the last.

use rustc_hash::FxHashSet;
use yamlens_model::file::File;
use yamlens_model::fixes::{Edits, apply};
use yamlens_model::trial::{Change, Objections, Trial};
use yamlens_model::{Edit, Finding, Fix};
use yamlens_workspace::Store;

use super::{findings, object_in_hops, values};
use crate::engine::{self, deployed::Deployed};

/// The trials for the safety of one file's fixes. Those that are not proved by then are unsafe.
const MAX_SAFETY_TRIALS: usize = 24;

/// The trials for the other fixes. A finding's alternatives overlap, so each needs another trial.
const MAX_CURE_TRIALS: usize = 4;

struct Candidate<'a> {
    finding: &'a Finding,
    fix: &'a Fix,
}

/// A fix's number is its position among the candidates.
struct Search<'a> {
    file: File<'a>,
    text: String,
    candidates: Vec<Candidate<'a>>,
    tried: FxHashSet<usize>,
    /// Those that are known not to cure.
    useless: FxHashSet<usize>,
    trials_left: usize,
}

/// Drops the fixes that do not cure, and leaves `safe` only on those that are shown to be.
pub(super) fn prove(findings: &mut [Finding], proves_safety: bool, file: File<'_>) {
    let candidates =
        findings.iter().flat_map(|finding| finding.fixes.iter().map(move |fix| Candidate { finding, fix }));
    let mut search = Search {
        file,
        text: file.source.rope().to_string(),
        candidates: candidates.collect(),
        tried: FxHashSet::default(),
        useless: FxHashSet::default(),
        trials_left: MAX_SAFETY_TRIALS,
    };
    let sure = search.compatible(|number| proves_safety && search.candidates[number].fix.safe);
    let safe: FxHashSet<usize> = search.safe_among(sure).into_iter().collect();
    search.try_the_rest();
    let useless = search.useless;

    let mut numbers = 0..;
    for finding in findings {
        finding.fixes.retain_mut(|fix| {
            let number = numbers.next().expect("the range has no end");
            fix.safe = safe.contains(&number);
            fix.safe || !useless.contains(&number)
        });
    }
}

impl Search<'_> {
    /// As many of the wanted fixes as can be made together, and only one for each finding.
    fn compatible(&self, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut edits = Edits::default();
        let mut chosen: Vec<usize> = Vec::new();
        for (number, candidate) in self.candidates.iter().enumerate() {
            let has_rival =
                chosen.last().is_some_and(|last| std::ptr::eq(self.candidates[*last].finding, candidate.finding));
            if wanted(number) && !has_rival && edits.add(candidate.fix) {
                chosen.push(number);
            }
        }
        chosen
    }

    /// Those of some fixes that pass a trial together.
    fn safe_among(&mut self, mut fixes: Vec<usize>) -> Vec<usize> {
        let mut was_halved = false;
        while !fixes.is_empty() && self.trials_left > 0 {
            self.trials_left -= 1;
            let objections = self.attempt(&fixes, true);
            if !objections.against.is_empty() {
                fixes.retain(|fix| !objections.against.contains(fix));
            } else if !objections.is_unexplained {
                return fixes;
            } else if fixes.len() == 1 || was_halved {
                break;
            } else {
                let second_half = fixes.split_off(fixes.len() / 2);
                let (first, second) = (self.safe_among(fixes), self.safe_among(second_half));
                if first.is_empty() || self.trials_left == 0 {
                    return if first.is_empty() { second } else { first };
                }
                if second.is_empty() {
                    return first;
                }
                (fixes, was_halved) = ([first, second].concat(), true);
            }
        }
        Vec::new()
    }

    /// Finds out which of the untried fixes cure.
    fn try_the_rest(&mut self) {
        for _ in 0..MAX_CURE_TRIALS {
            let untried = self.compatible(|number| !self.tried.contains(&number));
            if untried.is_empty() {
                break;
            }
            self.attempt(&untried, false);
        }
    }

    fn attempt(&mut self, fixes: &[usize], proves_safety: bool) -> Objections {
        self.file.lookup.stop_if_cancelled();
        self.tried.extend(fixes);
        let (text, changes) = edited(&self.text, fixes.iter().map(|number| (*number, self.candidates[*number].fix)));
        let (mut source, store) = (self.file.source.clone(), Store::default());
        source.update(&text);
        let after = File { source: &source, store: &store, ..self.file };
        engine::inherit_results(self.file, after);
        // The deployments are built again in a trial of their own.
        let mut deployed = Deployed::clone(&Deployed::of(self.file));
        deployed.forget(&fixes.iter().map(|number| self.candidates[*number].finding.span.clone()).collect::<Vec<_>>());
        changes.iter().rev().for_each(|change| deployed.note_edit(change.before.clone(), change.after.len()));
        std::sync::Arc::new(deployed).stand_in_for(after);
        let trial = Trial { before: self.file, after, changes: &changes };
        let mut objections = Objections::default();
        if source.refusal().is_some() {
            objections.is_unexplained = true;
            return objections;
        }

        let targets = fixes.iter().map(|number| (*number, self.candidates[*number].finding));
        let mut useless = findings::uncured(trial, targets);
        useless.extend(values::object(trial, &mut objections));
        objections.against.extend(&useless);
        self.useless.extend(useless);
        if proves_safety {
            findings::object_to_new(trial, &mut objections);
            // A hop costs the most, so it waits for a trial that nothing else objects to.
            if objections.against.is_empty() && !objections.is_unexplained {
                object_in_hops(trial, &mut objections);
            }
        }
        objections
    }
}

/// A text with some fixes applied, each of which has a number.
pub(super) fn edited<'a>(text: &str, fixes: impl Iterator<Item = (usize, &'a Fix)>) -> (String, Vec<Change>) {
    let edits_of = |(number, fix): (usize, &'a Fix)| fix.edits.iter().cloned().zip(std::iter::repeat(number));
    let mut numbered: Vec<(Edit, usize)> = fixes.flat_map(edits_of).collect();
    numbered.sort_by_key(|(edit, _)| edit.span.start);
    let mut changes: Vec<Change> = Vec::with_capacity(numbered.len());
    for (edit, fix) in &numbered {
        let start = changes.last().map_or(edit.span.start, |last| last.after.end + edit.span.start - last.before.end);
        changes.push(Change { fix: *fix, before: edit.span.clone(), after: start..start + edit.text.len() });
    }
    let edits: Vec<Edit> = numbered.into_iter().map(|(edit, _)| edit).collect();
    (apply(text, &edits), changes)
}
