//! Tags that the specification forbids, but libyaml and its ports take: `!a[0]`, `!a,b` and `!!a!b`.

use super::Scanner;
use crate::{FaultKind, Span};

/// Whether a word is such a tag. Its fault is [`FaultKind::Invalid`], and its node is read as those parsers read it.
pub fn is_tolerated_tag(word: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_;/?:@&=+$,.!~*'()[]".contains(c);
    let has_good_escapes =
        word.split('%').skip(1).all(|rest| rest.bytes().take_while(u8::is_ascii_hexdigit).count() > 1);
    let is_odd = word.starts_with('!') && word[handle_length(word)..].contains([',', '[', ']', '!']);
    is_odd && has_good_escapes && word.chars().all(|c| is_allowed(c) || c == '%')
}

/// The length of the `!`, `!!` or `!name!` that a tag begins with.
fn handle_length(tag: &str) -> usize {
    let after_name = tag[1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if after_name.starts_with('!') { tag.len() - after_name.len() + 1 } else { 1 }
}

impl Scanner<'_> {
    /// Notes such a tag among the anchors and tags in this span, and shows the parser an ordinary one.
    pub(super) fn mend_tags(&mut self, properties: Span) {
        let mut at = properties.start;
        while at < properties.end {
            let end = self.text.skip_word(at);
            if is_tolerated_tag(self.text.slice(at..end)) {
                self.minor_fault(at..end, FaultKind::Invalid);
            }
            at = self.text.skip_blanks(end);
        }
    }
}
