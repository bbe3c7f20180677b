//! Resolves references among the final objects of a cluster.
//!
//! A root is often only a part of a real cluster: one of several overlays that are applied by hand, or the Terraform
//! module that starts Flux. So what a cluster lacks is looked for in the workspace's others, unless the two are shown
//! to be apart.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_model::usage::Role;
use yamlens_workspace::{FileId, Lookup, Query};

use super::contents::{Contents, Source};
use super::layout::{ClusterId, LayoutOf, SourcesOf};
use super::target_index::TargetIndex;
use crate::graph::{self, DeclarationId, Deployment, Root};
use crate::index;
use crate::naming::kinds::Kind;
use crate::naming::name::Name;
use crate::naming::reference::{Holder, Reference, Wanted};
use crate::naming::target::Target;

pub struct Cluster {
    pub id: ClusterId,
    /// One for each deployment and each loose file.
    pub contents: Vec<Arc<Contents>>,
    by_kind: FxHashMap<&'static Kind, TargetIndex>,
}

#[derive(Clone, Debug)]
pub enum Resolution {
    /// These objects of the cluster have the name or the labels.
    Found(Vec<Arc<Target>>),
    /// These have, in roots or folders that may be applied to the same cluster.
    Elsewhere(Vec<Arc<Target>>),
    /// A part of the name is not known, or of theirs. There may be none that fits.
    Possible(Vec<Arc<Target>>),
    /// Every cluster has it.
    BuiltIn,
    Missing,
}

impl Resolution {
    pub fn targets(&self) -> &[Arc<Target>] {
        match self {
            Self::Found(targets) | Self::Elsewhere(targets) | Self::Possible(targets) => targets,
            Self::BuiltIn | Self::Missing => &[],
        }
    }
}

pub fn cluster(id: ClusterId, lookup: &Lookup<'_>) -> Arc<Cluster> {
    lookup.get(&id)
}

impl Query for ClusterId {
    type Value = Cluster;

    fn compute(&self, lookup: &Lookup<'_>) -> Cluster {
        let contents = lookup.get_all(&lookup.get(&SourcesOf(*self)));
        let mut by_kind: FxHashMap<&'static Kind, TargetIndex> = FxHashMap::default();
        for target in contents.iter().flat_map(|contents| &contents.targets) {
            by_kind.entry(target.kind).or_default().add(target);
        }
        Cluster { id: *self, contents, by_kind }
    }
}

impl Cluster {
    pub fn references(&self) -> impl Iterator<Item = &Arc<Reference>> {
        self.contents.iter().flat_map(|contents| &contents.references)
    }

    pub fn targets(&self) -> impl Iterator<Item = &Arc<Target>> {
        self.contents.iter().flat_map(|contents| &contents.targets)
    }

    pub fn of_kind(&self, kind: &'static Kind) -> &[Arc<Target>] {
        self.by_kind.get(kind).map_or(&[], |index| &index.all)
    }

    /// In any namespace.
    pub fn named(&self, kind: &'static Kind, name: &Name) -> Vec<Arc<Target>> {
        self.by_kind.get(kind).map(|index| index.at(index.named(name))).unwrap_or_default()
    }

    /// The targets of the cluster that could be named in a reference's place.
    pub fn candidates<'a>(&'a self, reference: &'a Reference) -> impl Iterator<Item = &'a Arc<Target>> {
        self.of_kind(reference.kind).iter().filter(|target| target.namespace.fits(&reference.namespace))
    }

    /// The targets of this cluster that a reference names for certain.
    pub fn find(&self, reference: &Reference) -> Vec<Arc<Target>> {
        match (&reference.wanted, self.by_kind.get(reference.kind)) {
            (Wanted::Own(container), _) => vec![container.clone()],
            (_, Some(index)) => index.at(&index.certain(reference)),
            (_, None) => Vec::new(),
        }
    }

    pub fn resolve(&self, reference: &Reference, lookup: &Lookup<'_>) -> Resolution {
        let found = self.find(reference);
        if !found.is_empty() {
            return Resolution::Found(found);
        }
        let name = reference.name().map(|written| &written.name);
        let is_built_in = |known: &Name| reference.kind.built_in.iter().any(|it| Name::parse(it).fits(known));
        if name.is_some_and(|name| name.known().is_some() && is_built_in(name)) {
            return Resolution::BuiltIn;
        }
        let possible = self.by_kind.get(reference.kind).map(|it| it.at(&it.possible(reference))).unwrap_or_default();
        let is_known = match &reference.wanted {
            Wanted::Labels { pairs, .. } => pairs.iter().all(|(_, value)| value.name.known().is_some()),
            _ => name.and_then(Name::known).is_some(),
        };
        if !possible.is_empty() || !is_known {
            return Resolution::Possible(possible);
        }
        if self.id.is_chart() { Resolution::Missing } else { self.resolve_elsewhere(reference, lookup) }
    }

