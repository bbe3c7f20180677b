//! The releases that other tools' files declare: which chart each installs, and with which values.

use std::path::{Path, PathBuf};

use yamlens_readers::Reader;
use yamlens_syntax::{Kind, Node, Source, Style};
use yamlens_workspace::{Lookup, joined};

use super::layout::is_chart;

/// A manifest has few keys at its top, and each keystroke looks through them again.
const KIND_WITHIN: usize = 16;

pub(super) const KUSTOMIZATION_FILES: [&str; 2] = ["kustomization.yaml", "kustomization.yml"];

pub struct Declaration<'a> {
    /// `None` if the chart is not in the repository.
    pub chart: Option<PathBuf>,
    /// Each overrides those before it.
    pub layers: Vec<Layer<'a>>,
    /// What loads the inline values before Helm gets them. `None` leaves that to the document's consumer.
    pub reader: Option<Reader>,
}

pub enum Layer<'a> {
    File(PathBuf),
    Mapping(Node<'a>),
    /// A values file in a literal block.
    Block(Node<'a>),
    /// An item with `name` and `value`, which the tool hands to `--set`, or to `--set-string` if it is text.
    Parameter {
        item: Node<'a>,
        is_text: bool,
    },
}

/// Whether a file declares releases, going by its name.
pub fn is_declaring_file(name: &str) -> bool {
    name.starts_with("helmfile") || KUSTOMIZATION_FILES.contains(&name)
}

/// The releases in the file at `path`.
pub fn declared_in<'a>(source: &'a Source, path: &Path, lookup: &Lookup<'_>) -> Vec<Declaration<'a>> {
    let Some(folder) = path.parent().filter(|_| source.refusal().is_none()) else { return Vec::new() };
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_helmfile = name.starts_with("helmfile") || folder.ends_with("helmfile.d");
    let site = Site { folder, lookup };
    let mut declarations = Vec::new();
    for root in source.roots() {
        let is_of = |group: &str| root.get_text("apiVersion").is_some_and(|version| version.starts_with(group));
        match root.get_within(KIND_WITHIN, "kind").map(Node::text).as_deref() {
            Some("HelmRelease") if is_of("helm.toolkit.fluxcd.io/") => declarations.push(site.flux(root)),
            Some("Application") if is_of("argoproj.io/") => declarations.extend(site.argo(root)),
            Some("ApplicationSet") if is_of("argoproj.io/") => {
                declarations.extend(at(root, "spec/template").into_iter().flat_map(|template| site.argo(template)));
            }
            _ if is_helmfile => declarations.extend(items(root, "releases").map(|release| site.helmfile(release))),
            _ if KUSTOMIZATION_FILES.contains(&name) => {
                declarations.extend(items(root, "helmCharts").map(|entry| site.kustomize(entry, root)));
            }
            _ => {}
        }
    }
    declarations
}

/// Where a declaration stands.
struct Site<'a> {
    folder: &'a Path,
    lookup: &'a Lookup<'a>,
}

