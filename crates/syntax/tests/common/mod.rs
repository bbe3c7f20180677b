use yamlens_syntax::{Kind, Node, Problem, Source};

/// The documents in flow style, with `?` for what is opaque.
pub(crate) fn outline(source: &Source) -> String {
    source.roots().map(node).collect::<Vec<_>>().join(" --- ")
}

fn node(of: Node<'_>) -> String {
    let children = || {
        let key = |key| format!("{}: ", node(key));
        of.children()
            .map(|child| child.key.map(key).unwrap_or_default() + &node(child.value))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match of.kind() {
        Kind::Mapping => format!("{{{}}}", children()),
        Kind::Sequence => format!("[{}]", children()),
        _ if of.is_opaque() => "?".into(),
        _ => of.text().into(),
    }
}

/// Each fault with its line, counted from 1.
pub(crate) fn problems(source: &Source) -> Vec<(usize, Problem)> {
    let faults = source.segments().flat_map(|segment| segment.faults());
    faults.map(|fault| (source.rope().byte_to_line(fault.span.start) + 1, fault.problem)).collect()
}
