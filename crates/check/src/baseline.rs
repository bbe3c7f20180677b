//! Pairs a file's findings with the entries of a baseline. One entry stands for one finding.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_model::Finding;
use yamlens_model::file::File;
use yamlens_model::fingerprint::{Fingerprint, Fingerprinter};

#[derive(Default)]
pub struct Pairing {
    /// The findings that have an entry, by where they begin.
    pub accepted: Vec<Finding>,
    /// The entries that no finding has.
    pub unused: Vec<Fingerprint>,
}

impl Pairing {
    /// Of equal findings, the most severe get the entries, and then the first.
    pub fn of(findings: &[Finding], entries: &[Fingerprint], file: File<'_>) -> Self {
        let mut left: FxHashMap<&Fingerprint, usize> = FxHashMap::default();
        entries.iter().for_each(|entry| *left.entry(entry).or_default() += 1);
        let mut rules: Vec<&str> = entries.iter().map(|entry| entry.rule.as_str()).collect();
        rules.sort_unstable();

        let mut candidates: Vec<&Finding> =
            findings.iter().filter(|finding| rules.binary_search(&finding.rule).is_ok()).collect();
        candidates.sort_by_key(|finding| Reverse(finding.severity()));
        let mut fingerprinter = Fingerprinter::new(file.source);
        let mut accepted = Vec::new();
        for finding in candidates {
            let fingerprint = fingerprinter.of(finding);
            let forms = [fingerprint.clone(), fingerprint.clone().without_hash(), fingerprint.without_place()];
            let mut fitting = forms.iter().filter_map(|form| left.get_key_value(form));
            if let Some(entry) = fitting.find(|(_, count)| **count > 0).map(|(entry, _)| *entry)
                && let Some(count @ 1..) = left.get_mut(entry)
            {
                *count -= 1;
                accepted.push(finding.clone());
            }
        }
        accepted.sort_by_key(|finding| finding.span.start);
        let unused = left.into_iter().flat_map(|(entry, count)| std::iter::repeat_n(entry, count)).cloned().collect();
        Self { accepted, unused }
    }

    pub fn accepts(&self, finding: &Finding) -> bool {
        let from = self.accepted.partition_point(|accepted| accepted.span.start < finding.span.start);
        let mut here = self.accepted[from..].iter().take_while(|accepted| accepted.span.start == finding.span.start);
        here.any(|accepted| accepted == finding)
    }
}

/// The pairing of the file's own findings. The entries are among its settings, so they need not be in the key.
pub fn pairing(file: File<'_>, entries: &[Fingerprint]) -> Arc<Pairing> {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct OwnPairing;

    if entries.is_empty() {
        return Arc::default();
    }
    file.cached(&OwnPairing, |file| Pairing::of(&crate::engine::findings(file), entries, file))
}

/// The pairing of [`crate::engine::broken_templates`] with the entries that the file's own findings leave.
pub fn pairing_of_marks(marks: &[Finding], file: File<'_>, entries: &[Fingerprint]) -> Pairing {
    Pairing::of(marks, &pairing(file, entries).unused, file)
}
