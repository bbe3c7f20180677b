//! Folding and selection ranges as the protocol's types.

use tower_lsp::lsp_types::*;
use yamlens_analysis::{Fold, FoldKind};

use super::view::View;

/// For a client that names no limit. It may ask after every edit.
const MAX_FOLDS: u32 = 10_000;

/// Clients parse nested JSON by recursion, and many stop at 128 levels.
const MAX_SELECTIONS: usize = 100;

pub(super) fn folds(View { document, context }: &mut View<'_>) -> Option<Vec<FoldingRange>> {
    let converted = |Fold { first_line, last_line, kind }| FoldingRange {
        start_line: first_line as u32,
        end_line: last_line as u32,
        kind: match kind {
            FoldKind::Code => None,
            FoldKind::Comment => Some(FoldingRangeKind::Comment),
            FoldKind::Region => Some(FoldingRangeKind::Region),
        },
        ..Default::default()
    };
    let limit = context.abilities.max_folds.unwrap_or(MAX_FOLDS);
    Some(document.folds(limit as usize)?.into_iter().map(converted).collect())
}

pub(super) fn selections(
    View { document, context }: &mut View<'_>,
    positions: &[Position],
) -> Option<Vec<SelectionRange>> {
    let mut selections = Vec::new();
    for position in positions {
        let spans = document.selections(context.encoding.offset(*position, &context.text))?;
        let mut selection = None;
        for span in spans.iter().take(MAX_SELECTIONS).rev() {
            let range = context.encoding.range(span, &context.text);
            selection = Some(SelectionRange { range, parent: selection.map(Box::new) });
        }
        selections.push(selection.unwrap_or(SelectionRange { range: Range::new(*position, *position), parent: None }));
    }
    Some(selections)
}
