//! Code actions: a finding's fixes, ignoring it, quoting a selection, and fixing a whole file.

use serde_json::json;
use tower_lsp::lsp_types::*;
use yamlens_analysis::{Document, Edit, Finding, Fix, FixKind, FixPolicy, Proof, Severity};
use yamlens_workspace::Lookup;

use super::diagnostics::{self, Converter};
use super::edits;
use super::rename::OpenFiles;
use super::view::{Context, View};

pub(super) const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.yamlens");

/// Stands for an action in a client that takes only commands. Its argument is the edit.
pub(super) const APPLY_EDIT: &str = "yamlens.applyEdit";

/// A selection with more findings than this gets only the action for all of them.
const MAX_LISTED_FINDINGS: usize = 20;

/// Trying a fix costs a check of the whole text. In a longer one, a light bulb's fixes are offered untried.
const LONGEST_TRIED_WHILE_IDLE: usize = 64 << 10;

struct QuickFix<'a> {
    title: String,
    edits: Vec<Edit>,
    findings: Vec<&'a Finding>,
    is_preferred: bool,
}

pub(super) fn at(view: &mut View<'_>, params: &CodeActionParams, open: &OpenFiles) -> CodeActionResponse {
    view.document.refresh_deployment_facts();
    let context = view.context;
    let wants = |kind: &CodeActionKind| {
        let includes =
            |asked: &CodeActionKind| kind == asked || kind.as_str().starts_with(&format!("{}.", asked.as_str()));
        params.context.only.as_ref().is_none_or(|only| only.iter().any(includes))
    };
    let action = |title: &str, kind: CodeActionKind, edits: Vec<TextEdit>| CodeAction {
        title: title.into(),
        kind: Some(kind),
        edit: Some(edits::of_document(context, edits)),
        ..Default::default()
    };
    // Editors ask at every move of the cursor, to decide on a light bulb. That is no time for work on a whole file.
    let is_idle =
        params.context.only.is_none() && params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);

    let mut actions = Vec::new();
    if wants(&CodeActionKind::QUICKFIX) {
        let is_too_long = is_idle && context.text.len_bytes() > LONGEST_TRIED_WHILE_IDLE;
        let is_selected = |finding: &Finding| is_selected(finding, params, context);
        let mut findings = diagnostics::shown(view, if is_too_long { Proof::None } else { Proof::Cure }, is_selected);
        let mut marks = if context.excluded { Vec::new() } else { view.document.broken_templates() };
        marks.retain(|mark| context.preferences.shows(mark) && is_selected(mark));
        // Each takes a check of its templates, and those of several values would have the same titles.
        if let [mark] = &marks[..] {
            actions.extend(in_templates(view, mark, open));
        }
        findings.extend(marks.into_iter().map(|mark| Finding { fixes: Vec::new(), ..mark }));
        findings.sort_by_key(|finding| finding.span.start);
        let mut converter = Converter::new(context);
        for fix in quick_fixes(view, &findings) {
            let mended = fix.findings.into_iter().take(MAX_LISTED_FINDINGS);
            actions.push(CodeAction {
                diagnostics: Some(mended.map(|finding| converter.diagnostic(finding.clone())).collect()),
                is_preferred: Some(fix.is_preferred),
                ..action(&fix.title, CodeActionKind::QUICKFIX, context.encoding.edits(&fix.edits, &context.text))
            });
        }
    }
    if wants(&FIX_ALL) && !is_idle {
        actions.extend(fix_all(view).map(|edits| action("Apply all safe yamlens fixes", FIX_ALL, edits)));
    }
    let in_client_form = |action: CodeAction| match context.abilities.needs_commands {
        true => Command::new(action.title, APPLY_EDIT.into(), Some(vec![json!(action.edit)])).into(),
        false => action.into(),
    };
    actions.into_iter().map(in_client_form).collect()
}

fn is_selected(finding: &Finding, params: &CodeActionParams, context: &Context) -> bool {
    let span = |range: Range| context.encoding.span(range, &context.text);
    let selection = span(params.range);
    if finding.span.start <= selection.end && selection.start <= finding.span.end {
        return true;
    }
    // Some editors send only the cursor's position, and with it the diagnostics of the whole line.
    let named = &params.context.diagnostics;
    named.len() <= MAX_LISTED_FINDINGS
        && named.iter().any(|named| named.source.as_deref() == Some("yamlens") && span(named.range) == finding.span)
}

/// The fixes for a value that is marked because templates mishandle it.
fn in_templates(View { document, context }: &View<'_>, mark: &Finding, open: &OpenFiles) -> Vec<CodeAction> {
    let lookup = Lookup::new(&context.project, &context.snapshot);
    let mut actions = Vec::new();
    for fix in document.template_fixes(mark) {
        // A template that is read-only gets no fix.
        let Ok(files) = open.edits(fix.files, context.encoding, &lookup) else { continue };
        actions.push(CodeAction {
            title: fix.title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![Converter::new(context).diagnostic(mark.clone())]),
            edit: Some(edits::of_files(files, context.abilities)),
            is_preferred: Some(actions.is_empty()),
            ..Default::default()
        });
    }
    actions
}

