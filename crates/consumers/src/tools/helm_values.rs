//! A chart's values.yaml, and the files that override it. Helm reads them as kubectl would.

use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::usage::Role;
use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::Node;

use crate::Scalar;
use crate::candidate::Candidate;
use crate::chart::dependencies::subchart_under;
use crate::chart::layout::{self, SCHEMA_FILE};
use crate::helmfile::is_helmfile;
use crate::idioms::{is_boolean_word_in_place, looks_like_mode};
use crate::schemas::{self, Schema};
use crate::{ChartPart, Consumer, Idiom, Keys, Profile, RepeatedKey};

pub(super) struct HelmValues;

impl Consumer for HelmValues {
    fn profile(&self) -> &'static Profile {
        const {
            let profile = Profile::new("helm-values", "Helm values", Some(Reader::Kubectl));
            &Profile {
                chart_part: Some(ChartPart::Values),
                ignores_tags: true,
                null_is_unset: true,
                keys: Keys::Printed,
                reader_name: Some("Helm"),
                repeated_key: Some(RepeatedKey::LastWins("Helm")),
                ..profile
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let file = candidate.file;
        let is_object = || candidate.has("apiVersion") && candidate.has("kind");
        let Some(chart) = layout::chart_of_values(file) else {
            if file.nesting > 0 || layout::is_chart_file(file) || is_object() {
                return None;
            }
            let is_set = file.settings.chart.is_some()
                && !file.usage().has(Role::Kustomization)
                && !candidate.root.is_some_and(is_helmfile);
            let by_setting = is_set.then(|| "a setting names its chart".into());
            let is_given_by_module = file.usage().module_uses().any(|used| used.is_values);
            let by_module = || is_given_by_module.then(|| "a module gives it to a chart".into());
            return by_setting
                .or_else(by_module)
                .or_else(|| file.usage().values_charts().next().map(|_| "a release names it as a values file".into()));
        };
        if layout::holds_defaults(file, chart) {
            return Some("it stands beside `Chart.yaml`".into());
        }
        let is_manifest = is_object() && candidate.has("metadata");
        (!is_manifest).then(|| "it is named like a values file, in a chart".into())
    }

    fn schema(&self, file: File<'_>) -> Option<String> {
        if skips_schema(file) {
            return None;
        }
        let chart = layout::chart_for_values(file).filter(|chart| layout::has_schema(chart, file.lookup))?;
        Some(match file.folder().and_then(|folder| folder.strip_prefix(&chart).ok()) {
            Some(within) => "../".repeat(within.iter().count()) + SCHEMA_FILE,
            None => chart.join(SCHEMA_FILE).display().to_string(),
        })
    }

    /// The values under a subchart's name answer to that chart's schema.
    fn field_of(
        &self,
        _collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        file: File<'_>,
    ) -> Option<Field> {
        let [step] = path.0 else { return inherited };
        if skips_schema(file) {
            return None;
        }
        let subchart = subchart_under(step.key.as_deref()?, &layout::chart_for_values(file)?, file.lookup)?;
        if !layout::has_schema(&subchart, file.lookup) {
            return None;
        }
        match schemas::load(SCHEMA_FILE, Some(&subchart), file) {
            Schema::Loaded(field) => Some(field),
            _ => None,
        }
    }

    fn expectation(&self, _path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        Some(Expectation::new(declared?, Otherwise::RejectedBy("the subchart's schema")))
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        (looks_like_mode(scalar) || is_boolean_word_in_place(scalar)).then_some(Idiom::Customary)
    }
}

/// Whether every release that gets these values has the chart's schema switched off.
fn skips_schema(file: File<'_>) -> bool {
    let mut switches = file.usage().roles.iter().filter_map(|role| match role {
        Role::Values { skips_schema, .. } => Some(*skips_schema),
        _ => None,
    });
    file.settings.skips_chart_schema || (switches.next() == Some(true) && switches.all(|skips| skips))
}
