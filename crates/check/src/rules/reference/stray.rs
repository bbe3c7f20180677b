//! A name that stands nowhere else, in a cluster whose other references of that kind resolve.
//!
//! What is made by hand has a README or a script that says so, or several users. So a name that has neither is a slip,
//! even with no likely target beside it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_deploy::graph::{self, Deployment, Root};
use yamlens_deploy::references::kinds::{APP_PROJECT, CLAIM, CONFIG_MAP, ROLE, SECRET, SERVICE, SERVICE_ACCOUNT};
use yamlens_deploy::references::{Kind, Need, Reference, Resolution, Source};
use yamlens_model::value::FileRange;

use super::occurrences::Occurrences;
use super::{Case, Judge};

/// How many references of a kind must resolve for each one that does not.
const MIN_RESOLVED_PER_MISSING: usize = 2;

/// How the names in a cluster fare.
#[derive(Default)]
pub(super) struct Census {
    by_place: FxHashMap<FileRange, Vec<Arc<Reference>>>,
    resolved: FxHashMap<&'static Kind, usize>,
    /// The places that name what is missing, with nothing unseen that is likely to make it.
    missing: FxHashMap<&'static Kind, FxHashSet<FileRange>>,
}

impl Census {
    fn of(judge: &Judge<'_>) -> Self {
        let mut census = Self::default();
        for reference in judge.cluster.references().filter(|it| it.need == Need::Required) {
            let Some(name) = reference.name().and_then(|written| written.name.known()) else { continue };
            census.by_place.entry(reference.at()).or_default().push(reference.clone());
            if !matches!(judge.cluster.resolve(reference, judge.lookup), Resolution::Missing) {
                *census.resolved.entry(reference.kind).or_default() += 1;
            } else if !judge.unseen().is_named_after_maker(name, &reference.namespace) {
                census.missing.entry(reference.kind).or_default().insert(reference.at());
            }
        }
        census
    }

    /// What the cluster's deployments make of one written name.
    pub(super) fn twins(&self, at: &FileRange) -> &[Arc<Reference>] {
        self.by_place.get(at).map_or(&[], Vec::as_slice)
    }

    fn is_mostly_resolved(&self, kind: &'static Kind) -> bool {
        let missing = self.missing.get(kind).map_or(0, FxHashSet::len);
        self.resolved.get(kind).is_some_and(|resolved| *resolved >= MIN_RESOLVED_PER_MISSING * missing)
    }
}

impl Judge<'_> {
    pub(super) fn census(&self) -> &Census {
        self.census.get_or_init(|| Census::of(self))
    }

    pub(super) fn is_stray(&self, case: &Case<'_>, name: &str) -> bool {
        let (reference, unseen) = (case.reference, self.unseen());
        let is_seen_if_made = match reference.kind {
            // Nearly every chart makes Services and workloads, and names them as it likes.
            kind if kind == SERVICE || kind.family == "workload" => !unseen.has_maker_in(&reference.namespace),
            kind if kind == SECRET => !unseen.has_secrets,
            kind => [CONFIG_MAP, CLAIM, SERVICE_ACCOUNT, ROLE, APP_PROJECT].contains(&kind),
        };
        let is_delivered = match &case.contents.source {
            Source::Deployment(Deployment::Declared(_)) => true,
            // Terraform or a generator may declare it, in a repository that has declarations at all.
            Source::Deployment(Deployment::Root(Root::Overlay(folder))) => {
                graph::graph(folder, self.lookup).deployments.iter().any(|other| other.parent().is_some())
            }
            _ => false,
        };
        if reference.need != Need::Required || !is_seen_if_made || !(is_delivered || reference.kind == APP_PROJECT) {
            return false;
        }
        !case.may_lack_objects()
            && !unseen.is_named_after_maker(name, &reference.namespace)
            && !self.is_left_aside()
            && self.census().is_mostly_resolved(reference.kind)
            && self.occurrences(name) == Occurrences::One
    }
}
