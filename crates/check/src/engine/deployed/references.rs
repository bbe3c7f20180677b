//! Judges the references of each cluster once, and tells a file what all its clusters say together.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_deploy::references::{self, ClusterId};
use yamlens_deploy::{graph, index, kustomize};
use yamlens_model::finding::Advice;
use yamlens_model::settings::ReferenceSettings;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Span};
use yamlens_workspace::{FileId, Lookup, Query};

use crate::rules::reference::{self, Share};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Verdict {
    pub findings: Vec<Finding>,
    /// How many references could not be settled.
    pub unsettled: usize,
}

pub(super) fn verdict(file: FileId, settings: &ReferenceSettings, lookup: &Lookup<'_>) -> Arc<Verdict> {
    lookup.get(&VerdictOf { file, settings: settings.clone() })
}

/// Any edit in a cluster has this worked out again for each of its files, so it does little and ends most changes.
#[derive(Clone, PartialEq, Eq, Hash)]
struct VerdictOf {
    file: FileId,
    settings: ReferenceSettings,
}

impl Query for VerdictOf {
    type Value = Verdict;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Verdict {
        let judged = |cluster| (cluster, lookup.get(&JudgedCluster { cluster, settings: self.settings.clone() }));
        let clusters: Vec<_> = clusters_that_judge(self.file, lookup).into_iter().map(judged).collect();
        let shares = || clusters.iter().filter_map(|(id, by_file)| Some((*id, by_file.get(&self.file)?)));
        let resolved: FxHashSet<&Span> = shares().flat_map(|(_, share)| &share.resolved).collect();
        let mut findings = Vec::new();
        for (cluster, share) in shares() {
            for mut finding in share.findings.iter().cloned() {
                // The name is right for another deployment of this file, so another name is no cure.
                if resolved.contains(&finding.span) {
                    finding.fixes.clear();
                    if clusters.len() > 1 {
                        let root = code(&graph::last_two_names(&cluster.path()));
                        finding = finding.with_advice(Advice::Sentence(format!("This is what {root} deploys")));
                    }
                }
                findings.push(finding);
            }
        }
        let mut unsettled: FxHashSet<&Span> = shares().flat_map(|(_, share)| &share.unsettled).collect();
        findings.iter().for_each(|finding| _ = unsettled.remove(&finding.span));
        Verdict { findings, unsettled: unsettled.len() }
    }

    fn is_unchanged(old: &Verdict, new: &Verdict) -> bool {
        old == new
    }
}

/// A file that nothing deploys may be missed by the kustomization beside it. Otherwise it has to have references.
fn clusters_that_judge(file: FileId, lookup: &Lookup<'_>) -> Vec<ClusterId> {
    let (mut own, users) = (references::clusters_of(file, lookup), graph::current_users_of(file, lookup));
    own.retain(|cluster| users.is_empty() || users.iter().any(|user| ClusterId::of(&user.deployment) == *cluster));
    let folder = FileId::new(file.parent().unwrap_or(&file));
    if own != [ClusterId::Folder(folder)] {
        return own;
    }
    let is_loose = users.is_empty();
    let mut clusters = if is_loose && !index::summary(file, lookup).glance.may_refer { Vec::new() } else { own };
    if let Some(kustomization) = kustomize::file_in(folder, lookup) {
        clusters.extend(references::clusters_of(kustomization, lookup));
        clusters.sort();
        clusters.dedup();
    }
    clusters
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct JudgedCluster {
    cluster: ClusterId,
    settings: ReferenceSettings,
}

impl Query for JudgedCluster {
    type Value = FxHashMap<FileId, Share>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        references::extract_from_cluster(self.cluster, lookup, |it| reference::judge(it, &self.settings, lookup))
    }

    fn is_unchanged(old: &Self::Value, new: &Self::Value) -> bool {
        old == new
    }
}
