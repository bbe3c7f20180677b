//! The resolved value, shown beside a scalar.

use yamlens_check::engine::{CheckedSegments, with_checked_segments};
use yamlens_consumers::ChartPart;
use yamlens_consumers::Scalar;
use yamlens_consumers::Walker;
use yamlens_model::Span;
use yamlens_model::file::File;
use yamlens_model::wording::{shown_value, type_word};
use yamlens_readers::{Value, is_ordinary};
use yamlens_syntax::{Kind, Style};

use crate::{InlayHint, InlayLevel};

/// The hints from the start of a span to its end, both included.
pub fn within(file: File<'_>, span: Span, level: InlayLevel) -> Vec<InlayHint> {
    let Some((first, last)) = file.source.segment_at(span.start).zip(file.source.segment_at(span.end)) else {
        return Vec::new();
    };
    let mut hints = with_checked_segments(file, |segments| {
        let mut hints = Vec::new();
        for index in first..=last {
            file.lookup.stop_if_cancelled();
            hints.extend(in_segment(file, segments, index, &span, level));
        }
        if segments.context(first).is_some_and(|context| context.profile().chart_part == Some(ChartPart::Template)) {
            hints.extend(super::helm::inlay_hints(file, level));
        }
        hints
    });
    hints.retain(|hint| (span.start..=span.end).contains(&hint.offset));
    hints
}

fn in_segment(
    file: File<'_>,
    segments: &CheckedSegments,
    index: usize,
    span: &Span,
    level: InlayLevel,
) -> Vec<InlayHint> {
    let Some(context) = segments.context(index).filter(|context| context.profile().is_yaml()) else {
        return Vec::new();
    };
    let mut hints = Vec::new();
    let mut walker = Walker::new(file, &context);
    for leaf in file.source.segment(index).leaves().filter(|leaf| !leaf.span().is_empty()) {
        let is_word = leaf.kind() == Kind::Scalar(Style::Plain) && is_ordinary(leaf.written());
        if is_word && level == InlayLevel::Surprising {
            continue;
        }
        let place = walker.go_to(leaf);
        if let Some(embedded) = segments.embedded_in(leaf, file.source) {
            let inner_hints = within(embedded.file(file), embedded.span_to_inner(leaf, span), level);
            hints.extend(
                inner_hints.into_iter().map(|hint| InlayHint { offset: embedded.to_outer(leaf, hint.offset), ..hint }),
            );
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
        (Some(shown), _) if !looks_the_part(&shown) && scalar.is_kept_as_written() => None,
        (_, Value::Timestamp | Value::Symbol | Value::Error) if scalar.is_kept_as_written() => None,
        (Some(shown), _) if !looks_the_part(&shown) => Some(format!("→ {shown}")),
        (_, Value::Timestamp | Value::Symbol | Value::Error) => Some(format!("→ {}", type_word(&value))),
        _ => (level == InlayLevel::All && !scalar.is_key).then(|| format!("({})", type_word(&value))),
    }
}
