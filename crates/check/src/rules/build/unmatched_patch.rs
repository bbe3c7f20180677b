use yamlens_deploy::index;
use yamlens_deploy::rendered::Selection;
use yamlens_model::{Finding, Severity};
use yamlens_workspace::{FileId, Lookup};

use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "unmatched-patch",
    summary: "A Kustomize patch is for an object or a path that is not there.",
    why: "Kustomize fails if no object has a patch's `apiVersion`, `kind` and name, or if a JSON patch goes through a key or\n\
          an item that its object lacks. These are errors. A `target` that selects nothing is a warning, because Kustomize\n\
          leaves the patch out without a word. Nothing is said of objects that come from a remote base, a chart or a plugin.",
    example: [
        "kustomization.yaml",
        "configMapGenerator:\n  - name: settings\npatches:\n  - target: {name: setings}\n    patch: |\n      - {op: add, path: /immutable, value: true}\n",
        "configMapGenerator:\n  - name: settings\npatches:\n  - target: {name: settings}\n    patch: |\n      - {op: add, path: /immutable, value: true}\n",
    ],
    traits: &[Trait::JudgesBuild],
    checks: &[],
};

/// The targets in a file that select nothing in any deployment.
pub(crate) fn idle_targets(file: FileId, mut selections: Vec<Selection>, lookup: &Lookup<'_>) -> Vec<Finding> {
    let statement = "this target selects none of the kustomization's objects, so Kustomize leaves the patch out";
    selections.sort_by_key(|selection| selection.at.span.start);
    let mut findings = Vec::new();
    for uses in selections.chunk_by(|a, b| a.at == b.at) {
        // In a component or in one of Flux's objects, a target without a name sets defaults for whatever there is.
        let is_offer = !uses[0].has_name && (uses[0].is_in_component || index::summary(file, lookup).listed.is_none());
        // A component may also be ready for a kind of object that only some of its users have.
        let is_optional = uses.iter().all(|selection| selection.is_in_component && !selection.has_such_kind);
        if !is_offer
            && !is_optional
            && !uses[0].has_annotation_selector
            && uses.iter().all(|selection| selection.is_empty)
        {
            findings.push(Finding::new(RULE.name, Severity::Warning, uses[0].at.span.clone(), statement.into()));
        }
    }
    findings
}
