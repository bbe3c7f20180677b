//! Resolves references among the final objects of a cluster.
//!
//! A root is often only a part of a real cluster: one of several overlays that are applied by hand, or the Terraform
//! module that starts Flux. So what a cluster lacks is looked for in the workspace's others, unless the two are shown
//! to be apart.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_model::usage::Role;
use yamlens_workspace::{FileId, Lookup, Query};

use super::contents::{Contents, Source};
use super::foreign::{ForeignTarget, targets_in_workspace};
use super::layout::{ClusterId, SourcesOf};
use super::target_index::TargetIndex;
use crate::graph::{self, DeclarationId, Deployment, Root};
use crate::naming::address::Address;
use crate::naming::kinds::Kind;
use crate::naming::name::Name;
use crate::naming::reference::{Holder, Reference, Wanted};
use crate::naming::target::Target;

pub struct Cluster {
    pub id: ClusterId,
    /// One for each deployment and each loose file.
    pub contents: Vec<Arc<Contents>>,
    by_kind: FxHashMap<&'static Kind, OfKind>,
}

#[derive(Default)]
struct OfKind {
    all: Vec<Arc<Target>>,
    index: TargetIndex,
}

impl OfKind {
    fn at(&self, positions: &[usize]) -> Vec<Arc<Target>> {
        positions.iter().map(|position| self.all[*position].clone()).collect()
    }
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

/// Takes something small from a cluster. One new pod has every folder of loose manifests judged again, so background
/// work frees the objects of such a folder at once, unless somebody is editing in it.
pub fn extract_from_cluster<T>(id: ClusterId, lookup: &Lookup<'_>, take: impl FnOnce(&Cluster) -> T) -> T {
    if !matches!(id, ClusterId::Folder(folder) if !lookup.has_open_file(&folder)) {
        return take(&cluster(id, lookup));
    }
    let taken = lookup.extract(&id, take);
    for source in lookup.get(&SourcesOf(id)).iter().filter(|source| matches!(source, Source::Loose(_))) {
        lookup.free(source);
    }
    taken
}

impl Query for ClusterId {
    type Value = Cluster;

    fn compute(&self, lookup: &Lookup<'_>) -> Cluster {
        let contents = lookup.get_all(&lookup.get(&SourcesOf(*self)));
        let mut by_kind: FxHashMap<&'static Kind, OfKind> = FxHashMap::default();
        for target in contents.iter().flat_map(|contents| &contents.targets) {
            let of_kind = by_kind.entry(target.kind).or_default();
            of_kind.all.push(target.clone());
            of_kind.index.add(Arc::new(Address::of(target)));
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
        self.by_kind.get(kind).map_or(&[], |it| &it.all)
    }

    /// In any namespace.
    pub fn named(&self, kind: &'static Kind, name: &Name) -> Vec<Arc<Target>> {
        self.by_kind.get(kind).map(|it| it.at(it.index.named(name))).unwrap_or_default()
    }

    /// The targets of the cluster that could be named in a reference's place.
    pub fn candidates<'a>(&'a self, reference: &'a Reference) -> impl Iterator<Item = &'a Arc<Target>> {
        self.of_kind(reference.kind).iter().filter(|target| target.namespace.fits(&reference.namespace))
    }

    /// The targets of this cluster that a reference names for certain.
    pub fn find(&self, reference: &Reference) -> Vec<Arc<Target>> {
        match (&reference.wanted, self.by_kind.get(reference.kind)) {
            (Wanted::Own(container), _) => vec![container.clone()],
            (_, Some(of_kind)) => of_kind.at(&of_kind.index.certain(reference)),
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
        let possible =
            self.by_kind.get(reference.kind).map(|it| it.at(&it.index.possible(reference))).unwrap_or_default();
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
        let is_within_reach = |other: &&ForeignTarget| {
            other.cluster != self.id
                && (reference.holder == Holder::Comment || !self.is_apart_from(other.cluster, lookup))
        };
        let load = |other: &ForeignTarget| other.load(lookup);
        let found: Vec<_> = foreign.certain(reference).filter(is_within_reach).filter_map(load).collect();
        if !found.is_empty() {
            return Resolution::Elsewhere(found);
        }
        // A template that nothing fills in has names that fit everything, and makes nothing.
        let is_telling = |other: &&ForeignTarget| {
            let Address { name, labels, .. } = &*other.address;
            let is_vague = if reference.name().is_some() { name.is_any() } else { labels.is_none() };
            !is_vague || matches!(other.cluster, ClusterId::Root(Root::Module(_)))
        };
        let possible: Vec<_> =
            foreign.possible(reference).filter(is_telling).filter(is_within_reach).filter_map(load).collect();
        if possible.is_empty() { Resolution::Missing } else { Resolution::Possible(possible) }
    }

    /// Whether it has deployments that declare others, as the root of a real cluster does.
    pub fn is_whole(&self, lookup: &Lookup<'_>) -> bool {
        lookup.get(&OutlineOf(self.id)).is_whole
    }

    /// Whether another is shown to be another real cluster, or another version of this one.
    pub fn is_apart_from(&self, other: ClusterId, lookup: &Lookup<'_>) -> bool {
        let (own, other) = (lookup.get(&OutlineOf(self.id)), lookup.get(&OutlineOf(other)));
        // One Argo CD often has several roots, such as one for the platform and one for the applications.
        let may_be_layers = !own.applications.is_empty()
            && !other.applications.is_empty()
            && own.applications.is_disjoint(&other.applications)
            && own.application_files.is_disjoint(&other.application_files);
        (own.is_whole && other.is_whole && !may_be_layers)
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
    /// Its Applications at any depth, and the files that they take objects from.
    applications: FxHashSet<DeclarationId>,
    application_files: FxHashSet<FileId>,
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
                    if declaration.id.tool().may_have_several_roots() {
                        outline.applications.insert(declaration.id.clone());
                        let inputs = graph::inputs(deployment, lookup);
                        let taken = inputs.iter().filter(|input| input.role != Role::Declaration);
                        outline.application_files.extend(taken.map(|input| input.file));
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
