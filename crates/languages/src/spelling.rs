//! Tells which known word a text is a misspelling of.

/// Longer texts are not compared, since that takes quadratic time.
const MAX_WORD_LENGTH: usize = 100;
/// Two mistakes can bring two letters that the other word lacks, and the plural in `ies` three.
const MAX_OTHER_LETTERS: u32 = 3;

/// The word that is closest to `given`, if one is close enough to have been meant.
pub fn nearest<'a>(given: &str, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let near = words.into_iter().filter(|word| *word != given).filter_map(|word| Some((distance(given, word)?, word)));
    near.min_by_key(|(distance, _)| *distance).map(|(_, word)| word)
}

/// Whether two words differ only in their case and in the marks between their parts.
pub fn is_same_word(left: &str, right: &str) -> bool {
    distance(left, right) == Some(0)
}

/// How many mistakes of the finger lie between the two, if they are few for a word of this length.
fn distance(given: &str, word: &str) -> Option<usize> {
    // Each mistake adds one letter and takes one away, at most. That rules out most words at little cost.
    let (own, other) = (letter_set(given), letter_set(word));
    if given.len() > MAX_WORD_LENGTH || (own & !other).count_ones().max((other & !own).count_ones()) > MAX_OTHER_LETTERS
    {
        return None;
    }
    let (given, word) = (letters(given), letters(word));
    let most = match given.len().max(word.len()) {
        0 => return None,
        1..=2 => 0,
        3..=8 => 1,
        _ => 2,
    };
    let is_plural = |one: &str, many: &str| match one.strip_suffix('y') {
        Some(stem) => many == format!("{stem}ies"),
        None => one.ends_with("ch") && many == format!("{one}es"),
    };
    if is_plural(&given, &word) || is_plural(&word, &given) {
        return Some(1);
    }
    if given.len().abs_diff(word.len()) > most {
        return None;
    }
    Some(strsim::osa_distance(&given, &word)).filter(|distance| *distance <= most)
}

/// A bit for each letter of the alphabet that a text has.
fn letter_set(text: &str) -> u32 {
    text.bytes().filter(u8::is_ascii_alphabetic).fold(0, |set, byte| set | 1 << (byte.to_ascii_lowercase() - b'a'))
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase).collect()
}
