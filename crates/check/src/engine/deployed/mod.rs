//! Judges what deployments render, and tells each file its share.
//!
//! [`judged`] runs the rules on one deployment's final objects, and leads each finding back to the file in which it can
//! be mended. [`Deployed::of`] gathers that for one file, and `merge` weighs it against the file's own findings.

mod applying;
mod chart;
mod merge;
mod merged_values;
mod object;
mod references;
mod releases;
mod steps;
mod values;
mod verdicts;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_deploy::graph::{self, Deployment, Root};
use yamlens_deploy::references::{ClusterId, cluster};
use yamlens_deploy::rendered::{ImageEntry, Object, Selection};
use yamlens_model::file::File;
use yamlens_model::mirrors::Mirrors;
use yamlens_model::settings::ReferenceSettings;
use yamlens_model::usage::Role;
use yamlens_model::value::{FileRange, Reason};
use yamlens_model::{Caveat, Finding, Related, RelatedKind, Settings, Span};
use yamlens_schema::KubernetesRelease;
use yamlens_workspace::{FileId, Lookup, Query, archive_around};

use crate::report::rivals;
use crate::rules::build::{self, unmatched_patch};
use crate::rules::reference::{is_switched_off, unmatched_image};
pub(super) use merge::merge;
pub(super) use releases::defer_to_releases;
use verdicts::Verdict;

/// The settings that bear on an object's findings. Those of the file that asks hold for all of a deployment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    kubernetes_version: Option<KubernetesRelease>,
    crd_files: Vec<PathBuf>,
    references: ReferenceSettings,
    /// The chart that a setting gives to the releases in the file.
    chart: Option<FileId>,
    /// Where the URLs lead that a chart's schema refers to.
    schema_urls: Vec<(String, PathBuf)>,
    fetched_schemas: Option<PathBuf>,
    ignores_published_schemas: bool,
    mirrors: Arc<Mirrors>,
}

impl Target {
    pub fn of(settings: &Settings) -> Self {
        Self {
            kubernetes_version: settings.kubernetes_version,
            crd_files: settings.crd_files.clone(),
            references: settings.references.clone(),
            chart: settings.chart.as_deref().map(FileId::new),
            schema_urls: settings.schema_urls.clone(),
            ignores_published_schemas: settings.ignores_published_schemas,
            fetched_schemas: settings.fetched_schemas.clone(),
            mirrors: settings.mirrors.clone(),
        }
    }

    /// The settings for a text that a deployment has made.
    fn settings(&self) -> Settings {
        Settings {
            crd_files: self.crd_files.clone(),
            kubernetes_version: self.kubernetes_version,
            schema_urls: self.schema_urls.clone(),
            ignores_published_schemas: self.ignores_published_schemas,
            fetched_schemas: self.fetched_schemas.clone(),
            mirrors: self.mirrors.clone(),
            ..Settings::default()
        }
    }
}

