//! Builds fixes for scalars, and chooses those that are applied without asking.

use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Node, Style};

use crate::scalar::Scalar;
use crate::wording::code;
use crate::{Edit, Finding, Fix, FixKind, Severity};

/// Which findings are fixed in bulk.
#[derive(Clone, Copy, Debug)]
pub struct FixPolicy {
    pub min_severity: Severity,
    pub allow_unsafe: bool,
}

impl FixPolicy {
    /// The fix that this policy applies to a finding.
    pub fn choose(self, finding: &Finding) -> Option<&Fix> {
        finding.fixes.first().filter(|fix| finding.severity >= self.min_severity && (fix.safe || self.allow_unsafe))
    }
}

impl Fix {
    /// The edits of as many of these fixes as do not overlap, in order, and the number of those fixes.
    pub fn combine<'a>(fixes: impl IntoIterator<Item = &'a Self>) -> (Vec<Edit>, usize) {
        let mut fixes: Vec<&Self> = fixes.into_iter().filter(|fix| !fix.edits.is_empty()).collect();
        fixes.sort_by_key(|fix| fix.edits[0].span.start);
        let (mut edits, mut count) = (Vec::<Edit>::new(), 0);
        for fix in fixes {
            if edits.last().is_none_or(|last| last.span.end < fix.edits[0].span.start) {
                edits.extend(fix.edits.iter().cloned());
                count += 1;
            }
        }
        (edits, count)
    }

    /// Fixes are built with double quotes. This restyles one for a file that prefers single ones.
    pub(crate) fn use_single_quotes(&mut self) {
        for edit in self.edits.iter_mut().filter(|_| self.kind == FixKind::Quote) {
            if edit.text.starts_with('"') && !edit.text.contains(['\\', '\'']) {
                edit.text = edit.text.replace('"', "'");
            }
        }
    }
}

pub(crate) fn apply(text: &str, edits: &[Edit]) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len() + 2 * edits.len()), 0);
    for edit in edits {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}

/// JSON's strings are also YAML's.
pub(crate) fn double_quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The spelling of a number or boolean that every reader agrees on, if it has one.
pub(crate) fn portable_spelling(value: &Value) -> Option<String> {
    let text = match value {
        Value::Bool(_) | Value::Int(_) => value.text(""),
        _ => value.as_f64().filter(|number| number.abs() < 1e18)?.to_string(),
    };
    let agreed = [Reader::Yaml11, Reader::Yaml12].iter().all(|reader| reader.read(&text).same_as(value));
    (agreed && text.len() <= 24).then_some(text)
}

impl Scalar<'_> {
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
