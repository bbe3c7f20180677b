//! The paths that kustomizations, Flux, Argo CD and GitLab's `include` name: [`in_source`] and [`in_workspace`].
//!
//! Navigation follows them, completion goes on with them, and `moves` keeps them right when files are moved.

pub(crate) mod gitlab;
pub(crate) mod moves;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_deploy::graph::{self, Deployment};
use yamlens_deploy::index::{self, Location, SourcePath};
use yamlens_deploy::kustomize::{self, Role};
use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::file::parse_once;
use yamlens_model::value::{FileRange, KeyNames, Loader, Value};
use yamlens_readers::Reader;
use yamlens_syntax::{Node, Source};
use yamlens_workspace::{FileId, Lookup, Query, joined};

use crate::symbols::MAX_OBJECT_KEYS;

#[derive(Clone)]
pub(crate) struct NamedPath {
    /// The scalar, with its quotes.
    pub at: FileRange,
    /// What stands before the path in that scalar: a generator's `key=`, or `$values/`.
    pub prefix: String,
    pub written: String,
    /// The folder that it counts from.
    pub from: PathBuf,
    pub start: Start,
    pub takes: Takes,
    /// `false` in a source that is not shown to be this repository.
    pub is_here: bool,
}

/// What the folder is that a path counts from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    /// That of the file with the path.
    OwnFolder,
    /// The top of a repository, which the path cannot leave.
    Top,
    /// The one that a declaration builds.
    Built,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Takes {
    Folder,
    YamlFile,
    YamlFileOrFolder,
    AnyFile,
    /// One of a generator's `files`, whose name is its key unless another is given.
    KeyedFile,
}

impl NamedPath {
    fn new(scalar: &Value, from: &Path, start: Start, takes: Takes) -> Option<Self> {
        let (at, written) = (scalar.origin.range(), scalar.text()?.to_owned());
        Some(Self { at, prefix: String::new(), written, from: from.into(), start, takes, is_here: true })
    }

    fn after(mut self, separator: char) -> Self {
        let length = self.written.find(separator).map_or(0, |at| at + 1);
        self.prefix = self.written.drain(..length).collect();
        self
    }

    pub(crate) fn path(&self) -> PathBuf {
        joined(&self.from, if self.start == Start::Top { self.written.trim_start_matches('/') } else { &self.written })
    }
}

/// The paths in a text, which may be half-typed.
pub(crate) fn in_source(source: &Source, file: FileId, lookup: &Lookup<'_>) -> Vec<NamedPath> {
    let is_kustomization = KUSTOMIZATION_NAMES.iter().any(|name| file.ends_with(name));
    let is_pipeline = gitlab::is_in_pipeline(file, lookup);
    let mut loader = Loader::new(file, Reader::GoYamlV3, KeyNames::AsWritten);
    let mut found = Vec::new();
    for root in source.roots() {
        let version = root.get_within(MAX_OBJECT_KEYS, "apiVersion").map(Node::text).unwrap_or_default();
        if version.contains(".toolkit.fluxcd.io/") || version.starts_with("argoproj.io/") {
            found.extend(in_declaration(&loader.load(root), lookup));
        } else if is_kustomization || version.starts_with("kustomize.config.k8s.io/") {
            found.extend(in_kustomization(&loader.load(root), file));
        } else if is_pipeline {
            found.extend(gitlab::includes(&loader.load(root), file, lookup));
        }
    }
    found
}

