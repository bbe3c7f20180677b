//! The answers that describe a document: hovers and inlay hints.

use tower_lsp::lsp_types::*;
use yamlens_analysis::InlayLevel;

use super::markup;
use super::view::View;

pub(super) fn hover(View { document, context }: &mut View<'_>, position: Position) -> Option<Hover> {
    let hover = document.hover(context.encoding.offset(position, &context.text))?;
    Some(Hover {
        range: Some(context.encoding.range(&hover.span, &context.text)),
        contents: HoverContents::Markup(markup::content(hover.markdown, context.abilities.hovers_in_markdown)),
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
        padding_left: Some(true),
        label: hint.label.into(),
        kind: Some(InlayHintKind::TYPE),
        text_edits: None,
        tooltip: None,
        padding_right: None,
        data: None,
    });
    converted.collect()
}
