//! Weighs what a release's values show against the findings about its objects, its values files and its chart.

use std::sync::Arc;

use yamlens_consumers::chart::layout::VALUES_FILE;
use yamlens_consumers::chart::values;
use yamlens_deploy::graph::{self, Deployment, Root, releases_reading};
use yamlens_deploy::release::Release;
use yamlens_deploy::rendered::Rendered;
use yamlens_deploy::terraform;
use yamlens_model::Finding;
use yamlens_model::file::File;
use yamlens_model::finding::Caveat;
use yamlens_model::usage::Role;
use yamlens_model::value::{FileRange, Step, Value};
use yamlens_workspace::{FileId, Lookup, archive_around};

use super::merged_values::MergedValues;
use super::values::{ValuesJudge, rests_on_chart};
use super::{Judged, Share, Target};
use crate::Trait;

impl Judged {
    /// It has the findings about the deployment's objects and its build already.
    pub(super) fn add_releases(
        &mut self,
        deployment: &Deployment,
        rendered: &Rendered,
        target: &Target,
        lookup: &Lookup<'_>,
    ) {
        let releases = graph::releases(deployment, lookup);
        let merged: Vec<MergedValues<'_>> = releases.iter().map(|release| MergedValues::of(release, lookup)).collect();
        self.move_empty_defaults(&merged);
        // A setting may name another chart than the one whose defaults are known.
        for values in merged.iter().filter(|_| target.chart.is_none()) {
            for (file, finding) in values.against_schemas(&target.settings(), lookup) {
                self.share(file).findings.push(finding);
            }
        }
        if releases.iter().any(|release| release.chart.folder().is_some() && release.is_in_doubt()) {
            let findings = self.by_file.values_mut().flat_map(|share| &mut share.findings);
            findings.for_each(|finding| finding.add_caveat(Caveat::UnseenInput));
        }
        // A template may print a secret into any text, and a finding elsewhere would show that text.
        let has_secrets = releases.iter().any(has_secret_values);
        if has_secrets {
            self.by_file
                .values_mut()
                .flat_map(|share| &mut share.findings)
                .for_each(|finding| finding.is_secret = true);
        }
        let patched: Vec<Release> =
            rendered.fragments.iter().filter_map(|fragment| Release::of_patch(fragment)).collect();
        for release in releases.iter().chain(&patched) {
            let judged = ValuesJudge::new(release, target, lookup).run();
            for (file, mut finding) in judged.findings {
                if release.is_in_doubt() && rests_on_chart(&finding) {
                    finding.add_caveat(Caveat::UnseenInput);
                }
                finding.is_secret |= has_secrets && finding.related.iter().any(|related| related.path.is_some());
                self.drop_echoes_of(&finding);
                self.share(file).add_explanation(finding, &lookup.read(&file).unwrap_or_default());
            }
            judged.typed.iter().for_each(|value| self.share(value.file).typed_values.push(value.span.start));
        }
    }

