//! Runs the rules on what each Kustomize patch puts into its target, and leads their findings back to the patch.

use rustc_hash::FxHashSet;
use yamlens_consumers::Context;
use yamlens_consumers::directive::directives;
use yamlens_consumers::kustomize::{MAX_SEARCHED_BYTES, Role, role};
use yamlens_deploy::derived::Derived;
use yamlens_deploy::patching::MAX_DEPTH;
use yamlens_deploy::patching::patched_text::{Arrival, PatchedText};
use yamlens_deploy::patching::patches::{PatchText, Patches};
use yamlens_deploy::patching::tree::is_broken;
use yamlens_deploy::variables::mentions_switch;
use yamlens_model::file::{File, parse_once};
use yamlens_model::{Advice, Caveat, Finding, FixKind, Severity, Span};

use super::{flux, overlays};
use crate::report::ignores;
use crate::rules::kustomize::{is_about_fields, is_unknown_field, unmatched_patch};
use crate::rules::scalar::type_mismatch;
use crate::rules::syntax::{not_checked, syntax_error};

/// For how many of a patch's targets the whole object is judged.
const MAX_WHOLE_TARGETS: usize = 4;

/// What has come of one patch, in its own offsets.
#[derive(Default)]
struct Verdict {
    findings: Vec<Finding>,
    /// The scalars that do not arrive as they are written, so that they cannot be judged without their target.
    overruled: FxHashSet<Span>,
}

/// Corrects and completes the findings that a file has on its own.
pub(super) fn amend(findings: &mut Vec<Finding>, file: File<'_>, context: &Context) {
    let patches = Patches::of(file, context);
    for entry in patches.outcomes().filter_map(|outcome| outcome.unfollowed.clone()) {
        let why =
            format!("this leads into a cycle, through more than {MAX_DEPTH} kustomizations, or to too many objects");
        findings.push(not_checked::report(entry, &why));
    }
    let is_searched = file.folder().is_some() && file.source.rope().len_bytes() <= MAX_SEARCHED_BYTES;
    if is_searched && matches!(role(file, context), Role::Manifest) {
        let mut filled = flux::findings(file.source, None, file);
        super::drop_outranked(&mut filled, findings, Severity::ge);
        findings.extend(filled);
    }
    for text in patches.texts() {
        let mut verdict = judge(text, &patches, file);
        let is_marked = |findings: &[Finding]| findings.iter().any(|finding| finding.severity() > Severity::Hint);
        // A slip in one field, such as a misspelt `image`, is the likelier cause of what its object lacks.
        if !is_marked(&verdict.findings) && (text.inline.is_some() || !is_marked(findings)) {
            verdict.findings.extend(judge_whole_targets(text, &patches, file));
        }
        match &text.inline {
            Some(inline) => {
                let derived = Derived::new(&inline.content.text, "plain", file);
                let inner = derived.file(file);
                if is_broken(&inline.source) {
                    let own = super::findings(inner);
                    verdict.findings.extend(own.iter().filter(|it| syntax_error::RULE.reported(it)).cloned());
                }
                let directives = directives(inner, context.profile());
                ignores::drop_ignored(&mut verdict.findings, &directives, &inline.source);
                overlays::ease_replaced(&mut verdict.findings, &inline.source, file);
            }
            None => {
                findings.retain(|finding| !(verdict.overruled.contains(&finding.span) && is_about_fields(finding)));
                super::drop_outranked(&mut verdict.findings, findings, Severity::ge);
                super::drop_outranked(findings, &verdict.findings, Severity::gt);
            }
        }
        findings.extend(verdict.findings.into_iter().map(|finding| text.placed(finding)));
    }
    if is_searched && (context.profile().name == "kustomize" || matches!(role(file, context), Role::Patch)) {
        overlays::ease_replaced(findings, file.source, file);
    }
}

