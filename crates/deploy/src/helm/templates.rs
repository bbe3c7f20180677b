//! A chart's templates. Each is parsed once, and again only when it changes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_consumers::chart::dependencies::SubchartFolders;
use yamlens_consumers::chart::helmignore::is_ignored;
use yamlens_consumers::chart::layout::is_manifest;
use yamlens_gotemplate::Template;
use yamlens_workspace::{Lookup, Query};

/// The files under one chart's `templates`, in the order of their paths.
#[derive(Default)]
pub(super) struct Templates {
    /// Those that Helm makes manifests of.
    pub manifests: Vec<Arc<Template>>,
    /// Helpers and notes.
    pub others: Vec<Arc<Template>>,
    /// Those that hold a `define` or a `block`.
    defining: Vec<Arc<Template>>,
    /// The last part of each path that they have in quotes. Only the proof of a fix asks for these.
    quoted_names: OnceLock<FxHashSet<String>>,
}

fn ends_of_quoted_paths(text: &str) -> impl Iterator<Item = String> {
    let before_quotes = text.split_inclusive('"').filter_map(|part| part.strip_suffix('"'));
    before_quotes
        .filter_map(|part| Some(part.rsplit_once('/')?.1))
        .filter(|name| !name.contains('\n'))
        .map(String::from)
}

impl Templates {
    pub(super) fn of(chart: &Path, lookup: &Lookup<'_>) -> Arc<Self> {
        lookup.get(&TemplatesOf(chart.into()))
    }

    /// Whether a template includes the whole file of this name. Charts put a checksum of one on their pods, so any
    /// change to its output changes another manifest, and restarts those pods.
    pub(super) fn is_included_by_name(&self, name: &str) -> bool {
        let templates = self.manifests.iter().chain(&self.others);
        self.quoted_names
            .get_or_init(|| templates.flat_map(|it| ends_of_quoted_paths(&it.text)).collect())
            .contains(name)
    }
}

/// The named templates of a chart and its subcharts, which all share one set of names.
#[derive(Default)]
pub(super) struct Library(FxHashMap<Arc<str>, Arc<Template>>);

impl Library {
    pub(super) fn of(chart: &Path, lookup: &Lookup<'_>) -> Arc<Self> {
        lookup.get(&LibraryOf(chart.into()))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|name| &**name)
    }

    /// The file that defines a name.
    pub(super) fn get(&self, name: &str) -> Option<&Arc<Template>> {
        self.0.get(name)
    }
}

/// The template in a file, as its chart has it.
pub(super) fn parsed(path: &Path, lookup: &Lookup<'_>) -> Arc<Template> {
    lookup.get(&ParsedTemplate(path.into()))
}

/// Apart from [`TemplatesOf`], since typing changes a template but not the listing.
#[derive(Clone, PartialEq, Eq, Hash)]
struct TemplatePaths(PathBuf);

impl Query for TemplatePaths {
    type Value = Vec<ParsedTemplate>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<ParsedTemplate> {
        let paths = lookup.list(&self.0.join("templates"), true).into_iter();
        paths.filter(|path| !is_ignored(path, &self.0, lookup)).map(ParsedTemplate).collect()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ParsedTemplate(PathBuf);

impl Query for ParsedTemplate {
    type Value = Template;

    fn compute(&self, lookup: &Lookup<'_>) -> Template {
        Template::parse(&self.0, lookup.read(&self.0).unwrap_or_default())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TemplatesOf(PathBuf);

impl Query for TemplatesOf {
    type Value = Templates;

    fn compute(&self, lookup: &Lookup<'_>) -> Templates {
        let mut templates = Templates::default();
        for template in lookup.get_all(&lookup.get(&TemplatePaths(self.0.clone()))) {
            if template.defined_names().next().is_some() {
                templates.defining.push(template.clone());
            }
            if template.path.file_name().and_then(|name| name.to_str()).is_some_and(is_manifest) {
                templates.manifests.push(template);
            } else {
                templates.others.push(template);
            }
        }
        templates
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct LibraryOf(PathBuf);

impl Query for LibraryOf {
    type Value = Library;

    /// As in Helm, the shallower file wins, and then the one that sorts first. So the weakest are added first.
    fn compute(&self, lookup: &Lookup<'_>) -> Library {
        let mut names = FxHashMap::default();
        for subchart in lookup.get(&SubchartFolders(self.0.clone())).iter().rev() {
            names.extend(Library::of(subchart, lookup).0.clone());
        }
        let mut defining = Templates::of(&self.0, lookup).defining.clone();
        defining.sort_by_key(|template| template.path.components().count());
        for template in defining.iter().rev() {
            names.extend(template.defined_names().map(|name| (name.into(), template.clone())));
        }
        Library(names)
    }
}
