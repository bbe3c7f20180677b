//! A name that stands nowhere else, in a cluster whose other references of that kind are accounted for.
//!
//! What is made by hand has a README or a script that says so, or several users. So a name that has neither is a slip,
//! even with no likely target beside it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_deploy::graph::{self, Deployment, Root};
use yamlens_deploy::references::kinds::{
    APP_PROJECT, CLAIM, CLUSTER_ROLE, CONFIG_MAP, POD, ROLE, SECRET, SERVICE, SERVICE_ACCOUNT,
};
use yamlens_deploy::references::{Kind, Name, Need, Reference, Resolution, Source};
use yamlens_model::value::FileRange;

use super::{Case, Judge};

/// How many references of a kind must be accounted for, for each one that is not.
const MIN_SETTLED_PER_MISSING: usize = 2;

/// Fewer missing names than these may each be a slip.
const MIN_NAMES_OF_UNSEEN_SOURCE: usize = 5;

/// How the names in a cluster fare.
#[derive(Default)]
pub(super) struct Census {
    by_place: FxHashMap<FileRange, Vec<Arc<Reference>>>,
    settled: FxHashMap<&'static Kind, usize>,
    missing: FxHashMap<&'static Kind, Missing>,
}

/// What is missing of one kind, with nothing unseen that is likely to make it.
#[derive(Default)]
struct Missing {
    places: FxHashSet<FileRange>,
    names: FxHashSet<Box<str>>,
}

impl Census {
    fn of(judge: &Judge<'_>) -> Self {
        let mut census = Self::default();
        for reference in judge.cluster.references().filter(|it| it.need == Need::Required) {
            let Some(name) = reference.name().and_then(|written| written.name.known()) else { continue };
            census.by_place.entry(reference.at()).or_default().push(reference.clone());
            let is_missing = matches!(judge.cluster.resolve(reference, judge.lookup), Resolution::Missing);
            if is_missing && !judge.may_be_made(reference, name) {
                let missing = census.missing.entry(reference.kind).or_default();
                missing.places.insert(reference.at());
                missing.names.insert(name.into());
            } else if !is_missing || is_made_by_most_charts(reference.kind) {
                *census.settled.entry(reference.kind).or_default() += 1;
            }
        }
        census
    }

    /// What the cluster's deployments make of one written name.
    pub(super) fn twins(&self, at: &FileRange) -> &[Arc<Reference>] {
        self.by_place.get(at).map_or(&[], Vec::as_slice)
    }

    /// Whether so many are missing that the cluster must get them in a way that is not seen.
    pub(super) fn is_mostly_missing(&self, kind: &'static Kind) -> bool {
        let settled = self.settled.get(kind).copied().unwrap_or(0);
        self.missing
            .get(kind)
            .is_some_and(|it| it.names.len() >= MIN_NAMES_OF_UNSEEN_SOURCE && it.places.len() > settled)
    }

    fn is_mostly_settled(&self, kind: &'static Kind) -> bool {
        let missing = self.missing.get(kind).map_or(0, |missing| missing.places.len());
        // Whoever makes two Secrets by hand makes a third.
        (kind != SECRET || missing == 1)
            && self.settled.get(kind).is_some_and(|settled| *settled >= MIN_SETTLED_PER_MISSING * missing)
    }
}

fn is_made_by_most_charts(kind: &'static Kind) -> bool {
    [SERVICE, CLUSTER_ROLE].contains(&kind) || kind.family == "workload"
}

impl Judge<'_> {
    pub(super) fn census(&self) -> &Census {
        self.census.get_or_init(|| Census::of(self))
    }

    /// Whether a chart or an operator that is out of sight is likely to make an object of this name.
    fn may_be_made(&self, reference: &Reference, name: &str) -> bool {
        let (unseen, namespace) = (self.unseen(), &reference.namespace);
        // What runs in a namespace without any pod in sight is installed some other way.
        let has_pods = || self.cluster.of_kind(POD).iter().any(|pod| pod.namespace.fits(namespace));
        if is_made_by_most_charts(reference.kind) {
            unseen.is_named_after_maker(name, namespace)
                || (unseen.knows_part_of(name, namespace) && (unseen.has_maker_in(namespace) || !has_pods()))
        } else if let Some(word) = reference.word_in_charts {
            (name.contains(word) || unseen.knows_part_of(name, namespace)) && unseen.has_maker_in(namespace)
        } else {
            unseen.is_named_after_maker(name, namespace)
        }
    }

    /// Unlike a remote base or a plugin, a chart gives away the words that it makes names of.
    fn lacks_only_charts(&self, case: &Case<'_>) -> bool {
        let Source::Deployment(deployment) = &case.contents.source else { return false };
        let releases = graph::releases(deployment, self.lookup);
        case.contents.rendered.gaps.iter().all(|gap| releases.iter().any(|release| release.named_at == gap.at))
    }

    pub(super) fn is_stray(&self, case: &Case<'_>, name: &str) -> bool {
        let reference = case.reference;
        let is_seen_if_made = match reference.kind {
            // The manual of Flux has people make its tokens with a command.
            kind if kind == SECRET => {
                !self.unseen().has_secrets && !reference.object().is_some_and(|it| it.group().ends_with(".fluxcd.io"))
            }
            // Each platform brings roles of its own, such as `eks:fargate-manager`.
            kind if kind == CLUSTER_ROLE => !name.contains(':'),
            kind => {
                is_made_by_most_charts(kind) || [CONFIG_MAP, CLAIM, SERVICE_ACCOUNT, ROLE, APP_PROJECT].contains(&kind)
            }
        };
        let is_delivered = match &case.contents.source {
            Source::Deployment(deployment) if deployment.tool().is_some() => true,
            // Terraform or a generator may declare it, in a repository that has declarations at all. But if one of
            // those deploys the file, it shows better what goes along with that.
            Source::Deployment(Deployment::Root(Root::Overlay(folder))) => {
                graph::graph(folder, self.lookup).deployments.iter().any(|other| other.parent().is_some())
                    && graph::users_of(reference.at().file, self.lookup).iter().all(|it| it.deployment.tool().is_none())
            }
            _ => false,
        };
        if reference.need != Need::Required || !is_seen_if_made || !(is_delivered || reference.kind == APP_PROJECT) {
            return false;
        }
        let may_be_lacking = case.may_lack_objects()
            && (!self.lacks_only_charts(case) || self.unseen().knows_part_of(name, &Name::any()));
        // Another object may be told to make it, by a name that a template puts together. None makes a project.
        let may_be_given = || reference.kind != APP_PROJECT && self.unseen().mentions(name, &reference.namespace);
        !may_be_lacking
            && !self.unseen().is_filled_from_outside(&reference.namespace)
            && !self.may_be_made(reference, name)
            && !may_be_given()
            && !self.is_left_aside()
            && self.census().is_mostly_settled(reference.kind)
            && self.occurrences(name).is_single()
    }
}
