//! Tells, without parsing, which kinds a file may define. Parsing every definition in a repository takes seconds.

use std::collections::HashSet;
use std::io::{self, Read};

use memchr::memmem;
use yamlens_consumers::DEFINITION_KIND;

/// A text is searched in parts of this size.
const PART: usize = 256 << 10;

/// How far a key `kind` and the end of its value may lie apart. The parts overlap by this much.
const LONGEST_ENTRY: usize = 512;

/// The kinds that a text may define. It errs on the side of too many.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Mentions {
    /// The words that follow a key `kind`.
    pub kinds: HashSet<String>,
    /// A value of `kind` is not plainly written, as an alias is not, so the text may define any.
    pub has_hidden_kind: bool,
}

/// Empty for a text that has no definition.
pub(super) fn in_stream(mut input: impl Read, size: u64) -> io::Result<Mentions> {
    let mut mentions = Mentions::default();
    let mut has_definition = false;
    let mut text = Vec::with_capacity(PART.min(size as usize) + 1);
    loop {
        let is_last = input.by_ref().take(PART as u64).read_to_end(&mut text)? < PART;
        has_definition = has_definition || memmem::find(&text, DEFINITION_KIND.as_bytes()).is_some();
        if is_last && !has_definition {
            return Ok(Mentions::default());
        }
        let searched = if is_last { text.len() } else { text.len() - LONGEST_ENTRY };
        for start in memmem::find_iter(&text, b"kind").take_while(|start| *start < searched) {
            mentions.note(&text[start + b"kind".len()..]);
        }
        if is_last {
            return Ok(mentions);
        }
        text.drain(..searched);
    }
}

impl Mentions {
    fn note(&mut self, after_key: &[u8]) {
        let Some(value) = after_quotes(after_key).strip_prefix(b":").map(after_quotes) else { return };
        let length = value.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte)).count();
        let word = String::from_utf8_lossy(&value[..length]);
        self.has_hidden_kind |= value.first().is_some_and(|first| b"*&!#>|\\".contains(first));
        if !word.is_empty() && !self.kinds.contains(&*word) {
            self.kinds.insert(word.into_owned());
        }
    }
}

/// Passes over quotes and white space.
fn after_quotes(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| byte.is_ascii_whitespace() || b"\"'".contains(byte)).count()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentions(text: &str) -> Mentions {
        in_stream(text.as_bytes(), text.len() as u64).unwrap()
    }

    #[test]
    fn a_kind_is_found_however_it_is_written() {
        for entry in ["kind: Queue\r\n", "{\"kind\":\"Queue\"}", "'kind' : 'Queue'", "kind:\n    Queue # a"] {
            let found = mentions(&format!("CustomResourceDefinition\n{entry}"));
            assert_eq!((found.kinds, found.has_hidden_kind), (HashSet::from(["Queue".into()]), false), "{entry}");
            assert_eq!(mentions(entry), Mentions::default());
        }
        for entry in ["kind: *name", "kind: &name Queue", "kind: # below\n  Queue", "kind: >-\n  Queue"] {
            assert!(mentions(&format!("CustomResourceDefinition\n{entry}")).has_hidden_kind, "{entry}");
        }
    }

    #[test]
    fn words_are_found_across_the_border_of_two_parts() {
        for padding in (PART - 40..PART + 2).chain(PART - LONGEST_ENTRY - 6..PART - LONGEST_ENTRY + 2) {
            let text = format!("{}kind: Queue CustomResourceDefinition", " ".repeat(padding));
            assert_eq!(mentions(&text).kinds, HashSet::from(["Queue".into()]), "{padding}");
        }
    }
}
