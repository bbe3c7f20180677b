//! Runs the rules on the YAML that a Terraform module makes, and leads their findings back to where it is written.

use std::path::Path;

use rustc_hash::FxHashSet;
use yamlens_consumers::Context;
use yamlens_consumers::terraform::MAX_REFERENCES;
use yamlens_consumers::terraform::module::MAX_BYTES;
use yamlens_consumers::terraform::outputs::Destination;
use yamlens_consumers::terraform::text::{Encoding, Form, Hole};
use yamlens_consumers::terraform::value::Site;
use yamlens_deploy::terraform::{Rendering, Renderings};
use yamlens_model::endings::is_yaml_file;
use yamlens_model::file::File;
use yamlens_model::{Caveat, Edit, Finding, Fix, FixKind, LeadIn, Related, RelatedKind, Severity, Span};
use yamlens_syntax::{Kind, Style};

use crate::Trait;
use crate::report::ignores;
use crate::rules::syntax::not_checked;
use crate::rules::terraform::{encoded_for_flink, unindented_value, yamldecode};

/// Corrects and completes the findings that a file has on its own.
pub(super) fn amend(findings: &mut Vec<Finding>, file: File<'_>, context: &Context) {
    findings.extend(yamldecode::check(file, context));
    let Some((renderings, path)) = Renderings::of(file).zip(file.path) else { return };
    if file.source.rope().len_bytes() > MAX_BYTES {
        return findings.push(not_checked::report(0..0, "Terraform is not followed in a file of more than 2 MiB"));
    }
    let checker = Checker { file, path, written: file.source.rope().to_string(), renderings: &renderings };
    let mut found = checker.unfollowed();
    found.extend(checker.encodings_for_flink());
    for rendering in &renderings.texts {
        file.lookup.stop_if_cancelled();
        found.extend(checker.findings_in(rendering));
    }
    // One mistake gives one finding, however often its line is printed.
    found.sort_by_key(|finding| (finding.span.start, std::cmp::Reverse(finding.severity())));
    let mut seen = FxHashSet::default();
    let place_in_template =
        |finding: &Finding| finding.related_place(&RelatedKind::PrintedByTemplate).map(|it| it.span.start);
    found.retain(|finding| seen.insert((finding.span.start, finding.rule, place_in_template(finding))));
    checker.drop_ignored_heredocs(&mut found, context);

    let is_printed = |rendering: &Rendering| rendering.text.copies.pieces().iter().any(|it| *it.origin.0 == *path);
    if renderings.texts.iter().any(is_printed) {
        findings.retain(|finding| !Trait::Layout.holds_for(finding));
    }
    super::drop_outranked(&mut found, findings, Severity::ge);
    super::drop_outranked(findings, &found, Severity::gt);
    findings.extend(found);
}

struct Checker<'a> {
    file: File<'a>,
    path: &'a Path,
    /// The file's text.
    written: String,
    renderings: &'a Renderings,
}