/// What mends most comes first, and ignoring last. No two have the same title.
fn quick_fixes<'a>(view: &View<'_>, findings: &'a [Finding]) -> Vec<QuickFix<'a>> {
    let quote_all = quote_all(findings);
    if findings.len() > MAX_LISTED_FINDINGS {
        return Vec::from_iter(quote_all);
    }
    let place = |finding: &Finding| view.context.encoding.position(finding.span.start, &view.context.text);
    let lines: Vec<&[Finding]> = findings.chunk_by(|a, b| place(a).line == place(b).line).collect();
    let has_quote_all = quote_all.is_some();
    let mut fixes = Vec::from_iter(quote_all);
    for on_line in &lines {
        let is_shared = on_line.iter().any(|other| other.span.start != on_line[0].span.start);
        for finding in *on_line {
            let Position { line, character } = place(finding);
            let suffix = match (lines.len() > 1, is_shared) {
                (false, false) => String::new(),
                (false, true) => format!(" (column {})", character + 1),
                (true, false) => format!(" (line {})", line + 1),
                (true, true) => format!(" (line {}, column {})", line + 1, character + 1),
            };
            for (index, fix) in finding.fixes.iter().enumerate() {
                let title = format!("{}{suffix}", fix.title);
                // To quote one value of many, the user puts the cursor on its line.
                let is_covered = fix.kind == FixKind::Quote && has_quote_all && lines.len() > 1;
                if !is_covered && fixes.iter().all(|earlier| earlier.title != title) {
                    let is_preferred = index == 0 && !has_quote_all;
                    fixes.push(QuickFix { title, edits: fix.edits.clone(), findings: vec![finding], is_preferred });
                }
            }
        }
    }
    fixes.extend(ignore_all(view.document, &lines));
    fixes
}

fn quote_all(findings: &[Finding]) -> Option<QuickFix<'_>> {
    fn with_quote(finding: &Finding) -> Option<(&Finding, &Fix)> {
        Some((finding, finding.fixes.iter().find(|fix| fix.kind == FixKind::Quote)?))
    }
    let (findings, quotes): (Vec<_>, Vec<_>) = findings.iter().filter_map(with_quote).unzip();
    let (edits, count) = Fix::combine(quotes);
    let title = "Quote all flagged values in the selection".into();
    (count > 1).then_some(QuickFix { title, edits, findings, is_preferred: true })
}

/// `lines` has the findings of each line.
fn ignore_all<'a>(document: &Document, lines: &[&'a [Finding]]) -> Option<QuickFix<'a>> {
    let (mut edits, mut findings) = (Vec::<Edit>::new(), Vec::new());
    let mut ignored_lines = 0;
    for on_line in lines {
        let Some(edit) = document.ignore_edit(on_line) else { continue };
        // The lines of a block scalar share one comment, which has to name the rules of them all.
        let sharing = edits.iter().position(|earlier| earlier.span == edit.span);
        let shares = |line: &&&[Finding]| document.ignore_edit(line).is_some_and(|other| other.span == edit.span);
        match sharing {
            Some(index) => {
                let all: Vec<Finding> = lines.iter().filter(shares).flat_map(|line| line.iter().cloned()).collect();
                edits[index] = document.ignore_edit(&all)?;
            }
            None => edits.push(edit),
        }
        findings.extend(*on_line);
        ignored_lines += 1;
    }
    edits.sort_by_key(|edit| edit.span.start);
    let title = match (ignored_lines, lines.len()) {
        (0, _) => return None,
        (_, 1) => "Ignore on this line".into(),
        (some, all) if some < all => format!("Ignore on {some} of these {all} lines"),
        (all, _) => format!("Ignore on these {all} lines"),
    };
    Some(QuickFix { title, edits, findings, is_preferred: false })
}

pub(super) fn fix_all(View { document, context }: &mut View<'_>) -> Option<Vec<TextEdit>> {
    let (fixed, _) = safely_fixed(document, context)?;
    Some(context.encoding.edits(&edits::between(document.rope(), fixed.rope()), document.rope()))
}

/// The document with the safe fixes of its errors and warnings, and their number. A hint marks a custom, which saving
/// a file should not rewrite.
pub(super) fn safely_fixed(document: &mut Document, context: &Context) -> Option<(Document, usize)> {
    if context.excluded || context.settings.is_broken {
        return None;
    }
    let min_severity = context.preferences.min_severity.max(Severity::Warning);
    document.refresh_deployment_facts();
    document.fixed(FixPolicy { min_severity, allow_unsafe: false })
}
