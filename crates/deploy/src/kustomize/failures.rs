//! Notes what makes a build fail, and what cannot be known of it.

use yamlens_model::value::{FileRange, Reason, Value};
use yamlens_model::wording::whole_code;
use yamlens_syntax::has_placeholder;

use super::builder::Builder;
use super::documents::Documents;
use super::resources::Resource;
use crate::edit::written;
use crate::rendered::{Cause, Failure, Gap, KustomizeFailure, ObjectId, WantedBy};

impl Builder<'_> {
    pub(super) fn note_malformation(&mut self, documents: &Documents) {
        if let Some((at, malformation)) = &documents.malformation {
            self.fail(at.clone(), KustomizeFailure::Malformed(*malformation));
        }
    }

    pub(super) fn fail(&mut self, at: FileRange, failure: KustomizeFailure) {
        self.state.notes.failures.push(Failure { at, cause: Cause::Kustomize(failure) });
    }

    pub(super) fn fail_at(&mut self, value: &Value, failure: KustomizeFailure) {
        self.fail(value.origin.range(), failure);
    }

    /// A step has failed on an object. That is only reported if nothing unknown has been done to the object.
    pub(super) fn fail_on(&mut self, index: usize, at: FileRange, failure: KustomizeFailure) {
        if self.state.resources[index].doubt.is_none() {
            self.fail(at, failure);
            self.doubt(index, Reason::Broken);
        }
    }

    /// Nothing has been found for `wanted`. Returns why it may be there all the same, or else reports it.
    pub(super) fn fail_to_find(&mut self, at: &Value, wanted_by: WantedBy, wanted: ObjectId) -> Option<Reason> {
        if self.state.is_open {
            return Some(self.state.notes.gaps.first().map_or(Reason::Missing, |gap| gap.reason));
        }
        let is_of_kind = |resource: &Resource| wanted.kind.is_empty() || resource.id.kind == wanted.kind;
        let candidates = self.state.resources.iter().filter(|(_, it)| is_of_kind(it));
        let candidates: Vec<usize> = candidates
            .filter(|(_, it)| may_be_filled_in(&it.id) || may_be_filled_in(&wanted))
            .map(|(index, _)| index)
            .collect();
        if !candidates.is_empty() {
            candidates.into_iter().for_each(|index| self.doubt(index, Reason::Placeholder));
            self.note_gap(at, "name", Reason::Placeholder);
            return Some(Reason::Placeholder);
        }
        let near = self.state.resources.named(&wanted.name).find(|(_, it)| is_of_kind(it));
        let near = near.map(|(_, resource)| Box::new(resource.id.clone()));
        self.fail_at(at, KustomizeFailure::NoObject { wanted_by, wanted, near, folder: self.owner });
        None
    }

    pub(super) fn doubt(&mut self, index: usize, reason: Reason) {
        self.state.resources[index].doubt.get_or_insert(reason);
    }

    /// `noun` says what `entry` is.
    pub(super) fn note_gap(&mut self, entry: &Value, noun: &str, reason: Reason) {
        let subject = match written(entry) {
            name if name.is_empty() || name.contains('\n') => format!("a {noun}"),
            name => format!("the {noun} {}", whole_code(name)),
        };
        self.state.notes.gaps.push(Gap { at: entry.origin.range(), subject, reason });
    }

    /// An entry adds objects that are not known.
    pub(super) fn skip(&mut self, entry: &Value, noun: &str, reason: Reason) {
        self.note_gap(entry, noun, reason);
        self.state.is_open = true;
    }

    /// An entry may have changed any object in any way.
    pub(super) fn lose_track(&mut self, entry: &Value, noun: &str, reason: Reason) {
        self.skip(entry, noun, reason);
        self.doubt_all(reason);
    }

    pub(super) fn doubt_all(&mut self, reason: Reason) {
        self.state.resources.indices().into_iter().for_each(|index| self.doubt(index, reason));
    }
}

/// Whether its name or namespace has a placeholder, which a script may fill in before Kustomize runs.
pub(super) fn may_be_filled_in(id: &ObjectId) -> bool {
    has_placeholder(&id.name) || has_placeholder(&id.namespace)
}