    fn resolve_elsewhere(&self, reference: &Reference, lookup: &Lookup<'_>) -> Resolution {
        let foreign = targets_in_workspace(self.id, reference.kind, lookup);
        let is_within_reach = |position: &usize| {
            let other = foreign.clusters[*position];
            other != self.id && (reference.holder == Holder::Comment || !self.is_apart_from(other, lookup))
        };
        let mut found = foreign.index.certain(reference);
        found.retain(is_within_reach);
        if !found.is_empty() {
            return Resolution::Elsewhere(foreign.index.at(&found));
        }
        // A template that nothing fills in has names that fit everything, and makes nothing.
        let is_telling = |position: &usize| {
            let target = &foreign.index.all[*position];
            let is_vague = if reference.name().is_some() { target.name.name.is_any() } else { target.labels.is_none() };
            !is_vague || matches!(foreign.clusters[*position], ClusterId::Root(Root::Module(_)))
        };
        let mut possible = foreign.index.possible(reference);
        possible.retain(|position| is_telling(position) && is_within_reach(position));
        if possible.is_empty() { Resolution::Missing } else { Resolution::Possible(foreign.index.at(&possible)) }
    }

    /// Whether it has deployments that declare others, as the root of a real cluster does.
    pub fn is_whole(&self, lookup: &Lookup<'_>) -> bool {
        lookup.get(&OutlineOf(self.id)).is_whole
    }

    /// Whether another is shown to be another real cluster, or another version of this one.
    pub fn is_apart_from(&self, other: ClusterId, lookup: &Lookup<'_>) -> bool {
        let (own, other) = (lookup.get(&OutlineOf(self.id)), lookup.get(&OutlineOf(other)));
        (own.is_whole && other.is_whole)
            || !own.declarations.is_disjoint(&other.declarations)
            || !own.resources.is_disjoint(&other.resources)
    }
}

/// What tells clusters apart.
#[derive(Default, PartialEq)]
struct Outline {
    is_whole: bool,
    /// Those that its roots declare.
    declarations: FxHashSet<DeclarationId>,
    /// If it is an overlay, the files that it takes objects from.
    resources: FxHashSet<FileId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct OutlineOf(ClusterId);

impl Query for OutlineOf {
    type Value = Outline;

    fn compute(&self, lookup: &Lookup<'_>) -> Outline {
        let mut outline = Outline::default();
        for source in lookup.get(&SourcesOf(self.0)).iter() {
            match source {
                Source::Deployment(deployment @ Deployment::Declared(declaration)) => {
                    outline.is_whole |= deployment.is_declared_by_its_own_kind();
                    if declaration.parent.parent().is_none() {
                        outline.declarations.insert(declaration.id.clone());
                    }
                }
                Source::Deployment(overlay @ Deployment::Root(Root::Overlay(_))) => {
                    let inputs = graph::inputs(overlay, lookup);
                    outline.resources.extend(inputs.iter().filter(|it| it.role == Role::Resource).map(|it| it.file));
                }
                _ => {}
            }
        }
        outline
    }

    fn is_unchanged(old: &Outline, new: &Outline) -> bool {
        old == new
    }
}

/// The targets of one kind in all the clusters of a workspace, but for charts with their defaults, and tests.
#[derive(Default)]
pub struct Foreign {
    index: TargetIndex,
    /// The cluster of each.
    clusters: Vec<ClusterId>,
}

impl Foreign {
    pub fn all(&self) -> impl Iterator<Item = (ClusterId, &Arc<Target>)> {
        self.clusters.iter().copied().zip(&self.index.all)
    }

    /// In any namespace.
    pub fn named(&self, name: &Name) -> impl Iterator<Item = (ClusterId, &Arc<Target>)> {
        self.index.named(name).iter().map(|position| (self.clusters[*position], &self.index.all[*position]))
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
        let (mut ids, mut sources, mut foreign) = (Vec::new(), Vec::new(), Foreign::default());
        for (id, all) in lookup.get(&LayoutOf(self.workspace)).iter() {
            if !id.is_chart() && purpose_at(&id.path(), lookup) < Purpose::Test {
                sources.extend(all.iter().filter(may_make).cloned());
                ids.resize(sources.len(), *id);
            }
        }
        for (id, contents) in ids.into_iter().zip(lookup.get_all(&sources)) {
            for target in contents.targets.iter().filter(|target| target.kind == self.kind) {
                foreign.index.add(target);
                foreign.clusters.push(id);
            }
        }
        foreign
    }

    fn is_unchanged(old: &Foreign, new: &Foreign) -> bool {
        old.clusters == new.clusters && old.index.all == new.index.all
    }
}
