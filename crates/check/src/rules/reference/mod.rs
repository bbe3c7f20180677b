//! Rules about the names by which the objects of a cluster refer to each other.
//!
//! `yamlens_deploy::references` resolves them. [`judge`] goes through one cluster, and decides which of those that
//! resolve to nothing are mistakes. Much is made outside a repository, so that takes evidence: `signs` looks for it,
//! and `unseen` for reasons to think that the target is made out of sight.

mod dependency_cycle;
mod duplicate_object;
mod missing_key_or_port;
mod occurrences;
mod shares;
mod signs;
mod stray;
mod unlisted;
pub(crate) mod unmatched_image;
mod unmatched_selector;
pub(crate) mod unresolved_reference;
mod unseen;
mod uses;
mod variables;
mod wording;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_deploy::graph::{self, Deployment, Root};
use yamlens_deploy::kustomize;
use yamlens_deploy::references::{Cluster, Contents, Name, Need, Reference, Resolution, Source, Wanted, is_left_aside};
use yamlens_model::settings::ReferenceSettings;
use yamlens_model::value::Reason;
use yamlens_workspace::{FileId, Lookup};

use super::Rule;
pub(crate) use shares::Share;
use shares::{Cause, Shares};
use stray::Census;
pub(crate) use unlisted::is_switched_off;
use unseen::Unseen;
use uses::Uses;

pub(super) const RULES: &[&Rule] = &[
    &unresolved_reference::RULE,
    &missing_key_or_port::RULE,
    &unmatched_selector::RULE,
    &unmatched_image::RULE,
    &dependency_cycle::RULE,
    &duplicate_object::RULE,
];

pub(crate) fn judge(cluster: &Cluster, settings: &ReferenceSettings, lookup: &Lookup<'_>) -> FxHashMap<FileId, Share> {
    // A test brings only as much as it needs.
    if purpose_at(&cluster.id.path(), lookup) != Purpose::Use || unlisted::is_switched_off(cluster, lookup) {
        return FxHashMap::default();
    }
    let mut shares = Shares::default();
    let judge = Judge {
        cluster,
        settings,
        lookup,
        uses: OnceCell::new(),
        unseen: OnceCell::new(),
        census: OnceCell::new(),
        is_left_aside: OnceCell::new(),
    };
    for contents in cluster.contents.iter().filter(|contents| is_applied(&contents.source, lookup)) {
        lookup.stop_if_cancelled();
        for reference in contents.references.iter().filter(|reference| !judge.is_made_elsewhere(reference)) {
            judge.reference(&Case { reference, contents }, &mut shares);
        }
    }
    dependency_cycle::check(cluster, &mut shares);
    duplicate_object::check(cluster, lookup, &mut shares);
    shares.finish()
}

/// A file that the kustomizations around it pass over is a draft or a patch.
fn is_applied(source: &Source, lookup: &Lookup<'_>) -> bool {
    let (Source::Loose(file) | Source::Deployment(Deployment::Root(Root::Manifest(file)))) = source else {
        return true;
    };
    let is_beside_kustomization = file.parent().is_some_and(|it| kustomize::file_in(FileId::new(it), lookup).is_some());
    !is_beside_kustomization
        && !file.parent().is_some_and(|folder| folder.ends_with("patches"))
        && !graph::usage(*file, lookup).is_among_picked_files
        && purpose_at(file, lookup) == Purpose::Use
}

struct Judge<'a> {
    cluster: &'a Cluster,
    settings: &'a ReferenceSettings,
    lookup: &'a Lookup<'a>,
    /// Most clusters need none of these.
    uses: OnceCell<Uses>,
    unseen: OnceCell<Unseen>,
    census: OnceCell<Census>,
    is_left_aside: OnceCell<bool>,
}

/// A reference, and the deployment or loose file that has it.
struct Case<'a> {
    reference: &'a Reference,
    contents: &'a Contents,
}

impl Case<'_> {
    /// Its deployment has a part that cannot be worked out.
    fn may_lack_objects(&self) -> bool {
        !self.contents.rendered.gaps.is_empty()
    }

    /// The build has stopped short, or a step that is not known may have changed the reference.
    fn is_in_doubt(&self) -> bool {
        let rendered = &self.contents.rendered;
        self.reference.object().is_some_and(|object| object.doubt.is_some())
            || !rendered.failures.is_empty()
            || rendered.gaps.iter().any(|gap| matches!(gap.reason, Reason::Broken | Reason::TooLarge))
    }
}

impl Judge<'_> {
    fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| Uses::of(self.cluster))
    }

    fn unseen(&self) -> &Unseen {
        self.unseen.get_or_init(|| Unseen::of(self.cluster, self.lookup))
    }

    /// Only what such a cluster has itself is evidence.
    fn is_left_aside(&self) -> bool {
        *self.is_left_aside.get_or_init(|| is_left_aside(self.cluster, self.lookup))
    }

    fn is_made_elsewhere(&self, reference: &Reference) -> bool {
        self.settings.made_elsewhere.iter().filter(|listed| listed.kind == reference.kind.name).any(|listed| {
            let name = Name::parse(&listed.name);
            Name::parse(&listed.namespace).fits(&reference.namespace)
                && reference.name().map_or(name.is_any(), |written| name.fits(&written.name))
        })
    }

    fn reference(&self, case: &Case<'_>, shares: &mut Shares) {
        let reference = case.reference;
        let resolution = match reference.need {
            Need::Optional => return,
            Need::IfPresent => Resolution::Found(self.cluster.find(reference)),
            Need::Required | Need::Tolerated => self.cluster.resolve(reference, self.lookup),
        };
        match resolution {
            Resolution::BuiltIn => {}
            Resolution::Found(targets) => {
                if !matches!(reference.wanted, Wanted::Own(_)) {
                    shares.note_resolved(reference.at());
                }
                missing_key_or_port::check(self, case, &targets, shares);
            }
            Resolution::Elsewhere(targets) => {
                if !unlisted::check(self, case, &targets, shares) && !self.is_left_aside() {
                    // Without a namespace, it may be no more than a namesake.
                    let is_sure = |it: &Name| it.known().is_some();
                    if is_sure(&reference.namespace) && targets.iter().all(|target| is_sure(&target.namespace)) {
                        missing_key_or_port::check(self, case, &targets, shares);
                    }
                }
            }
            // A name that fits what an operator makes, such as `db-rw`, is as settled as it can be.
            Resolution::Possible(targets) if targets.iter().any(|it| it.is_made() && it.name.is_pattern()) => {}
            Resolution::Possible(_) => shares.note_unsettled(reference.at()),
            Resolution::Missing => self.missing(case, shares),
        }
    }

    fn missing(&self, case: &Case<'_>, shares: &mut Shares) {
        let reference = case.reference;
        match &reference.wanted {
            _ if case.is_in_doubt() => {}
            Wanted::Name(name) => {
                if let Some((cause, (file, finding))) = unresolved_reference::check(self, case, name) {
                    return shares.report_among(cause, file, finding);
                }
            }
            Wanted::Labels { pairs, .. } => {
                if let Some((cause, (file, finding))) = unmatched_selector::check(self, case, pairs) {
                    return shares.report_among(cause, file, finding);
                }
            }
            Wanted::Own(_) => {}
        }
        if self.settings.reports_all {
            let (file, finding) = unresolved_reference::on_request(reference);
            shares.report(file, finding);
        } else {
            shares.note_unsettled(reference.at());
        }
    }
}
