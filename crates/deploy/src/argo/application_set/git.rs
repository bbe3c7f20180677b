//! The generator that makes an Application for each folder, or for each file, of a repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_model::value::{Origin, Reason, Value};
use yamlens_workspace::{FileId, Lookup, Query, joined};

use super::generators::Generators;
use super::go_template::normalized;
use super::parameters::Parameters;
use crate::argo::repository::{Star, files_below, fixed_part, glob, locate, name_in};
use crate::edit;
use crate::index::{self, Location};
use crate::nested_text;

pub(super) fn run(settings: &Value, generators: &mut Generators<'_>) -> Result<Vec<Parameters>, Reason> {
    let is_go_template = generators.is_go_template;
    let prefix = settings.text_at("pathParamPrefix").filter(|prefix| !prefix.is_empty());
    let mut all = Vec::new();
    if let directories @ [_, ..] = settings.items_at("directories") {
        for (_, folder) in selected(directories, Star::StaysInFolder, settings, generators)? {
            let mut parameters = Parameters::new(&settings.origin);
            add_path(&mut parameters, &folder, None, prefix, is_go_template);
            all.push(parameters);
        }
        return Ok(all);
    }
    let workspace = index::workspace_of(&generators.set.origin.file, generators.lookup);
    let has_new_globbing = workspace.is_some_and(|it| *generators.lookup.get(&HasNewGlobbing(it)));
    let star = if has_new_globbing { Star::CrossesIfDoubled } else { Star::CrossesFolders };
    for (top, within) in selected(settings.items_at("files"), star, settings, generators)? {
        let file = FileId::new(&top.join(&within));
        generators.files.push(file);
        let content = nested_text::load_file(file, generators.lookup);
        let objects =
            if content.value.items().is_empty() { std::slice::from_ref(&content.value) } else { content.value.items() };
        for object in objects {
            let mut parameters = Parameters::of_mapping(object, is_go_template);
            parameters.open_because = parameters.open_because.or(content.unknown_part);
            let name = within.file_name().and_then(|name| name.to_str());
            add_path(&mut parameters, within.parent().unwrap_or(&within), name, prefix, is_go_template);
            all.push(parameters);
        }
    }
    Ok(all)
}

/// Whether the workspace sets up Argo CD so that `*` stays within a folder in a generator's `files`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct HasNewGlobbing(FileId);

impl Query for HasNewGlobbing {
    type Value = bool;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        index::index(self.0, lookup).files.iter().any(|(_, summary)| summary.turns_on_new_globbing)
    }

    fn is_unchanged(old: &bool, new: &bool) -> bool {
        old == new
    }
}

/// The paths that the entries select, each with the top of the repository that it counts from. With
/// [`Star::StaysInFolder`] they are folders, and otherwise files.
fn selected(
    entries: &[Arc<Value>],
    star: Star,
    settings: &Value,
    generators: &Generators<'_>,
) -> Result<BTreeSet<(FileId, PathBuf)>, Reason> {
    let (mut paths, mut excluded, mut is_seen) = (BTreeSet::new(), Vec::new(), false);
    for entry in entries {
        let pattern = name_in(entry.at("path").map(|path| &**path))?;
        let pattern = if star == Star::StaysInFolder { pattern } else { pattern.trim_start_matches("./") };
        let Some(glob) = glob(pattern, star) else { continue };
        if entry.is_true_at("exclude") {
            excluded.push(glob);
            continue;
        }
        let top = match locate(settings, fixed_part(pattern), generators.set.origin.file, generators.lookup) {
            Location::Here { top, .. } | Location::Missing { top, .. } => top,
            Location::Elsewhere => continue,
        };
        is_seen = true;
        let start = FileId::new(&joined(&top, fixed_part(pattern)));
        let mut files = files_below(start, generators.lookup);
        if files.is_empty() && generators.lookup.exists(&start) {
            files.push(start.to_path_buf());
        }
        for file in files.iter().filter_map(|file| file.strip_prefix(top.path()).ok()) {
            let candidates: Vec<&Path> = match star {
                Star::StaysInFolder => file.ancestors().skip(1).filter(|folder| is_shown(folder)).collect(),
                _ => vec![file],
            };
            paths.extend(candidates.into_iter().filter(|path| glob.is_match(path)).map(|path| (top, path.to_owned())));
        }
    }
    paths.retain(|(_, path)| !excluded.iter().any(|glob| glob.is_match(path)));
    if is_seen { Ok(paths) } else { Err(Reason::Remote) }
}

/// Argo CD leaves out the top, and hidden folders.
fn is_shown(folder: &Path) -> bool {
    !folder.as_os_str().is_empty() && folder.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."))
}

fn add_path(
    parameters: &mut Parameters,
    folder: &Path,
    file_name: Option<&str>,
    prefix: Option<&str>,
    is_go_template: bool,
) {
    let origin: Origin = parameters.values.origin.clone();
    let mut segments: Vec<String> = folder.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    if segments.is_empty() {
        segments.push(".".into());
    }
    let mut add = |keys: &[&str], value: Arc<Value>| {
        parameters.add(&[prefix.as_slice(), keys].concat(), &value, is_go_template);
    };
    let text = |text: &str| edit::text(text, &origin);
    if is_go_template {
        add(&["path"], edit::mapping(&origin));
        add(&["path", "path"], text(&segments.join("/")));
        add(&["path", "segments"], edit::list(segments.iter().map(|name| text(name)).collect(), &origin));
    } else {
        add(&["path"], text(&segments.join("/")));
        segments.iter().enumerate().for_each(|(index, name)| add(&[&format!("path[{index}]")], text(name)));
    }
    for (key, name) in [("basename", segments.last().map(String::as_str)), ("filename", file_name)] {
        let Some(name) = name else { continue };
        add(&["path", key], text(name));
        add(&["path", &format!("{key}Normalized")], text(&normalized(name)));
    }
}
