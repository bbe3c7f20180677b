//! A chart's values.yaml, and the files that override it. Helm reads them as kubectl would.

use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::Node;

use super::helm::looks_like_mode;
use super::{Candidate, Consumer, Idiom, Keys, Profile, is_boolean_word_in_place};
use crate::context::{Context, File};
use crate::expectation::{Expectation, Otherwise};
use crate::helm::layout::{self, SCHEMA_FILE};
use crate::json::{self, Schema};
use crate::place::Path;
use crate::scalar::Scalar;
use crate::{Finding, Hover, helm};

pub(super) struct HelmValues;

/// A file that a setting calls a values file may stand anywhere below its chart.
fn chart<'a>(file: File<'a>) -> Option<&'a std::path::Path> {
    layout::chart_of_values(file).or_else(|| layout::chart_above(file))
}

impl Consumer for HelmValues {
    fn profile(&self) -> &'static Profile {
        const {
            let profile = Profile::new("helm-values", "Helm values", Some(Reader::Kubectl));
            &Profile { ignores_tags: true, null_is_unset: true, keys: Keys::Printed, ..profile }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let chart = layout::chart_of_values(candidate.file)?;
        if layout::holds_defaults(candidate.file, chart) {
            return Some("it stands beside `Chart.yaml`".into());
        }
        let is_manifest = ["apiVersion", "kind", "metadata"].iter().all(|key| candidate.has(key));
        (!is_manifest).then(|| "it is named like a values file, in a chart".into())
    }

    fn schema(&self, file: File<'_>) -> Option<String> {
        let chart = chart(file).filter(|chart| file.lookup.exists(&chart.join(SCHEMA_FILE)))?;
        Some("../".repeat(file.folder()?.strip_prefix(chart).ok()?.iter().count()) + SCHEMA_FILE)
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
        let subchart = helm::subchart_under(step.key.as_deref()?, chart(file)?, file.lookup)?;
        match json::schema(SCHEMA_FILE, Some(&subchart), file.settings, file.lookup) {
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

    fn check_file(&self, file: File<'_>, context: &Context) -> Vec<Finding> {
        chart(file).map(|chart| helm::check_values(file, context, chart)).unwrap_or_default()
    }

    fn hover(&self, file: File<'_>, _context: &Context, offset: usize, usual: Option<Hover>) -> Option<Hover> {
        match chart(file) {
            Some(chart) => Some(helm::on_value(file, chart, offset, usual?)),
            None => usual,
        }
    }
}
