//! A source whose folder holds plain manifests.

use std::path::Path;

use yamlens_model::usage::Role;
use yamlens_model::value::{Content, Reason, Value};
use yamlens_model::wording::code;
use yamlens_workspace::FileId;

use super::repository::{Star, files_below, glob, is_main_branch, name_in};
use super::source::Source;
use crate::index::Input;
use crate::rendered::{ArgoFailure, Cause, Failure, Gap, Rendered};
use crate::{kustomize, manifest};

const ENDINGS: [&str; 4] = ["yaml", "yml", "json", "jsonnet"];
const SKIP_MARK: &str = "+argocd:skip-file-rendering";

pub(super) fn inputs(source: &Source<'_>, folder: FileId) -> Vec<Input> {
    let mut inputs = Vec::new();
    for file in files(source, folder).unwrap_or_default() {
        let role = if is_kustomization(&file) { Role::Data } else { Role::Manifest };
        if source.lookup.read(&file).is_ok_and(|text| may_hold_objects(&file, &text)) {
            inputs.push(Input { file, role });
        }
    }
    inputs
}

pub(super) fn build(source: &Source<'_>, folder: FileId) -> Rendered {
    let mut rendered = Rendered::default();
    let files = files(source, folder).unwrap_or_else(|reason| {
        rendered.gaps.push(Gap { at: source.named_at(), subject: "the choice of files".into(), reason });
        Vec::new()
    });
    for file in files {
        source.lookup.stop_if_cancelled();
        let text = source.lookup.read(&file).unwrap_or_default();
        let within = file.strip_prefix(folder.path()).unwrap_or(&file).to_string_lossy().into_owned();
        if has_ending(&file, "jsonnet") {
            let reason = Reason::NotModelled("Jsonnet");
            rendered.gaps.push(Gap { at: source.named_at(), subject: format!("the file {}", code(&within)), reason });
        } else if !may_hold_objects(&file, &text) {
            continue;
        } else if is_kustomization(&file) {
            let at = source.settings.get("directory").map_or_else(|| source.named_at(), |it| it.origin.key_range());
            rendered.failures.push(Failure { at, cause: Cause::Argo(ArgoFailure::KustomizationAsObject(within)) });
        } else {
            add_file(file, source, &mut rendered);
        }
    }
    rendered
}

fn add_file(file: FileId, source: &Source<'_>, rendered: &mut Rendered) {
    let documents = kustomize::documents(file, source.lookup);
    let is_stray = |document: &Value| !matches!(document.content, Content::Unknown(_)) && document.at("kind").is_none();
    match documents.values.iter().find(|document| is_stray(document)) {
        Some(_) if has_ending(&file, "json") => {}
        Some(stray) => {
            let keys = stray.entries().into_iter().flatten().map(|(_, value)| value.origin.key_range());
            let at = keys.min_by_key(|key| key.span.start).unwrap_or_else(|| stray.origin.range());
            let cause = Cause::Argo(ArgoFailure::NotAnObject { is_on_main_branch: is_main_branch(&source.settings) });
            rendered.failures.push(Failure { at, cause });
        }
        None => rendered.extend(&manifest::objects_in(file, source.lookup)),
    }
}

/// Argo CD passes over a file that it cannot decode, unless the file has the three keys of a manifest somewhere.
fn may_hold_objects(file: &Path, text: &str) -> bool {
    let has_key = |key: &&str| text.contains(&format!("{key}:")) || text.contains(&format!("\"{key}\""));
    let keys: &[&str] =
        if is_kustomization(file) { &["apiVersion", "kind"] } else { &["apiVersion", "kind", "metadata"] };
    !has_ending(file, "jsonnet") && !text.contains(SKIP_MARK) && keys.iter().all(has_key)
}

fn is_kustomization(file: &Path) -> bool {
    file.ends_with("kustomization.yaml") || file.ends_with("kustomization.yml")
}

fn has_ending(file: &Path, ending: &str) -> bool {
    file.extension().is_some_and(|own| own == ending)
}

fn files(source: &Source<'_>, folder: FileId) -> Result<Vec<FileId>, Reason> {
    let setting = |key: &str| source.settings.at("directory").and_then(|it| it.at(key)).map(|value| &**value);
    let (include, exclude) = (name_in(setting("include"))?, name_in(setting("exclude"))?);
    let mut files = match name_in(setting("recurse"))?.to_lowercase().as_str() {
        "true" | "yes" | "on" => files_below(folder, source.lookup),
        _ => source.lookup.list(&folder, false),
    };
    let (included, excluded) = (glob(include, Star::CrossesFolders), glob(exclude, Star::CrossesFolders));
    files.retain(|file| {
        let within = file.strip_prefix(folder.path()).unwrap_or(file);
        ENDINGS.iter().any(|ending| has_ending(file, ending))
            && (include.is_empty() || included.as_ref().is_some_and(|glob| glob.is_match(within)))
            && !excluded.as_ref().is_some_and(|glob| glob.is_match(within))
    });
    Ok(files.iter().map(|file| FileId::new(file)).collect())
}
