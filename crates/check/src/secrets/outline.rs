//! A rough outline of a text, from its indentation and brackets alone.
//!
//! Secrets must also be found where the syntax tree ends: in broken lines, in templates, in files inside a string, and
//! in Terraform code. So this takes any text, and asks only which key each part of it stands under.

use yamlens_model::Span;
use yamlens_syntax::MAX_DEPTH;

/// A key with its value, or an item or a stray line, whose key is empty.
pub(super) struct Entry {
    /// Without quotes.
    pub key: Span,
    /// The key is written as keys are. If not, it may be the beginning of a value, as in `user:password`.
    pub is_key_certain: bool,
    /// With all that is nested in it.
    pub value: Span,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The entries of one mapping have the same.
    pub mapping: usize,
}

/// An entry that later lines may add to, or the document.
struct Open {
    entry: Option<usize>,
    column: usize,
    /// The mapping that its next child belongs to.
    mapping: usize,
    /// Nothing follows its key on the same line.
    is_block: bool,
}

struct Builder<'a> {
    text: &'a str,
    entries: Vec<Entry>,
    /// The document comes first, and stays.
    open: Vec<Open>,
    mappings: usize,
}

/// The entries in the order of the text. `parent` and `children` are positions among them.
pub(super) fn entries(text: &str) -> Vec<Entry> {
    let document = Open { entry: None, column: 0, mapping: 0, is_block: true };
    let mut builder = Builder { text, entries: Vec::new(), open: vec![document], mappings: 0 };
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        builder.add_line(start..start + line.trim_end().len());
        start += line.len();
    }
    builder.entries
}

impl Builder<'_> {
    fn add_line(&mut self, line: Span) {
        let written = &self.text[line.clone()];
        let unindented = written.trim_start_matches([' ', '\t', '\u{feff}']);
        let mut content = unindented;
        while let Some(rest) = content.strip_prefix("- ").or(content.strip_prefix('-').filter(|rest| rest.is_empty())) {
            content = rest.trim_start();
        }
        let start = line.end - content.len();
        let column = (start - line.start).max(written.len() - unindented.len() + usize::from(content != unindented));
        if unindented.is_empty() {
            return;
        }
        if written == "---" || written.starts_with("--- ") {
            self.open.truncate(1);
            self.start_mapping();
            return self.add_brackets(line.start + "--- ".len().min(written.len())..line.end, 0);
        }
        let is_action = ["{{", "{%", "%{", "<%"].iter().any(|opener| unindented.starts_with(opener));
        if is_action || unindented.starts_with(['#', '}', ']']) {
            // These say nothing about the structure by their indentation.
            return self.extend(line.end, |open| open.column < column || (is_action && open.is_block));
        }
        while self.open.len() > MAX_DEPTH || self.open[1..].last().is_some_and(|open| open.column >= column) {
            self.open.pop();
        }
        if content != unindented {
            self.start_mapping();
        }
        self.extend(line.end, |_| true);
        if !content.is_empty() {
            let value = self.open_entry(start..line.end, column);
            self.add_brackets(value, column);
        }
    }

    /// Adds the entries of a value that begins with a bracket. Those that the line does not close stay open.
    fn add_brackets(&mut self, value: Span, column: usize) {
        let written = &self.text[value.clone()];
        // It may come after an anchor, in a call such as `yamlencode(`, or in single quotes.
        let from_bracket = written.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "&_'( ".contains(c));
        if !from_bracket.starts_with(['{', '[']) || from_bracket.starts_with("{{") {
            return;
        }
        let (outer, bytes) = (self.open.len(), self.text.as_bytes());
        let mut at = value.end - from_bracket.len();
        while at < value.end && self.open.len() <= 2 * MAX_DEPTH {
            let byte = bytes[at];
            if matches!(byte, b',' | b'}' | b']') && self.open.len() > outer {
                let closed = self.open.pop().and_then(|open| open.entry);
                closed.into_iter().for_each(|entry| self.entries[entry].value.end = at);
            }
            let starts_scalar = bytes[..at].last().is_none_or(|before| b" [{,:=".contains(before));
            at += if starts_scalar { quoted_length(&bytes[at..value.end]).unwrap_or(1) } else { 1 };
            if matches!(byte, b'{' | b'[') {
                self.start_mapping();
            }
            if matches!(byte, b'{' | b'[' | b',') {
                let rest = self.text[at..value.end].trim_start();
                if !rest.is_empty() {
                    at = self.open_entry(value.end - rest.len()..value.end, column).start;
                }
            }
        }
    }

    /// Adds the entry that a span begins with, and returns its value.
    fn open_entry(&mut self, span: Span, column: usize) -> Span {
        let (key, is_key_certain, value_start) = split_key(&self.text[span.clone()]).unwrap_or((0..0, false, 0));
        let (key, value) = (span.start + key.start..span.start + key.end, span.start + value_start..span.end);
        let &Open { entry: parent, mapping, .. } = self.open.last().expect("the document stays open");
        let position = self.entries.len();
        parent.into_iter().for_each(|parent| self.entries[parent].children.push(position));
        self.entries.push(Entry { key, is_key_certain, value: value.clone(), parent, children: Vec::new(), mapping });
        self.open.push(Open { entry: Some(position), column, mapping: 0, is_block: value.is_empty() });
        self.start_mapping();
        value
    }

    fn start_mapping(&mut self) {
        self.mappings += 1;
        self.open.last_mut().expect("the document stays open").mapping = self.mappings;
    }

    fn extend(&mut self, end: usize, is_wanted: impl Fn(&Open) -> bool) {
        for entry in self.open.iter().filter(|open| is_wanted(open)).filter_map(|open| open.entry) {
            self.entries[entry].value.end = end;
        }
    }
}

/// The key that a text begins with, whether it is certainly one, and where its value starts.
fn split_key(text: &str) -> Option<(Span, bool, usize)> {
    let quoted = quoted_length(text.as_bytes());
    let length = quoted.unwrap_or_else(|| text.find(|c: char| !is_in_name(c)).unwrap_or(text.len()));
    let key = if quoted.is_some() { 1..length - 1 } else { 0..length };
    let after_key = text[length..].trim_start();
    let (separator, rest) = after_key.split_at_checked(1)?;
    let is_certain = match separator {
        _ if key.is_empty() || rest.starts_with("//") => return None,
        ":" => quoted.is_some() || rest.is_empty() || rest.starts_with([' ', '\t']),
        // Base64 ends in `=`.
        "=" => !rest.is_empty() && !rest.starts_with('='),
        _ => return None,
    };
    Some((key, is_certain, text.len() - rest.trim_start().len()))
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_-./".contains(c)
}

/// The length of the quoted string that a text begins with, if it is closed.
pub(super) fn quoted_length(text: &[u8]) -> Option<usize> {
    let quote = *text.first().filter(|first| matches!(first, b'"' | b'\''))?;
    let mut at = 1;
    while *text.get(at)? != quote {
        at += if text[at] == b'\\' && quote == b'"' { 2 } else { 1 };
    }
    Some(at + 1)
}
