//! Finds the part of a text that has changed.

use ropey::Rope;

use crate::Span;

/// The span of `old` that differs from `new`, and the text that stands there in `new`. `None` if they are the same.
pub(crate) fn changed_middle<'a>(old: &Rope, new: &'a str) -> Option<(Span, &'a str)> {
    let prefix = new.floor_char_boundary(shared_prefix(old, new.as_bytes()));
    if prefix == old.len_bytes() && prefix == new.len() {
        return None;
    }
    let suffix = shared_suffix(old, &new.as_bytes()[prefix..]).min(old.len_bytes() - prefix);
    let new_end = new.ceil_char_boundary(new.len() - suffix);
    let old_end = old.len_bytes() - (new.len() - new_end);
    Some((prefix..old_end, &new[prefix..new_end]))
}

/// Whole chunks are compared first, which is many times faster than going byte by byte.
fn shared_prefix(old: &Rope, new: &[u8]) -> usize {
    let mut rest = new;
    for chunk in old.chunks().map(str::as_bytes) {
        match rest.strip_prefix(chunk) {
            Some(later) => rest = later,
            None => return new.len() - rest.len() + chunk.iter().zip(rest).take_while(|(a, b)| a == b).count(),
        }
    }
    new.len() - rest.len()
}

fn shared_suffix(old: &Rope, new: &[u8]) -> usize {
    let mut rest = new;
    let (from_the_end, ..) = old.chunks_at_byte(old.len_bytes());
    for chunk in from_the_end.reversed().map(str::as_bytes) {
        match rest.strip_suffix(chunk) {
            Some(earlier) => rest = earlier,
            None => {
                let pairs = chunk.iter().rev().zip(rest.iter().rev());
                return new.len() - rest.len() + pairs.take_while(|(a, b)| a == b).count();
            }
        }
    }
    new.len() - rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_is_the_least_that_lies_on_character_boundaries() {
        let long = "key: value\n".repeat(500);
        for (old, new, middle) in [
            ("", "", None),
            ("abc", "abc", None),
            ("", "a", Some((0..0, "a"))),
            ("aa", "a", Some((1..2, ""))),
            ("a", "aa", Some((1..1, "a"))),
            ("aéb", "aèb", Some((1..3, "è"))),
            ("aéb", "aũb", Some((1..3, "ũ"))),
            (&format!("{long}a{long}"), &format!("{long}bc{long}"), Some((5500..5501, "bc"))),
        ] {
            assert_eq!(changed_middle(&Rope::from_str(old), new), middle);
        }
    }
}
