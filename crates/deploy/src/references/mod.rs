//! Which objects name which others, and whether those are there. It judges nothing.
//!
//! A [`Reference`] is a place in a final object that names a [`Target`], and perhaps some of its keys or ports. Both
//! are found by the tables in `naming`. References are resolved within a [`Cluster`].
//!
//! - From a file: [`references_in`] and [`targets_in`].
//! - From a reference: [`Cluster::resolve`] and [`Cluster::candidates`].
//! - From a target: [`users_of`].

mod cluster;
mod contents;
mod foreign;
mod layout;
mod naming_keys;
mod reach;
mod target_index;

use std::sync::Arc;

use yamlens_workspace::{FileId, Lookup};

pub use crate::naming::address::Address;
pub use crate::naming::expression::{Expression, Operator};
pub use crate::naming::glance::Glance;
pub use crate::naming::kinds;
pub use crate::naming::kinds::{Kind, Provenance};
pub use crate::naming::name::{Form, Name, Written};
pub use crate::naming::reference::{Holder, MemberUse, Need, Reference, Wanted};
pub use crate::naming::table::is_understood;
pub use crate::naming::target::{Member, MemberKind, Members, Target};
pub use cluster::{Cluster, Resolution, cluster, extract_from_cluster};
pub use contents::{Contents, Source, contents};
pub use foreign::{Foreign, ForeignTarget, targets_in_workspace};
pub use layout::{ClusterId, clusters_of, clusters_that_may_refer_to};
pub use naming_keys::may_have_name;
pub use reach::is_left_aside;

/// A reference as one cluster has it.
pub struct Resolved {
    pub cluster: Arc<Cluster>,
    pub reference: Arc<Reference>,
    pub resolution: Resolution,
}

/// The references of which a name, a label, a key or a port is written in a file, once for each time it is deployed.
pub fn references_in(file: FileId, lookup: &Lookup<'_>) -> Vec<Resolved> {
    let mut found = Vec::new();
    for cluster in clusters_of(file, lookup).iter().map(|id| cluster(*id, lookup)) {
        for reference in cluster.references().filter(|reference| reference.is_written_in(file)) {
            let resolution = cluster.resolve(reference, lookup);
            found.push(Resolved { cluster: cluster.clone(), reference: reference.clone(), resolution });
        }
    }
    found
}

/// The targets of which the name, a key or a port is written in a file, once for each time it is deployed.
pub fn targets_in(file: FileId, lookup: &Lookup<'_>) -> Vec<(Arc<Cluster>, Arc<Target>)> {
    let mut found = Vec::new();
    for cluster in clusters_of(file, lookup).iter().map(|id| cluster(*id, lookup)) {
        let targets = cluster.targets().filter(|target| target.is_written_in(file));
        found.extend(targets.map(|target| (cluster.clone(), target.clone())));
    }
    found
}

/// The references in the whole workspace that lead, or may lead, to what is made of the place where a target is written.
pub fn users_of(target: &Target, lookup: &Lookup<'_>) -> Vec<Resolved> {
    let at = target.name.at();
    let is_it = |other: &Arc<Target>| other.kind == target.kind && other.name.at() == at;
    let mut found = Vec::new();
    for id in clusters_that_may_refer_to(&clusters_of(at.file, lookup), lookup) {
        let cluster = cluster(id, lookup);
        for reference in cluster.references().filter(|reference| reference.kind == target.kind) {
            let resolution = cluster.resolve(reference, lookup);
            if resolution.targets().iter().any(is_it) {
                found.push(Resolved { cluster: cluster.clone(), reference: reference.clone(), resolution });
            }
        }
    }
    found
}
