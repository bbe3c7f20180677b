//! The resolved value, shown beside a scalar.

use yamlens_readers::{Value, is_ordinary};
use yamlens_syntax::{Kind, Style};

use crate::context::{Context, File};
use crate::embedded::Embedded;
use crate::place::Walker;
use crate::scalar::Scalar;
use crate::wording::{shown_value, type_word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InlayLevel {
    /// Only where the value differs from how it looks.
    #[default]
    Surprising,
    /// The type of every other value too.
    All,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlayHint {
    pub offset: usize,
    pub label: String,
}

pub(crate) fn in_segment(file: File<'_>, context: &Context, segment: usize, level: InlayLevel) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    let mut walker = Walker::new(file, context);
    for leaf in
        file.source.segment(segment).leaves().filter(|leaf| context.profile().is_yaml && !leaf.span().is_empty())
    {
        let is_word = leaf.kind() == Kind::Scalar(Style::Plain) && is_ordinary(leaf.written());
        if is_word && level == InlayLevel::Surprising {
            continue;
        }
        let place = walker.go_to(leaf);
        if let Some(embedded) = Embedded::in_node(leaf, walker.path(), file, context) {
            let inner = embedded.file(file);
            let found = (0..inner.source.segments().len())
                .flat_map(|at| in_segment(inner, &Context::around(inner, at), at, level));
            hints.extend(found.map(|hint| InlayHint { offset: embedded.to_outer(hint.offset), ..hint }));
        }
        let is_key = leaf.as_child().is_some_and(|child| child.key == Some(leaf));
        let scalar = leaf.resolved().and_then(|node| Scalar::new(node, is_key, &place, &walker));
        let label = scalar
            .filter(|scalar| !matches!(scalar.style, Style::Literal | Style::Folded))
            .and_then(|scalar| label(&scalar, level));
        hints.extend(label.map(|label| InlayHint { offset: leaf.span().end, label }));
    }
    hints
}

fn label(scalar: &Scalar<'_>, level: InlayLevel) -> Option<String> {
    let (_, value) = scalar.reading();
    let looks_the_part = |shown: &String| shown.eq_ignore_ascii_case(&scalar.text) || scalar.text.len() > 40;
    match (shown_value(&value), &value) {
        (Some(shown), _) if !looks_the_part(&shown) => Some(format!("→ {shown}")),
        (_, Value::Timestamp | Value::Symbol | Value::Error) => Some(format!("→ {}", type_word(&value))),
        _ => (level == InlayLevel::All && !scalar.is_key).then(|| format!(": {}", type_word(&value))),
    }
}
