//! Makes the slips that people make, one at a time. Some are harmless on purpose, to draw out false errors.

use std::collections::{BTreeMap, HashSet};
use std::iter;

use fastrand::Rng;

use super::real::Tool;
use super::recording::{Sample, Slip};

/// Values that one reader or another takes for something other than text.
const SCALARS: [&str; 14] =
    ["3.10", "30", "0", "1.5", "-1", "true", "yes", "off", "2024-01-15", "~", "\"\"", "\"7\"", "\"true\"", "word"];

/// Keys that none of the tools has, and that are no near miss for any that they have.
const STRANGE_KEYS: [&str; 3] = ["flavour", "whenever", "Zebra"];

/// The lines of one entry or item, with those below it.
struct Entry<'a> {
    /// The indentation and any dash.
    lead: &'a str,
    key: Option<&'a str>,
    /// What follows the key on its line.
    value: &'a str,
    first_line: &'a str,
    below: &'a [&'a str],
}

/// Gives the lines that replace an entry, if this slip can be made there.
type Maker = fn(&Entry<'_>, Tool, &mut Rng) -> Option<Vec<String>>;

const KINDS: [(&str, Maker); 16] = [
    ("misspelt-key", |entry, _, rng| Some(entry.with_key(&misspelt(entry.key?, rng)?))),
    ("strange-key", |entry, _, rng| entry.key.and(rng.choice(STRANGE_KEYS)).map(|key| entry.with_key(key))),
    ("misspelt-value", |entry, _, rng| entry.with_scalar(&misspelt(entry.value, rng)?)),
    ("other-scalar", |entry, _, rng| Some(entry.with_value(rng.choice(SCALARS)?))),
    ("no-value", |entry, _, _| Some(entry.with_value(""))),
    ("quotes", |entry, _, _| entry.with_scalar(&requoted(entry.value)?)),
    ("brackets", |entry, _, rng| Some(entry.with_value(rng.choice(["[word]", "{word: word}", "[]", "{}"])?))),
    ("expression", |entry, tool, rng| Some(entry.with_value(rng.choice(tool.expressions())?))),
    ("lost-entry", |entry, _, _| (!entry.has_dash() || entry.key.is_none()).then(Vec::new)),
    ("lost-dash", |entry, _, _| entry.has_dash().then(|| entry.with_line(entry.first_line.replacen("- ", "  ", 1)))),
    ("lost-space", |entry, _, _| entry.with_scalar("").map(|_| vec![entry.first_line.replacen(": ", ":", 1)])),
    ("extra-dash", |entry, _, _| entry.with_dash()),
    ("indented", |entry, _, _| Some(entry.lines().map(|line| format!("  {line}")).collect())),
    ("outdented", |entry, _, _| entry.lines().map(|line| line.strip_prefix("  ").map(str::to_owned)).collect()),
    ("repeated", |entry, _, _| Some(entry.lines().chain(entry.lines()).map(str::to_owned).collect())),
    ("extra-entry", |entry, tool, rng| entry.with_sibling(rng.choice(tool.extra_entries())?)),
];

pub(super) fn generate(tool: Tool, samples: &BTreeMap<String, Sample>, seed: u64, count: usize) -> Vec<Slip> {
    let mut places = Vec::new();
    for (name, sample) in samples {
        for (file, text) in &sample.0 {
            places.extend((0..text.lines().count()).map(|line| (name, file, text, line)));
        }
    }
    let mut rng = Rng::with_seed(seed);
    let attempt = || {
        let &(sample, file, text, line) = rng.choice(&places)?;
        let lines: Vec<&str> = text.lines().collect();
        let entry = Entry::at(&lines[line..]);
        let (kind, make) = rng.choice(KINDS)?;
        let inserted = make(&entry, tool, &mut rng).filter(|inserted| !entry.lines().eq(inserted))?;
        let removed = 1 + entry.below.len();
        Some(Slip { kind: kind.into(), sample: sample.clone(), file: file.clone(), line, removed, inserted })
    };
    let mut seen = HashSet::new();
    iter::repeat_with(attempt).flatten().filter(|slip| seen.insert(slip.clone())).take(count).collect()
}

impl<'a> Entry<'a> {
    /// The entry on the first of these lines. The samples are in block style, with one entry on each line.
    fn at(lines: &'a [&'a str]) -> Self {
        let first_line = lines[0];
        let unindented = first_line.trim_start();
        let content = unindented.strip_prefix("- ").unwrap_or(unindented);
        let lead = &first_line[..first_line.len() - content.len()];
        let pair = content.split_once(": ").or(content.strip_suffix(':').map(|key| (key, "")));
        let (key, value) = pair.map_or((None, content), |(key, value)| (Some(key), value));
        let is_below = |line: &&&str| line.len() - line.trim_start().len() > lead.len();
        Self { lead, key, value, first_line, below: &lines[1..1 + lines[1..].iter().take_while(is_below).count()] }
    }

    fn has_dash(&self) -> bool {
        self.lead.contains('-')
    }

    fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        iter::once(self.first_line).chain(self.below.iter().copied())
    }

    fn with_line(&self, first_line: String) -> Vec<String> {
        iter::once(first_line).chain(self.below.iter().map(|line| (*line).to_owned())).collect()
    }

    fn with_key(&self, key: &str) -> Vec<String> {
        self.with_line(format!("{}{key}: {}", self.lead, self.value).trim_end().to_owned())
    }

    /// Replaces the value, with all that stands below it.
    fn with_value(&self, value: &str) -> Vec<String> {
        let key = self.key.map(|key| format!("{key}: ")).unwrap_or_default();
        vec![format!("{}{key}{value}", self.lead).trim_end().to_owned()]
    }

    /// Replaces a value that is a scalar.
    fn with_scalar(&self, value: &str) -> Option<Vec<String>> {
        (self.below.is_empty() && !self.value.is_empty()).then(|| self.with_value(value))
    }

    /// Makes a list of the mapping below.
    fn with_dash(&self) -> Option<Vec<String>> {
        let (first, others) = self.below.split_first().filter(|(first, _)| !first.trim_start().starts_with("- "))?;
        let (indentation, content) = first.split_at(first.len() - first.trim_start().len());
        let head = [self.first_line.to_owned(), format!("{indentation}- {content}")];
        Some(head.into_iter().chain(others.iter().map(|line| format!("  {line}"))).collect())
    }

    fn with_sibling(&self, sibling: &str) -> Option<Vec<String>> {
        let sibling = format!("{}{sibling}", " ".repeat(self.lead.len()));
        self.key.map(|_| self.lines().map(str::to_owned).chain([sibling]).collect())
    }
}

