//! Code actions: a finding's fixes, ignoring it, quoting a selection, and fixing a whole file.

use tower_lsp::lsp_types::*;
use yamlens_analysis::{Edit, Finding, Fix, FixKind, FixPolicy, Proof, Severity};

use super::diagnostics::{self, Converter};
use super::view::View;

pub(super) const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.yamlens");

/// A selection with more findings than this gets only the action for all of them.
const MOST_LISTED_FINDINGS: usize = 20;

/// Trying a fix costs a check of the whole text. In a longer one, a light bulb's fixes are offered untried.
const LONGEST_TRIED_WHILE_IDLE: usize = 64 << 10;

pub(super) fn at(view: &mut View<'_>, params: &CodeActionParams) -> CodeActionResponse {
    let uri = &params.text_document.uri;
    let wants = |kind: &CodeActionKind| {
        let includes =
            |asked: &CodeActionKind| kind == asked || kind.as_str().starts_with(&format!("{}.", asked.as_str()));
        params.context.only.as_ref().is_none_or(|only| only.iter().any(includes))
    };
    let action = |title: &str, kind: CodeActionKind, edits: Vec<TextEdit>| CodeAction {
        title: title.into(),
        kind: Some(kind),
        edit: Some(WorkspaceEdit::new([(uri.clone(), edits)].into())),
        ..Default::default()
    };
    let (rope, encoding) = (&view.context.text, view.context.encoding);
    let selection = encoding.span(params.range, rope);
    // Some editors send only the cursor's position, and with it the diagnostics of the whole line.
    let is_named = |finding: &Finding| {
        let mut named = params.context.diagnostics.iter().filter(|named| named.source.as_deref() == Some("yamlens"));
        named.any(|named| encoding.span(named.range, rope) == finding.span)
    };
    let few_named = params.context.diagnostics.len() <= MOST_LISTED_FINDINGS;
    // Editors ask at every move of the cursor, to decide on a light bulb. That is no time for work on a whole file.
    let is_idle =
        params.context.only.is_none() && params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
    let is_too_long = is_idle && rope.len_bytes() > LONGEST_TRIED_WHILE_IDLE;
    let proof = if wants(&CodeActionKind::QUICKFIX) && !is_too_long { Proof::Cure } else { Proof::None };
    let findings = diagnostics::shown(view, proof, |finding| {
        (finding.span.start <= selection.end && selection.start <= finding.span.end) || (few_named && is_named(finding))
    });

    let mut actions = Vec::new();
    if wants(&CodeActionKind::QUICKFIX) {
        let quickfix =
            |title: &str, edits: &[Edit]| action(title, CodeActionKind::QUICKFIX, encoding.edits(edits, rope));
        let mut converter = Converter::new(view.context);
        let listed = if findings.len() <= MOST_LISTED_FINDINGS { findings.as_slice() } else { &[] };
        for finding in listed {
            let diagnostics = Some(vec![converter.diagnostic(finding.clone())]);
            for (index, fix) in finding.fixes.iter().enumerate() {
                actions.push(CodeAction {
                    diagnostics: diagnostics.clone(),
                    is_preferred: Some(index == 0),
                    ..quickfix(&fix.title, &fix.edits)
                });
            }
        }
        let quotes = findings.iter().filter_map(|finding| finding.fixes.iter().find(|fix| fix.kind == FixKind::Quote));
        let (edits, count) = Fix::combine(quotes);
        if count > 1 {
            actions.push(quickfix("Quote all flagged values in the selection", &edits));
        }
        for on_line in listed.chunk_by(|a, b| rope.byte_to_line(a.span.start) == rope.byte_to_line(b.span.start)) {
            let diagnostics = Some(on_line.iter().map(|finding| converter.diagnostic(finding.clone())).collect());
            let ignore = |edit: Edit| CodeAction { diagnostics, ..quickfix("Ignore on this line", &[edit]) };
            actions.extend(view.document.ignore_edit(on_line).map(ignore));
        }
    }
    if wants(&FIX_ALL) && !is_idle {
        actions.extend(fix_all(view).map(|edits| action("Apply all safe yamlens fixes", FIX_ALL, edits)));
    }
    actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
}

/// The safe fixes of errors and warnings. A hint marks a custom, which saving a file should not rewrite.
pub(super) fn fix_all(View { document, context }: &mut View<'_>) -> Option<Vec<TextEdit>> {
    if context.excluded || context.settings.is_broken {
        return None;
    }
    let policy =
        FixPolicy { min_severity: context.preferences.min_severity.max(Severity::Warning), allow_unsafe: false };
    let (fixed, _) = document.fixed(policy)?;
    // An edit for each changed line leaves cursors and folds where they are.
    let (old, new) = (document.rope(), fixed.rope());
    let parts: Vec<_> = if old.len_lines() == new.len_lines() {
        old.lines().zip(new.lines()).collect()
    } else {
        vec![(old.slice(..), new.slice(..))]
    };
    let (mut edits, mut start) = (Vec::new(), 0);
    for (old, new) in parts {
        if old != new {
            let (old, new) = (old.to_string(), new.to_string());
            let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
                pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
            };
            let head: usize = shared(&mut old.chars().zip(new.chars()));
            let tail: usize = shared(&mut old[head..].chars().rev().zip(new[head..].chars().rev()));
            edits.push(Edit { span: start + head..start + old.len() - tail, text: new[head..new.len() - tail].into() });
        }
        start += old.len_bytes();
    }
    Some(context.encoding.edits(&edits, document.rope()))
}
