use std::path::Path;

use yamlens_syntax::has_placeholder;
use yamlens_workspace::{Lookup, joined};

use crate::consumers::Context;
use crate::flow::kustomize::listing::local_paths;
use crate::flow::kustomize::patches::Patches;
use crate::model::file::File;
use crate::model::fill_in::is_fill_in;
use crate::model::wording::code;
use crate::rules::Check;
use crate::{Finding, Rule, Severity};

pub(super) const RULE: Rule = Rule {
    name: "missing-file",
    summary: "A kustomization lists a file or a folder that is not there.",
    why: "Kustomize then builds nothing. It is a warning, because a script may write the file before Kustomize runs.\n\
          A name that a `.gitignore` covers is taken for such a file, and remote entries are not looked at.",
    example: [
        "kustomization.yaml",
        "resources:\n  - install.yaml\n",
        "resources:\n  - https://example.com/install.yaml\n",
    ],
    checks: &[Check::File(check)],
};

fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    let patches = Patches::of(file, context);
    let Some((kustomization, folder)) = patches.kustomization.as_ref().zip(file.folder()) else { return Vec::new() };
    let mut findings = Vec::new();
    for (entry, written) in local_paths(kustomization) {
        let path = joined(folder, written);
        let is_placeholder = has_placeholder(written) || written.contains('$') || is_fill_in(written);
        if !is_placeholder && !file.lookup.exists(&path) && !may_be_ignored(&path, file.lookup) {
            let message = format!("{} is not there: Kustomize fails, unless it is generated first", code(written));
            findings.push(Finding::new(RULE.name, Severity::Warning, entry.span.clone(), message));
        }
    }
    findings
}

/// Whether the last name in a line of a `.gitignore` fits a name in the path. This errs towards silence.
fn may_be_ignored(path: &Path, lookup: &Lookup<'_>) -> bool {
    for folder in path.ancestors().skip(1) {
        let names = path.strip_prefix(folder).unwrap_or(path).iter().filter_map(|name| name.to_str());
        let lines = lookup.read(&folder.join(".gitignore")).unwrap_or_default();
        let mut patterns = lines.lines().filter(|line| !line.starts_with(['#', '!'])).filter_map(last_name);
        if patterns.any(|pattern| names.clone().any(|name| fits(name, pattern))) {
            return true;
        }
        if lookup.exists(&folder.join(".git")) {
            break;
        }
    }
    false
}

/// `build/*` gives `build`, and `*` itself.
fn last_name(line: &str) -> Option<&str> {
    let mut names = line.trim().rsplit('/').filter(|name| !name.is_empty());
    names.clone().find(|name| !matches!(*name, "*" | "**")).or_else(|| names.next())
}

fn fits(name: &str, pattern: &str) -> bool {
    let mut fixed_parts = pattern.split('*');
    let (first, last) = (fixed_parts.next().unwrap_or_default(), fixed_parts.next_back());
    match last {
        Some(last) => name.starts_with(first) && name.ends_with(last) && fixed_parts.all(|part| name.contains(part)),
        None => name == pattern,
    }
}
