//! Chart.yaml. Helm reads it as kubectl would, and turns numbers and booleans into the strings that it wants.

use yamlens_readers::Reader;
use yamlens_schema::Accepts;

use super::{Candidate, Consumer, Keys, Profile};
use crate::context::{Context, File};
use crate::expectation::Expectation;
use crate::helm::{self, layout};
use crate::place::Path;
use crate::{Finding, Hover};

const TEXT_FIELDS: [&str; 11] = [
    "name",
    "version",
    "appVersion",
    "kubeVersion",
    "description",
    "keywords/*",
    "annotations/*",
    "maintainers/*/name",
    "dependencies/*/name",
    "dependencies/*/version",
    "dependencies/*/alias",
];

pub(super) struct HelmChart;

impl Consumer for HelmChart {
    fn profile(&self) -> &'static Profile {
        const {
            let profile = Profile::new("helm-chart", "a Helm chart's description", Some(Reader::Kubectl));
            &Profile { ignores_tags: true, types_by_path: true, keys: Keys::Printed, ..profile }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        layout::is_chart_file(candidate.file).then(|| "it is named `Chart.yaml`".into())
    }

    fn expectation(&self, path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        TEXT_FIELDS.iter().any(|field| path.matches(field)).then_some(Expectation::TEXT)
    }

    fn check_file(&self, file: File<'_>, context: &Context) -> Vec<Finding> {
        helm::check_chart_file(file, context)
    }

    fn hover(&self, file: File<'_>, _context: &Context, offset: usize, usual: Option<Hover>) -> Option<Hover> {
        match file.folder() {
            Some(chart) => Some(helm::on_value(file, chart, offset, usual?)),
            None => usual,
        }
    }
}
