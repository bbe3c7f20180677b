//! What lets GitHub and GitLab follow a finding from one commit to the next.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_128;
use yamlens_analysis::Fingerprint;

/// How many UTF-16 units, from the start of a line, go into GitHub's hash of it.
const HASHED_UNITS: usize = 100;
const HASH_BASE: u64 = 37;
const END_OF_FILE: u16 = u16::MAX;

pub(super) struct Tracking {
    fingerprint: Fingerprint,
    /// Counts the findings of the file that have this fingerprint, from 1.
    occurrence: usize,
    pub line_hash: String,
}

impl Tracking {
    /// For the findings of one text, each given as its fingerprint and its line.
    pub(super) fn of_each(findings: impl Iterator<Item = (Fingerprint, usize)>, text: &str) -> Vec<Self> {
        let line_hashes = line_hashes(text);
        let mut seen: HashMap<Fingerprint, usize> = HashMap::new();
        let track = |(fingerprint, line): (Fingerprint, usize)| {
            let occurrence = *seen.entry(fingerprint.clone()).and_modify(|count| *count += 1).or_insert(1);
            let (hash, count) = line_hashes.get(line - 1).copied().unwrap_or_default();
            Self { fingerprint, occurrence, line_hash: format!("{hash:x}:{count}") }
        };
        findings.map(track).collect()
    }

    /// No other finding of the run has the same.
    pub(super) fn id(&self, path: &str) -> String {
        let Fingerprint { place, rule, hash, .. } = &self.fingerprint;
        format!("{:032x}", xxh3_128(format!("{path}\0{place}\0{rule}\0{hash}\0{}", self.occurrence).as_bytes()))
    }
}

/// GitHub's `primaryLocationLineHash` of each line, with the number of lines so far that have it. GitHub follows alerts
/// by this alone, and its upload action warns of a value other than the one that it works out itself.
fn line_hashes(text: &str) -> Vec<(u64, usize)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace([' ', '\t'], "");
    let units: Vec<u16> = text.encode_utf16().chain([END_OF_FILE]).collect();
    let starts = (0..units.len()).filter(|at| *at == 0 || units[at - 1] == u16::from(b'\n'));
    let mut seen: HashMap<u64, usize> = HashMap::new();
    let hash_from = |start: usize| {
        let padded = units[start..].iter().copied().chain(std::iter::repeat(0)).take(HASHED_UNITS);
        let hash = padded.fold(0, |hash: u64, unit| hash.wrapping_mul(HASH_BASE).wrapping_add(unit.into()));
        (hash, *seen.entry(hash).and_modify(|count| *count += 1).or_insert(1))
    };
    starts.map(hash_from).collect()
}