/// Those that lead into the workspace that holds a path, in the order of their files.
pub(crate) fn in_workspace(path: &Path, lookup: &Lookup<'_>) -> Vec<NamedPath> {
    let folder = path.parent().unwrap_or(path);
    let Some(workspace) = index::workspace_of(folder, lookup) else { return Vec::new() };
    let index = index::index(workspace, lookup);
    let naming = index.files.iter().filter(|(_, summary)| summary.listed.is_some() || summary.has_declaration);
    let files = naming.map(|(file, _)| *file).chain(gitlab::pipeline(FileId::new(path), lookup));
    let queries: Vec<PathsIn> = files.map(PathsIn).collect();
    let mut found: Vec<NamedPath> = lookup.get_all(&queries).iter().flat_map(|paths| paths.iter().cloned()).collect();
    // A patch may have given a declaration its path.
    for deployment in &graph::graph(folder, lookup).deployments {
        if let Deployment::Declared(declaration) = deployment
            && let Some(object) = graph::declaring_object(declaration, lookup)
        {
            found.extend(in_declaration(&object.value, lookup));
        }
    }
    let mut seen = FxHashSet::default();
    found.retain(|named| named.is_here && seen.insert(named.at.clone()));
    found.sort_by_key(|named| (named.at.file, named.at.span.start));
    found
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct PathsIn(FileId);

impl Query for PathsIn {
    type Value = Vec<NamedPath>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<NamedPath> {
        in_source(&parse_once(&lookup.read(&self.0).unwrap_or_default()), self.0, lookup)
    }
}

fn in_kustomization(kustomization: &Arc<Value>, file: FileId) -> Vec<NamedPath> {
    let folder = FileId::new(file.parent().unwrap_or(&file));
    let generators = ["configMapGenerator", "secretGenerator"].iter().flat_map(|list| kustomization.items_at(list));
    let keyed: Vec<FileRange> = generators.flat_map(|it| it.items_at("files")).map(|it| it.origin.range()).collect();
    let named = |listed: kustomize::Listed| {
        let scalar = kustomization.descendants().find(|it| it.origin.range() == listed.at && it.text().is_some())?;
        let takes = match listed.role {
            Role::Resource | Role::Config => Takes::YamlFileOrFolder,
            Role::Component => Takes::Folder,
            Role::Patch | Role::Values => Takes::YamlFile,
            Role::Data if keyed.contains(&listed.at) => Takes::KeyedFile,
            Role::Data => Takes::AnyFile,
        };
        let named = NamedPath::new(scalar, &folder, Start::OwnFolder, takes)?;
        Some(if takes == Takes::KeyedFile { named.after('=') } else { named })
    };
    kustomize::listed(kustomization, folder).into_iter().filter_map(named).collect()
}

fn in_declaration(object: &Value, lookup: &Lookup<'_>) -> Vec<NamedPath> {
    let (Some(spec), true) = (object.at("spec"), index::is_declaration(object)) else { return Vec::new() };
    let in_flux = |holder: &Value, key: &str| {
        let source = |path: &str| match holder.at("sourceRef") {
            Some(source) => SourcePath::in_flux_source(source, path),
            None => Some(SourcePath::in_repository("", path)),
        };
        let scalar = holder.at(key)?;
        located(NamedPath::new(scalar, Path::new(""), Start::Top, Takes::Folder)?, source, lookup)
    };
    let in_argo = |source: &Value, named: Option<NamedPath>| {
        located(named?, |path| Some(SourcePath::in_repository(source.text_at("repoURL")?, path)), lookup)
    };
    let below = |built: &NamedPath, scalars: &[Arc<Value>], takes: Takes| {
        let paths = scalars.iter().filter_map(|it| NamedPath::new(it, &built.path(), Start::Built, takes));
        let local = paths.filter(|it| !it.written.starts_with(['$', '/']) && !kustomize::is_remote(&it.written));
        local.map(|it| NamedPath { is_here: built.is_here, ..it }).collect::<Vec<_>>()
    };

    let mut found = Vec::new();
    if let Some(built) = in_flux(spec, "path") {
        found.extend(below(&built, spec.items_at("components"), Takes::Folder));
        found.push(built);
    }
    let chart = spec.at("chart/spec").filter(|chart| chart.text_at("sourceRef/kind") == Some("GitRepository"));
    found.extend(chart.and_then(|chart| in_flux(chart, "chart")));

    let application = spec.at("template/spec").unwrap_or(spec);
    let sources: Vec<_> = application.at("source").into_iter().chain(application.items_at("sources")).collect();
    for source in &sources {
        let path = source.at("path").and_then(|path| NamedPath::new(path, Path::new(""), Start::Top, Takes::Folder));
        if let Some(built) = in_argo(source, path) {
            found.extend(below(&built, source.items_at("kustomize/components"), Takes::Folder));
            found.extend(below(&built, source.items_at("helm/valueFiles"), Takes::YamlFile));
            found.push(built);
        }
        for file in source.items_at("helm/valueFiles") {
            let name = file.text().and_then(|text| text.strip_prefix('$')?.split('/').next());
            let named = NamedPath::new(file, Path::new(""), Start::Top, Takes::YamlFile).map(|it| it.after('/'));
            let holder = sources.iter().find(|source| name.is_some() && source.text_at("ref") == name);
            found.extend(holder.and_then(|holder| in_argo(holder, named)));
        }
    }
    found
}

/// Gives a path within a source the folder that it counts from.
fn located(named: NamedPath, source: impl Fn(&str) -> Option<SourcePath>, lookup: &Lookup<'_>) -> Option<NamedPath> {
    if named.written.contains(['$', '{', '*']) {
        return None;
    }
    let (top, is_here) = match source(&named.written)?.locate(named.at.file, lookup) {
        Location::Here { top, .. } | Location::Missing { top, .. } => (top, true),
        Location::Elsewhere => (index::workspace_of(named.at.file.parent()?, lookup)?, false),
    };
    Some(NamedPath { from: top.to_path_buf(), is_here, ..named })
}
