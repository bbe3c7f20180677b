//! Hands a release to Helm.

use std::sync::Arc;

use yamlens_consumers::chart::dependencies::Dependencies;
use yamlens_consumers::chart::layout::VALUES_FILE;
use yamlens_consumers::chart::values;
use yamlens_gotemplate::FailureKind;
use yamlens_model::value::{Content, Reason, Value};
use yamlens_model::wording::code;
use yamlens_schema::KubernetesRelease;
use yamlens_workspace::{FileId, Lookup};

use super::{Chart, Installer, Release};
use crate::edit;
use crate::helm;
use crate::nested_text::with_placeholders_unknown;
use crate::rendered::{Cause, Failure, Gap, HelmFailure, Rendered};

/// Stands for a name or a namespace that is not known. Whatever it is printed in becomes unknown.
const UNKNOWN_NAME: &str = "x0unknown0x";

impl Release {
    pub fn render(&self, lookup: &Lookup<'_>) -> Rendered {
        let mut rendered = self.notes.clone();
        let Some(folder) = self.chart.folder() else {
            let (subject, reason) = match &self.chart {
                Chart::Remote { coordinates, .. } => {
                    (format!("the chart {}", code(&coordinates.to_string())), Reason::Remote)
                }
                Chart::Unknown(reason) => ("the chart".into(), *reason),
                Chart::Local(_) => ("the chart".into(), Reason::Missing),
            };
            // Without the chart, it makes no difference which of the values are known.
            rendered.gaps = vec![Gap { at: self.named_at.clone(), subject, reason }];
            return rendered;
        };
        let mut output = helm::render(&self.for_helm(folder, lookup), lookup);
        output.gaps.retain(|gap| self.notes.gaps.iter().all(|own| own.at != gap.at));
        if self.name.is_none() || self.namespace.is_none() {
            for object in &mut output.objects {
                object.value = with_placeholders_unknown(&object.value, &[UNKNOWN_NAME], Reason::Runtime);
            }
        }
        for failure in std::mem::take(&mut output.failures) {
            self.add_failure(failure, folder, &mut output);
        }
        rendered.extend(&output);
        rendered
    }

    /// What each of its charts gets, the top one first. Empty if the chart, or a layer of values, is not at hand.
    pub fn values_by_chart(&self, lookup: &Lookup<'_>) -> Vec<helm::ChartValues> {
        match self.chart.folder() {
            Some(folder) if self.layers.iter().all(|layer| layer.values.entries().is_some()) => {
                helm::values_by_chart(&self.for_helm(folder, lookup), lookup)
            }
            _ => Vec::new(),
        }
    }

    fn for_helm(&self, folder: FileId, lookup: &Lookup<'_>) -> helm::Release {
        let mut release = helm::Release::new(folder.path());
        release.name = self.name.as_deref().unwrap_or(UNKNOWN_NAME).into();
        release.namespace = self.namespace.as_deref().unwrap_or(UNKNOWN_NAME).into();
        let own_version = self.kubernetes_version.as_deref().and_then(KubernetesRelease::parse);
        release.kubernetes_version = own_version.or_else(|| lookup.kubernetes_version(&self.named_at.file));
        release.api_versions.clone_from(&self.api_versions);
        release.is_on_cluster = self.installer != Installer::Kustomize;
        release.values = self.layers.iter().map(|layer| layer.values.clone()).collect();
        (release.includes_crds, release.includes_hooks) = (self.includes_crds, self.includes_hooks);
        (release.includes_tests, release.skips_schema) = (self.includes_tests, self.skips_schema);
        if let Some(given) = self.known_values().filter(|_| self.replaces_defaults) {
            let mut nulls = nulls_for_missing(&values::in_file(folder.join(VALUES_FILE), lookup), &given);
            // A null would take away a subchart's own defaults too.
            Dependencies::of(&folder, lookup)
                .all
                .iter()
                .for_each(|subchart| edit::remove(&mut nulls, &[&subchart.name]));
            release.values.push(nulls);
        }
        release
    }

    /// In another's chart, only the values and the choice of that chart are the user's to mend.
    fn add_failure(&self, mut failure: Failure, folder: FileId, output: &mut Rendered) {
        let is_in_chart = failure.at.file.starts_with(folder.path());
        let asks_for_values = match &failure.cause {
            Cause::Helm(HelmFailure::Template(error)) => matches!(error.kind, FailureKind::Refused { .. }),
            Cause::Helm(HelmFailure::KubernetesVersion(_) | HelmFailure::LibraryChart) => true,
            _ => false,
        };
        if is_in_chart && asks_for_values {
            failure.at = self.named_at.clone();
        } else if is_in_chart && self.chart.is_foreign() {
            let subject =
                format!("the chart's {}", code(&failure.at.file.file_name().unwrap_or_default().to_string_lossy()));
            return output.gaps.push(Gap { at: self.named_at.clone(), subject, reason: Reason::Broken });
        }
        output.failures.push(failure);
    }
}

/// The values that take away each default which `given` does not have.
fn nulls_for_missing(defaults: &Arc<Value>, given: &Value) -> Arc<Value> {
    let mut nulls = edit::mapping(&given.origin);
    for (key, default) in defaults.entries().into_iter().flatten() {
        match given.get(key) {
            None => edit::set(&mut nulls, &[key], Value::new(Content::Null, given.origin.clone())),
            Some(own) if own.entries().is_some() => edit::set(&mut nulls, &[key], nulls_for_missing(default, own)),
            Some(_) => {}
        }
    }
    nulls
}