impl Site<'_> {
    fn flux<'n>(&self, release: Node<'n>) -> Declaration<'n> {
        let is_from_git = |spec: &Node<'_>| text(*spec, "sourceRef/kind").is_some_and(|kind| kind == "GitRepository");
        let spec = at(release, "spec/chart/spec").filter(is_from_git);
        let chart = spec.and_then(|spec| self.in_repository(&text(spec, "chart")?));
        let names = spec.into_iter().flat_map(|spec| texts(spec, "valuesFiles"));
        let mut layers: Vec<_> = names.filter_map(|name| self.in_repository(&name)).map(Layer::File).collect();
        layers.extend(mapping(release, "spec/values"));
        // Flux applies a manifest through Kustomize, even where no kustomization lists it.
        self.declaration(chart, layers, Some(Reader::GoYamlV3))
    }

    fn argo<'n>(&self, application: Node<'n>) -> Vec<Declaration<'n>> {
        let sources = at(application, "spec/source").into_iter().chain(items(application, "spec/sources"));
        sources.filter(|source| source.get("helm").is_some()).map(|source| self.argo_source(source)).collect()
    }

    fn argo_source<'n>(&self, source: Node<'n>) -> Declaration<'n> {
        let chart = text(source, "path").and_then(|path| self.in_repository(&path));
        let file = |name: String| match name.split_once('/') {
            // `$values/` stands for the top of another of the application's sources.
            Some((top, rest)) if top.starts_with('$') => self.in_repository(rest),
            Some(("", rest)) => chart.as_ref().and(self.in_repository(rest)),
            _ => Some(joined(chart.as_ref()?, name)),
        };
        let mut layers: Vec<_> = texts(source, "helm/valueFiles").filter_map(file).map(Layer::File).collect();
        let block = at(source, "helm/values").filter(|values| values.kind() == Kind::Scalar(Style::Literal));
        layers.extend(mapping(source, "helm/valuesObject").or(block.map(Layer::Block)));
        layers.extend(items(source, "helm/parameters").map(|item| {
            let is_text = text(item, "forceString").is_some_and(|forced| !forced.eq_ignore_ascii_case("false"));
            Layer::Parameter { item, is_text }
        }));
        self.declaration(chart, layers, None)
    }

    fn helmfile<'n>(&self, release: Node<'n>) -> Declaration<'n> {
        let layer = |entry: Node<'n>| match entry.kind() {
            Kind::Mapping => Some(Layer::Mapping(entry)),
            _ => Some(Layer::File(joined(self.folder, text(entry, "")?))),
        };
        let mut layers: Vec<_> = items(release, "values").filter_map(layer).collect();
        layers.extend(items(release, "set").map(|item| Layer::Parameter { item, is_text: false }));
        layers.extend(items(release, "setString").map(|item| Layer::Parameter { item, is_text: true }));
        let chart = text(release, "chart").map(|chart| joined(self.folder, chart));
        self.declaration(chart, layers, Some(Reader::GoYamlV3))
    }

    fn kustomize<'n>(&self, entry: Node<'n>, kustomization: Node<'n>) -> Declaration<'n> {
        let home = joined(self.folder, text(kustomization, "helmGlobals/chartHome").unwrap_or("charts".into()));
        let chart = text(entry, "name").map(|name| match text(entry, "repo").and(text(entry, "version")) {
            Some(version) => joined(&home, format!("{name}-{version}/{name}")),
            None => joined(&home, name),
        });
        let file = |name: String| Layer::File(joined(self.folder, name));
        let mut layers: Vec<_> = text(entry, "valuesFile").map(file).into_iter().collect();
        layers.extend(mapping(entry, "valuesInline"));
        match text(entry, "valuesMerge").as_deref() {
            Some("merge") => layers.reverse(),
            Some("replace") => layers.retain(|layer| matches!(layer, Layer::Mapping(_))),
            _ => {}
        }
        layers.extend(texts(entry, "additionalValuesFiles").map(file));
        self.declaration(chart, layers, None)
    }

    fn declaration<'n>(
        &self,
        chart: Option<PathBuf>,
        layers: Vec<Layer<'n>>,
        reader: Option<Reader>,
    ) -> Declaration<'n> {
        Declaration { chart: chart.filter(|chart| is_chart(chart, self.lookup)), layers, reader }
    }

    /// What is at a path that counts from the top of the repository. The workspace may hold several checkouts, so
    /// failing its top, it is the nearest folder that has the path.
    fn in_repository(&self, relative: &str) -> Option<PathBuf> {
        let top = self.lookup.workspace_of(self.folder);
        let top = top.as_deref();
        let is_inside = |folder: &&Path| top.is_none_or(|top| folder.starts_with(top));
        let names_something = relative.contains(char::is_alphanumeric);
        let nearer = self.folder.ancestors().take_while(is_inside).filter(|_| names_something);
        let mut paths = top.into_iter().chain(nearer).map(|folder| joined(folder, relative.trim_start_matches('/')));
        paths.find(|path| self.lookup.exists(path))
    }
}

/// The node at keys that are joined by `/`.
fn at<'a>(node: Node<'a>, keys: &str) -> Option<Node<'a>> {
    keys.split_terminator('/').try_fold(node, |mapping, key| mapping.get(key)?.resolved())
}

/// A scalar's text, unless another tool is yet to fill a part of it in.
fn text(node: Node<'_>, keys: &str) -> Option<String> {
    let scalar = at(node, keys).filter(|scalar| matches!(scalar.kind(), Kind::Scalar(_)) && !scalar.is_opaque())?;
    Some(scalar.text().into_owned()).filter(|text| !text.is_empty() && !text.contains("{{"))
}

fn items<'a>(node: Node<'a>, keys: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let list = at(node, keys).filter(|list| list.kind() == Kind::Sequence);
    list.into_iter().flat_map(Node::children).filter_map(|item| item.value.resolved())
}

fn texts<'a>(node: Node<'a>, keys: &str) -> impl Iterator<Item = String> + use<'a> {
    items(node, keys).filter_map(|item| text(item, ""))
}

fn mapping<'a>(node: Node<'a>, keys: &str) -> Option<Layer<'a>> {
    at(node, keys).filter(|values| values.kind() == Kind::Mapping).map(Layer::Mapping)
}
