//! Runs the rules on the YAML that a Terraform module prints, and reports their findings where it is written.

use rustc_hash::FxHashSet;
use yamlens_consumers::Context;
use yamlens_deploy::terraform::{Destination, Encoding, Form, Interpolation, PrintedText, PrintedTexts};
use yamlens_deploy::terraform::{MAX_BYTES, MAX_REFERENCES};
use yamlens_model::file::File;
use yamlens_model::value::FileRange;
use yamlens_model::{Caveat, Edit, Finding, Fix, FixKind, LeadIn, Related, RelatedKind, Severity, Span};
use yamlens_syntax::{Kind, Style};

use crate::Trait;
use crate::report::ignores;
use crate::rules::syntax::not_checked;
use crate::rules::terraform::{encoded_for_flink, unindented_value, yamldecode};

/// Corrects and completes the findings that a file has on its own.
pub(super) fn amend(findings: &mut Vec<Finding>, file: File<'_>, context: &Context) {
    findings.extend(yamldecode::check(file, context));
    let Some(printed) = PrintedTexts::of(file) else { return };
    if file.source.rope().len_bytes() > MAX_BYTES {
        return findings.push(not_checked::report(0..0, "Terraform is not followed in a file of more than 2 MiB"));
    }
    let checker = Checker { file, written: file.source.rope().to_string(), printed: &printed };
    let mut found = Vec::from_iter(checker.unfollowed());
    found.extend(checker.encodings_for_flink());
    for text in &printed.texts {
        file.lookup.stop_if_cancelled();
        found.extend(checker.findings_in(text));
    }
    // One mistake gives one finding, however often its line is printed.
    found.sort_by_key(|finding| (finding.span.start, std::cmp::Reverse(finding.severity())));
    let mut seen = FxHashSet::default();
    found.retain(|finding| {
        let in_template = finding.related_place(&RelatedKind::PrintedByTemplate);
        let place = in_template.map_or((None, finding.span.start), |it| (it.path.clone(), it.span.start));
        seen.insert((place, finding.rule))
    });
    checker.drop_ignored_heredocs(&mut found, context);

    let is_copied_from_here =
        |it: &PrintedText| it.text.copies.pieces().iter().any(|piece| piece.origin.0 == printed.file);
    if printed.texts.iter().any(is_copied_from_here) {
        findings.retain(|finding| !Trait::Layout.holds_for(finding));
    }
    super::drop_outranked(&mut found, findings, Severity::ge);
    super::drop_outranked(findings, &found, Severity::gt);
    findings.extend(found);
}

struct Checker<'a> {
    file: File<'a>,
    /// The file's text.
    written: String,
    printed: &'a PrintedTexts,
}

