//! A source that Helm renders.

use std::sync::Arc;

use yamlens_model::value::{Reason, Value};
use yamlens_workspace::{FileId, joined};

use super::environment::filled;
use super::repository::{Star, files_below, fixed_part, glob, is_main_branch, locate, name_in};
use super::source::{Source, SourceType, written_sources};
use crate::edit;
use crate::helm::set::Typing;
use crate::index::Location;
use crate::release::{Installer, Release, Setting};

/// `None` for a source of another type.
pub(super) fn release(source: &Source<'_>) -> Option<Release> {
    let SourceType::Helm(chart) = &source.source_type else { return None };
    let (application, lookup) = (source.application, source.lookup);
    let helm = source.settings.at("helm").cloned().unwrap_or_else(|| edit::mapping(&source.settings.origin));
    let own = |key: &str| helm.at(key).filter(|value| value.text() != Some(""));

    let mut release = Release::new(Installer::ArgoCd, chart.clone(), source.named_at());
    release.has_other_revision = !chart.is_foreign() && !is_main_branch(&source.settings);
    release.set_name(own("releaseName").or(application.at("metadata/name")));
    release.set_namespace(own("namespace").or(application.at("spec/destination/namespace")));
    release.includes_crds = !helm.is_true_at("skipCrds");
    release.skips_schema = helm.is_true_at("skipSchemaValidation");
    release.kubernetes_version = helm.text_at("kubeVersion").map(String::from);
    release.api_versions = helm.items_at("apiVersions").iter().filter_map(|it| it.text().map(String::from)).collect();

    release.add_if_unknown(Some(&helm));
    release.add_if_unknown(helm.at("valueFiles"));
    add_files(&mut release, &helm, source);
    // `valuesObject` takes the place of `values`.
    match (helm.at("valuesObject"), helm.at("values")) {
        (Some(mapping), _) => release.add_mapping(mapping),
        (None, Some(text)) => release.add_text(text, lookup),
        (None, None) => {}
    }
    release.add_if_unknown(helm.at("parameters"));
    // Helm takes every `--set` before any `--set-string`.
    for (typing, is_forced) in [(Typing::Guessed, false), (Typing::Text, true)] {
        for parameter in helm.items_at("parameters").iter().filter(|it| it.is_true_at("forceString") == is_forced) {
            let value =
                parameter.at("value").map_or_else(|| edit::text("", &parameter.origin), |it| filled(it, source));
            release.add_setting(parameter.text_at("name"), &value, Setting::Escaped(typing));
        }
    }
    for parameter in helm.items_at("fileParameters") {
        let Some(path) = parameter.at("path") else { continue };
        let text = find(path, source, &release).and_then(|file| lookup.read(&file).map_err(|_| Reason::Missing));
        let value = text.map_or_else(|reason| edit::unknown(reason, &path.origin), |it| edit::text(&it, &path.origin));
        release.add_setting(parameter.text_at("name"), &value, Setting::Literal);
    }
    Some(release)
}

fn add_files(release: &mut Release, helm: &Value, source: &Source<'_>) {
    let entries: Vec<_> =
        helm.items_at("valueFiles").iter().map(|entry| (entry, find(entry, source, release))).collect();
    let mut added = Vec::new();
    for (entry, found) in &entries {
        let pattern = match found {
            Ok(pattern) => *pattern,
            Err(reason) => {
                release.add_unknown(entry, "the values file", *reason);
                continue;
            }
        };
        let mut files = matching_files(pattern, source);
        if files.is_empty() && !helm.is_true_at("ignoreMissingValueFiles") {
            // The path counts from the top of the source that `$name` stands for.
            let written = edit::written(entry);
            let path =
                written.strip_prefix('$').and_then(|rest| rest.split_once('/')).map_or(written, |(_, path)| path);
            release.add_missing_file(&edit::text(path, &entry.origin), pattern);
        }
        // A file that is also named by itself keeps that place.
        files.retain(|file| *file == pattern || entries.iter().all(|(_, named)| *named != Ok(*file)));
        for file in files {
            if !added.contains(&file) {
                added.push(file);
                release.add_file(file, source.lookup);
            }
        }
    }
}

fn matching_files(pattern: FileId, source: &Source<'_>) -> Vec<FileId> {
    if source.lookup.exists(&pattern) {
        return vec![pattern];
    }
    let text = pattern.to_string_lossy();
    let Some(glob) = glob(&text, Star::CrossesIfDoubled).filter(|_| fixed_part(&text) != text) else {
        return Vec::new();
    };
    let files = files_below(FileId::new(fixed_part(&text).as_ref()), source.lookup);
    files.iter().filter(|file| glob.is_match(file)).map(|file| FileId::new(file)).collect()
}

/// The path that an entry stands for, whether or not a file is there.
fn find(entry: &Arc<Value>, source: &Source<'_>, release: &Release) -> Result<FileId, Reason> {
    if let Some((name, path)) = entry.text().and_then(|text| text.strip_prefix('$')?.split_once('/'))
        && let Some(lender) = written_sources(source.application).iter().find(|it| it.text_at("ref") == Some(name))
    {
        let path = filled(&edit::text(path, &entry.origin), source);
        let path = name_in(Some(&path))?.trim_start_matches('/');
        return match locate(lender, fixed_part(path), source.written_in(), source.lookup) {
            Location::Here { top, .. } | Location::Missing { top, .. } => Ok(FileId::new(&joined(&top, path))),
            Location::Elsewhere => Err(Reason::Remote),
        };
    }
    let entry = filled(entry, source);
    let path = name_in(Some(&entry))?;
    // A scheme such as `secrets://` is a plugin's.
    match path.split_once("://") {
        Some(("http" | "https", _)) => return Err(Reason::Remote),
        Some(_) => return Err(Reason::Plugin),
        None => {}
    }
    let chart = release.chart.folder();
    let start = if path.starts_with('/') { source.top.or(chart) } else { chart };
    Ok(FileId::new(&joined(&start.ok_or(Reason::Remote)?, path.trim_start_matches('/'))))
}
