//! The Helm releases of a deployment, and those that a file gives values to.

use std::collections::BTreeSet;
use std::sync::Arc;

use yamlens_model::usage::Role;
use yamlens_workspace::{FileId, Lookup, Query};

use super::cluster::Stage;
use super::deployment::{Deployment, Root};
use super::rendering::{own_inputs, with_tool};
use super::{graph, users_of};
use crate::release::{Chart, Release};
use crate::{helmfile, index, kustomize};

/// Those that its tool installs, and the `helmCharts` of the kustomizations that it reads. None is rendered for this.
pub fn releases(deployment: &Deployment, lookup: &Lookup<'_>) -> Arc<Vec<Release>> {
    lookup.get(&ReleasesOf(deployment.clone()))
}

/// The releases of all the deployments that read a file.
pub fn releases_reading(file: FileId, lookup: &Lookup<'_>) -> Vec<Release> {
    users_of(file, lookup).iter().flat_map(|user| Vec::clone(&releases(&user.deployment, lookup))).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ReleasesOf(Deployment);

impl Query for ReleasesOf {
    type Value = Vec<Release>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Release> {
        let mut releases = match &self.0 {
            Deployment::Root(Root::Helmfile(file)) => helmfile::releases(*file, lookup),
            Deployment::Root(_) => Vec::new(),
            Deployment::Declared(declaration) => {
                with_tool(declaration, Stage::Finish, lookup, |tool, declared| tool.releases(declared))
            }
        };
        for input in own_inputs(&self.0, lookup).iter().filter(|input| input.role == Role::Kustomization) {
            if index::summary(input.file, lookup).has_helm_charts {
                releases.extend(kustomize::releases_in(input.file, lookup));
            }
        }
        releases
    }

    fn is_unchanged(old: &Vec<Release>, new: &Vec<Release>) -> bool {
        old == new
    }
}

/// The copies of the remote charts that a deployment installs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct CopiesOf(pub Deployment);

impl Query for CopiesOf {
    type Value = Vec<FileId>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<FileId> {
        let all = releases(&self.0, lookup);
        all.iter().filter(|release| release.chart.is_foreign()).filter_map(|release| release.chart.folder()).collect()
    }

    fn is_unchanged(old: &Vec<FileId>, new: &Vec<FileId>) -> bool {
        old == new
    }
}

/// The names of the charts that a cluster installs together with their CRDs, and that are not at hand.
pub fn unseen_definers(root: Root, lookup: &Lookup<'_>) -> Arc<BTreeSet<String>> {
    lookup.get(&UnseenDefiners(root))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct UnseenDefiners(Root);

impl Query for UnseenDefiners {
    type Value = BTreeSet<String>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for deployment in graph(self.0.folder(), lookup).deployments.iter().filter(|it| it.root() == self.0) {
            for release in releases(deployment, lookup).iter().filter(|release| release.includes_crds) {
                if let Chart::Remote { coordinates, copy: None } = &release.chart {
                    names.insert(coordinates.name().to_owned());
                }
            }
        }
        names
    }

    fn is_unchanged(old: &BTreeSet<String>, new: &BTreeSet<String>) -> bool {
        old == new
    }
}