fn judge(text: &PatchText, patches: &Patches, file: File<'_>) -> Verdict {
    let mut verdict = Verdict::default();
    let mut judged: FxHashSet<(Vec<(Span, bool)>, String)> = FxHashSet::default();
    let holder = patches.flux_holder(text);
    for (patch, used) in patches.uses(text) {
        verdict.findings.extend(unmatched_patch::in_patch(patch, used));
        for target in &used.targets {
            // A patch file of its target's kind has been judged already, but for the scalars that change on the way.
            let is_judged = text.inline.is_none() && patch.text_of("kind") == Some(&target.kind);
            for patched in PatchedText::of(patch, target, used.has_text_labels) {
                let written = patched.map.pieces().iter().map(|piece| &piece.origin);
                let changed = written.clone().filter(|it| matches!(it.arrival, Arrival::Quoted | Arrival::MaybeQuoted));
                let changed: FxHashSet<Span> = changed.map(|it| it.span.clone()).collect();
                let places = written.map(|it| (it.span.clone(), changed.contains(&it.span))).collect();
                verdict.overruled.extend(changed.iter().chain(&patched.kept_as_text).cloned());
                let has_variables = patched.text.contains("${") && !mentions_switch(&target.tree);
                let is_needless = is_judged && changed.is_empty() && used.targets.len() == 1 && !has_variables;
                if is_needless || !judged.insert((places, patched.text.clone())) {
                    continue;
                }
                // The patches of one of Flux's objects are filled in by that object, and not by the one that builds it.
                if has_variables && (holder.is_some() || text.inline.is_none() || patches.kustomization.is_some()) {
                    let filled = flux::findings(&parse_once(&patched.text), holder, file);
                    verdict.findings.extend(filled.iter().filter_map(|finding| filled_led_back(finding, &patched)));
                }
                for mut finding in findings_in(&patched, file) {
                    // Without a group, the kind may be another than the built-in one.
                    let may_be_another_kind = target.api_version.is_empty() && is_unknown_field(&finding);
                    // Kustomize writes an object's own annotations again, and Flux its labels.
                    let is_rewritten =
                        patched.own_map == Some("annotations") || (patched.own_map.is_some() && holder.is_some());
                    if may_be_another_kind || is_rewritten {
                        finding.consequence = None;
                        finding.add_caveat(Caveat::UnseenInput);
                    }
                    verdict.findings.push(finding);
                }
            }
        }
    }
    // One mistake gives one finding, however many objects it reaches.
    verdict.findings.sort_by_key(|finding| (finding.span.start, std::cmp::Reverse(finding.severity())));
    verdict.findings.dedup_by_key(|finding| finding.span.start);
    verdict
}

fn judge_whole_targets(text: &PatchText, patches: &Patches, file: File<'_>) -> Vec<Finding> {
    let uses = patches.uses(text);
    let targets = uses.iter().flat_map(|(patch, used)| used.targets.iter().map(move |target| (*patch, target)));
    let mut findings: Vec<Finding> = targets
        .take(MAX_WHOLE_TARGETS)
        .flat_map(|(patch, target)| overlays::faults_caused(patch, target, file))
        .collect();
    findings.sort_by_key(|finding| finding.span.start);
    findings.dedup_by_key(|finding| finding.span.start);
    findings
}

fn findings_in(patched: &PatchedText, host: File<'_>) -> Vec<Finding> {
    let findings = super::findings(Derived::new(&patched.text, patched.consumer, host).read_by("Kustomize").file(host));
    findings
        .iter()
        .filter(|finding| is_about_fields(finding))
        .filter_map(|finding| led_back(finding, patched))
        .collect()
}

fn filled_led_back(finding: &Finding, patched: &PatchedText) -> Option<Finding> {
    let span = patched.map.piece_around(&finding.span)?.origin.span.clone();
    Some(Finding { span, fixes: Vec::new(), ..finding.clone() })
}

/// The finding at its place in the patch. `None` if it is about something that the patch does not say.
fn led_back(finding: &Finding, patched: &PatchedText) -> Option<Finding> {
    let is_shape = type_mismatch::RULE.reported(finding);
    // A list or a mapping has no piece of its own, so its first key or scalar stands for it, or else the key above it.
    let near = || patched.map.pieces_in(&finding.span).first().or(patched.map.piece_at(finding.span.start));
    let piece = patched.map.piece_around(&finding.span).or_else(|| near().filter(|_| is_shape))?;
    let mut moved = finding.copied_to(piece.origin.span.clone());
    match piece.origin.arrival {
        Arrival::Step => return is_unknown_field(finding).then_some(moved),
        Arrival::LastStep => return (is_unknown_field(finding) || is_shape).then_some(moved),
        Arrival::Quoted => {
            moved.statement.insert_str(0, "Kustomize gives this value the quotes of the one that it replaces, and ");
            moved.advice.push(Advice::Sentence("Remove the quotes there, or use a JSON patch".into()));
            return (finding.severity() > Severity::Hint).then_some(moved);
        }
        Arrival::MaybeQuoted => {
            let quotes_cure_it = finding.fixes.iter().any(|fix| fix.kind == FixKind::Quote);
            if type_mismatch::RULE.reported(finding) && finding.severity() == Severity::Error && quotes_cure_it {
                moved.add_caveat(Caveat::MayInheritQuotes);
            }
        }
        Arrival::AsWritten => {}
    }
    for fix in &finding.fixes {
        if fix.edits.len() == 1 && fix.edits[0].span == piece.span && piece.span.len() == moved.span.len() {
            let mut fix = fix.clone();
            fix.edits[0].span = moved.span.clone();
            moved.fixes.push(fix);
        }
    }
    Some(moved)
}
