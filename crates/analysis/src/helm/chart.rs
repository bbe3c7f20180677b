//! Loads a chart's files. Each is parsed once, and again only when it changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_readers::kubectl_key;

use super::layout::{CHART_FILE, is_manifest};
use super::setting::{Content, Setting};
use super::template::Template;
use crate::model::file::parse_once;
use yamlens_workspace::Lookup;

/// A values file or a Chart.yaml. One that is missing is empty.
pub(super) fn settings(path: &Path, lookup: &Lookup<'_>) -> Arc<Setting> {
    let load = |lookup: &Lookup<'_>| Setting::load(&parse_once(&lookup.read(path).unwrap_or_default()), path);
    Arc::clone(&*super::by_path(lookup, path, load))
}

/// The text that Helm makes of a number or a boolean in Chart.yaml, where nearly every field is a string.
pub(super) fn as_chart_text(setting: &Setting) -> Option<String> {
    kubectl_key(setting.spelling.as_deref()?)
}

/// `.Chart`, from the contents of Chart.yaml.
pub(super) fn metadata(file: &Setting) -> Arc<Setting> {
    let fields = [
        ("Name", "name"),
        ("Version", "version"),
        ("AppVersion", "appVersion"),
        ("APIVersion", "apiVersion"),
        ("Description", "description"),
        ("Home", "home"),
        ("Icon", "icon"),
        ("KubeVersion", "kubeVersion"),
        ("Type", "type"),
        ("Annotations", "annotations"),
        ("Keywords", "keywords"),
    ];
    let unset = || file.holding(Content::Text("".into()));
    let entries = fields.map(|(field, key)| (field.into(), file.get(key).map_or_else(unset, as_text)));
    file.holding(Content::Map(entries.into()))
}

fn as_text(setting: &Arc<Setting>) -> Arc<Setting> {
    setting.holding(match &setting.content {
        Content::Text(_) | Content::Unknown => return setting.clone(),
        Content::Null => Content::Text("".into()),
        Content::Bool(_) | Content::Number(_) => {
            as_chart_text(setting).map_or(Content::Unknown, |text| Content::Text(text.into()))
        }
        Content::List(items) => Content::List(items.iter().map(as_text).collect()),
        Content::Map(entries) => {
            Content::Map(entries.iter().map(|(key, value)| (key.clone(), as_text(value))).collect())
        }
    })
}

/// The folders of the charts that are unpacked under a chart's `charts`.
pub(super) struct Subcharts(pub Vec<PathBuf>);

impl Subcharts {
    pub(super) fn of(chart: &Path, lookup: &Lookup<'_>) -> Arc<Self> {
        super::by_path(lookup, chart, |lookup| {
            let folder = chart.join("charts");
            let files = lookup.list(&folder, true);
            let charts = files.iter().filter(|file| file.ends_with(CHART_FILE)).filter_map(|file| file.parent());
            Self(charts.filter(|chart| chart.parent() == Some(&folder)).map(Path::to_owned).collect())
        })
    }
}

struct Listing(Vec<PathBuf>);

/// The files under one chart's `templates`.
pub(super) struct Templates(Vec<Arc<Template>>);

impl Templates {
    pub(super) fn of(chart: &Path, lookup: &Lookup<'_>) -> Arc<Self> {
        super::by_path(lookup, chart, |lookup| {
            let parse = |path: &PathBuf| {
                super::by_path(lookup, path, |lookup| Template::parse(path, lookup.read(path).unwrap_or_default()))
            };
            // Typing changes a template, but not the listing.
            let paths = super::by_path(lookup, chart, |lookup| Listing(lookup.list(&chart.join("templates"), true)));
            Self(paths.0.iter().map(parse).collect())
        })
    }

    pub(super) fn manifests(&self) -> impl Iterator<Item = &Arc<Template>> {
        self.0
            .iter()
            .filter(|template| template.path.file_name().and_then(|name| name.to_str()).is_some_and(is_manifest))
    }
}

/// The named templates of a chart and its subcharts, which all share one set of names.
#[derive(Default)]
pub(super) struct Library(FxHashMap<String, Arc<Template>>);

impl Library {
    pub(super) fn of(chart: &Path, lookup: &Lookup<'_>) -> Arc<Self> {
        super::by_path(lookup, chart, |lookup| {
            let mut library = Self::default();
            for subchart in Subcharts::of(chart, lookup).0.iter().rev() {
                library.0.extend(Self::of(subchart, lookup).0.clone());
            }
            // As in Helm, the shallower file wins, and then the one that sorts first.
            let templates = Templates::of(chart, lookup);
            let mut defining: Vec<_> = templates.0.iter().filter(|template| !template.definitions.is_empty()).collect();
            defining.sort_by_key(|template| template.path.components().count());
            for template in defining.into_iter().rev() {
                library.0.extend(template.definitions.keys().map(|name| (name.clone(), template.clone())));
            }
            library
        })
    }

    /// The file that defines a name.
    pub(super) fn get(&self, name: &str) -> Option<&Arc<Template>> {
        self.0.get(name)
    }
}
