//! Makes the slips that people make in manifests, one at a time. Some are harmless, and draw out false errors.

use std::collections::HashSet;
use std::iter::repeat_with;

use fastrand::Rng;

use super::trials::Slip;

/// How often a slip is tried for each one that is wanted, in case the documents have too few.
const MAX_ATTEMPTS: usize = 200;

const OTHER_VALUES: [&str; 10] = ["0", "-1", "70000", "1.5", "true", "no", "\"\"", "some text", "[word]", "{a: b}"];

/// A line of a document in block style, in its parts.
struct Line<'a> {
    whole: &'a str,
    indent: usize,
    has_dash: bool,
    key: Option<&'a str>,
    value: &'a str,
    /// The lines of its value.
    below: &'a [&'a str],
}

/// How many lines are taken away, and those that are put in their place.
type Change = (usize, Vec<String>);

/// Each gives a change, if its slip can be made on this line.
const SLIPS: [fn(&Line<'_>, &mut Rng) -> Option<Change>; 19] = [
    |line, random| line.with_key(&mistyped(line.key?, random)?),
    |line, _| line.with_key(&in_other_case(line.key?)?),
    |line, random| line.with_value(&mistyped(line.value, random)?),
    |line, _| line.with_value(&in_other_case(line.value)?),
    |line, _| line.with_value(&line.value.replacen('-', "_", 1)),
    |line, random| line.with_value(random.choice(OTHER_VALUES)?),
    |line, _| line.with_value(""),
    // Quotes that are lost or added.
    |line, _| match line.value.strip_prefix('"') {
        Some(quoted) => line.with_value(quoted.strip_suffix('"')?),
        None => line.with_value(&format!("\"{}\"", line.value)),
    },
    // A line that is lost, alone or with its value.
    |_, _| Some((1, Vec::new())),
    |line, _| Some((1 + line.below.len(), Vec::new())).filter(|_| !line.has_dash),
    // A dash that is lost or added.
    |line, _| only(line.whole.replacen("- ", "  ", 1)).filter(|_| line.has_dash),
    |line, _| only(format!("{}- {}", line.whole.get(..line.indent.checked_sub(2)?)?, line.whole.trim_start())),
    // A space or a `|` that is lost.
    |line, _| only(line.whole.replacen(": ", ":", 1)),
    |line, _| only(line.whole.strip_suffix(" |").or(line.whole.strip_suffix(" |-"))?.to_owned()),
    // A wrong indent, of one line or of all that belongs to it.
    |line, _| only(format!("  {}", line.whole)),
    |line, _| only(line.whole.strip_prefix("  ")?.to_owned()),
    |line, _| line.each(|text| Some(format!("  {text}"))),
    |line, _| line.each(|text| text.strip_prefix("  ").map(str::to_owned)),
    // An entry that is pasted twice.
    |line, _| line.each(|text| Some(text.to_owned())).map(|(_, lines)| (0, lines)),
];

pub(super) fn generate(documents: &[String], seed: u64, count: usize) -> Vec<Slip> {
    let documents: Vec<Vec<&str>> = documents.iter().map(|text| text.lines().collect()).collect();
    let places =
        documents.iter().enumerate().flat_map(|(index, lines)| (0..lines.len()).map(move |line| (index, line)));
    let places: Vec<(usize, usize)> = places.collect();
    let mut random = Rng::with_seed(seed);
    let attempt = || {
        let &(document, line) = random.choice(&places)?;
        let lines = &documents[document][line..];
        let (removed, inserted) = random.choice(SLIPS)?(&Line::first_of(lines), &mut random)?;
        (lines[..removed] != inserted[..]).then_some(Slip { document, line, removed, inserted })
    };
    let mut seen = HashSet::new();
    let slips = repeat_with(attempt).take(count * MAX_ATTEMPTS).flatten();
    slips.filter(|slip| seen.insert(slip.clone())).take(count).collect()
}

fn only(line: String) -> Option<Change> {
    Some((1, vec![line]))
}

impl<'a> Line<'a> {
    fn first_of(lines: &'a [&'a str]) -> Self {
        let indent_of = |line: &str| line.len() - line.trim_start().len();
        let (whole, indent) = (lines[0], indent_of(lines[0]));
        let content = whole[indent..].trim_start_matches("- ");
        let (key, value) = match content.split_once(": ") {
            Some((key, value)) => (Some(key), value),
            None => content.strip_suffix(':').map_or((None, content), |key| (Some(key), "")),
        };
        let depth = lines[1..].iter().take_while(|line| indent_of(line) > indent).count();
        Self { whole, indent, has_dash: whole[indent..].starts_with("- "), key, value, below: &lines[1..=depth] }
    }

    fn with_key(&self, key: &str) -> Option<Change> {
        only(self.whole.replacen(self.key?, key, 1))
    }

    fn with_value(&self, value: &str) -> Option<Change> {
        let start = self.whole.strip_suffix(self.value).filter(|_| !self.value.is_empty())?;
        only(format!("{start}{value}").trim_end().to_owned())
    }

    fn each(&self, change: impl Fn(&str) -> Option<String>) -> Option<Change> {
        let lines = [self.whole].into_iter().chain(self.below.iter().copied());
        Some((1 + self.below.len(), lines.map(change).collect::<Option<_>>()?))
    }
}

/// The word with a letter dropped, doubled or swapped, or with an `s` at its end.
fn mistyped(word: &str, random: &mut Rng) -> Option<String> {
    let mut letters: Vec<char> = word.chars().collect();
    let at = random.choice(1..letters.len()).filter(|_| !word.contains(['"', '[', '{', '|']))?;
    match random.u8(..4) {
        0 => drop(letters.remove(at)),
        1 => letters.insert(at, letters[at]),
        2 => letters.swap(at - 1, at),
        _ => letters.push('s'),
    }
    Some(letters.into_iter().collect())
}

/// A word with capitals in small letters, and any other with its first letter as a capital.
fn in_other_case(word: &str) -> Option<String> {
    let (first, rest) = word.split_at_checked(1)?;
    Some(if word.contains(char::is_uppercase) { word.to_lowercase() } else { first.to_uppercase() + rest })
}
