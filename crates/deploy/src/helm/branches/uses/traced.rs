//! One template of a release, seen from a file of values: what is wrong with its output, and which values that is about.

use std::path::Path;

use yamlens_gotemplate::{FailureKind, Template};
use yamlens_model::value::Value;
use yamlens_workspace::Lookup;

use super::trace::Trace;
use crate::helm::branches::instances::Installed;
use crate::helm::branches::output::OutputFinding;
use crate::helm::branches::references::{BadReference, bad_references};
use crate::helm::branches::template_report::TemplateReport;

pub struct TracedTemplate<'a> {
    pub(super) trace: &'a Trace,
    pub(super) installed: &'a Installed,
}

impl<'a> TracedTemplate<'a> {
    pub fn template(&self) -> &'a Template {
        &self.trace.template
    }

    /// The folder of the chart that it belongs to.
    pub fn chart(&self) -> &'a Path {
        &self.installed.instance.folder
    }

    /// Its path within its chart.
    pub fn name(&self) -> String {
        self.installed.instance.name_of(&self.trace.template.path)
    }

    pub fn is_enabled(&self) -> bool {
        self.installed.is_enabled
    }

    /// The findings that are about a value, each with that value.
    pub fn output_findings(&self) -> Vec<(&'a OutputFinding, &'a Value)> {
        if self.trace.output_findings.is_empty() {
            return Vec::new();
        }
        let values = self.installed.instance.inputs.resolve(&self.trace.reads);
        let with_value = |output_finding: &'a OutputFinding| {
            Some((output_finding, &**values[self.trace.reads.position(output_finding.input?)?]?))
        };
        self.trace.output_findings.iter().filter_map(with_value).collect()
    }

    /// Values that are merely missing are many, and are left out unless `with_missing`.
    pub fn bad_references(&self, with_missing: bool, lookup: &Lookup<'_>) -> Vec<BadReference<'a>> {
        let TemplateReport { failures, reads, .. } = &*self.trace.report;
        let failures = failures.iter().filter(|it| with_missing || !matches!(it.kind, FailureKind::MissingInput(_)));
        if failures.clone().next().is_none() {
            return Vec::new();
        }
        let values = self.installed.instance.inputs.resolve(reads);
        bad_references(failures, reads, |position| values[position].map(|value| &**value), self.chart(), lookup)
    }
}
