//! The objects of a build that is under way, with the names that they have had.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_model::value::{Reason, Value};
use yamlens_workspace::FileId;

use super::generators::Generator;
use crate::rendered::ObjectId;

/// Kustomize's own note on a generated object, which users also write themselves.
pub(super) const NEEDS_HASH: &str = "internal.config.kubernetes.io/needsHashSuffix";

#[derive(Clone, PartialEq)]
pub(super) struct Resource {
    pub value: Arc<Value>,
    /// That of `value`.
    pub id: ObjectId,
    /// The oldest comes first.
    pub earlier_ids: Vec<ObjectId>,
    pub prefixes: Vec<Arc<str>>,
    pub suffixes: Vec<Arc<str>>,
    pub needs_hash: bool,
    /// The names of the `vars` that read it.
    pub variables: Vec<Arc<str>>,
    pub source: Source,
    pub doubt: Option<Reason>,
}

/// What has brought an object into the build.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    File(FileId),
    /// With the kustomization that has its entry.
    Generator(Generator, FileId),
    Plugin,
    Chart,
}

impl Resource {
    pub(super) fn new(value: Arc<Value>) -> Self {
        let hash_mark = value.at("metadata/annotations").and_then(|annotations| annotations.get(NEEDS_HASH));
        Self {
            id: ObjectId::of(&value),
            needs_hash: hash_mark.is_some_and(|mark| mark.text() == Some("enabled")),
            variables: Vec::new(),
            source: Source::File(value.origin.file),
            value,
            earlier_ids: Vec::new(),
            prefixes: Vec::new(),
            suffixes: Vec::new(),
            doubt: None,
        }
    }

    pub(super) fn first_id(&self) -> &ObjectId {
        self.earlier_ids.first().unwrap_or(&self.id)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = &ObjectId> {
        self.earlier_ids.iter().chain([&self.id])
    }

    /// A step calls this before it may change the identity.
    pub(super) fn remember_id(&mut self) {
        let earlier = ObjectId { namespace: self.id.effective_namespace().into(), ..self.id.clone() };
        if self.earlier_ids.last() != Some(&earlier) {
            self.earlier_ids.push(earlier);
        }
    }
}

/// A resource keeps its index for good, also when others are deleted.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Resources {
    slots: Vec<Option<Resource>>,
    /// The indices of those that have, or had, each name.
    by_name: FxHashMap<Arc<str>, Vec<usize>>,
}

impl Resources {
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &Resource)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }

    pub(super) fn indices(&self) -> Vec<usize> {
        self.iter().map(|(index, _)| index).collect()
    }

    /// Those that have, or had, a name.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = (usize, &Resource)> + use<'_> {
        let indices = self.by_name.get(name).into_iter().flatten();
        indices.filter_map(|index| Some((*index, self.slots[*index].as_ref()?)))
    }

    /// An empty name stands for any.
    pub(super) fn named_or_all(&self, name: &str) -> Vec<(usize, &Resource)> {
        if name.is_empty() { self.iter().collect() } else { self.named(name).collect() }
    }

    /// The indices of those that have, or had, an identity.
    pub(super) fn find(&self, wanted: &ObjectId) -> Vec<usize> {
        let found = self.named(&wanted.name).filter(|(_, resource)| resource.ids().any(|id| id.is_same(wanted)));
        found.map(|(index, _)| index).collect()
    }

    /// Those that have an identity now.
    pub(super) fn with_id<'a>(&'a self, id: &'a ObjectId) -> impl Iterator<Item = (usize, &'a Resource)> {
        self.named(&id.name).filter(|(_, resource)| resource.id.is_same(id))
    }

    pub(super) fn push(&mut self, resource: Resource) {
        let index = self.slots.len();
        for id in resource.ids() {
            let indices = self.by_name.entry(id.name.clone()).or_default();
            if indices.last() != Some(&index) {
                indices.push(index);
            }
        }
        self.slots.push(Some(resource));
    }

    pub(super) fn delete(&mut self, index: usize) {
        self.slots[index] = None;
    }

    pub(super) fn set_value(&mut self, index: usize, value: Arc<Value>) {
        let id = ObjectId::of(&value);
        if id.name != self[index].id.name {
            let indices = self.by_name.entry(id.name.clone()).or_default();
            if let Err(place) = indices.binary_search(&index) {
                indices.insert(place, index);
            }
        }
        self[index].id = id;
        self[index].value = value;
    }
}

impl std::ops::Index<usize> for Resources {
    type Output = Resource;

    fn index(&self, index: usize) -> &Resource {
        self.slots[index].as_ref().expect("a deleted resource is not selected")
    }
}

/// The value must be changed with [`Resources::set_value`].
impl std::ops::IndexMut<usize> for Resources {
    fn index_mut(&mut self, index: usize) -> &mut Resource {
        self.slots[index].as_mut().expect("a deleted resource is not selected")
    }
}
