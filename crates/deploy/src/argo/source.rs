//! The sources of an Application: where each one is, and which tool builds it.

use std::sync::Arc;

use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_consumers::chart::values;
use yamlens_model::value::{Content, FileRange, Reason, Value};
use yamlens_model::wording::code;
use yamlens_workspace::{FileId, Lookup, RemoteChart};

use super::repository::{locate, name_in};
use crate::edit;
use crate::index::Location;
use crate::kustomize::{self};
use crate::release::Chart;
use crate::rendered::{ArgoFailure, Cause, Failure, Gap, Rendered};
use crate::tool::Declared;

/// The keys with which a source says what builds it.
const TYPE_KEYS: [&str; 4] = ["kustomize", "helm", "directory", "plugin"];

pub(super) struct Source<'a> {
    pub application: &'a Value,
    /// With what the `override_files` say.
    pub settings: Arc<Value>,
    /// The `.argocd-source*.yaml` in its folder.
    pub override_files: Vec<FileId>,
    pub source_type: SourceType,
    /// The top of its repository, if that is at hand.
    pub top: Option<FileId>,
    /// The gaps and failures that come before the build.
    pub notes: Rendered,
    pub lookup: &'a Lookup<'a>,
}

pub(super) enum SourceType {
    Directory(FileId),
    /// `None` if the folder is not at hand.
    Kustomize(Option<FileId>),
    Helm(Chart),
    /// It only lends its files to other sources, or it cannot be worked out.
    Nothing,
}

/// The sources as they are written. `sources` takes the place of `source`.
pub(super) fn written_sources(application: &Value) -> &[Arc<Value>] {
    match application.at("spec/sources") {
        Some(sources) if !sources.items().is_empty() => sources.items(),
        Some(unknown) if edit::reason(unknown).is_some() => std::slice::from_ref(unknown),
        _ => application.at("spec/source").map_or(&[], std::slice::from_ref),
    }
}

impl<'a> Source<'a> {
    pub(super) fn all(declared: &'a Declared<'_>) -> Vec<Self> {
        let open = |settings: &Arc<Value>| {
            let mut source = Self {
                application: &declared.object.value,
                settings: settings.clone(),
                override_files: Vec::new(),
                source_type: SourceType::Nothing,
                top: None,
                notes: Rendered::default(),
                lookup: declared.lookup,
            };
            match declared.object.doubt.or(edit::reason(settings)) {
                Some(reason) => source.skip(reason),
                None => source.open(),
            }
            source
        };
        written_sources(&declared.object.value).iter().map(open).collect()
    }

    /// Where its `chart` or its `path` is written.
    pub(super) fn named_at(&self) -> FileRange {
        let name = self.settings.at("chart").or(self.settings.at("path"));
        name.map_or_else(|| self.settings.origin.key_range(), |name| name.origin.range())
    }

    pub(super) fn written_in(&self) -> FileId {
        self.application.origin.file
    }

    fn name(&self, key: &str) -> Result<&str, Reason> {
        name_in(self.settings.at(key).map(|value| &**value))
    }

    fn open(&mut self) {
        if self.settings.at("chart").is_some_and(|chart| chart.text() != Some("")) || self.is_in_registry() {
            return self.source_type = SourceType::Helm(self.packed_chart());
        }
        if self.settings.at("ref").is_some() && self.name("path") == Ok("") {
            return;
        }
        let path = match self.name("path") {
            Ok(path) => path.to_owned(),
            Err(reason) => return self.open_unseen(reason),
        };
        match locate(&self.settings, &path, self.written_in(), self.lookup) {
            Location::Here { top, path } => self.open_folder(path, top),
            Location::Missing { top, path: missing } => {
                self.top = Some(top);
                self.fail(self.named_at(), ArgoFailure::MissingFile { written: path, path: missing });
                self.open_unseen(Reason::Missing);
            }
            Location::Elsewhere => self.open_unseen(Reason::Remote),
        }
    }

    /// An image in a registry may hold manifests instead of a chart.
    fn is_in_registry(&self) -> bool {
        self.name("repoURL").is_ok_and(|url| url.starts_with("oci://")) && self.has_settings("helm")
    }

    fn packed_chart(&self) -> Chart {
        let remote = || {
            let (url, name, version) = (self.name("repoURL")?, self.name("chart")?, self.name("targetRevision")?);
            let version = if version == "HEAD" { "" } else { version };
            Ok(match url.split_once("://") {
                Some(("oci", _)) if name.is_empty() || url.ends_with(&format!("/{name}")) => {
                    RemoteChart::in_registry(url, version)
                }
                Some(_) => RemoteChart::in_repository(url, name, version),
                None => RemoteChart::in_repository(&format!("oci://{url}"), name, version),
            })
        };
        Chart::remote(remote(), self.written_in(), self.lookup)
    }

