//! Puts together the kustomization that Flux builds: that of the folder, or a generated one, with Flux's own settings.

use std::path::Path;
use std::sync::Arc;

use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::usage::Role;
use yamlens_model::value::{Content, Entries, FileRange, Origin, Reason, Value};
use yamlens_model::wording::code;
use yamlens_workspace::{FileId, Lookup, joined};

use super::artifacts;
use super::ignores::Ignores;
use crate::index::{self, Input, Location, SourcePath, repository_name};
use crate::kustomize;
use crate::rendered::{Cause, Failure, FluxFailure, Gap, Rendered};
use crate::tool::Declared;

/// The keys of Flux's `spec` that replace a key of the kustomization.
const REPLACED: [(&str, &str); 4] = [
    ("targetNamespace", "namespace"),
    ("namePrefix", "namePrefix"),
    ("nameSuffix", "nameSuffix"),
    ("buildMetadata", "buildMetadata"),
];

pub(super) struct Plan {
    /// `None` if it is not at hand. The kustomization then has only Flux's settings.
    pub folder: Option<FileId>,
    kustomization: Arc<Value>,
    /// The gaps and failures that come before the build.
    findings: Rendered,
    /// The files that Flux would list, and that hold something other than objects.
    unreadable: Vec<FileId>,
}

impl Plan {
    pub(super) fn of(declared: &Declared<'_>) -> Self {
        let object = &declared.object.value;
        let spec = object.at("spec").unwrap_or(object);
        let empty = spec.with_content(Content::Map(Entries::new()));
        let mut plan =
            Self { folder: None, kustomization: empty, findings: Rendered::default(), unreadable: Vec::new() };
        let path = spec.at("path").unwrap_or(spec);
        let subject = format!("the path {}", code(path.text().or(path.spelling.as_deref()).unwrap_or("./")));
        let at = if spec.at("path").is_some() { path.origin.range() } else { spec.origin.key_range() };
        match locate(spec, declared) {
            Ok(Location::Here { top, path }) => plan.open(path, top, spec, declared),
            Ok(Location::Missing { path: missing, .. }) => {
                let written = path.text().unwrap_or_default().into();
                plan.fail(at.clone(), FluxFailure::MissingPath { written, path: missing });
                plan.findings.gaps.push(Gap { at, subject, reason: Reason::Missing });
            }
            Ok(Location::Elsewhere) => {
                // That source is the repository which holds this file, so the workspace has only a part of it.
                let is_own = spec.text_at("sourceRef/kind") == Some("GitRepository")
                    && spec.text_at("sourceRef/name") == Some("flux-system");
                let reason = if is_own { Reason::Missing } else { Reason::Remote };
                plan.findings.gaps.push(Gap { at, subject, reason });
            }
            Err(reason) => plan.findings.gaps.push(Gap { at, subject, reason }),
        }
        plan.add_settings(spec, declared.lookup);
        plan
    }

    /// For the Kustomization that the Flux Operator makes, which has no settings of its own.
    pub(super) fn of_synced(folder: FileId, lookup: &Lookup<'_>) -> Self {
        let own = kustomize::file_in(folder, lookup);
        let written = own.and_then(|file| kustomize::documents(file, lookup).values.first().cloned());
        let empty = || Value::new(Content::Map(Entries::new()), Origin::new(own.unwrap_or(folder), 0..0));
        let kustomization = written.unwrap_or_else(empty);
        let mut plan =
            Self { folder: Some(folder), kustomization, findings: Rendered::default(), unreadable: Vec::new() };
        if own.is_none() {
            let top = index::workspace_of(&folder, lookup).unwrap_or(folder);
            plan.list_files(folder, &Ignores::new(top, None, lookup), lookup);
            // What the operator's source is told to ignore is not known, and may be these.
            plan.findings.failures.clear();
            plan.unreadable.clear();
        }
        plan
    }

    pub(super) fn inputs(&self, lookup: &Lookup<'_>) -> Vec<Input> {
        let Some(folder) = self.folder else { return Vec::new() };
        let mut inputs = index::inputs_of(&self.kustomization, folder, lookup);
        // Flux decodes this one itself, and passes over the fields that it does not know.
        let own = kustomize::file_in(folder, lookup);
        for input in inputs.iter_mut().filter(|input| Some(input.file) == own) {
            input.role = Role::FluxKustomization;
        }
        inputs.extend(self.unreadable.iter().map(|file| Input { file: *file, role: Role::Resource }));
        inputs
    }