impl Checker<'_> {
    fn is_here(&self, range: &FileRange) -> bool {
        range.file == self.printed.file
    }

    fn related(&self, range: &FileRange, kind: RelatedKind) -> Related {
        let path = if self.is_here(range) { None } else { Some(range.file.to_path_buf()) };
        Related { path, span: range.span.clone(), kind }
    }

    fn unfollowed(&self) -> Option<Finding> {
        let why = format!("this leads into a cycle, through more than {MAX_REFERENCES} locals, or to too much text");
        Some(not_checked::report(self.printed.unfollowed.as_ref()?.span.clone(), &why))
    }

    fn at_encoding(&self, encoding: &Encoding) -> Option<Finding> {
        if self.is_here(&encoding.call) { encoded_for_flink::report(encoding, &self.written) } else { None }
    }

    fn encodings_for_flink(&self) -> Vec<Finding> {
        let uses = self.printed.uses.iter().filter(|used| used.destination.is_flink_conf());
        uses.flat_map(|used| &used.text.encodings).filter_map(|(_, encoding)| self.at_encoding(encoding)).collect()
    }

    /// Those findings of one text that are reported in this file.
    fn findings_in(&self, printed: &PrintedText) -> Vec<Finding> {
        let (inner, text) = (printed.file(self.file), &printed.text);
        let mut findings = self.unindented_values_in(printed);

        // What `yamlencode` prints into a `flink-conf.yaml` has its one finding at the call.
        let mut encoded: Vec<Span> = Vec::new();
        for (span, encoding) in &text.encodings {
            let block = inner.source.leaf_at(span.start).filter(|leaf| leaf.kind() == Kind::Scalar(Style::Literal));
            let key = block.and_then(|block| block.as_child()?.key);
            if printed.destination.is_flink_conf() || key.is_some_and(|key| key.text() == "flink-conf.yaml") {
                findings.extend(self.at_encoding(encoding));
                encoded.push(text.interpolation_in(span).map_or(span, |it| &it.printed).clone());
            }
        }

        let refusal = inner.source.refusal().map(|(why, at)| not_checked::report(at..at, &why.to_string()));
        let is_whole_text_sure = text.guesses <= 1 && printed.unindented.is_empty();
        for finding in super::findings(inner).iter().chain(&refusal) {
            let is_about_setup = Trait::Setup.holds_for(finding);
            let is_part = Trait::Absence.holds_for(finding) && printed.destination != Destination::Manifest;
            let is_unsure = !is_whole_text_sure && Trait::NeedsWholeText.holds_for(finding);
            if !is_about_setup && !is_part && !is_unsure && !encoded.iter().any(|it| it.contains(&finding.span.start)) {
                findings.extend(self.map_finding(finding, printed));
            }
        }
        findings
    }

    fn unindented_values_in(&self, printed: &PrintedText) -> Vec<Finding> {
        let mut findings = Vec::new();
        for value in &printed.unindented {
            let Interpolation { range, expression, .. } = &value.interpolation;
            let expression = if self.is_here(range) { &self.written[expression.clone()] } else { "" };
            let mut finding = unindented_value::report(value, expression);
            self.add_value_source(&mut finding, &value.interpolation);
            findings.extend(self.in_this_file(finding, range, printed));
        }
        findings
    }

    /// Moves a finding from the printed text to where that is written.
    fn map_finding(&self, finding: &Finding, printed: &PrintedText) -> Option<Finding> {
        let text = &printed.text;
        let range = text.original_range(&finding.span).or_else(|| printed.expression.clone())?;
        let mut moved = finding.copied_to(range.span.clone());
        for related in &finding.related {
            moved.related.extend(match related.path {
                Some(_) => Some(related.clone()),
                None => text.original_range(&related.span).map(|range| self.related(&range, related.kind.clone())),
            });
        }
        let is_copied = text.copied_from(&finding.span).is_some_and(|copied| copied == range);
        let may_be_cause = |it: &&Interpolation| {
            // A plain word in the middle of a broken line is not what has broken it.
            let is_word =
                |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
            let is_passed = finding.span.start < it.printed.start && is_word(&text.content[it.printed.clone()]);
            !(is_passed && Trait::Parsing.holds_for(finding))
        };
        if !is_copied && let Some(interpolation) = text.interpolation_in(&finding.span).filter(may_be_cause) {
            // Where a value lands harmlessly, its spelling is none of the author's business.
            if finding.severity() == Severity::Hint && !not_checked::RULE.reported(finding) {
                return None;
            }
            self.add_value_source(&mut moved, interpolation);
        } else if text.has_default && Trait::NeedsWholeText.holds_for(finding) {
            let prints_lines_of_default =
                |it: &Interpolation| it.value.is_default && text.content[it.printed.clone()].contains('\n');
            if text.interpolations.iter().any(prints_lines_of_default) {
                moved.add_caveat(Caveat::UnseenInput);
            }
        }
        moved.fixes.extend(finding.fixes.iter().filter_map(|fix| self.map_fix(fix, printed)));
        self.in_this_file(moved, &range, printed)
    }

    /// Says where an interpolated value comes from. A caller may set a variable, so a fault in one is never an error.
    fn add_value_source(&self, finding: &mut Finding, Interpolation { value, range, .. }: &Interpolation) {
        if let Some(source) = &value.written_at
            && value.printed().is_some()
            && (source.file != range.file || !range.span.contains(&source.span.start))
        {
            finding.related.push(self.related(source, RelatedKind::Expression));
        }
        if value.is_default {
            let is_assigned = value.tfvars_file().is_some();
            finding.add_caveat(if is_assigned { Caveat::AssignedVariable } else { Caveat::VariableDefault });
        }
    }

    /// A finding that stands at `range`, if this file is the one to report it.
    fn in_this_file(&self, mut finding: Finding, range: &FileRange, printed: &PrintedText) -> Option<Finding> {
        let is_in_template = printed.text.file() == Some(range.file);
        if !(printed.is_reported_at_call && is_in_template) {
            return self.is_here(range).then_some(finding);
        }
        let call = printed.expression.as_ref()?;
        if finding.severity() == Severity::Hint || !self.is_here(call) {
            return None;
        }
        finding.lead_ins.push(LeadIn::TemplateFile(range.file.file_name()?.to_string_lossy().into_owned()));
        finding.related.insert(0, self.related(range, RelatedKind::PrintedByTemplate));
        let first_line = self.written[call.span.clone()].lines().next().unwrap_or_default();
        Some(Finding { span: call.span.start..call.span.start + first_line.len(), fixes: Vec::new(), ..finding })
    }

    /// The same fix for the heredoc or the template, if it can be made there.
    fn map_fix(&self, fix: &Fix, printed: &PrintedText) -> Option<Fix> {
        let text = &printed.text;
        let map_edit = |edit: &Edit| {
            let range = text.copied_from(&edit.span).filter(|range| self.is_here(range))?;
            let is_literal =
                !edit.text.contains(['\n', '\r']) && !edit.text.contains("${") && !edit.text.contains("%{");
            is_literal.then(|| Edit { span: range.span, text: edit.text.clone() })
        };
        if let Some(edits) = fix.edits.iter().map(map_edit).collect::<Option<Vec<_>>>() {
            let is_in_order = edits.is_sorted_by(|a, b| a.span.end <= b.span.start);
            return is_in_order.then(|| Fix { edits, ..fix.clone() });
        }
        // Quotes can also go around an interpolation, but the value may then hold one itself.
        let (FixKind::Quote, [Edit { span, .. }]) = (fix.kind, fix.edits.as_slice()) else { return None };
        let range = text.original_range(span).filter(|range| self.is_here(range))?;
        let is_cut = |Interpolation { printed, .. }: &Interpolation| {
            let overlaps = span.start < printed.end && printed.start < span.end;
            overlaps && (printed.start < span.start || span.end < printed.end)
        };
        if text.origin.is_none() || span.is_empty() || text.interpolations.iter().any(is_cut) {
            return None;
        }
        Fix::wrap_in_quotes(range.span, &text.content[span.clone()])
    }

    /// A comment inside a heredoc would become a part of its text, so one above it holds for all of it.
    fn drop_ignored_heredocs(&self, findings: &mut Vec<Finding>, context: &Context) {
        let directives = ignores::all_directives(self.file, context);
        if directives.is_empty() {
            return;
        }
        let origins = self.printed.texts.iter().filter_map(|printed| printed.text.origin.as_ref());
        let heredocs =
            origins.filter(|origin| matches!(origin.form, Form::Heredoc { .. }) && self.is_here(&origin.range));
        for heredoc in heredocs.map(|origin| &origin.range.span) {
            findings.retain(|finding| {
                !heredoc.contains(&finding.span.start)
                    || !ignores::is_ignored_at(heredoc.start, finding, &directives, self.file.source)
            });
        }
    }
}
