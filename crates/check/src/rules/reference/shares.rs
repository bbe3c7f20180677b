//! Gathers what a cluster says about each file, with one warning for each cause.

use rustc_hash::FxHashMap;
use yamlens_deploy::graph::Deployment;
use yamlens_deploy::references::{Kind, Name, Reference, Target, Written};
use yamlens_model::finding::{Advice, RelatedKind};
use yamlens_model::value::FileRange;
use yamlens_model::{Finding, Span};
use yamlens_workspace::FileId;

use super::wording::linked;
use crate::rules::repeats::{Placed, lower_all_but_first};

const MAX_LINKS: usize = 20;

/// What one cluster says about one file.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Share {
    pub findings: Vec<Finding>,
    /// The references that resolve to nothing, or have an unknown name, and are not reported.
    pub unsettled: Vec<Span>,
    /// The names, keys and ports that resolve.
    pub resolved: Vec<Span>,
}

/// One mistake, which may show in many places.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// An object that is not there, or a key or a port of one.
    Lack { kind: &'static Kind, namespace: Name, name: Name, member: Option<Name> },
    /// Kustomize gives the objects of this file other names, and is not told which fields name them.
    Renaming(FileId),
    /// A label, which Flux or Kustomize may give to many objects, is not what their selectors ask for.
    Mislabelling(FileRange),
    /// Two deployments take the same files.
    Overlap(Deployment, Deployment),
}

impl Cause {
    pub(super) fn lack(reference: &Reference, written: &Written) -> Self {
        let (namespace, name) = (reference.namespace.clone(), written.name.clone());
        Self::Lack { kind: reference.kind, namespace, name, member: None }
    }

    pub(super) fn lack_of(target: &Target, member: Option<Name>) -> Self {
        Self::Lack { kind: target.kind, namespace: target.namespace.clone(), name: target.name.name.clone(), member }
    }

    fn tell_of_others(&self, count: usize) -> Option<String> {
        Some(match (self, count) {
            (_, 0) => return None,
            (Self::Lack { .. }, 1) => "One more place names it".into(),
            (Self::Lack { .. }, _) => format!("{count} more places name it"),
            (_, 1) => "So it is with one more object".into(),
            (_, _) => format!("So it is with {count} more objects"),
        })
    }
}

#[derive(Default)]
pub(super) struct Shares {
    by_file: FxHashMap<FileId, Share>,
    /// A fix edits only its own file, so the findings that have one are kept apart by file.
    by_cause: FxHashMap<(Cause, Option<FileId>), Vec<Placed>>,
}

impl Shares {
    pub(super) fn report(&mut self, file: FileId, finding: Finding) {
        self.by_file.entry(file).or_default().findings.push(finding);
    }

    /// For one of the places in which a cause shows.
    pub(super) fn report_among(&mut self, cause: Cause, file: FileId, finding: Finding) {
        let fixed_file = (!finding.fixes.is_empty()).then_some(file);
        self.by_cause.entry((cause, fixed_file)).or_default().push((file, finding));
    }

    pub(super) fn note_unsettled(&mut self, at: FileRange) {
        self.by_file.entry(at.file).or_default().unsettled.push(at.span);
    }

    pub(super) fn note_resolved(&mut self, at: FileRange) {
        self.by_file.entry(at.file).or_default().resolved.push(at.span);
    }

    pub(super) fn finish(mut self) -> FxHashMap<FileId, Share> {
        let by_cause = std::mem::take(&mut self.by_cause).into_iter();
        let mut placed: Vec<Placed> = by_cause.flat_map(|((cause, _), uses)| joined(&cause, uses)).collect();
        placed.sort_by_cached_key(|(file, finding)| (*file, finding.span.start, finding.message()));
        placed.into_iter().for_each(|(file, finding)| self.report(file, finding));
        self.by_file
    }
}

/// The first use has the warning, with the links to the others and their fixes. Those become hints.
fn joined(cause: &Cause, mut uses: Vec<Placed>) -> Vec<Placed> {
    lower_all_but_first(&mut uses);
    let (own_file, mut first) = uses.remove(0);
    for (position, (file, other)) in uses.iter().enumerate() {
        if position < MAX_LINKS {
            first =
                linked(first, own_file, FileRange { file: *file, span: other.span.clone() }, RelatedKind::Reference);
        }
        if let (Some(fix), Some(same)) = (first.fixes.first_mut(), other.fixes.first())
            && fix.title == same.title
            && same.edits.iter().all(|edit| fix.edits.last().is_some_and(|last| last.span.end < edit.span.start))
        {
            fix.edits.extend_from_slice(&same.edits);
        }
    }
    let others = cause.tell_of_others(uses.len());
    uses.push((own_file, first.with_advice(others.map(Advice::Sentence))));
    uses
}
