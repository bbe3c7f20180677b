//! Keeps each segment's findings from one edit to the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_syntax::SegmentView;

use crate::check::{Checked, Checker};
use crate::context::{Context, File};
use crate::directives::{self, Directive};
use crate::json::Schema;
use crate::rules::{invalid_directive, schema_error};
use crate::{Finding, Overrides, Severity, Span};

#[derive(Default)]
struct Entry {
    id: u64,
    surroundings: u64,
    /// `None` until the segment is checked.
    context: Option<Arc<Context>>,
    /// Where the segment stood when it was checked, which is what the findings' offsets count from.
    start: usize,
    checked: Checked,
}

#[derive(Default)]
pub(crate) struct Cache {
    /// One for each segment, as of the last refresh.
    entries: Vec<Entry>,
    overrides: Overrides,
}

impl Cache {
    /// The file's findings in order, with the user's levels and ignore comments applied.
    pub(crate) fn findings(&mut self, file: File<'_>) -> Vec<Finding> {
        self.refresh(file);
        let Some(context) = self.context(0) else { return Vec::new() };
        let mut whole_file = context.consumer.check_file(file, &context);
        let (mut findings, comments) = if context.profile().is_yaml {
            let comments =
                file.source.noteworthy().flat_map(SegmentView::directives).filter(|(_, text)| text.starts_with('#'));
            (self.segment_findings(file), comments.map(|(span, text)| Directive::parse(span, text)).collect())
        } else {
            (Vec::new(), crate::flink_lines::directives(file))
        };
        if context.profile().is_yaml {
            crate::branches::drop_misplaced(&mut findings, file);
            findings.extend(crate::define_blocks::findings(file, &context));
        }
        // One finding for each scalar: the more severe one, or else the one that knows the other files.
        drop_outranked(&mut findings, &whole_file, Severity::ge);
        drop_outranked(&mut whole_file, &findings, Severity::gt);
        findings.extend(whole_file);
        findings.extend(self.setup_findings(file, &comments));
        directives::drop_ignored(&mut findings, &comments, file.source.rope());
        findings.retain_mut(|finding| match file.settings.levels.iter().find(|(rule, _)| rule == finding.rule) {
            Some((_, level)) => level.map(|level| finding.severity = level).is_some(),
            None => true,
        });
        if self.entries.iter().map(|entry| entry.checked.single_quote_lead).sum::<i32>() > 0 {
            findings.iter_mut().flat_map(|finding| &mut finding.fixes).for_each(crate::Fix::use_single_quotes);
        }
        findings.sort_by_key(|finding| (finding.span.start, finding.span.end));
        findings
    }

    /// The indices of the segments that have findings.
    pub(crate) fn flagged(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(|index| !self.entries[*index].checked.findings.is_empty())
    }

    /// The recognition of the document that holds a segment, if no edit has come since the last refresh.
    pub(crate) fn context(&self, segment: usize) -> Option<Arc<Context>> {
        self.entries.get(segment)?.context.clone()
    }

    fn segment_findings(&self, file: File<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        for index in self.flagged() {
            let (entry, start) = (&self.entries[index], file.source.segment(index).span().start);
            findings.extend(
                entry
                    .checked
                    .findings
                    .iter()
                    .map(|finding| finding.clone().moved(|offset| offset + start - entry.start)),
            );
        }
        findings
    }

