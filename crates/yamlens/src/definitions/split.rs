//! Cuts a stream of YAML into its objects, holding only one of them in memory.
//!
//! An object is a document, or one of the `items` of a document, as in the `List` that kubectl prints.

use std::io::{self, BufRead, BufReader, Read};

/// The API server takes no object of a tenth this size, so a larger one is passed over.
const LARGEST_OBJECT: usize = 32 << 20;

/// A longer line is taken in parts. Compact JSON is all one line.
const LONGEST_PART: usize = 64 << 10;

/// Calls `visit` with the text of each object, which is a YAML document by itself.
pub(super) fn into_objects(input: impl Read, visit: impl FnMut(&[u8])) -> io::Result<()> {
    let mut input = BufReader::with_capacity(LONGEST_PART, input);
    let mut splitter = Splitter { visit, state: State::Start, document: Text::default(), item: Text::default() };
    let (mut part, mut starts_line) = (Vec::new(), true);
    while input.by_ref().take(LONGEST_PART as u64).read_until(b'\n', &mut part)? > 0 {
        splitter.take(&part, starts_line);
        starts_line = part.ends_with(b"\n");
        part.clear();
    }
    splitter.end_document();
    Ok(())
}

struct Splitter<Visit> {
    visit: Visit,
    state: State,
    /// The current document without its items.
    document: Text,
    item: Text,
}

#[derive(Clone, Copy)]
enum State {
    /// Before a document's first content.
    Start,
    Block,
    /// Below `items:`. The indentation of the dashes is known from the first item on.
    BlockItems {
        indent: Option<usize>,
    },
    /// In a document that is written, or whose items are written, in the style of JSON.
    Flow(Flow),
}

#[derive(Clone, Copy, Default)]
struct Flow {
    /// How many brackets are open.
    depth: usize,
    in_items: bool,
    /// The byte that ends the string or comment that is open.
    closer: Option<u8>,
    is_escaped: bool,
    previous: u8,
    /// The last byte outside strings and comments that is no white space.
    last_mark: u8,
}

impl<Visit: FnMut(&[u8])> Splitter<Visit> {
    fn take(&mut self, mut part: &[u8], starts_line: bool) {
        if starts_line && (is_word(part, b"---") || is_word(part, b"...")) {
            self.end_document();
            part = &part[3..];
        }
        let content = part.trim_ascii_start();
        // The indentation, of a line that has content.
        let indent = (starts_line && !is_blank(content)).then_some(part.len() - content.len());
        match (self.state, indent) {
            (State::Start, None) => {}
            (State::Start, Some(_)) if content.starts_with(b"{") => self.take_flow(part, Flow::default()),
            (State::Flow(flow), _) => self.take_flow(part, flow),
            (State::BlockItems { indent: known }, Some(indent))
                if known.is_none_or(|known| known == indent) && is_word(content, b"-") =>
            {
                self.item.finish(&mut self.visit);
                self.item.push(b"items:\n");
                self.item.push(part);
                self.state = State::BlockItems { indent: Some(indent) };
            }
            (State::BlockItems { .. }, None | Some(1..)) => self.item.push(part),
            (_, Some(0)) if items_value(part).is_some_and(is_blank) => self.state = State::BlockItems { indent: None },
            (State::Start | State::Block, Some(0))
                if items_value(part).is_some_and(|value| value.starts_with(b"[")) =>
            {
                self.take_flow(part, Flow { depth: 1, last_mark: b'{', ..Flow::default() });
            }
            _ => {
                self.item.finish(&mut self.visit);
                self.document.push(part);
                self.state = State::Block;
            }
        }
    }

    fn take_flow(&mut self, part: &[u8], mut flow: Flow) {
        // The bytes from here on are not yet in `document` or `item`.
        let mut start = 0;
        for (at, &byte) in part.iter().enumerate() {
            match (flow.bracket(byte), flow.depth) {
                (Some(b'['), 2) => {
                    self.document.push(&part[start..at]);
                    flow.in_items = self.document.ends_with_items_key();
                    start = at;
                }
                (Some(b']'), 1) => flow.in_items = false,
                (Some(b'{'), 3) if flow.in_items => {
                    self.document.push(&part[start..at]);
                    self.document.push(b"{}");
                    start = at;
                }
                (Some(b'}'), 2) if flow.in_items => {
                    self.item.push(&part[start..=at]);
                    self.item.finish(&mut self.visit);
                    start = at + 1;
                }
                _ => {}
            }
        }
        let current = if flow.in_items && flow.depth >= 3 { &mut self.item } else { &mut self.document };
        current.push(&part[start..]);
        self.state = State::Flow(flow);
    }

    fn end_document(&mut self) {
        self.item.finish(&mut self.visit);
        self.document.finish(&mut self.visit);
        self.state = State::Start;
    }
}