    /// A default that is empty waits for a value, so the mistake is that of the release which gives none. Where several
    /// give none, it is not known whose objects lack it.
    fn move_empty_defaults(&mut self, releases: &[MergedValues<'_>]) {
        let mut moved = Vec::new();
        for (file, share) in &mut self.by_file {
            for finding in std::mem::take(&mut share.findings) {
                let askers = if Trait::Absence.holds_for(&finding) { releases } else { &[] };
                let mut places = askers.iter().filter_map(|release| release.for_empty_default(*file, &finding));
                match (places.next(), places.next()) {
                    (Some(only), None) => moved.push(only),
                    _ => share.findings.push(finding),
                }
            }
        }
        for (file, finding) in moved {
            self.share(file).findings.push(finding);
        }
    }

    /// A value of the wrong shape is also refused at the key under which a template prints it.
    fn drop_echoes_of(&mut self, finding: &Finding) {
        for action in &finding.related {
            let Some(template) = action.path.as_deref().map(FileId::new) else { continue };
            let Some(share) = self.by_file.get_mut(&template) else { continue };
            share.findings.retain(|other| other.rule != finding.rule || other.span != action.span);
        }
    }
}

fn has_secret_values(release: &Release) -> bool {
    let mut values = release.layers.iter().flat_map(|layer| layer.values.descendants());
    values.any(|value| value.text().is_some() && value.origin.steps().any(|step| *step == Step::FromSecret))
}

impl Share {
    /// Adds a finding about a release's value. It knows the cause and the cure, so it takes the place of what that value
    /// does to the objects, unless that is worse.
    fn add_explanation(&mut self, finding: Finding, file_text: &str) {
        let is_rival = |other: &Finding| {
            let between = file_text.get(finding.span.end..other.span.start);
            let is_at_its_value = other.rule == finding.rule && between.is_some_and(|between| between.trim() == ":");
            (other.span.start == finding.span.start || is_at_its_value) && !Trait::Absence.holds_for(other)
        };
        if !self.findings.iter().any(|other| is_rival(other) && other.severity() > finding.severity()) {
            self.findings.retain(|other| !is_rival(other));
            self.findings.push(finding);
        }
    }
}

/// A values file is checked by itself too, which is quicker. But only its releases know the other layers, so only they
/// can be sure of an error.
pub(in crate::engine) fn defer_to_releases(findings: &mut [Finding], file: File<'_>) {
    let is_layer = file.usage().values_charts().next().is_some() && !file.usage().has(Role::Chart);
    for finding in findings {
        if is_layer && rests_on_chart(finding) {
            finding.add_caveat(Caveat::UnseenInput);
        }
        // No editor can open a file in a packed chart.
        finding.related.retain(|related| related.path.as_deref().and_then(archive_around).is_none());
    }
}

/// The scalars among the defaults of a template's chart that no release leaves as they are.
pub(super) fn overridden_defaults(template: FileId, lookup: &Lookup<'_>) -> Vec<FileRange> {
    if !graph::usage(template, lookup).has(Role::Chart) {
        return Vec::new();
    }
    for user in graph::users_of(template, lookup).iter() {
        if let Deployment::Root(Root::Chart(chart)) = user.deployment {
            return overridden_by_terraform(chart, lookup);
        }
    }
    let mut releases = releases_reading(template, lookup);
    releases.retain(|release| !release.chart.is_foreign());
    let Some(chart) = releases.first().and_then(|release| release.chart.folder()) else { return Vec::new() };
    let given: Option<Vec<Arc<Value>>> = releases.iter().map(Release::known_values).collect();
    let mut ranges = Vec::new();
    if let Some(given) = given.filter(|_| releases.iter().all(|release| release.chart.folder() == Some(chart))) {
        add_overridden(&values::in_file(chart.join(VALUES_FILE), lookup), &given, &mut ranges);
    }
    ranges
}

/// Terraform's releases are not rendered, so their chart is a root of its own.
fn overridden_by_terraform(chart: FileId, lookup: &Lookup<'_>) -> Vec<FileRange> {
    let defaults = values::in_file(chart.join(VALUES_FILE), lookup);
    let default_named = |name: &String| name.split('.').try_fold(&defaults, |mapping, key| mapping.get(key));
    terraform::values_given_to(chart, lookup).iter().filter_map(default_named).map(|it| it.origin.range()).collect()
}

fn add_overridden(defaults: &Value, given: &[Arc<Value>], ranges: &mut Vec<FileRange>) {
    for (key, default) in defaults.entries().into_iter().flatten() {
        let overrides: Option<Vec<Arc<Value>>> = given.iter().map(|values| values.get(key).cloned()).collect();
        match overrides {
            Some(overrides) if default.entries().is_some() => add_overridden(default, &overrides, ranges),
            Some(overrides) if overrides.iter().all(|value| value.content != default.content) => {
                ranges.push(default.origin.range());
            }
            _ => {}
        }
    }
}
