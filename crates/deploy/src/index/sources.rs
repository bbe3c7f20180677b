//! Tells which of the Git sources of Flux and Argo CD are this workspace, and where their top is.
//!
//! Git's own remotes are not consulted, so the answer is the same in an archive, a fork and a mirror.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_model::value::Value;
use yamlens_workspace::{FileId, Lookup, Query, joined};

use super::index;

/// A path within a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourcePath {
    /// The kind and name of a Flux source, or the URL of a repository without its scheme and ending.
    pub source: Arc<str>,
    /// With no `./` before it and no `/` after it. Of a template, this is the folders before the first placeholder.
    pub path: Arc<str>,
}

/// What a path within a source is to this workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// `top` is the folder that the source's paths start from.
    Here {
        top: FileId,
        path: FileId,
    },
    /// The source's other paths are here, but this one is not.
    Missing {
        top: FileId,
        path: FileId,
    },
    Elsewhere,
}

impl SourcePath {
    pub fn in_flux_source(source_ref: &Value, path: &str) -> Option<Self> {
        Some(Self::new(&format!("{}/{}", source_ref.text_at("kind")?, source_ref.text_at("name")?), path))
    }

    pub fn in_repository(url: &str, path: &str) -> Self {
        Self::new(&repository_name(url), path)
    }

    fn new(source: &str, path: &str) -> Self {
        let known = match path.find(['{', '$', '*']) {
            Some(placeholder) => path[..placeholder].rsplit_once('/').map_or("", |(folders, _)| folders),
            None => path,
        };
        let parts: Vec<&str> = known.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        Self { source: source.into(), path: parts.join("/").into() }
    }

    pub(super) fn all_in(declaration: &Value) -> Vec<Self> {
        let of_flux = |spec: &Value, key: &str| {
            Self::in_flux_source(spec.at("sourceRef")?, spec.text_at(key).unwrap_or_default())
        };
        let of_argo =
            |source: &Arc<Value>| Some(Self::in_repository(source.text_at("repoURL")?, source.text_at("path")?));
        let Some(spec) = declaration.at("spec") else { return Vec::new() };
        let application = spec.at("template/spec").unwrap_or(spec);
        let sources = application.at("source").into_iter().chain(application.items_at("sources"));
        let chart = spec.at("chart/spec").filter(|chart| chart.text_at("sourceRef/kind") == Some("GitRepository"));
        sources
            .filter_map(of_argo)
            .chain(Self::lent_in(application))
            .chain(Self::of_generators(spec))
            .chain(of_flux(spec, "path"))
            .chain(chart.and_then(|it| of_flux(it, "chart")))
            .collect()
    }

    /// What a FluxInstance syncs, or the values of the chart that makes one, alone or in a HelmRelease.
    pub(super) fn synced_by(document: &Value) -> Option<Self> {
        let sync = match document.text_at("kind") {
            Some("FluxInstance") => document.at("spec/sync"),
            Some("HelmRelease") => document.at("spec/values/instance/sync"),
            Some(_) => None,
            None => document.at("instance/sync"),
        }?;
        let path = sync.text_at("path").filter(|path| !path.contains(['$', '{']))?;
        Some(Self::in_repository(sync.text_at("url").unwrap_or_default(), path))
    }

    /// The values files that one source of an Application takes from another, as `$values/prod.yaml`.
    fn lent_in(application: &Value) -> Vec<Self> {
        let sources = application.items_at("sources");
        let lent = |entry: &Arc<Value>| {
            let (name, path) = entry.text()?.strip_prefix('$')?.split_once('/')?;
            let lender = sources.iter().find(|source| source.text_at("ref") == Some(name))?;
            // A file that may be missing, or misspelt, shows less than its folder.
            Some(Self::in_repository(
                lender.text_at("repoURL")?,
                path.rsplit_once('/').map_or(path, |(folder, _)| folder),
            ))
        };
        sources.iter().flat_map(|source| source.items_at("helm/valueFiles")).filter_map(lent).collect()
    }

    /// The folders in which the Git generators of an ApplicationSet look.
    fn of_generators(spec: &Value) -> Vec<Self> {
        let mut paths = Vec::new();
        for git in spec.at("generators").into_iter().flat_map(Value::descendants).filter_map(|it| it.at("git")) {
            let entries = git.items_at("directories").iter().chain(git.items_at("files"));
            let patterns =
                entries.filter(|entry| !entry.is_true_at("exclude")).filter_map(|entry| entry.text_at("path"));
            paths.extend(patterns.filter_map(|pattern| Some(Self::in_repository(git.text_at("repoURL")?, pattern))));
        }
        paths
    }