/// What the deployments that read a file say about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deployed {
    findings: Vec<Finding>,
    /// The final objects and the fragments that have something from the file.
    objects: Vec<Object>,
    /// A deployment has stopped short, so that a value may be missing from its objects for no reason of its own.
    is_cut_short: bool,
    /// It is a file of a chart whose templates all run to their end with its defaults.
    is_rendered_whole: bool,
    /// How many of its references could not be settled.
    pub unsettled_references: usize,
    /// It is a file of a chart that has releases, and not only its defaults.
    is_released: bool,
    /// For a file of a chart, those of its defaults that every release of it overrides.
    overridden_defaults: Vec<FileRange>,
    /// See [`Share::typed_values`].
    typed_values: Vec<usize>,
    /// See [`Share::faulty_includes`].
    faulty_includes: Vec<(&'static str, usize)>,
    /// The edits since the objects were worked out: what each has replaced, and the length of its text.
    edits: Vec<(Span, usize)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct OwnShare;

impl Deployed {
    /// For the text that the file has now, even if the project has another.
    pub fn of(file: File<'_>) -> Arc<Self> {
        Arc::clone(&file.cached(&OwnShare, |file| {
            let Some(id) = file.path.filter(|_| file.usage().is_in_cluster()).map(FileId::new) else {
                return Arc::default();
            };
            let (text, share) = (file.source.rope(), |lookup: &Lookup<'_>| Self::of_path(id, file.settings, lookup));
            match file.lookup.read(&id) {
                Ok(known) if *text == known => share(file.lookup),
                _ => file.lookup.with_texts(&[(id, text.clone())], share),
            }
        }))
    }

    /// For the text that the file has in the project.
    pub fn of_path(file: FileId, settings: &Settings, lookup: &Lookup<'_>) -> Arc<Self> {
        lookup.get(&ShareOf { file, target: Target::of(settings) })
    }

    /// Has [`Self::of`] give this until the file's text or settings change, instead of working it out.
    pub fn stand_in_for(self: Arc<Self>, file: File<'_>) {
        file.cached(&OwnShare, |_| self);
    }

    /// Follows an edit of the file. A finding that the edit touches is dropped.
    pub fn note_edit(&mut self, replaced: Span, length: usize) {
        let touches = |span: &Span| span.start <= replaced.end && replaced.start <= span.end;
        let moved = |offset: usize| match offset >= replaced.end {
            true => offset - replaced.len() + length,
            false => offset.min(replaced.start),
        };
        let kept = std::mem::take(&mut self.findings).into_iter().filter(|finding| !touches(&finding.span));
        self.findings = kept.map(|finding| finding.moved(moved)).collect();
        self.edits.push((replaced, length));
    }

    /// Drops the findings at these places, which are in order.
    pub fn forget(&mut self, spans: &[Span]) {
        self.findings.retain(|finding| spans.binary_search_by_key(&finding.span.start, |span| span.start).is_err());
    }

    /// Where an offset was when the objects were worked out. `None` if an edit has put it there.
    fn original_offset(&self, offset: usize) -> Option<usize> {
        self.edits.iter().rev().try_fold(offset, |offset, (replaced, length)| match offset {
            _ if offset < replaced.start => Some(offset),
            _ if offset >= replaced.start + length => Some(offset - length + replaced.len()),
            _ => None,
        })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ShareOf {
    file: FileId,
    target: Target,
}

impl Query for ShareOf {
    type Value = Deployed;

    fn compute(&self, lookup: &Lookup<'_>) -> Deployed {
        let (mut deployed, mut selections, mut images) = (Deployed::default(), Vec::new(), Vec::new());
        for user in graph::current_users_of(self.file, lookup).iter().filter(|user| user.deployment.transforms()) {
            let judged = judged(&user.deployment, &self.target, lookup);
            deployed.is_cut_short |= judged.is_cut_short;
            deployed.is_rendered_whole |= judged.is_chart_rendered_whole;
            deployed.is_released |=
                user.roles.contains(&Role::Chart) && !matches!(user.deployment, Deployment::Root(Root::Chart(_)));
            if let Some(share) = judged.by_file.get(&self.file) {
                deployed.findings.extend_from_slice(&share.findings);
                deployed.objects.extend_from_slice(&share.objects);
                deployed.typed_values.extend_from_slice(&share.typed_values);
                deployed.faulty_includes.extend_from_slice(&share.faulty_includes);
                selections.extend_from_slice(&share.selections);
                images.extend_from_slice(&share.image_entries);
            }
        }
        deployed.findings.extend(unmatched_patch::idle_targets(self.file, selections, lookup));
        deployed.findings.extend(unmatched_image::idle_entries(images, lookup));
        let of_references = references::verdict(self.file, &self.target.references, lookup);
        deployed.findings.extend_from_slice(&of_references.findings);
        deployed.unsettled_references = of_references.unsettled;
        deployed.overridden_defaults = releases::overridden_defaults(self.file, lookup);
        for finding in &mut deployed.findings {
            // No editor can open a file in a packed chart.
            finding.related.retain(|related| related.path.as_deref().and_then(archive_around).is_none());
        }
        // One mistake gives one finding, however many objects and deployments it reaches.
        rivals::merge(&mut deployed.findings);
        deployed
    }

    fn is_unchanged(old: &Deployed, new: &Deployed) -> bool {
        old == new
    }
}

/// What has come of one deployment.
#[derive(Default)]
pub struct Judged {
    pub by_file: FxHashMap<FileId, Share>,
    is_cut_short: bool,
    is_chart_rendered_whole: bool,
}

#[derive(Default)]
pub struct Share {
    pub findings: Vec<Finding>,
    /// The objects that have something from the file. A fragment is one that is in doubt.
    pub objects: Vec<Object>,
    selections: Vec<Selection>,
    image_entries: Vec<ImageEntry>,
    /// Where a value begins that a chart takes as the number or the boolean that it is read as.
    typed_values: Vec<usize>,
    /// Where an `include` begins whose mistake is reported in the named template or at a value, with the rule.
    faulty_includes: Vec<(&'static str, usize)>,
}

pub fn judged(deployment: &Deployment, target: &Target, lookup: &Lookup<'_>) -> Arc<Judged> {
    lookup.get(&JudgedOf { deployment: deployment.clone(), target: target.clone() })
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct JudgedOf {
    deployment: Deployment,
    target: Target,
}

impl Query for JudgedOf {
    type Value = Judged;

    fn compute(&self, lookup: &Lookup<'_>) -> Judged {
        let rendered = graph::rendered(&self.deployment, lookup);
        let is_breakage = |reason: Reason| matches!(reason, Reason::Broken | Reason::TooLarge);
        let is_cut_short = !rendered.failures.is_empty() || rendered.gaps.iter().any(|gap| is_breakage(gap.reason));
        let is_chart_rendered_whole = matches!(self.deployment, Deployment::Root(Root::Chart(_)))
            && rendered.failures.is_empty()
            && rendered.gaps.iter().all(|gap| gap.reason == Reason::Runtime);
        let mut judged = Judged { is_cut_short, is_chart_rendered_whole, ..Judged::default() };

        lookup.update(lookup.shared_store(), self, |lookup, verdicts: &mut Vec<Verdict>| {
            verdicts::refresh(verdicts, &rendered, &self.deployment, &self.target, lookup);
            for Verdict { object, files, findings, .. } in verdicts {
                files.iter().for_each(|file| judged.share(*file).objects.push(object.clone()));
                for (file, finding) in findings.iter() {
                    let finding = applying::qualified(finding.clone(), object, &rendered, &self.deployment, lookup);
                    judged.add_finding(*file, finding);
                }
            }
        });

        for (file, finding) in build::findings(&rendered, &self.deployment, lookup) {
            judged.share(file).findings.push(finding);
        }
        for entry in &rendered.image_entries {
            judged.share(entry.at.file).image_entries.push(entry.clone());
        }
        judged.add_releases(&self.deployment, &rendered, &self.target, lookup);
        for selection in &rendered.selections {
            judged.share(selection.at.file).selections.push(selection.clone());
        }

        // A parent may give its releases values with a patch, so one that is not listed may have only some of them.
        let has_findings = judged.by_file.values().any(|share| !share.findings.is_empty());
        if has_findings && is_unlisted(&self.deployment, lookup) {
            let findings = judged.by_file.values_mut().flat_map(|share| &mut share.findings);
            findings.for_each(|finding| finding.add_caveat(Caveat::Retired));
        }
        judged
    }
}

/// Whether the kustomization beside its declaration leaves that out. Any but a release may be applied by hand, unless
/// another has taken its name.
fn is_unlisted(deployment: &Deployment, lookup: &Lookup<'_>) -> bool {
    let Deployment::Declared(declaration) = deployment else { return false };
    let Deployment::Root(Root::Manifest(file)) = declaration.parent else { return false };
    let is_successor = |other: &Deployment| matches!(other, Deployment::Declared(it) if it.id == declaration.id && it.parent.transforms());
    let is_superseded = || graph::graph(file.parent().unwrap_or(&file), lookup).deployments.iter().any(is_successor);
    (!graph::releases(deployment, lookup).is_empty() || is_superseded())
        && is_switched_off(&cluster(ClusterId::of(deployment), lookup), lookup)
}

impl Judged {
    fn add_finding(&mut self, file: FileId, finding: Finding) {
        if let Some(Related { path: Some(template), span, .. }) = finding.related_place(&RelatedKind::Included) {
            self.share(FileId::new(template)).faulty_includes.push((finding.rule, span.start));
        }
        self.share(file).findings.push(finding);
    }

    fn share(&mut self, file: FileId) -> &mut Share {
        self.by_file.entry(file).or_default()
    }
}
