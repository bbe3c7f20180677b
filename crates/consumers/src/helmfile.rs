//! Tells a helmfile by its content, since helmfile takes a file of any name.

use yamlens_syntax::Node;

/// Whether a document has `releases` that each name a chart, or that take one from a template.
pub fn is_helmfile(root: Node<'_>) -> bool {
    let names_chart = |release: Node<'_>| {
        release.get("chart").is_some() || release.get("inherit").is_some() || release.get("<<").is_some()
    };
    let mut releases = root.get("releases").into_iter().flat_map(Node::children).filter(|child| child.key.is_none());
    root.get("kind").is_none()
        && releases.any(|release| release.value.get("name").is_some() && names_chart(release.value))
}
