//! One template of a release, seen from a file of values: what is wrong with its output, and which values that is about.

use std::path::Path;

use yamlens_gotemplate::{FailureKind, Template};
use yamlens_model::value::Value;
use yamlens_workspace::Lookup;

use super::trace::Trace;
use crate::helm::outcome::Outcome;
use crate::helm::references::{BadReference, bad_references};
use crate::helm::release::Installed;
use crate::helm::whole::Flaw;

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
        let path = &self.trace.template.path;
        path.strip_prefix(self.chart()).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn is_enabled(&self) -> bool {
        self.installed.is_enabled
    }

    /// The flaws that are about a value, each with that value.
    pub fn flaws(&self) -> Vec<(&'a Flaw, &'a Value)> {
        if self.trace.flaws.is_empty() {
            return Vec::new();
        }
        let values = self.installed.instance.inputs.resolve(&self.trace.reads);
        let with_value = |flaw: &'a Flaw| Some((flaw, &**values[self.trace.reads.position(flaw.input?)?]?));
        self.trace.flaws.iter().filter_map(with_value).collect()
    }

    /// Values that are merely missing are many, and are left out unless `with_missing`.
    pub fn bad_references(&self, with_missing: bool, lookup: &Lookup<'_>) -> Vec<BadReference<'a>> {
        let Outcome { failures, reads, .. } = &*self.trace.outcome;
        let failures = failures.iter().filter(|it| with_missing || !matches!(it.kind, FailureKind::MissingInput(_)));
        if failures.clone().next().is_none() {
            return Vec::new();
        }
        let values = self.installed.instance.inputs.resolve(reads);
        bad_references(failures, reads, |position| values[position].map(|value| &**value), self.chart(), lookup)
    }
}