    /// Its settings are still worth a look.
    fn open_unseen(&mut self, reason: Reason) {
        if self.has_settings("helm") {
            let in_git = || {
                let [url, revision, path] = ["repoURL", "targetRevision", "path"].map(|key| self.name(key));
                let revision = revision.map(|revision| if revision == "HEAD" { "" } else { revision });
                Ok(RemoteChart::Git { url: url?.into(), revision: revision?.into(), path: path?.into() })
            };
            let remote = if reason == Reason::Remote { in_git() } else { Err(reason) };
            return self.source_type = SourceType::Helm(Chart::remote(remote, self.written_in(), self.lookup));
        }
        self.skip(reason);
        if self.has_settings("kustomize") {
            self.source_type = SourceType::Kustomize(None);
        }
    }

    fn open_folder(&mut self, folder: FileId, top: FileId) {
        self.top = Some(top);
        self.add_overrides(folder);
        let named_types: Vec<&'static str> = TYPE_KEYS.into_iter().filter(|key| self.has_settings(key)).collect();
        let has_kustomization = kustomize::file_in(folder, self.lookup).is_some();
        let has_chart = self.lookup.exists(&folder.join(CHART_FILE));
        self.source_type = match named_types.as_slice() {
            [first, second, ..] => {
                let at = self.settings.get(second).map_or_else(|| self.named_at(), |it| it.origin.key_range());
                self.fail(at, ArgoFailure::SeveralSourceTypes(first, second));
                return self.skip(Reason::Broken);
            }
            ["plugin"] => return self.skip(Reason::Plugin),
            [key @ "kustomize"] if !has_kustomization => return self.lacks(key, "kustomization.yaml"),
            [key @ "helm"] if !has_chart => return self.lacks(key, CHART_FILE),
            ["kustomize"] | [] if has_kustomization => SourceType::Kustomize(Some(folder)),
            ["helm"] | [] if has_chart => SourceType::Helm(Chart::Local(folder)),
            _ => SourceType::Directory(folder),
        };
    }

    fn lacks(&mut self, key: &'static str, file: &'static str) {
        let at = self.settings.get(key).map_or_else(|| self.named_at(), |settings| settings.origin.key_range());
        self.fail(at, ArgoFailure::WrongSourceType { key, file });
        self.skip(Reason::Broken);
    }

    /// Argo CD passes over settings that are all empty, but for those of a plugin.
    fn has_settings(&self, key: &str) -> bool {
        self.settings.at(key).is_some_and(|settings| key == "plugin" || !is_blank(settings))
    }

    fn add_overrides(&mut self, folder: FileId) {
        let own_name = self.application.text_at("metadata/name").map(|name| format!(".argocd-source-{name}.yaml"));
        for name in [".argocd-source.yaml".to_owned()].into_iter().chain(own_name) {
            let file = folder.join(name);
            if !self.lookup.exists(&file) {
                continue;
            }
            self.override_files.push(FileId::new(&file));
            let mut overrides = values::in_file(file, self.lookup);
            for fixed in ["repoURL", "path", "chart", "targetRevision"] {
                edit::remove(&mut overrides, &[fixed]);
            }
            self.settings = merge_patched(&self.settings, &overrides);
        }
    }

    fn fail(&mut self, at: FileRange, failure: ArgoFailure) {
        self.notes.failures.push(Failure { at, cause: Cause::Argo(failure) });
    }

    fn skip(&mut self, reason: Reason) {
        let path = self.settings.at("path").and_then(|path| path.text().or(path.spelling.as_deref()));
        let subject = path.map_or_else(|| "the source".into(), |path| format!("the path {}", code(path)));
        self.notes.gaps.push(Gap { at: self.named_at(), subject, reason });
    }
}

fn is_blank(value: &Value) -> bool {
    match &value.content {
        Content::Null | Content::Bool(false) => true,
        Content::Text(text) => text.is_empty(),
        Content::List(items) => items.is_empty(),
        Content::Map(entries) => entries.values().all(|entry| is_blank(entry)),
        _ => false,
    }
}

/// A JSON merge patch: mappings are merged, a null removes its key, and all else replaces what was there.
pub(super) fn merge_patched(base: &Arc<Value>, patch: &Arc<Value>) -> Arc<Value> {
    let Some((entries, changes)) = base.entries().zip(patch.entries()) else { return patch.clone() };
    let mut entries = entries.clone();
    for (key, change) in changes {
        let old = entries.remove(key);
        if change.content != Content::Null {
            entries.insert(key.clone(), old.map_or_else(|| change.clone(), |old| merge_patched(&old, change)));
        }
    }
    base.with_content(Content::Map(entries))
}
