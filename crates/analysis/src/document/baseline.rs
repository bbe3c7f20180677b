//! A document's part in a baseline.

use std::sync::Arc;

use yamlens_check::baseline;
use yamlens_check::engine;
use yamlens_check::report::strays;
use yamlens_check::{Proof, fix};
use yamlens_model::file::File;
use yamlens_model::fingerprint::Fingerprinter;
use yamlens_model::{Finding, Fingerprint};

use super::Document;

/// What a baseline does to one document.
#[derive(Debug, Default)]
pub struct Baselined {
    /// The findings that it hides. Their fixes are not proved.
    pub findings: Vec<Finding>,
    /// What it hides of [`Document::broken_templates`].
    pub broken_templates: Vec<Finding>,
    /// How many of its entries hide nothing.
    pub stale: usize,
}

impl Document {
    /// Hides one finding for each entry. A hidden finding is neither reported nor fixed.
    pub fn set_baseline(&mut self, entries: Arc<[Fingerprint]>) {
        self.baseline = entries;
        self.invalidate();
    }

    /// The findings that a new baseline needs an entry for. Those that are shown as one are apart here.
    pub fn findings_to_accept(&mut self) -> Vec<Finding> {
        self.check(|file| engine::findings(file).to_vec())
    }

    /// One for each of these findings, which are this document's.
    pub fn fingerprints(&self, findings: &[Finding]) -> Vec<Fingerprint> {
        let mut fingerprinter = Fingerprinter::new(&self.source);
        findings.iter().map(|finding| fingerprinter.of(finding)).collect()
    }

    pub fn baselined(&mut self) -> Baselined {
        if self.baseline.is_empty() {
            return Baselined::default();
        }
        let entries = self.baseline.clone();
        self.consult(|file| {
            let marks = baseline::pairing_of_marks(&engine::broken_templates(file), file, &entries);
            let findings = baseline::pairing(file, &entries).accepted.clone();
            Baselined { findings, broken_templates: marks.accepted, stale: marks.unused.len() }
        })
    }
}

/// The findings that are `wanted` and have no entry. The proof of their fixes still sees the hidden ones.
pub(super) fn new_findings(
    file: File<'_>,
    entries: &[Fingerprint],
    proof: Proof,
    wanted: &dyn Fn(&Finding) -> bool,
) -> Vec<Finding> {
    let pairing = baseline::pairing(file, entries);
    let mut findings = fix::findings(file, proof, &|finding| wanted(finding) && !pairing.accepts(finding));
    strays::report_once(&mut findings, file.source);
    findings
}

pub(super) fn newly_broken_templates(file: File<'_>, entries: &[Fingerprint]) -> Vec<Finding> {
    let mut marks = engine::broken_templates(file);
    let pairing = baseline::pairing_of_marks(&marks, file, entries);
    marks.retain(|mark| !pairing.accepts(mark));
    marks
}
