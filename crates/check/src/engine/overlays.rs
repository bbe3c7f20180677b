//! Weighs a base or a patch against the objects that its overlays build in the end.

use std::cell::LazyCell;

use yamlens_deploy::derived::Derived;
use yamlens_deploy::patching::Object;
use yamlens_deploy::patching::patched_text::PatchedText;
use yamlens_deploy::patching::successors::Overlays;
use yamlens_deploy::patching::tree::Tree;
use yamlens_model::file::File;
use yamlens_model::{Caveat, Finding, LeadIn, Severity};
use yamlens_syntax::Source;

use crate::Trait;
use crate::rules::kustomize::is_about_fields;

/// Makes a warning of an error in a value that never arrives. `source` is the file's text, or that of a patch in it.
pub(super) fn ease_replaced(findings: &mut [Finding], source: &Source, file: File<'_>) {
    let Some(path) = file.path.filter(|_| file.folder().is_some()) else { return };
    let overlays = LazyCell::new(|| Overlays::above(path, file.lookup));
    for finding in findings.iter_mut().filter(|it| it.severity() == Severity::Error && is_about_fields(it)) {
        // An entry or a collection goes or stays with the first scalar in it.
        let leaf = finding.span.clone().find_map(|offset| source.leaf_at(offset));
        let value = leaf.and_then(|leaf| Some(leaf.as_child()?.value));
        let scalar = std::iter::successors(value, |node| Some(node.children().next()?.value)).last();
        if scalar.is_some_and(|scalar| overlays.all_replace(scalar, file.lookup)) {
            finding.add_caveat(Caveat::ReplacedInEveryOverlay);
        }
    }
}

/// What a patch does to its target as a whole, such as adding a container without an image, if no later one mends it.
pub(super) fn faults_caused(patch: &Tree, target: &Object, file: File<'_>) -> Vec<Finding> {
    let Some((path, patched)) = file.path.zip(PatchedText::of_object(&target.patched(patch))) else {
        return Vec::new();
    };
    let mut faults = faults_in(&patched, file);
    if faults.is_empty() {
        return faults;
    }
    let has = |others: &[Finding], fault: &Finding| others.iter().any(|other| other.has_same_claim(fault));
    let faults_of = |object: &Object| PatchedText::of_object(object).map(|text| faults_in(&text, file));
    let Some(earlier) = faults_of(target) else { return Vec::new() };
    faults.retain(|fault| !has(&earlier, fault));
    if !faults.is_empty() {
        let overlays = Overlays::above(path, file.lookup);
        let lasting: Vec<Finding> = overlays.ends_of(target).filter_map(faults_of).flatten().collect();
        faults.retain(|fault| has(&lasting, fault));
    }

    let own_spans = patch.spans();
    let own_pieces = || patched.map.pieces().iter().filter(|piece| own_spans.contains(&piece.origin.span));
    let report = |fault: Finding| {
        let nearest = own_pieces().min_by_key(|piece| piece.span.start.abs_diff(fault.span.start))?;
        // An overlay in another repository may still complete the object.
        Some(fault.copied_to(nearest.origin.span.clone()).with_lead_in(LeadIn::Patch).with_caveat(Caveat::UnseenInput))
    };
    faults.into_iter().filter_map(report).collect()
}

fn faults_in(object: &PatchedText, host: File<'_>) -> Vec<Finding> {
    let findings = super::findings(Derived::whole_object(&object.text, host).file(host));
    let is_fault = |it: &&Finding| it.severity() == Severity::Error && Trait::NeedsWholeObject.holds_for(it);
    findings.iter().filter(is_fault).cloned().collect()
}
