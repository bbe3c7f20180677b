//! Reads `flink-conf.yaml` as Flink does: each line is cut at its first `#` and split at its first `: `.

use yamlens_model::Span;
use yamlens_syntax::has_placeholder;

/// A trimmed piece of the text, and its offset.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Piece<'a> {
    fn trimmed(start: usize, text: &'a str) -> Self {
        // Java's `trim` takes every character up to the space.
        let rest = text.trim_start_matches(|c| c <= ' ');
        Self { start: start + text.len() - rest.len(), text: rest.trim_end_matches(|c| c <= ' ') }
    }

    pub fn span(self) -> Span {
        self.start..self.start + self.text.len()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub indent: usize,
    /// What is left before the `#`.
    pub content: Piece<'a>,
    /// From the `#` on.
    pub comment: Option<Piece<'a>>,
    /// The key and the value. Flink drops a line that lacks either.
    pub setting: Option<(Piece<'a>, Piece<'a>)>,
    /// The index of the less indented line that YAML would take this one to belong to.
    pub parent: Option<usize>,
}

/// The lines that are not blank, but for those that a template engine will replace.
pub fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line<'_>> = Vec::new();
    let (mut open, mut start, mut in_action) = (Vec::<usize>::new(), 0, false);
    for raw in text.split_inclusive(['\n', '\r']) {
        let cut = raw.find('#').unwrap_or(raw.len());
        let content = Piece::trimmed(start, &raw[..cut]);
        let comment = (cut < raw.len()).then(|| Piece::trimmed(start + cut, &raw[cut..]));
        let setting = content.text.split_once(": ").filter(|(key, _)| !key.is_empty()).map(|(key, value)| {
            (Piece::trimmed(content.start, key), Piece::trimmed(content.start + key.len() + 2, value))
        });
        let indent = content.start - start;
        start += raw.len();
        let continues_action = in_action;
        in_action = raw.rfind("{{").map_or(in_action, |_| raw.contains("{{-") || content.text.starts_with("{{"))
            && raw.rfind("}}") <= raw.rfind("{{");
        let is_action = content.text.starts_with(['{', '$', '<', '%'])
            && has_placeholder(content.text)
            && (setting.is_none() || content.text.starts_with("{{-"));
        if raw.trim().is_empty() || continues_action || in_action || is_action {
            continue;
        }
        let mut parent = None;
        if !content.text.is_empty() {
            // A list may stand in the column of its key.
            let is_item = content.text.starts_with("- ");
            let holds = |line: &Line<'_>| {
                line.indent < indent || (line.indent == indent && is_item && line.content.text.ends_with(':'))
            };
            open.truncate(open.iter().take_while(|index| holds(&lines[**index])).count());
            parent = open.last().copied();
            open.push(lines.len());
        }
        lines.push(Line { indent, content, comment, setting, parent });
    }
    lines
}
