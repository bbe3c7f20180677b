//! Small Flux repositories, and their findings in short.

use crate::common::Fixture;

pub(crate) const NONE: [&str; 0] = [];

/// The severity and rule of each finding in the first file.
pub(crate) fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let fixture: String = files.iter().map(|(path, text)| format!("--- {path}\n{text}\n")).collect();
    let found = Fixture::new(&fixture).findings(0);
    found.iter().map(|finding| format!("{} {}", finding.severity().name(), finding.rule)).collect()
}

/// The severities of one rule's findings in the first file.
pub(crate) fn severities(rule: &str, files: &[(&str, &str)]) -> Vec<String> {
    findings(files).iter().filter_map(|finding| Some(finding.strip_suffix(rule)?.trim().to_owned())).collect()
}

pub(crate) fn flux(name: &str, path: &str, rest: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}}}\nspec:\n  \
         interval: 1h\n  prune: true\n  sourceRef: {{kind: GitRepository, name: fleet}}\n  path: {path}\n{rest}"
    )
}

/// The findings of a file beside a cluster that deploys the folder `deployed`.
pub(crate) fn beside_cluster(file: (&str, &str), deployed: &str) -> Vec<String> {
    let (root, shop) = (flux("root", "./fleet", ""), flux("shop", deployed, ""));
    let other = format!("{deployed}/other.yaml");
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}";
    findings(&[file, ("cluster/root.yaml", &root), ("fleet/shop.yaml", &shop), (&other, namespace)])
}
