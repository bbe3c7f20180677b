use std::path::Path;

use yamlens_consumers::Context;
use yamlens_deploy::patching::patches::Patches;
use yamlens_deploy::patching::tree::Tree;
use yamlens_deploy::patching::{Use, operations};
use yamlens_deploy::variables::builders;
use yamlens_model::file::File;
use yamlens_model::wording::{code, whole_code};
use yamlens_model::{Finding, Severity};
use yamlens_workspace::Lookup;

use crate::Rule;
use crate::rules::Check;

pub(super) const RULE: Rule = Rule {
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
    // The engine calls `in_patch` along with the other rules that judge a patch.
    traits: &[],
    checks: &[Check::File(check_targets)],
};

fn check_targets(file: File<'_>, context: &Context) -> Vec<Finding> {
    let message = "this target selects none of the kustomization's objects, so Kustomize leaves the patch out";
    let patches = Patches::of(file, context);
    let mut offered = patches.targets_idle_in_all_listers();
    // Flux may list a component too, for objects that no kustomization has.
    if !offered.is_empty() && file.path.is_some_and(|path| is_listed_by_flux(path, file.lookup)) {
        offered.clear();
    }
    let targets = patches.outcomes().flat_map(|outcome| &outcome.idle_targets).chain(&offered);
    targets.map(|span| Finding::new(RULE.name, Severity::Warning, span.clone(), message.into())).collect()
}

fn is_listed_by_flux(component: &Path, lookup: &Lookup<'_>) -> bool {
    builders(component, lookup).iter().any(|builder| builder.kustomization.spec().get("components").is_some())
}

/// The finding for one document of a patch, in the offsets of the patch's text.
pub(crate) fn in_patch(patch: &Tree, used: &Use) -> Option<Finding> {
    if used.names_nothing {
        let name = patch.get("metadata")?.get("name")?.leaf()?;
        let (kind, version) = (code(patch.text_of("kind")?), code(patch.text_of("apiVersion")?));
        let folder = used.built.as_deref().and_then(|folder| folder.file_name()).unwrap_or_default();
        let folder = code(&folder.to_string_lossy());
        let message = format!("the kustomization in {folder} has no {kind} of {version} named {}", code(&name.text));
        return Some(Finding::new(RULE.name, Severity::Error, name.span.clone(), message).rejected_by("Kustomize"));
    }
    used.targets.iter().find_map(|target| {
        let dead_end = operations::apply(patch, &mut target.clone())?;
        let (kind, name, missing) = (code(&target.kind), code(&target.names[0]), whole_code(&dead_end.missing));
        let message = format!("the {kind} named {name} has no {missing}");
        Some(Finding::new(RULE.name, Severity::Error, dead_end.span, message).rejected_by("Kustomize"))
    })
}