impl Flow {
    /// Moves past a byte, and returns it if it is a bracket outside strings and comments.
    fn bracket(&mut self, byte: u8) -> Option<u8> {
        let previous = std::mem::replace(&mut self.previous, byte);
        if let Some(closer) = self.closer {
            let was_escaped = self.is_escaped;
            self.is_escaped = closer == b'"' && byte == b'\\' && !was_escaped;
            self.closer = self.closer.filter(|_| byte != closer || was_escaped);
            return None;
        }
        match byte {
            b' ' | b'\t' | b'\r' | b'\n' => return None,
            b'#' if previous.is_ascii_whitespace() => {
                self.closer = Some(b'\n');
                return None;
            }
            // A quote in the middle of a bare value opens nothing. A doubled single quote opens its string again.
            b'"' | b'\'' if b"{[,:'".contains(&self.last_mark) => self.closer = Some(byte),
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.last_mark = byte;
        matches!(byte, b'{' | b'[' | b'}' | b']').then_some(byte)
    }
}

/// The text of one object, as far as it has been read.
#[derive(Default)]
struct Text {
    bytes: Vec<u8>,
    is_too_large: bool,
}

impl Text {
    fn push(&mut self, bytes: &[u8]) {
        self.is_too_large |= self.bytes.len() + bytes.len() > LARGEST_OBJECT;
        if !self.is_too_large {
            self.bytes.extend_from_slice(bytes);
        }
    }

    fn finish(&mut self, visit: &mut impl FnMut(&[u8])) {
        if !self.is_too_large && !self.bytes.is_empty() {
            visit(&self.bytes);
        }
        self.bytes.clear();
        self.is_too_large = false;
    }

    fn ends_with_items_key(&self) -> bool {
        let key = self.bytes.trim_ascii_end().strip_suffix(b":").unwrap_or_default().trim_ascii_end();
        ITEMS_KEYS.iter().any(|items| key.ends_with(items))
    }
}

const ITEMS_KEYS: [&[u8]; 3] = [b"items", b"\"items\"", b"'items'"];

/// What follows `items:` on a line that begins with it.
fn items_value(line: &[u8]) -> Option<&[u8]> {
    let after_key = ITEMS_KEYS.iter().find_map(|key| line.strip_prefix(*key))?;
    Some(after_key.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start())
}

fn is_blank(content: &[u8]) -> bool {
    content.is_empty() || content.starts_with(b"#")
}

/// Whether a text begins with this word and then white space.
fn is_word(text: &[u8], word: &[u8]) -> bool {
    text.strip_prefix(word).is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn objects(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        into_objects(text.as_bytes(), |object| found.push(String::from_utf8(object.into()).unwrap())).unwrap();
        found
    }

    #[test]
    fn documents_end_at_their_markers_only() {
        let text = "# head\na: |\n  ---\n---b: 1\n--- # next\r\nc: 1\r\n...\n--- {d: 1}";
        assert_eq!(objects(text), ["a: |\n  ---\n---b: 1\n", "c: 1\r\n", " {d: 1}"]);
    }

    #[test]
    fn the_items_of_a_list_come_one_by_one_at_any_indentation() {
        let flush = "apiVersion: v1\nitems:\n- a:\n  - 1\n# note\n-\n  b: 2\nkind: List\n";
        assert_eq!(
            objects(flush),
            ["items:\n- a:\n  - 1\n# note\n", "items:\n-\n  b: 2\n", "apiVersion: v1\nkind: List\n"]
        );
        let indented = "\"items\": # all\n  - a:\n    - 1\n  - b: 2";
        assert_eq!(objects(indented), ["items:\n  - a:\n    - 1\n", "items:\n  - b: 2"]);
    }

    #[test]
    fn a_block_document_may_have_its_items_in_brackets() {
        let text = "kind: List\nitems: [{a: 1},\n  {b: [2]}]\nc: {d: 3}\n";
        assert_eq!(objects(text), ["{a: 1}", "{b: [2]}", "kind: List\nitems: [{},\n  {}]\nc: {d: 3}\n"]);
    }

    #[test]
    fn brackets_in_strings_and_comments_cut_nothing() {
        let items = [r#"{"a": "}\"]\\", "items": [{"b": 1}]}"#, "{c: 'it''s }', # }\n d: it's, e: '}'}"];
        let text =
            format!("{{\"other\": [{{\"x\": 1}}], \"items\" : [{},\n{}], \"kind\": \"List\"}}", items[0], items[1]);
        let rest = "{\"other\": [{\"x\": 1}], \"items\" : [{},\n{}], \"kind\": \"List\"}";
        assert_eq!(objects(&text), [items[0], items[1], rest]);
    }

    #[test]
    fn a_line_may_be_longer_than_a_part() {
        let item = format!("{{\"a\":\"{}\"}}", "x".repeat(3 * LONGEST_PART));
        assert_eq!(objects(&format!("{{\"items\":[{item},{item}]}}")), [&item, &item, "{\"items\":[{},{}]}"]);
        let line = format!("a: {}--- b\n", "x".repeat(LONGEST_PART - 3));
        assert_eq!(objects(&line), [line.as_str()]);
    }
}
