//! Finds the YAML files, their templates and the Terraform code in a folder, as git would see it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::{DirEntry, WalkBuilder};
use yamlens_analysis::is_terraform_code;

use crate::config::Configs;
use crate::disk::Workspaces;
use crate::disk::paths::has_any_under;
use crate::disk::workspaces::repository_of;

/// These hold a repository's history, and the modules that Terraform has downloaded.
const FOREIGN_FOLDERS: [&str; 3] = [".git", ".terraform", ".terragrunt-cache"];

/// Beside `a.yaml`, Emacs keeps the lock `.#a.yaml`, and macOS the attributes `._a.yaml`. Neither is YAML.
const COMPANION_PREFIXES: [&str; 2] = [".#", "._"];

pub(crate) fn is_yaml(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_companion = COMPANION_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    !is_companion && yamlens_analysis::is_yaml_file(path)
}

pub(crate) fn is_checked(path: &Path) -> bool {
    is_yaml(path) || yamlens_analysis::is_cloud_init_file(path) || is_terraform_code(path) || is_helm_helper(path)
}

/// Hidden folders are entered, linked ones are not, and what git ignores or the settings exclude is left out. Links
/// that lead out of the workspace are among the files, so that the caller can count them.
pub(crate) fn checked_files(
    folder: &Path,
    configs: &Arc<Configs>,
) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> + use<> {
    walk(folder, configs, |_| true).filter_map(|entry| match entry {
        Ok(entry) => (!is_folder(&entry) && entry.depth() > 0).then(|| Ok(entry.into_path())),
        // A pattern that git would pass over is no reason to fail.
        Err(error) => error.is_io().then_some(Err(error)),
    })
}

/// A folder's [`checked_files`] without the Terraform code, the helpers of charts and the links that lead out.
pub(crate) fn yaml_files(
    folder: &Path,
    configs: &Arc<Configs>,
) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> + use<> {
    let workspaces = configs.workspaces.clone();
    let is_wanted = move |path: &Path| is_yaml(path) && !workspaces.is_link_out(path);
    checked_files(folder, configs).filter(move |found| found.as_deref().map_or(true, &is_wanted))
}

/// Those of a folder's [`checked_files`] that are at or below one of `places`, without the links that lead out. `enter`
/// is called with each folder before it is read.
pub(crate) fn checked_files_at(
    places: &Arc<BTreeSet<PathBuf>>,
    folder: &Path,
    configs: &Arc<Configs>,
    mut enter: impl FnMut(&Path),
) -> Vec<PathBuf> {
    let places = places.clone();
    let is_on_the_way =
        move |path: &Path| has_any_under(&places, path) || path.ancestors().any(|above| places.contains(above));
    let mut files = Vec::new();
    if is_on_the_way(folder) {
        for entry in walk(folder, configs, is_on_the_way).flatten() {
            if is_folder(&entry) || entry.depth() == 0 {
                enter(entry.path());
            } else if !configs.workspaces.is_link_out(entry.path()) {
                files.push(entry.into_path());
            }
        }
    }
    files
}

fn walk(
    folder: &Path,
    configs: &Arc<Configs>,
    is_on_the_way: impl Fn(&Path) -> bool + Send + Sync + 'static,
) -> ignore::Walk {
    let mut builder = as_git_would(folder, &configs.workspaces);
    let configs = configs.clone();
    let is_wanted = move |entry: &DirEntry| {
        !FOREIGN_FOLDERS.iter().any(|name| entry.file_name() == *name)
            && is_on_the_way(entry.path())
            && (is_folder(entry) || is_checked_file(entry))
            && !configs.excludes(entry.path(), is_folder(entry))
    };
    builder.filter_entry(is_wanted).build()
}

/// A walk that heeds the workspace's `.gitignore` files, with or without a repository, and none above its top.
pub(crate) fn as_git_would(folder: &Path, workspaces: &Workspaces) -> WalkBuilder {
    let is_top = workspaces.top_of(folder).is_none_or(|top| top == folder);
    let mut builder = WalkBuilder::new(folder);
    builder.hidden(false).ignore(false).require_git(repository_of(folder).is_some()).parents(!is_top);
    builder
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// Pipes and devices are passed over, linked or not, since reading one might never end. A link that leads nowhere
/// stands for a file that is missing, which `check` reports, unless that is in a submodule.
fn is_checked_file(entry: &DirEntry) -> bool {
    let is_regular = || match entry.path_is_symlink() {
        true => match entry.path().metadata() {
            Ok(target) => target.is_file(),
            Err(_) => !leads_into_empty_folder(entry.path()),
        },
        false => entry.file_type().is_some_and(|kind| kind.is_file()),
    };
    is_checked(entry.path()) && is_regular()
}

/// Git leaves an empty folder for a submodule that is not checked out.
fn leads_into_empty_folder(link: &Path) -> bool {
    let Ok(target) = link.read_link().map(|target| link.with_file_name(target)) else { return false };
    let nearest = target.ancestors().find_map(|folder| folder.read_dir().ok());
    nearest.is_some_and(|mut entries| entries.next().is_none())
}

/// A template of a chart that makes no manifest: `templates/NOTES.txt`, or one like `templates/_helpers.tpl`.
fn is_helm_helper(path: &Path) -> bool {
    let is_templates = |folder: &Path| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").exists();
    is_named_like_helper(path) && path.ancestors().any(is_templates)
}

pub(crate) fn is_named_like_helper(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name == "NOTES.txt" || (name.starts_with('_') && name.ends_with(".tpl"))
}
