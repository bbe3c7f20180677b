//! The findings that a team has accepted for now, and the file that holds them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::fingerprint::Fingerprint;

const FORMAT: &str = "yamlens-baseline";
const VERSION: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    /// By the path from the baseline's folder, with `/` between its parts. Each list is sorted, and not empty.
    files: BTreeMap<String, Arc<[Fingerprint]>>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum BaselineError {
    /// It was a baseline once, as before a merge that went wrong. `line` counts from 1.
    Damaged {
        line: usize,
        why: String,
    },
    Newer {
        version: u64,
    },
    /// It is some other file.
    Foreign,
}

impl std::fmt::Display for BaselineError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Damaged { why, .. } => {
                write!(f, "the baseline is damaged ({why}); restore it, or write it again with --write-baseline")
            }
            Self::Newer { version } => {
                write!(
                    f,
                    "the baseline has version {version}, and this yamlens reads version {VERSION}; upgrade yamlens"
                )
            }
            Self::Foreign => write!(f, "this is not a yamlens baseline, or it is damaged beyond recognition"),
        }
    }
}

impl std::error::Error for BaselineError {}

/// What every version has.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Deserialize)]
struct Body {
    findings: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    path: String,
    place: String,
    rule: String,
    hash: String,
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self, BaselineError> {
        let damaged = |line: usize, why: &str| BaselineError::Damaged { line: line.max(1), why: why.into() };
        if text.trim().is_empty() {
            return Err(damaged(1, "it is empty"));
        }
        if !text.contains(&format!("\"{FORMAT}\"")) {
            return Err(BaselineError::Foreign);
        }
        if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
            return Err(damaged(index + 1, "it has a merge conflict"));
        }
        let malformed = |error: serde_json::Error| damaged(error.line(), &error.to_string());
        match serde_json::from_str(text).map_err(malformed)? {
            Header { format, .. } if format != FORMAT => return Err(BaselineError::Foreign),
            Header { version: 0, .. } => return Err(damaged(1, "there is no version 0")),
            Header { version, .. } if version > VERSION => return Err(BaselineError::Newer { version }),
            Header { .. } => {}
        }
        let mut files: BTreeMap<String, Vec<Fingerprint>> = BTreeMap::new();
        for Entry { path, place, rule, hash } in serde_json::from_str::<Body>(text).map_err(malformed)?.findings {
            files.entry(path).or_default().push(Fingerprint { place, rule, hash });
        }
        let mut baseline = Self::default();
        files.into_iter().for_each(|(path, entries)| baseline.set(path, entries));
        Ok(baseline)
    }

    /// JSON with one line for each finding, in an order that no line number has a part in.
    pub fn to_text(&self) -> String {
        let line = |path: &str, Fingerprint { place, rule, hash }: &Fingerprint| {
            let [path, place, rule, hash] = [path, place, rule, hash].map(|text| json!(text));
            format!("\n    {{\"path\": {path}, \"place\": {place}, \"rule\": {rule}, \"hash\": {hash}}}")
        };
        let lines: Vec<String> =
            self.files().flat_map(|(path, entries)| entries.iter().map(|entry| line(path, entry))).collect();
        let findings = lines.join(",");
        format!("{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"findings\": [{findings}\n  ]\n}}\n")
    }

    /// Each file that has entries, in order.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[Fingerprint])> {
        self.files.iter().map(|(path, entries)| (path.as_str(), &**entries))
    }

    /// One file's entries, for `Document::set_baseline`.
    pub fn get(&self, path: &str) -> Arc<[Fingerprint]> {
        self.files.get(path).cloned().unwrap_or_default()
    }

    /// Replaces one file's entries.
    pub fn set(&mut self, path: String, mut entries: Vec<Fingerprint>) {
        entries.sort();
        if entries.is_empty() {
            self.files.remove(&path);
        } else {
            self.files.insert(path, entries.into());
        }
    }
}
