//! The targets of one kind in a whole workspace, for the references that their own cluster does not resolve.
//!
//! It keeps only their addresses. So the objects of a large workspace need not all stay in memory, and an edit that
//! changes no name or label ends here.

use std::sync::Arc;

use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_workspace::{FileId, Lookup, Query};

use super::contents::{Contents, Source, contents};
use super::layout::{ClusterId, LayoutOf};
use super::target_index::TargetIndex;
use crate::index;
use crate::naming::address::Address;
use crate::naming::kinds::Kind;
use crate::naming::name::Name;
use crate::naming::reference::Reference;
use crate::naming::target::Target;

/// Charts with their defaults, and tests, are left out.
#[derive(Default)]
pub struct Foreign {
    index: TargetIndex,
    /// In the order of the index.
    targets: Vec<ForeignTarget>,
}

#[derive(PartialEq)]
pub struct ForeignTarget {
    pub cluster: ClusterId,
    pub address: Arc<Address>,
    source: Source,
    /// Among the targets of its source.
    position: usize,
}

impl ForeignTarget {
    /// `None` if its file has changed on disk, and the project has not heard of that yet.
    pub fn load(&self, lookup: &Lookup<'_>) -> Option<Arc<Target>> {
        contents(&self.source, lookup).targets.get(self.position).cloned()
    }
}

impl Foreign {
    pub fn all(&self) -> &[ForeignTarget] {
        &self.targets
    }

    /// In any namespace.
    pub fn named(&self, name: &Name) -> impl Iterator<Item = &ForeignTarget> {
        self.index.named(name).iter().map(|position| &self.targets[*position])
    }

    pub(super) fn certain(&self, reference: &Reference) -> impl Iterator<Item = &ForeignTarget> {
        self.index.certain(reference).into_iter().map(|position| &self.targets[position])
    }

    pub(super) fn possible(&self, reference: &Reference) -> impl Iterator<Item = &ForeignTarget> {
        self.index.possible(reference).into_iter().map(|position| &self.targets[position])
    }
}

/// This builds every deployment of the workspace that holds a cluster.
pub fn targets_in_workspace(cluster: ClusterId, kind: &'static Kind, lookup: &Lookup<'_>) -> Arc<Foreign> {
    let workspace = index::workspace_of(&cluster.path(), lookup);
    workspace.map(|workspace| lookup.get(&InWorkspace { workspace, kind })).unwrap_or_default()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct InWorkspace {
    workspace: FileId,
    kind: &'static Kind,
}

impl Query for InWorkspace {
    type Value = Foreign;

    fn compute(&self, lookup: &Lookup<'_>) -> Foreign {
        let may_make = |source: &&Source| match source {
            Source::Deployment(_) => true,
            Source::Loose(file) => index::summary(*file, lookup).glance.may_make(self.kind),
        };
        let (mut queries, mut foreign) = (Vec::new(), Foreign::default());
        for (id, sources) in lookup.get(&LayoutOf(self.workspace)).iter() {
            if !id.is_chart() && purpose_at(&id.path(), lookup) < Purpose::Test {
                queries.extend(sources.iter().filter(may_make).cloned().map(AddressesIn));
            }
        }
        for (AddressesIn(source), addresses) in queries.iter().zip(lookup.get_all(&queries)) {
            let cluster = ClusterId::of_source(source);
            for (position, address) in addresses.iter().enumerate().filter(|(_, it)| it.kind == self.kind) {
                foreign.index.add(address.clone());
                foreign.targets.push(ForeignTarget {
                    cluster,
                    address: address.clone(),
                    source: source.clone(),
                    position,
                });
            }
        }
        foreign
    }

    fn is_unchanged(old: &Foreign, new: &Foreign) -> bool {
        old.targets == new.targets
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct AddressesIn(Source);

impl Query for AddressesIn {
    type Value = Vec<Arc<Address>>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let addresses = |contents: &Contents| contents.targets.iter().map(|it| Arc::new(Address::of(it))).collect();
        match self.0 {
            Source::Loose(_) => lookup.extract(&self.0, addresses),
            // Other results hold its objects too, so there is little to free.
            Source::Deployment(_) => addresses(&contents(&self.0, lookup)),
        }
    }

    fn is_unchanged(old: &Self::Value, new: &Self::Value) -> bool {
        old == new
    }
}