    /// `written_in` stands in for a folder that is not at hand.
    pub(super) fn build(&self, written_in: FileId, lookup: &Lookup<'_>) -> Rendered {
        let Some(folder) = self.folder else {
            return kustomize::transform(&self.findings, &self.kustomization, written_in, lookup);
        };
        let mut built = kustomize::build(&self.kustomization, folder, lookup);
        built.extend(&self.findings);
        built
    }

    fn fail(&mut self, at: FileRange, failure: FluxFailure) {
        self.findings.failures.push(Failure { at, cause: Cause::Flux(failure) });
    }

    fn open(&mut self, folder: FileId, top: FileId, spec: &Value, declared: &Declared<'_>) {
        let lookup = declared.lookup;
        let source = source_of(spec, declared);
        let ignores = Ignores::new(top, source.as_ref().and_then(|source| source.text_at("spec/ignore")), lookup);
        self.folder = Some(folder);
        match kustomize::file_in(folder, lookup) {
            Some(file) => {
                if let Some(own) = kustomize::documents(file, lookup).values.first() {
                    self.kustomization = own.clone();
                }
                if ignores.covers(&file) {
                    let at = spec.at("path").map_or_else(|| spec.origin.key_range(), |path| path.origin.range());
                    self.fail(at, FluxFailure::IgnoredPath);
                }
            }
            None => self.list_files(folder, &ignores, lookup),
        }
    }

    /// Where there is no kustomization, Flux writes one that lists each file, and each folder that has its own.
    fn list_files(&mut self, folder: FileId, ignores: &Ignores<'_>, lookup: &Lookup<'_>) {
        let mut files = index::files_below(folder, lookup);
        let is_kustomization = |file: &&FileId| KUSTOMIZATION_NAMES.iter().any(|name| file.ends_with(name));
        let has_ending = |file: &FileId| file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        files.retain(|file| (has_ending(file) || is_kustomization(&file)) && !ignores.covers(file));
        let mut with_own: Vec<&Path> = files.iter().filter(is_kustomization).filter_map(|file| file.parent()).collect();
        with_own.sort();
        let mut resources = Vec::new();
        let mut last_entry = None;
        for file in &files {
            let own_folder = file.ancestors().filter(|above| with_own.binary_search(above).is_ok()).last();
            let entry = own_folder.unwrap_or(file);
            if last_entry.replace(entry) == Some(entry) {
                continue;
            }
            if own_folder.is_none()
                && let Some(stray) = kustomize::documents(*file, lookup).values.iter().find(|it| is_no_object(it))
            {
                let first_key = stray
                    .entries()
                    .and_then(|all| all.values().map(|it| it.origin.key_range()).min_by_key(|it| it.span.start));
                self.fail(first_key.unwrap_or_else(|| stray.origin.range()), FluxFailure::NotAnObject);
                self.unreadable.push(*file);
                continue;
            }
            // No entry stands for it, so what is wrong with it is told at its own start.
            let start = own_folder.and_then(|own| kustomize::file_in(FileId::new(own), lookup)).unwrap_or(*file);
            resources.push(Value::new(Content::Text(entry.to_string_lossy().into()), Origin::new(start, 0..0)));
        }
        let list = self.kustomization.with_content(Content::List(resources));
        self.kustomization =
            self.kustomization.with_content(Content::Map(Entries::from_iter([("resources".into(), list)])));
    }

    /// They run in Kustomize's order, and not after the folder's own.
    fn add_settings(&mut self, spec: &Value, lookup: &Lookup<'_>) {
        let Some(mut entries) = self.kustomization.entries().cloned() else { return };
        for (own_key, key) in REPLACED {
            entries.extend(spec.at(own_key).map(|value| (key.into(), value.clone())));
        }
        for key in ["patches", "components", "images"] {
            let Some(added) = spec.at(key) else { continue };
            if matches!(added.content, Content::Unknown(_)) {
                entries.insert(key.into(), added.clone());
                continue;
            }
            let mut items = self.kustomization.items_at(key).to_vec();
            for item in added.items() {
                match key {
                    "images" => add_image(&mut items, item),
                    "components" if !self.takes_component(item, spec, lookup) => {}
                    _ => items.push(item.clone()),
                }
            }
            entries.insert(key.into(), added.with_content(Content::List(items)));
        }
        self.kustomization = self.kustomization.with_content(Content::Map(entries));
    }

