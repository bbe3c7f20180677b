//! Renders a release as `helm template` does. The entry point is [`render`].
//!
//! ```text
//! Release → subcharts (which are switched on) → coalescing (their values) → engine (text) → manifests (objects)
//! ```

mod builtins;
mod coalescing;
mod engine;
mod files;
mod host;
mod manifests;
mod objects;
mod origins;
mod subcharts;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_consumers::chart::values;
use yamlens_gotemplate::semver::{Constraint, Version};
use yamlens_model::value::{Content, FileRange, Reason, Value};
use yamlens_schema::KubernetesRelease;
use yamlens_workspace::{FileId, Lookup};

use self::subcharts::Chart;
use crate::rendered::{Cause, Failure, Gap, HelmFailure, Rendered};

/// The name that `helm template` gives a release.
pub const DEFAULT_RELEASE_NAME: &str = "release-name";

/// A chart, with all that it is installed with.
#[derive(Clone, Debug, PartialEq)]
pub struct Release {
    /// A folder or a `.tgz` file.
    pub chart: PathBuf,
    pub name: String,
    pub namespace: String,
    /// Without one, only what is the same in all current releases of Kubernetes is known.
    pub kubernetes_version: Option<KubernetesRelease>,
    /// What `.Capabilities.APIVersions` has besides Helm's own list.
    pub api_versions: Vec<String>,
    /// It is installed in a cluster, which may have APIs that `helm template` does not assume.
    pub is_on_cluster: bool,
    /// Each layer overrides those before it. A layer, or a part of one, may be unknown.
    pub values: Vec<Arc<Value>>,
    pub includes_crds: bool,
    pub includes_hooks: bool,
    pub includes_tests: bool,
    /// The values need not meet `values.schema.json`.
    pub skips_schema: bool,
}

impl Release {
    /// What `helm template CHART` assumes.
    pub fn new(chart: impl Into<PathBuf>) -> Self {
        Self {
            chart: chart.into(),
            name: DEFAULT_RELEASE_NAME.into(),
            namespace: "default".into(),
            kubernetes_version: None,
            api_versions: Vec::new(),
            is_on_cluster: false,
            values: Vec::new(),
            includes_crds: false,
            includes_hooks: true,
            includes_tests: true,
            skips_schema: false,
        }
    }

    /// The known layers as one.
    fn given_values(&self) -> Arc<Value> {
        let mappings = self.values.iter().filter(|layer| layer.entries().is_some());
        let empty = values::empty(&self.chart.join(CHART_FILE));
        mappings.fold(empty, |earlier, later| coalescing::layered(&earlier, later))
    }
}

pub fn render(release: &Release, lookup: &Lookup<'_>) -> Rendered {
    let mut rendered = Rendered::default();
    let chart_file = release.chart.join(CHART_FILE);
    if !lookup.exists(&chart_file) {
        let at = FileRange { file: FileId::new(&chart_file), span: 0..0 };
        let subject = format!("the chart `{}`", release.chart.file_name().unwrap_or_default().display());
        rendered.gaps.push(Gap { at, subject, reason: Reason::Missing });
        return rendered;
    }
    let given = release.given_values();
    let chart = Chart::load(&release.chart, &given, &mut rendered, lookup);
    let is_chart_whole = rendered.gaps.is_empty();
    rendered.failures.extend(refusal(&chart.description, release));
    let values = coalescing::final_values(&chart, &given, &mut rendered.failures);
    engine::run(release, &chart, &values, &mut rendered, lookup);

    if !is_chart_whole {
        // What is not at hand may define the missing template, or bring the missing value.
        rendered
            .failures
            .retain(|failure| !matches!(&failure.cause, Cause::Helm(it) if it.is_about_something_missing()));
    }
    for layer in &release.values {
        if let Content::Unknown(reason) = layer.content {
            rendered.gaps.push(Gap { at: layer.origin.range(), subject: "a source of values".into(), reason });
            rendered.objects.iter_mut().for_each(|object| object.doubt = Some(reason));
            rendered.failures.retain(|failure| !matches!(&failure.cause, Cause::Helm(it) if it.depends_on_values()));
        }
    }
    rendered
}

/// The values that one chart of a release gets.
pub struct ChartValues {
    pub folder: Arc<Path>,
    /// The keys under which they stand in the values of the top chart.
    pub keys: Vec<Arc<str>>,
    /// The given values over the defaults.
    pub values: Arc<Value>,
}

/// For the top chart, and then for each subchart that is switched on.
pub(crate) fn values_by_chart(release: &Release, lookup: &Lookup<'_>) -> Vec<ChartValues> {
    let given = release.given_values();
    let top = Chart::load(&release.chart, &given, &mut Rendered::default(), lookup);
    let mut pending = vec![(&top, Vec::new(), coalescing::final_values(&top, &given, &mut Vec::new()))];
    let mut all = Vec::new();
    while let Some((chart, keys, values)) = pending.pop() {
        for subchart in &chart.subcharts {
            let inner_keys = [&keys[..], std::slice::from_ref(&subchart.name)].concat();
            pending.extend(values.get(&subchart.name).map(|inner| (subchart, inner_keys, inner.clone())));
        }
        all.push(ChartValues { folder: chart.folder.clone(), keys, values });
    }
    all
}

/// Why Helm refuses a chart for its Chart.yaml alone.
fn refusal(description: &Value, release: &Release) -> Option<Failure> {
    if let Some(field) = ["name", "version"].into_iter().find(|field| description.at(field).is_none()) {
        return Some(HelmFailure::MissingChartField(field).at(description.origin.range()));
    }
    if let Some(kind) = description.at("type").filter(|kind| kind.text() == Some("library")) {
        return Some(HelmFailure::LibraryChart.at(kind.origin.range()));
    }
    let (range, cluster) = (description.at("kubeVersion")?, release.kubernetes_version?);
    let constraint = Constraint::parse(range.text()?)?;
    // The cluster may be at any patch of its release.
    let allows =
        |patch: u32| Version::parse(&format!("1.{}.{patch}", cluster.minor)).is_none_or(|it| constraint.allows(&it));
    (!(0..100).any(allows)).then(|| HelmFailure::KubernetesVersion(cluster).at(range.origin.range()))
}