    /// What is wrong with the comments that configure the file, and with the schemas that are named for it.
    fn setup_findings(&self, file: File<'_>, comments: &[Directive]) -> Vec<Finding> {
        let mut findings: Vec<Finding> = comments.iter().flat_map(|comment| comment.mistakes.clone()).collect();
        let broken_schema = |index: usize| match self.entries[index].context.as_ref()?.schema.as_ref()? {
            (location, Schema::Broken(why)) => Some((location, why)),
            _ => None,
        };
        let mut schema_named = false;
        for comment in comments.iter().filter(|comment| comment.overrides != Overrides::default()) {
            let index = file.source.segment_at(comment.span.start).unwrap_or(0);
            let segment = file.source.segment(index);
            if segment.starts_document() && file.modelines(segment).any(|modeline| modeline.span == comment.span) {
                schema_named |= index == 0 && comment.overrides.schema.is_some();
                if let Some((location, why)) = broken_schema(index)
                    && comment.overrides.schema.as_ref() == Some(location)
                {
                    findings.push(schema_error::report(comment.span.clone(), location, why));
                }
            } else if (Overrides { schema: None, ..comment.overrides.clone() }) != Overrides::default() {
                let message = "this setting has no effect here: move it to the top of the file or of its document";
                findings.push(Finding::new(
                    &invalid_directive::RULE,
                    Severity::Warning,
                    comment.span.clone(),
                    message.into(),
                ));
            }
        }
        if let Some((location, why)) = broken_schema(0).filter(|_| !schema_named) {
            let first_line = file.source.rope().line(0).to_string();
            findings.push(schema_error::report(0..first_line.trim_end().len(), location, why));
        }
        findings
    }

    /// Checks again those segments of the edited documents whose text, surroundings or consumer have changed.
    fn refresh(&mut self, file: File<'_>) {
        let (source, count) = (file.source, file.source.segments().len());
        if source.refusal().is_some() || count == 0 {
            return self.entries.clear();
        }
        let overrides = file.overrides();
        if overrides != self.overrides {
            *self = Self { entries: Vec::new(), overrides };
        }
        let same = |(entry, segment): &(&Entry, SegmentView<'_>)| entry.id == segment.id();
        let before = self.entries.iter().zip(source.segments()).take_while(same).count();
        if before == count && count == self.entries.len() {
            return;
        }
        let after = self.entries[before..].iter().rev().zip(source.segments().rev()).take_while(same).count();
        let unchecked =
            (before..count - after).map(|index| Entry { id: source.segment(index).id(), ..Entry::default() });
        self.entries.splice(before..self.entries.len() - after, unchecked);
        // A document may also have lost its last segments, or gained those of the next.
        let mut next = before.saturating_sub(1);
        while next <= (count - after).min(count - 1) {
            let segments = source.document_around(next);
            next = segments.end;
            self.refresh_document(file, segments);
        }
    }

    fn refresh_document(&mut self, file: File<'_>, segments: Span) {
        let recognised = Context::of(file, segments.clone(), &self.overrides);
        let earlier = self.entries[segments.clone()].iter().find_map(|entry| entry.context.clone());
        let context = earlier.filter(|earlier| **earlier == recognised).unwrap_or_else(|| Arc::new(recognised));
        let mut checker = Checker::new(file, &context);
        for index in segments {
            let (entry, segment) = (&mut self.entries[index], file.source.segment(index));
            let is_current = entry.context.as_ref().is_some_and(|own| Arc::ptr_eq(own, &context))
                && entry.surroundings == segment.surroundings()
                && !entry.checked.looks_elsewhere;
            if !is_current {
                *entry = Entry {
                    id: segment.id(),
                    surroundings: segment.surroundings(),
                    context: Some(context.clone()),
                    start: segment.span().start,
                    checked: if context.profile().is_yaml { checker.check(segment) } else { Checked::default() },
                };
            }
        }
    }
}

/// Drops each finding that has a rival at its span, if `wins` holds for the rival's severity against its own.
fn drop_outranked(findings: &mut Vec<Finding>, rivals: &[Finding], wins: fn(&Severity, &Severity) -> bool) {
    let rivals: FxHashMap<&Span, Severity> = rivals.iter().map(|rival| (&rival.span, rival.severity)).collect();
    findings.retain(|finding| !rivals.get(&finding.span).is_some_and(|rival| wins(rival, &finding.severity)));
}
