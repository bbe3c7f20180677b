//! Chart.yaml. Helm reads it as kubectl would, and turns numbers and booleans into the strings that it wants.

use yamlens_model::expectation::Expectation;
use yamlens_model::path::Path;
use yamlens_readers::Reader;
use yamlens_schema::Accepts;

use crate::candidate::Candidate;
use crate::chart::layout;
use crate::{ChartPart, Consumer, Keys, Profile, RepeatedKey};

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
            &Profile {
                chart_part: Some(ChartPart::Description),
                ignores_tags: true,
                types_by_path: true,
                keys: Keys::Printed,
                reader_name: Some("Helm"),
                repeated_key: Some(RepeatedKey::LastWins("Helm")),
                ..profile
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        layout::is_chart_file(candidate.file).then(|| "it is named `Chart.yaml`".into())
    }

    fn expectation(&self, path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        TEXT_FIELDS.iter().any(|field| path.matches(field)).then_some(Expectation::TEXT)
    }
}