    fn takes_component(&self, component: &Value, spec: &Value, lookup: &Lookup<'_>) -> bool {
        let Some(folder) = self.folder else { return false };
        let may_be_missing = spec.at("ignoreMissingComponents").is_some_and(|it| it.content == Content::Bool(true));
        !may_be_missing || component.text().is_none_or(|path| lookup.exists(&joined(&folder, path)))
    }
}

/// An image that the kustomization has already keeps what Flux does not set. A tag and a digest go together.
fn add_image(images: &mut Vec<Arc<Value>>, added: &Arc<Value>) {
    let namesake = images.iter_mut().find(|image| image.text_at("name") == added.text_at("name"));
    let Some(image) = namesake else { return images.push(added.clone()) };
    let mut entries = image.entries().cloned().unwrap_or_default();
    if added.at("newTag").or(added.at("digest")).is_some() {
        entries.retain(|key, _| !matches!(&**key, "newTag" | "digest"));
    }
    entries.extend(added.entries().cloned().unwrap_or_default());
    *image = added.with_content(Content::Map(entries));
}

fn is_no_object(document: &Value) -> bool {
    match &document.content {
        Content::Unknown(_) => false,
        Content::Map(entries) => !entries.is_empty() && !entries.contains_key("kind"),
        _ => true,
    }
}

fn locate(spec: &Value, declared: &Declared<'_>) -> Result<Location, Reason> {
    let path = match spec.at("path").map(|path| &path.content) {
        None => "",
        Some(Content::Text(path)) if !path.contains(['$', '{']) => path,
        Some(Content::Unknown(reason)) => return Err(*reason),
        Some(_) => return Err(Reason::Placeholder),
    };
    if spec.text_at("sourceRef/kind") == Some("ExternalArtifact") {
        let artifact = spec.text_at("sourceRef/name").ok_or(Reason::Placeholder)?;
        return Ok(artifacts::locate(artifact, path, declared.object.value.origin.file, declared.lookup));
    }
    let named = match spec.at("sourceRef") {
        Some(source) => SourcePath::in_flux_source(source, path).ok_or(Reason::Placeholder)?,
        None => SourcePath::in_repository("", path),
    };
    let url = source_of(spec, declared).and_then(|source| source.text_at("spec/url").map(String::from));
    if let Some(location) =
        url.and_then(|url| named.in_checkout(&url, declared.object.value.origin.file, declared.lookup))
    {
        return Ok(location);
    }
    if is_another_repository(spec, declared) {
        return Ok(Location::Elsewhere);
    }
    Ok(named.locate(declared.object.value.origin.file, declared.lookup))
}

fn source_of(spec: &Value, declared: &Declared<'_>) -> Option<Arc<Value>> {
    let namespace = spec.text_at("sourceRef/namespace").or(declared.object.namespace());
    let found =
        declared.cluster.find_above(spec.text_at("sourceRef/kind")?, namespace, spec.text_at("sourceRef/name")?)?;
    Some(found.object.value)
}

/// Whether its source has another URL than the one that the cluster is started from. A folder of the same name here
/// is then a coincidence.
pub(super) fn is_another_repository(spec: &Value, declared: &Declared<'_>) -> bool {
    if spec.text_at("sourceRef/kind") != Some("GitRepository") || spec.text_at("sourceRef/name") == Some("flux-system")
    {
        return false;
    }
    let name_of = |source: &Value| source.text_at("spec/url").filter(|url| !url.contains('$')).map(repository_name);
    let Some(named) = source_of(spec, declared).and_then(|source| name_of(&source)) else { return false };
    // The Flux Operator makes that source itself.
    let own: Vec<String> = match declared.cluster.find_above("GitRepository", None, "flux-system") {
        Some(own) => name_of(&own.object.value).into_iter().collect(),
        None => index::synced_repositories(declared.object.value.origin.file, declared.lookup).to_vec(),
    };
    // One repository may be reached at several hosts.
    let has_same_name = |own: &String| own.rsplit('/').next() == named.rsplit('/').next();
    !own.is_empty() && !own.iter().any(has_same_name)
}