    /// The highest folder above a file from which the path leads somewhere. A workspace may hold several repositories'
    /// worth of files, as a collection of examples does.
    pub(super) fn top_seen_from(&self, file: FileId, workspace: &Path, lookup: &Lookup<'_>) -> Option<FileId> {
        if self.path.is_empty() {
            return None;
        }
        let above = file.ancestors().skip(1).take_while(|folder| folder.starts_with(workspace));
        // Any folder may have been pushed to a registry or a bucket, so a single name that fits one shows nothing.
        let is_pushed = ["OCIRepository/", "Bucket/"].iter().any(|kind| self.source.starts_with(kind));
        let above = above.filter(|top| !is_pushed || self.path.contains('/') || *top == workspace);
        above.filter(|top| lookup.exists(&joined(top, &*self.path))).last().map(FileId::new)
    }

    /// Where it leads if `[mirrors]` maps the URL of its source to a folder.
    pub fn in_checkout(&self, url: &str, file: FileId, lookup: &Lookup<'_>) -> Option<Location> {
        let top = lookup.checkout_of(url, &file)?;
        let path = FileId::new(&joined(&top, &*self.path));
        // The checkout may be at another revision than the one that is deployed, so a path that it lacks is no fault.
        Some(if lookup.exists(&path) { Location::Here { top, path } } else { Location::Elsewhere })
    }

    /// `file` is where the path is written.
    pub fn locate(&self, file: FileId, lookup: &Lookup<'_>) -> Location {
        if let Some(location) = self.in_checkout(&self.source, file, lookup) {
            return location;
        }
        let Some(workspace) = file.parent().and_then(|folder| lookup.workspace_of(folder)) else {
            return Location::Elsewhere;
        };
        let path_from = |top: FileId| FileId::new(&joined(&top, &*self.path));
        let own_tops = lookup.get(&OwnSources(FileId::new(&workspace)));
        let shown_top =
            own_tops.get(&self.source).into_iter().flatten().copied().find(|top| file.starts_with(top.path()));
        // The empty path leads somewhere in any source, so it shows nothing by itself.
        let is_likely_own = &*self.source == "GitRepository/flux-system" || file.parent() == Some(&workspace);
        match (self.top_seen_from(file, &workspace, lookup), shown_top) {
            (Some(top), _) => Location::Here { top, path: path_from(top) },
            (None, Some(top)) if self.path.is_empty() => Location::Here { top, path: top },
            (None, Some(top)) => Location::Missing { top, path: path_from(top) },
            (None, None) if self.path.is_empty() && is_likely_own => {
                Location::Here { top: FileId::new(&workspace), path: FileId::new(&workspace) }
            }
            (None, None) => Location::Elsewhere,
        }
    }
}

/// `example.com/team/deploy`, for the URL of a repository in any of its forms.
pub fn repository_name(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let rest = rest.rsplit_once('@').map_or(rest, |(_, rest)| rest);
    rest.trim_end_matches('/').trim_end_matches(".git").replace(":22/", "/").replace(':', "/").to_lowercase()
}

/// The [names](repository_name) of those that the Flux Operator is told to sync, in the workspace that holds a file.
pub fn synced_repositories(file: FileId, lookup: &Lookup<'_>) -> Arc<Vec<String>> {
    let workspace = file.parent().and_then(|folder| super::workspace_of(folder, lookup));
    workspace.map(|workspace| lookup.get(&SyncedRepositories(workspace))).unwrap_or_default()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct SyncedRepositories(FileId);

impl Query for SyncedRepositories {
    type Value = Vec<String>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<String> {
        let index = index(self.0, lookup);
        let synced = index.files.iter().filter_map(|(_, summary)| summary.synced_path.as_ref());
        synced.map(|it| it.source.to_string()).filter(|name| !name.is_empty() && !name.contains(['$', '{'])).collect()
    }

    fn is_unchanged(old: &Vec<String>, new: &Vec<String>) -> bool {
        old == new
    }
}

/// For each source that is this workspace, the folders that its paths start from.
#[derive(Clone, PartialEq, Eq, Hash)]
struct OwnSources(FileId);

impl Query for OwnSources {
    type Value = FxHashMap<Arc<str>, Vec<FileId>>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let mut tops_of_paths: FxHashMap<&Arc<str>, FxHashMap<&Arc<str>, Option<FileId>>> = FxHashMap::default();
        let index = index(self.0, lookup);
        for (file, summary) in &index.files {
            for named in summary.source_paths.iter().filter(|named| !named.path.is_empty()) {
                let top = tops_of_paths.entry(&named.source).or_default().entry(&named.path).or_default();
                *top = top.or_else(|| named.top_seen_from(*file, &self.0, lookup));
            }
        }
        let mut own = Self::Value::default();
        for (source, paths) in tops_of_paths {
            let mut tops: Vec<FileId> = paths.values().flatten().copied().collect();
            // Another repository may have a few folders of the same names, and some folder deep in this one has any single name.
            let is_one_name = tops.len() == 1
                && paths.iter().any(|(path, top)| top.is_some_and(|top| top != self.0) && !path.contains('/'));
            if 2 * tops.len() >= paths.len() && !is_one_name {
                tops.sort();
                tops.dedup();
                own.insert(source.clone(), tops);
            }
        }
        own
    }

    fn is_unchanged(old: &Self::Value, new: &Self::Value) -> bool {
        old == new
    }
}
