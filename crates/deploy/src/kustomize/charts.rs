//! The releases of a kustomization's `helmCharts`.

use std::sync::Arc;

use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_model::value::{Reason, Value};
use yamlens_workspace::{FileId, Lookup, RemoteChart, joined};

use super::builder::Builder;
use super::fields::Fields;
use super::is_remote;
use super::resources::{Resource, Source};
use crate::edit;
use crate::release::{Chart, Installer, Release, known_text};

impl Builder<'_> {
    pub(super) fn add_chart(
        &mut self,
        entry: &Arc<Value>,
        globals: Option<&Arc<Value>>,
        namespace: Option<&Arc<Value>>,
    ) {
        let mut rendered = release(entry, globals, namespace, self.folder, self.lookup).render(self.lookup);
        self.state.is_open |= rendered.is_partial();
        for object in std::mem::take(&mut rendered.objects) {
            self.add(Resource { doubt: object.doubt, source: Source::Chart, ..Resource::new(object.value) }, entry);
        }
        self.state.notes.extend(&rendered);
    }
}

/// Those of the kustomization in a file.
pub(crate) fn releases_in(file: FileId, lookup: &Lookup<'_>) -> Vec<Release> {
    let documents = super::documents(file, lookup);
    let Some((kustomization, folder)) = documents.values.first().zip(file.parent()) else { return Vec::new() };
    let (globals, namespace) = (kustomization.field("helmGlobals"), kustomization.field("namespace"));
    let entries = kustomization.list_field("helmCharts").iter();
    entries.map(|entry| release(entry, globals, namespace, FileId::new(folder), lookup)).collect()
}

/// `globals`, `namespace` and `folder` are those of the kustomization.
fn release(
    entry: &Arc<Value>,
    globals: Option<&Arc<Value>>,
    namespace: Option<&Arc<Value>>,
    folder: FileId,
    lookup: &Lookup<'_>,
) -> Release {
    let named_at = entry.field("name").unwrap_or(entry).origin.range();
    let home = globals.and_then(|globals| globals.field("chartHome")?.text());
    let chart = chart(entry, FileId::new(&joined(&folder, home.unwrap_or("charts"))), lookup);
    let mut release = Release::new(Installer::Kustomize, chart, named_at);
    release.set_name(entry.field("releaseName").or(entry.field("nameTemplate")));
    release.set_namespace(entry.field("namespace").or(namespace));
    release.includes_crds = entry.flag("includeCRDs");
    release.includes_hooks = !entry.flag("skipHooks");
    release.includes_tests = release.includes_hooks && !entry.flag("skipTests");
    release.kubernetes_version = entry.field("kubeVersion").and_then(|version| version.text()).map(String::from);
    release.api_versions =
        entry.list_field("apiVersions").iter().filter_map(|it| it.text().map(String::from)).collect();

    let add_file = |release: &mut Release, name: &Value| match known_text(name) {
        Some(path) if is_remote(path) => release.add_unknown(name, "the values file", Reason::Remote),
        Some(path) => match FileId::new(&joined(&folder, path)) {
            file if lookup.exists(&file) => release.add_file(file, lookup),
            file => release.add_missing_file(name, file),
        },
        None => release.add_unknown(name, "the values file", Reason::Placeholder),
    };
    // Without `valuesFile`, the inline values are merged with the chart's own file.
    let add_main_file = |release: &mut Release| match (entry.field("valuesFile"), release.chart.folder()) {
        (Some(name), _) => add_file(release, name),
        (None, Some(chart)) if entry.text_field("valuesMerge") == "merge" => {
            release.add_file(FileId::new(&chart.join("values.yaml")), lookup);
        }
        (None, _) => {}
    };
    match (entry.field("valuesInline").filter(|inline| !edit::is_empty(inline)), entry.text_field("valuesMerge")) {
        (None, _) => add_main_file(&mut release),
        (Some(inline), "replace") => release.add_mapping(&as_read(inline, lookup)),
        (Some(inline), "merge") => {
            release.add_mapping(&as_read(inline, lookup));
            add_main_file(&mut release);
        }
        (Some(inline), _) => {
            add_main_file(&mut release);
            release.add_mapping(&as_read(inline, lookup));
        }
    }
    for name in entry.list_field("additionalValuesFiles") {
        add_file(&mut release, name);
    }
    release
}

/// Kustomize reads its own file as kubectl would, so that a bare `yes` in it is a boolean.
fn as_read(inline: &Arc<Value>, lookup: &Lookup<'_>) -> Arc<Value> {
    let documents = super::documents::in_file(inline.origin.file, super::documents::Parser::Json, lookup);
    let mut all = documents.values.iter().flat_map(|document| document.descendants());
    all.find(|value| value.origin.key.is_some() && value.origin.key == inline.origin.key).unwrap_or(inline).clone()
}

/// Kustomize downloads a chart only if its home does not have it.
fn chart(entry: &Value, home: FileId, lookup: &Lookup<'_>) -> Chart {
    let text = |key: &str| entry.field(key).map_or(Some(""), |value| known_text(value));
    let (Some(name), Some(repository), Some(version)) = (text("name"), text("repo"), text("version")) else {
        return Chart::Unknown(Reason::Placeholder);
    };
    let is_pinned = !repository.is_empty() && !version.is_empty();
    let folder = joined(&home, if is_pinned { format!("{name}-{version}/{name}") } else { name.to_owned() });
    if lookup.exists(&folder.join(CHART_FILE)) {
        return Chart::Local(FileId::new(&folder));
    }
    if repository.is_empty() {
        return Chart::Unknown(Reason::Missing);
    }
    Chart::remote(Ok(RemoteChart::in_repository(repository, name, version)), entry.origin.file, lookup)
}
