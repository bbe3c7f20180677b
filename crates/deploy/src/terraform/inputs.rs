//! Which files a module reads, and what it does with each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobBuilder;
use yamlens_model::endings::is_terraform_code;
use yamlens_model::usage::{ModuleUse, Role};
use yamlens_workspace::{FileId, Lookup, Query, joined};

use super::code::Code;
use super::evaluation::Evaluation;
use crate::index::Input;

/// The folders of a workspace that hold Terraform code, in order.
pub fn modules(workspace: FileId, lookup: &Lookup<'_>) -> Arc<BTreeSet<FileId>> {
    lookup.get(&ModulesIn(workspace))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ModulesIn(FileId);

impl Query for ModulesIn {
    type Value = BTreeSet<FileId>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let is_downloaded = |path: &Path| path.iter().any(|name| name == ".terraform" || name == ".terragrunt-cache");
        let mut code = lookup.workspace_files(&self.0);
        code.retain(|path| is_terraform_code(path) && !path.strip_prefix(self.0.path()).is_ok_and(is_downloaded));
        code.iter().filter_map(|path| path.parent()).map(FileId::new).collect()
    }

    fn is_unchanged(old: &Self::Value, new: &Self::Value) -> bool {
        old == new
    }
}

/// The code of the module in this folder, and the files that it reads or may read.
pub fn inputs(module: FileId, lookup: &Lookup<'_>) -> Vec<Input> {
    let code = Code::of(module, lookup);
    let own = code.files().map(|file| Input { file, role: Role::ModuleCode });
    let read =
        uses(module, lookup).into_iter().map(|(file, used)| Input { file, role: Role::ModuleInput { module, used } });
    own.chain(read).collect()
}

fn uses(own: FileId, lookup: &Lookup<'_>) -> BTreeMap<FileId, ModuleUse> {
    let evaluation = Evaluation::of(own, lookup);
    let mut inputs = evaluation.inputs.clone();
    // In a module that is called, `path.root` and a bare relative path count from the caller's folder.
    let mut pending: Vec<FileId> = evaluation.called_modules.iter().copied().collect();
    let mut seen = BTreeSet::from([own]);
    while let Some(module) = pending.pop() {
        if seen.insert(module) {
            let called = Evaluation::of(module, lookup);
            pending.extend(&called.called_modules);
            for path in called.unresolved_paths.iter().flat_map(|pattern| matching_files(&own, pattern, lookup)) {
                inputs.entry(FileId::new(&path)).or_default().has_unknown_use = true;
            }
        }
    }
    inputs
}

/// The files that a pattern of `fileset` matches, counted from `folder`.
pub(super) fn matching_files(folder: &Path, pattern: &str, lookup: &Lookup<'_>) -> Vec<PathBuf> {
    let Some(first_wildcard) = pattern.find(['*', '?', '[', '{']) else {
        let path = joined(folder, pattern);
        return if lookup.exists(&path) { vec![path] } else { Vec::new() };
    };
    let (fixed, rest) = pattern.split_at(pattern[..first_wildcard].rfind('/').map_or(0, |slash| slash + 1));
    let start = joined(folder, fixed);
    // A folder outside the workspace may be a whole disk.
    let top = lookup.workspace_of(folder).unwrap_or_else(|| folder.into());
    let is_deep = rest.contains('/') || rest.contains("**");
    if is_deep && !start.starts_with(top) {
        return Vec::new();
    }
    let Ok(glob) = GlobBuilder::new(rest).literal_separator(true).build() else { return Vec::new() };
    let (glob, mut paths) = (glob.compile_matcher(), lookup.list(&start, is_deep));
    paths.retain(|path| path.strip_prefix(&start).is_ok_and(|name| glob.is_match(name)));
    paths
}
