//! Builds the findings and fixes that scalar rules give.
//!
//! `is_sure` says that a fix is the one sensible meaning. Whether it is also safe is for the proof to decide.

use yamlens_consumers::Scalar;
use yamlens_model::wording::code;
use yamlens_model::{Edit, Finding, Fix, Severity};
use yamlens_syntax::Style;

use crate::Rule;

pub(crate) trait Reporting {
    fn report(&self, rule: &'static Rule, severity: Severity, message: String) -> Finding;

    fn quote(&self, is_sure: bool) -> Option<Fix>;

    /// Writes the scalar plain and without a tag, as `text`.
    fn write(&self, text: &str, is_sure: bool) -> Option<Fix>;
}

impl Reporting for Scalar<'_> {
    fn report(&self, rule: &'static Rule, severity: Severity, message: String) -> Finding {
        let mut span = self.node.span_with_tag();
        if matches!(self.style, Style::Literal | Style::Folded) {
            span.end = self.node.span().start + 1;
        } else if span.is_empty()
            && let Some(key) = self.node.as_child().and_then(|child| child.key)
        {
            span = key.span();
        }
        Finding::new(rule.name, severity, span, message)
    }

    fn quote(&self, is_sure: bool) -> Option<Fix> {
        if self.style != Style::Plain {
            return remove_tag(self, is_sure);
        }
        let Fix { title, kind, mut edits, .. } = Fix::quote(self.node.span(), &self.text);
        let title = if self.is_key { "Quote this key".into() } else { title };
        Some(Fix { kind, ..rewrite(self, title, edits.pop()?.text, is_sure)? })
    }

    fn write(&self, text: &str, is_sure: bool) -> Option<Fix> {
        let title = match self.style {
            Style::Plain if text == self.text => "Remove the tag".into(),
            _ if text == self.text => "Unquote this value".into(),
            _ => format!("Write {}", code(text)),
        };
        rewrite(self, title, text.into(), is_sure)
    }
}

fn remove_tag(scalar: &Scalar<'_>, is_sure: bool) -> Option<Fix> {
    scalar.tag.as_ref()?;
    rewrite(scalar, "Remove the tag", scalar.node.written().into(), is_sure)
}

fn rewrite(scalar: &Scalar<'_>, title: impl Into<String>, text: String, is_sure: bool) -> Option<Fix> {
    let span = scalar.node.span();
    if span.is_empty() || scalar.node.written().contains(['\n', '\r']) {
        return None;
    }
    let text = if scalar.node.touches_comment() { text + " " } else { text };
    let mut fix = Fix::replace(title, span.clone(), text).safe_if(is_sure);
    match scalar.node.tag_span() {
        Some(tag) if tag.end + 1 == span.start && scalar.node.column() > tag.len() => {
            fix.edits[0].span.start = tag.start
        }
        // An anchor or a line break stands between, and stays.
        Some(tag) => fix.edits.insert(0, Edit { span: tag, text: String::new() }),
        None => {}
    }
    Some(fix)
}
