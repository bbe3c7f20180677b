//! Runs a text as a template, for Helm's `tpl`.

use super::exact::without_no_value;
use super::scope::Scope;
use super::{Evaluator, FailureKind};
use crate::parse::Template;
use crate::text::{Mark, Provenance, Text};
use crate::value::Value;

/// Parsing costs this many times more than copying.
const COST_FACTOR: usize = 4;

impl<'a> Evaluator<'a> {
    /// `None` if the host runs no such text. It is then a function like any other.
    pub(super) fn tpl(&mut self, subject: &Value<'a>, dot: &Value<'a>) -> Option<Value<'a>> {
        let source = subject.as_text().filter(|text| text.string.contains("{{"))?;
        let template = self.runtime.host.parse_text(&source.string)?;
        if self.runtime.spend_bytes(COST_FACTOR * source.string.len()).is_none() {
            return Some(Value::UNKNOWN);
        }
        let undefined_call = template.undefined_calls().next();
        // A hole is an action that cannot be read.
        let unreadable = template.problems.first().filter(|_| !source.is_vague).map(|(span, _)| span.clone());
        let undeclared = template.undeclared_variables().into_iter().next();
        if let Some(span) = unreadable.or(undefined_call.or(undeclared).map(|(_, action)| action.span.clone())) {
            self.note_failure(FailureKind::BrokenText { input: source.input_at(span.start) });
            return Some(Value::UNKNOWN);
        }

        let mut scope = Scope { is_included: true, ..Scope::new(template, dot.clone()) };
        self.running_texts.push((template, subject.clone()));
        let has_run = self.nested(|this| this.run(&template.body, &mut scope)).is_some();
        self.running_texts.pop();
        if !has_run {
            return Some(Value::UNKNOWN);
        }
        let mut output = with_marks_of_source(scope.output, template, source);
        output.is_guessed |= source.is_guessed;
        output.is_vague |= source.is_guessed;
        Some(Value::derived(without_no_value(output, &mut std::iter::empty()).into(), subject.origin))
    }
}

/// The template is in no file, so its literal text is put down to where the source has that from.
fn with_marks_of_source<'a>(mut output: Text<'a>, template: &Template, source: &Text<'a>) -> Text<'a> {
    for mark in std::mem::take(&mut output.marks) {
        let Some((_, site)) = mark.site.as_ref().filter(|(file, _)| std::ptr::eq(*file, template)) else {
            output.marks.push(mark);
            continue;
        };
        if mark.provenance != Provenance::Literal || site.len() != mark.span.len() {
            let provenance =
                if mark.provenance == Provenance::Literal { Provenance::Computed } else { mark.provenance };
            output.marks.push(Mark { site: None, provenance, ..mark });
            continue;
        }
        for inner in source.marks_in(site) {
            let moved = |offset: usize| mark.span.start + offset.clamp(site.start, site.end) - site.start;
            let span = moved(inner.span.start)..moved(inner.span.end);
            output.marks.push(Mark { span, is_sure: mark.is_sure && inner.is_sure, ..inner.clone() });
        }
    }
    output
}