impl Checker<'_> {
    fn is_here(&self, site: &Site) -> bool {
        *site.file == *self.path
    }

    fn related(&self, site: &Site, kind: RelatedKind) -> Related {
        let path = (!self.is_here(site)).then(|| site.file.to_path_buf());
        Related { path, span: site.span.clone(), kind }
    }

    fn unfollowed(&self) -> Vec<Finding> {
        let why = format!("this leads into a cycle, through more than {MAX_REFERENCES} locals, or to too much text");
        let own = self.renderings.outputs.unfollowed.iter().filter(|site| self.is_here(site));
        own.take(1).map(|site| not_checked::report(site.span.clone(), &why)).collect()
    }

    fn at_encoding(&self, encoding: &Encoding) -> Option<Finding> {
        self.is_here(&encoding.call).then(|| encoded_for_flink::report(encoding, &self.written))?
    }

    fn encodings_for_flink(&self) -> Vec<Finding> {
        let texts = self.renderings.outputs.texts.iter().filter(|output| output.destination.is_flink_conf());
        let encodings = texts.flat_map(|output| &output.text.encodings);
        encodings.filter_map(|(_, encoding)| self.at_encoding(encoding)).collect()
    }

    /// Those findings of one text that are told in this file.
    fn findings_in(&self, rendering: &Rendering) -> Vec<Finding> {
        let inner = rendering.file(self.file);
        let destination = self.renderings.destination_of(rendering);
        let mut findings: Vec<Finding> = self.spills_in(rendering).collect();

        // What `yamlencode` prints into a `flink-conf.yaml` has its one finding at the call.
        let mut encoded: Vec<Span> = Vec::new();
        for (span, encoding) in &rendering.text.encodings {
            let block = inner.source.leaf_at(span.start).filter(|leaf| leaf.kind() == Kind::Scalar(Style::Literal));
            let key = block.and_then(|block| block.as_child()?.key);
            if destination.is_flink_conf() || key.is_some_and(|key| key.text() == "flink-conf.yaml") {
                findings.extend(self.at_encoding(encoding));
                encoded.push(rendering.text.hole_in(span).map_or(span, |hole| &hole.printed).clone());
            }
        }

        let refusal = inner.source.refusal().map(|(why, at)| not_checked::report(at..at, &why.to_string()));
        let is_whole_text_sure = rendering.text.guesses <= 1 && rendering.spills.is_empty();
        for finding in super::findings(inner).iter().chain(&refusal) {
            let is_about_setup = Trait::Setup.holds_for(finding);
            let is_part = Trait::Absence.holds_for(finding) && *destination != Destination::Manifest;
            let is_unsure = !is_whole_text_sure && Trait::NeedsWholeText.holds_for(finding);
            if !is_about_setup && !is_part && !is_unsure && !encoded.iter().any(|it| it.contains(&finding.span.start)) {
                findings.extend(self.led_back(finding, rendering));
            }
        }
        findings
    }

    fn spills_in<'a>(&'a self, rendering: &'a Rendering) -> impl Iterator<Item = Finding> {
        rendering.spills.iter().filter_map(|spill| {
            let hole = &spill.hole;
            let expression = if self.is_here(&hole.site) { &self.written[hole.expression.clone()] } else { "" };
            let mut finding = unindented_value::report(spill, expression);
            self.add_origin(&mut finding, hole);
            self.told(finding, &hole.site, true, rendering)
        })
    }

    fn led_back(&self, finding: &Finding, rendering: &Rendering) -> Option<Finding> {
        let site = rendering.site_of(&finding.span).or_else(|| self.renderings.expression_of(rendering).cloned())?;
        let mut moved = finding.copied_to(site.span.clone());
        for related in &finding.related {
            moved.related.extend(match related.path {
                Some(_) => Some(related.clone()),
                None => rendering.site_of(&related.span).map(|site| self.related(&site, related.kind.clone())),
            });
        }
        let is_copied = rendering.copied_from(&finding.span).is_some_and(|copied| copied == site);
        let hole = rendering.text.hole_in(&finding.span).filter(|_| !is_copied);
        if let Some(hole) = hole {
            // Where a value lands harmlessly, its spelling is none of the author's business.
            if finding.severity() == Severity::Hint && !not_checked::RULE.reported(finding) {
                return None;
            }
            self.add_origin(&mut moved, hole);
        } else if rendering.text.has_default && Trait::NeedsWholeText.holds_for(finding) {
            let is_upset =
                |hole: &Hole| hole.value.is_default && rendering.text.content[hole.printed.clone()].contains('\n');
            if rendering.text.holes.iter().any(is_upset) {
                moved.add_caveat(Caveat::UnseenInput);
            }
        }
        moved.fixes.extend(finding.fixes.iter().filter_map(|fix| self.fix_led_back(fix, rendering)));
        self.told(moved, &site, hole.is_some(), rendering)
    }

    /// Says where the value in a hole comes from. A caller may replace a default, so that is never an error.
    fn add_origin(&self, finding: &mut Finding, hole: &Hole) {
        let origin = hole.value.written_at.as_ref().filter(|_| hole.value.printed().is_some());
        let is_elsewhere = |site: &&Site| site.file != hole.site.file || !hole.site.span.contains(&site.span.start);
        finding.related.extend(origin.filter(is_elsewhere).map(|site| self.related(site, RelatedKind::Expression)));
        if hole.value.is_default {
            finding.add_caveat(Caveat::VariableDefault);
        }
    }

    /// The finding as this file tells it, if it does. It stands at `site` so far.
    fn told(&self, mut finding: Finding, site: &Site, needs_values: bool, rendering: &Rendering) -> Option<Finding> {
        let is_in_template = rendering.text.file() == Some(&site.file);
        if !(rendering.is_told_at_call && is_in_template) {
            return self.is_here(site).then_some(finding);
        }
        // A template that is checked by itself has the findings that need no values.
        let is_wanted = (needs_values || !is_yaml_file(&site.file)) && finding.severity() > Severity::Hint;
        let call = self.renderings.expression_of(rendering).filter(|call| is_wanted && self.is_here(call))?;
        finding.lead_ins.push(LeadIn::TemplateFile(site.file.file_name()?.to_string_lossy().into_owned()));
        finding.related.insert(0, self.related(site, RelatedKind::PrintedByTemplate));
        let first_line = self.written[call.span.clone()].lines().next().unwrap_or_default();
        Some(Finding { span: call.span.start..call.span.start + first_line.len(), fixes: Vec::new(), ..finding })
    }

    fn fix_led_back(&self, fix: &Fix, rendering: &Rendering) -> Option<Fix> {
        let copied = |edit: &Edit| {
            let site = rendering.copied_from(&edit.span).filter(|site| self.is_here(site))?;
            let is_literal =
                !edit.text.contains(['\n', '\r']) && !edit.text.contains("${") && !edit.text.contains("%{");
            is_literal.then(|| Edit { span: site.span, text: edit.text.clone() })
        };
        if let Some(edits) = fix.edits.iter().map(copied).collect::<Option<Vec<_>>>() {
            let is_in_order = edits.is_sorted_by(|a, b| a.span.end <= b.span.start);
            return is_in_order.then(|| Fix { edits, ..fix.clone() });
        }
        // Quotes can also go around a hole, but the value may then hold one itself.
        let [edit] = fix.edits.as_slice() else { return None };
        let site = rendering.site_of(&edit.span).filter(|site| fix.kind == FixKind::Quote && self.is_here(site))?;
        let printed = &rendering.text.content[edit.span.clone()];
        let is_within = |hole: &Hole| {
            hole.printed.end <= edit.span.start
                || edit.span.end <= hole.printed.start
                || (edit.span.start <= hole.printed.start && hole.printed.end <= edit.span.end)
        };
        let is_block = rendering.text.home.is_some() && rendering.text.holes.iter().all(is_within);
        (is_block && !printed.is_empty()).then(|| Fix::wrap_in_quotes(site.span, printed))?
    }

    /// A comment inside a heredoc would become a part of its text, so one above it holds for all of it.
    fn drop_ignored_heredocs(&self, findings: &mut Vec<Finding>, context: &Context) {
        let directives = ignores::all_directives(self.file, context);
        let homes = self.renderings.texts.iter().filter_map(|rendering| rendering.text.home.as_ref());
        let heredocs = homes.filter(|home| matches!(home.form, Form::Heredoc { .. }) && self.is_here(&home.site));
        for heredoc in heredocs.filter(|_| !directives.is_empty()).map(|home| &home.site.span) {
            findings.retain(|finding| {
                let mut at_start = vec![finding.copied_to(heredoc.clone())];
                if heredoc.contains(&finding.span.start) {
                    ignores::drop_ignored(&mut at_start, &directives, self.file.source);
                }
                !at_start.is_empty()
            });
        }
    }
}
