//! The answers that describe a document: hovers, inlay hints and its status.

use std::path::Path;

use serde_json::{Value as Json, json};
use tower_lsp::lsp_types::*;
use yamlens_analysis::InlayLevel;

use super::view::View;

pub(super) fn hover(View { document, context }: &mut View<'_>, position: Position) -> Option<Hover> {
    let hover = document.hover(context.encoding.offset(position, &context.text))?;
    Some(Hover {
        range: Some(context.encoding.range(&hover.span, &context.text)),
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: hover.markdown }),
    })
}

pub(super) fn inlay_hints(
    View { document, context }: &mut View<'_>,
    range: Range,
    level: InlayLevel,
) -> Vec<InlayHint> {
    if context.excluded {
        return Vec::new();
    }
    let hints = document.inlay_hints(context.encoding.span(range, &context.text), level);
    let converted = hints.into_iter().map(|hint| InlayHint {
        position: context.encoding.position(hint.offset, &context.text),
        padding_left: Some(!hint.label.starts_with(':')),
        label: hint.label.into(),
        kind: Some(InlayHintKind::TYPE),
        text_edits: None,
        tooltip: None,
        padding_right: None,
        data: None,
    });
    converted.collect()
}

/// Who the YAML document at a position is taken to be for.
pub(super) fn status(
    View { document, context }: &mut View<'_>,
    position: Position,
    config_file: Option<&Path>,
) -> Option<Json> {
    let status = document.status(context.encoding.offset(position, &context.text))?;
    let labels: Vec<&str> = status.deciding_readers.iter().map(|reader| reader.label()).collect();
    let names: Vec<&str> =
        status.deciding_readers.iter().chain(&status.declared_readers).map(|reader| reader.name()).collect();
    Some(json!({
        "consumer": status.consumer,
        "consumerLabel": status.label,
        "reason": status.reason,
        "reader": names.first().unwrap_or(&"lines"),
        "readerLabel": if labels.is_empty() { "line splitter".into() } else { labels.join(" and ") },
        "readers": names,
        "configFile": config_file.map(|path| path.display().to_string()),
        "excluded": context.excluded,
    }))
}
