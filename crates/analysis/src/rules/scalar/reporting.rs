//! Builds the findings and fixes that scalar rules give.

use yamlens_syntax::{Node, Style};

use crate::consumers::Scalar;
use crate::model::quoting::double_quoted;
use crate::model::wording::code;
use crate::{Edit, Finding, Fix, FixKind, Rule, Severity};

impl Scalar<'_> {
    pub(crate) fn report(&self, rule: &'static Rule, severity: Severity, message: String) -> Finding {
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

    pub(crate) fn quote(&self, safe: bool) -> Option<Fix> {
        let title = match (self.style, self.is_key) {
            (Style::Plain, true) => "Quote this key",
            (Style::Plain, false) => "Quote this value",
            _ => return self.remove_tag(safe),
        };
        let fix = self.rewrite(title, double_quoted(&self.text), safe)?;
        Some(Fix { kind: FixKind::Quote, ..fix })
    }

    /// Writes the scalar plain and without a tag, as `text`.
    pub(crate) fn write(&self, text: &str, safe: bool) -> Option<Fix> {
        let title = match self.style {
            Style::Plain if text == self.text => "Remove the tag".into(),
            _ if text == self.text => "Unquote this value".into(),
            _ => format!("Write {}", code(text)),
        };
        self.rewrite(title, text.into(), safe)
    }

    fn remove_tag(&self, safe: bool) -> Option<Fix> {
        self.tag.as_ref()?;
        self.rewrite("Remove the tag", self.node.written().into(), safe)
    }

    fn rewrite(&self, title: impl Into<String>, text: String, safe: bool) -> Option<Fix> {
        let span = self.node.span();
        if span.is_empty() || self.node.written().contains(['\n', '\r']) {
            return None;
        }
        let text = if self.node.touches_comment() { text + " " } else { text };
        let mut fix = Fix::replace(title, span.clone(), text).safe_if(safe && !is_shared(self.node));
        match self.node.tag_span() {
            Some(tag) if tag.end + 1 == span.start && self.node.column() > tag.len() => {
                fix.edits[0].span.start = tag.start
            }
            // An anchor or a line break stands between, and stays.
            Some(tag) => fix.edits.insert(0, Edit { span: tag, text: String::new() }),
            None => {}
        }
        Some(fix)
    }
}

/// Whether an alias may repeat this node elsewhere, where a change could mean something else.
fn is_shared(node: Node<'_>) -> bool {
    std::iter::successors(Some(node), |node| node.parent()).any(|node| node.anchor().is_some())
}