/// The word with a letter dropped, doubled, swapped or in the other case, or with the other kind of hyphen.
fn misspelt(word: &str, rng: &mut Rng) -> Option<String> {
    let mut letters: Vec<char> = word.chars().collect();
    if letters.len() < 3 || !letters.iter().all(|letter| letter.is_ascii_alphanumeric() || "-_:.".contains(*letter)) {
        return None;
    }
    let at = rng.usize(..letters.len() - 1);
    match rng.u8(..5) {
        0 => drop(letters.remove(at + 1)),
        1 => letters.insert(at, letters[at]),
        2 => letters.swap(at, at + 1),
        3 if letters[0].is_ascii_uppercase() => letters[0].make_ascii_lowercase(),
        3 => letters[0].make_ascii_uppercase(),
        _ if word.contains('-') => return Some(word.replace('-', "_")),
        _ => return Some(word.replace('_', "-")),
    }
    Some(letters.into_iter().collect())
}

/// A quoted scalar without its quotes, or a bare one with them.
fn requoted(value: &str) -> Option<String> {
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(bare) => Some(bare.to_owned()),
        None => (!value.contains(['"', '!', '&', '*'])).then(|| format!("\"{value}\"")),
    }
}

impl Tool {
    /// Values that the tool works out for itself.
    fn expressions(self) -> &'static [&'static str] {
        match self {
            Self::Github => &["${{ vars.CHOICE }}", "${{ fromJSON(vars.CHOICE) }}", "\"${{ github.ref }}\""],
            Self::Compose => &["${CHOICE:-1}", "${CHOICE:-true}", "\"${CHOICE:-5s}\"", "!reset null"],
            Self::Cloudformation => &[
                "!Ref Stage",
                "!Ref AWS::NoValue",
                "{Ref: AWS::NoValue}",
                "!Sub \"${Stage}\"",
                "!Split [\",\", !Ref Stage]",
                "!If [IsLive, !Ref AWS::NoValue, !Ref AWS::NoValue]",
                "\"{{resolve:ssm:choice}}\"",
            ],
        }
    }

    /// Entries that the tool takes in some mappings only.
    fn extra_entries(self) -> &'static [&'static str] {
        match self {
            Self::Github => &["name: word", "shell: bash", "with: {word: word}", "timeout-minutes: 5", "<<: {}"],
            Self::Compose => &["x-note: word", "name: word", "labels: {word: word}", "<<: {}"],
            Self::Cloudformation => &["Description: word", "Condition: IsLive", "Metadata: {Note: word}"],
        }
    }
}
