//! The local files that a GitLab pipeline includes.

use std::path::PathBuf;
use std::sync::Arc;

use globset::GlobBuilder;
use yamlens_deploy::index;
use yamlens_model::file::parse_once;
use yamlens_model::value::{KeyNames, Loader, Value};
use yamlens_readers::Reader;
use yamlens_workspace::{FileId, Lookup, Query};

use super::{NamedPath, Start, Takes};

const MAIN_FILE: &str = ".gitlab-ci.yml";

/// GitLab itself takes 150.
const MAX_FILES: usize = 1000;

/// The nearest folder with a main file, or else the top of the workspace.
fn top_of(file: FileId, lookup: &Lookup<'_>) -> Option<FileId> {
    let workspace = index::workspace_of(file.parent()?, lookup)?;
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(workspace.path()));
    Some(folders.find(|folder| lookup.exists(&folder.join(MAIN_FILE))).map_or(workspace, FileId::new))
}

fn has_pipeline_name(file: FileId) -> bool {
    file.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with("gitlab-ci"))
        || file.ancestors().any(|folder| folder.ends_with(".gitlab/ci"))
}

pub(crate) fn is_in_pipeline(file: FileId, lookup: &Lookup<'_>) -> bool {
    pipeline(file, lookup).contains(&file)
}

/// The main file of the repository that holds a file, the file itself if it is named like one, and all that they include.
pub(crate) fn pipeline(file: FileId, lookup: &Lookup<'_>) -> Vec<FileId> {
    let main = top_of(file, lookup).map(|top| FileId::new(&top.join(MAIN_FILE)));
    let mut files: Vec<FileId> = main.into_iter().filter(|main| lookup.exists(main)).collect();
    if has_pipeline_name(file) && !files.contains(&file) {
        files.push(file);
    }
    let mut next = 0;
    while next < files.len().min(MAX_FILES) {
        for included in lookup.get(&IncludedBy(files[next])).iter() {
            if !files.contains(included) {
                files.push(*included);
            }
        }
        next += 1;
    }
    files
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct IncludedBy(FileId);

impl Query for IncludedBy {
    type Value = Vec<FileId>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<FileId> {
        let source = parse_once(&lookup.read(&self.0).unwrap_or_default());
        let mut loader = Loader::new(self.0, Reader::GoYamlV3, KeyNames::AsWritten);
        let named = source.roots().flat_map(|root| includes(&loader.load(root), self.0, lookup));
        named.flat_map(|named| included_files(&named, lookup)).map(|path| FileId::new(&path)).collect()
    }
}

/// Those of the pipeline itself, and those that its jobs trigger.
pub(super) fn includes(document: &Value, file: FileId, lookup: &Lookup<'_>) -> Vec<NamedPath> {
    let Some(top) = top_of(file, lookup) else { return Vec::new() };
    let triggers = document.entries().into_iter().flatten().filter_map(|(_, job)| job.at("trigger/include"));
    let entries = document.at("include").into_iter().chain(triggers).flat_map(|it| it.items().iter().chain([it]));
    let local =
        |entry: &Arc<Value>| NamedPath::new(entry.at("local").unwrap_or(entry), &top, Start::Top, Takes::YamlFile);
    entries.filter_map(local).filter(|named| !named.written.contains("://") && !named.written.contains('$')).collect()
}

/// A `*` stays within a folder, and `**` does not.
pub(crate) fn included_files(named: &NamedPath, lookup: &Lookup<'_>) -> Vec<PathBuf> {
    if !named.written.contains('*') {
        return if lookup.exists(&named.path()) { vec![named.path()] } else { Vec::new() };
    }
    let pattern = named.written.trim_start_matches('/').replace("**", "*");
    let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(!named.written.contains("**")).build() else {
        return Vec::new();
    };
    let (glob, files) = (glob.compile_matcher(), index::files_below(FileId::new(&named.from), lookup));
    let matching = files.iter().filter(|file| file.strip_prefix(&named.from).is_ok_and(|path| glob.is_match(path)));
    matching.map(|file| file.to_path_buf()).collect()
}
