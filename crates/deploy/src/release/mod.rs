//! A Helm release, whichever tool declares it: its chart, and all its values in that tool's order.
//!
//! Flux (`flux::HelmRelease`), Argo CD, helmfile and Kustomize's `helmCharts` each put a [`Release`] together with the
//! methods in `layers`. [`Release::render`] then gives its objects. `graph::releases` lists those of a deployment.

mod chart;
mod layers;
mod rendering;

use std::sync::Arc;

use yamlens_consumers::chart::values::overridden;
use yamlens_model::usage::Role;
use yamlens_model::value::{Content, FileRange, Reason, Step, Value};
use yamlens_workspace::Lookup;

use crate::edit;
use crate::input::Input;
pub use crate::rendered::Installer;
use crate::rendered::Rendered;
pub use chart::Chart;
pub(crate) use layers::Setting;
pub use layers::{Layer, Written};

/// The revisions that are taken to be what the workspace has.
pub(crate) const MAIN_BRANCHES: [&str; 4] = ["", "HEAD", "main", "master"];

#[derive(Clone, Debug, PartialEq)]
pub struct Release {
    pub installer: Installer,
    pub chart: Chart,
    /// The chart is the workspace's, but the release takes it from a tag or another branch, which may differ.
    pub has_other_revision: bool,
    /// Where the chart is named.
    pub named_at: FileRange,
    /// Each is `None` if it is not known.
    pub name: Option<String>,
    pub namespace: Option<String>,
    /// Each overrides those before it.
    pub layers: Vec<Layer>,
    /// The layers take the place of the chart's `values.yaml`.
    pub replaces_defaults: bool,
    pub includes_crds: bool,
    pub includes_hooks: bool,
    pub includes_tests: bool,
    pub skips_schema: bool,
    pub kubernetes_version: Option<String>,
    pub api_versions: Vec<String>,
    /// The gaps and failures that come before the rendering.
    pub notes: Rendered,
}

impl Release {
    /// With Helm's own defaults.
    pub(crate) fn new(installer: Installer, chart: Chart, named_at: FileRange) -> Self {
        Self {
            installer,
            chart,
            has_other_revision: false,
            named_at,
            name: Some(crate::helm::DEFAULT_RELEASE_NAME.into()),
            namespace: Some("default".into()),
            layers: Vec::new(),
            replaces_defaults: false,
            includes_crds: false,
            includes_hooks: true,
            includes_tests: true,
            skips_schema: false,
            kubernetes_version: None,
            api_versions: Vec::new(),
            notes: Rendered::default(),
        }
    }

    /// The values that a patch gives to a HelmRelease which is not at hand. `None` for any other patch.
    pub fn of_patch(patch: &Value) -> Option<Self> {
        let values = patch.at("spec/values").filter(|_| patch.text_at("kind") == Some("HelmRelease"))?;
        let mut release = Self::new(Installer::Flux, Chart::Unknown(Reason::Remote), values.origin.key_range());
        release.add_mapping(values);
        Some(release)
    }

    pub(crate) fn set_name(&mut self, name: Option<&Arc<Value>>) {
        if let Some(name) = name {
            self.name = known_text(name).map(String::from);
        }
    }

    pub(crate) fn set_namespace(&mut self, namespace: Option<&Arc<Value>>) {
        if let Some(namespace) = namespace {
            self.namespace = known_text(namespace).map(String::from);
        }
    }

    /// The layers that are known, as one mapping in which numbers are spelt as the user wrote them. `None` if there is
    /// no such layer.
    pub fn known_values(&self) -> Option<Arc<Value>> {
        let values = merged(self.layers.iter().filter(|layer| layer.values.entries().is_some()))?;
        let mut first_spelling = |scalar: &Arc<Value>| {
            let spellings =
                scalar.origin.steps().filter_map(|step| if let Step::Respelt(old) = step { Some(old) } else { None });
            let first = spellings.last().filter(|_| matches!(scalar.content, Content::Number(_)))?;
            Some(Arc::new(Value { spelling: Some((**first).into()), ..Value::clone(scalar) }))
        };
        Some(edit::map_scalars(&values, &mut first_spelling).unwrap_or(values))
    }

    /// Whether what is deployed may have another chart, or other values from a layer that is not known.
    pub fn is_in_doubt(&self) -> bool {
        self.has_other_revision || self.has_unknown_layer()
    }

    pub fn has_unknown_layer(&self) -> bool {
        self.layers.iter().any(|layer| edit::reason(&layer.values).is_some())
    }

    /// Its values files, the other files that its values are written in, and the files of a chart in the workspace.
    pub(crate) fn inputs(&self, lookup: &Lookup<'_>) -> Vec<Input> {
        let mut inputs = self.chart.inputs(lookup);
        let role = Role::Values { chart: self.chart.folder(), skips_schema: self.skips_schema };
        for layer in &self.layers {
            inputs.push(match layer.written {
                Written::File(file) => Input { file, role },
                _ => Input { file: layer.values.origin.file, role: Role::Declaration },
            });
        }
        inputs
    }

    /// Whether a fetched chart may make declarations that lead back here. Those need their source from the values.
    pub(crate) fn may_declare_deployments(&self) -> bool {
        let names_source = |value: &Arc<Value>| value.get("repoURL").or(value.get("sourceRef")).is_some();
        self.chart.folder().is_some() && self.layers.iter().any(|layer| layer.values.descendants().any(names_source))
    }
}

/// A scalar's text, unless a part of it is yet to be filled in.
pub(crate) fn known_text(value: &Value) -> Option<&str> {
    value.text().filter(|text| !text.contains("{{") && !text.contains("${"))
}

fn merged<'a>(layers: impl Iterator<Item = &'a Layer>) -> Option<Arc<Value>> {
    layers.map(|layer| layer.values.clone()).reduce(|earlier, later| overridden(&earlier, &later))
}
