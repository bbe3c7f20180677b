use std::borrow::Cow;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_model::endings::is_yaml_file;
use yamlens_model::fill_in::{is_fill_in, made_from_sample};
use yamlens_model::scripts::{has_name, is_script, is_task};
use yamlens_model::value::FileRange;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};
use yamlens_syntax::has_placeholder;
use yamlens_workspace::{FileId, Lookup, Query};

use crate::{Rule, Trait};

pub(super) const RULE: Rule = Rule {
    name: "missing-file",
    summary: "A deployment names a file or a folder that is not there.",
    why: "Kustomize or Flux then builds nothing. It is a warning, because a script may write the file before Kustomize runs.\n\
          It is a hint if a script in a folder above names the file, if a script, task or workflow elsewhere names both it\n\
          and its folder, if a plugin of Argo CD writes it, or if a sample such as `.env.example` stands beside it. So it is\n\
          among archived files, and in a deployment that is suspended, or that the repository's clusters do not include.\n\
          Nothing is said of a path that a `.gitignore` covers, of one in a submodule, or of a remote entry.",
    example: [
        "kustomization.yaml",
        "resources:\n  - install.yaml\n",
        "resources:\n  - https://example.com/install.yaml\n",
    ],
    traits: &[Trait::JudgesBuild, Trait::MissingInput],
    checks: &[],
};

/// `tool` is who needs the file.
pub(super) fn report(written: &str, path: &Path, at: &FileRange, tool: &str, lookup: &Lookup<'_>) -> Option<Finding> {
    let is_placeholder =
        has_placeholder(written) || written.contains('$') || is_fill_in(written) || path.ends_with("example");
    if is_placeholder || lookup.is_outside(path) || is_kept_out_of_git(path, lookup) {
        return None;
    }
    let (severity, outcome) = match source_of(path, at.file.parent()?, lookup) {
        Some(source) => (Severity::Hint, format!("it seems to be made from {}", code(&name_of(&source)))),
        None if purpose_at(&at.file, lookup) == Purpose::Archived => {
            (Severity::Hint, "this folder is no longer kept up".into())
        }
        None => (Severity::Warning, format!("{tool} fails, unless it is generated first")),
    };
    Some(Finding::new(RULE.name, severity, at.span.clone(), format!("{} is not there: {outcome}", code(written))))
}

/// A folder and those above it, within its workspace.
fn upwards<'a>(folder: &'a Path, lookup: &Lookup<'_>) -> impl Iterator<Item = &'a Path> + use<'a> {
    let top = lookup.workspace_of(folder).unwrap_or_else(|| folder.into());
    folder.ancestors().take_while(move |above| above.starts_with(&top))
}

fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// A sample or a template beside the missing file, or a script that names it.
fn source_of(missing: &Path, listed_in: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    let name = Some(name_of(missing)).filter(|name| name.contains('.'))?;
    let names_it = |script: &PathBuf| {
        // A repository may have thousands of Go files, so only those near by count.
        let has_ending = is_script(script) || name_of(script).ends_with(".go");
        let is_bare_neighbour = script.extension().is_none() && script.parent() == Some(listed_in);
        let is_script_for_it = |text: String| (has_ending || text.starts_with("#!")) && may_write(&text, &name);
        (has_ending || is_bare_neighbour) && lookup.read(script).is_ok_and(is_script_for_it)
    };
    sample_beside(missing, lookup)
        .or_else(|| upwards(listed_in, lookup).flat_map(|folder| lookup.list(folder, false)).find(names_it))
        .or_else(|| script_elsewhere(&name, listed_in, lookup))
}

/// The Operator SDK makes up the name of the file that it writes.
fn may_write(script: &str, name: &str) -> bool {
    has_name(script, name)
        || (name.ends_with(".clusterserviceversion.yaml") && script.contains("generate kustomize manifests"))
}

pub(super) fn sample_beside(missing: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    let is_sample = |path: &PathBuf| made_from_sample(&name_of(path)).is_some_and(|made| made == name_of(missing));
    lookup.list(missing.parent()?, false).into_iter().find(is_sample)
}

/// Argo CD's config management plugins have their commands in YAML.
fn may_set_up_plugin(path: &Path) -> bool {
    is_yaml_file(path) && ["plugin", "cmp"].iter().any(|word| name_of(path).contains(word))
}

/// A script anywhere in the workspace that has the file's name, and the path of the folder that needs it. A plugin runs
/// in that folder, so it only has to write the file.
fn script_elsewhere(name: &str, listed_in: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    let top = lookup.workspace_of(listed_in)?;
    let folder = listed_in.strip_prefix(&top).ok()?.to_str().filter(|folder| !folder.is_empty())?;
    // A manifest in such a folder runs nothing here.
    let names_both = |text: &str| text.contains(folder) && has_name(text, name) && !text.contains("\nkind: ");
    let writes_it = |script: &&PathBuf| {
        let text = lookup.read(script).unwrap_or_default();
        names_both(&text) || (may_set_up_plugin(script) && text.contains(&format!("> {name}")))
    };
    let scripts = lookup.get(&ScriptsIn(FileId::new(&top)));
    scripts.iter().find(writes_it).cloned()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ScriptsIn(FileId);

impl Query for ScriptsIn {
    type Value = Vec<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        let has_commands = |path: &PathBuf| is_task(path, &self.0) || is_script(path) || may_set_up_plugin(path);
        lookup.workspace_files(&self.0).into_iter().filter(has_commands).collect()
    }

    fn is_unchanged(old: &Vec<PathBuf>, new: &Vec<PathBuf>) -> bool {
        old == new
    }
}

/// Whether a `.gitignore` covers the path, or it lies in a submodule, which may not be checked out.
pub(super) fn is_kept_out_of_git(path: &Path, lookup: &Lookup<'_>) -> bool {
    upwards(path.parent().unwrap_or(path), lookup).any(|folder| {
        let [ignores, submodules] =
            [".gitignore", ".gitmodules"].map(|it| lookup.read(&folder.join(it)).unwrap_or_default());
        let submodules = submodules.lines().filter_map(|line| line.trim().strip_prefix("path = "));
        let within = path.strip_prefix(folder).unwrap_or(path);
        ignores.lines().chain(submodules).filter_map(glob_of).any(|glob| within.ancestors().any(|it| glob.is_match(it)))
    })
}

/// A line with a `!` is passed over, which errs towards silence.
fn glob_of(line: &str) -> Option<GlobMatcher> {
    let pattern = Some(line.trim().trim_end_matches('/')).filter(|it| !it.is_empty() && !it.starts_with(['#', '!']))?;
    let depth = if pattern.contains('/') { "" } else { "**/" };
    let glob = GlobBuilder::new(&format!("{depth}{}", pattern.trim_start_matches('/'))).literal_separator(true).build();
    glob.ok().map(|glob| glob.compile_matcher())
}
