use yamlens_deploy::rendered::ImageEntry;
use yamlens_model::finding::Advice;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_workspace::Lookup;

use super::wording::{slips_between, some_of};
use crate::Rule;

pub(super) const RULE: Rule = Rule {
    name: "unmatched-image",
    summary: "An entry of a kustomization's `images` matches no container's image.",
    why: "Kustomize passes over it without a word, so the old tag stays deployed. It is a warning if the build has an image\n\
          of a like name that no other entry sets, or only one such image. Otherwise the entry is just left over, which is a\n\
          hint.",
    example: [
        "kustomization.yaml",
        "resources:\n  - till.yaml # runs shop/till\nimages:\n  - {name: till, newTag: v2}\n",
        "resources:\n  - till.yaml # runs shop/till\nimages:\n  - {name: shop/till, newTag: v2}\n",
    ],
    traits: &[],
    checks: &[],
};

/// The entries of one file that match nothing in any deployment.
pub(crate) fn idle_entries(mut entries: Vec<ImageEntry>, lookup: &Lookup<'_>) -> Vec<Finding> {
    entries.sort_by_key(|entry| entry.at.span.start);
    let is_set =
        |image: &str| entries.iter().any(|it| it.others.is_none() && (*it.name == *image || *it.new_name == *image));
    let mut findings = Vec::new();
    for uses in entries.chunk_by(|a, b| a.at == b.at).filter(|uses| uses.iter().all(|it| it.others.is_some())) {
        let entry = &uses[0];
        let unset: Vec<&str> = entry.others.iter().flatten().map(|it| &**it).filter(|image| !is_set(image)).collect();
        let last_part = |image: &str| image.rsplit('/').next().unwrap_or_default().to_owned();
        let is_like = |image: &&str| {
            last_part(image) == last_part(&entry.name)
                || **image == *entry.new_name
                || slips_between(image, &entry.name).is_some()
        };
        let is_only_entry = entries.iter().all(|other| other.at == entry.at);
        let only = if unset.len() == 1 && is_only_entry { unset.first().copied() } else { None };
        let statement =
            format!("no container has the image {}, so Kustomize passes over this entry", code(&entry.name));
        let finding = |severity| Finding::new(RULE.name, severity, entry.at.span.clone(), statement.clone());
        findings.push(match unset.iter().copied().find(is_like).or(only) {
            Some(meant) => {
                let text = lookup.read(&entry.at.file).unwrap_or_default();
                let is_bare =
                    text.get(entry.at.span.clone()) == Some(&entry.name) && yamlens_readers::is_ordinary(meant);
                let new = if is_bare { meant.to_owned() } else { format!("{meant:?}") };
                let fix = Fix::replace(format!("Change to {}", code(meant)), entry.at.span.clone(), new);
                finding(Severity::Warning).suggesting(Some(meant)).with_fixes([fix])
            }
            None if unset.is_empty() => finding(Severity::Hint),
            None => {
                let images = some_of(unset.iter().map(|image| code(image)).collect());
                finding(Severity::Hint).with_advice(Advice::Clause(format!("the build has {images}")))
            }
        });
    }
    findings
}
