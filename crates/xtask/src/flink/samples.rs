//! Files for Flink, each with the settings that its author meant.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result};
use fastrand::Rng;
use serde_json::json;

use crate::tools;

/// Many of these mean something else in YAML, or are not YAML at all.
const VALUES: [&str; 24] = [
    "4",
    "1.10",
    "010",
    "NO",
    "true",
    "null",
    "10 s",
    "1024m",
    "fixed-delay",
    "*host",
    "&x",
    "!tag",
    "@a",
    "[a, b",
    "{a: b}",
    "a: b",
    "a;b",
    "it's",
    "say \"hi\" now",
    "s3://bucket/a",
    r"C:\flink",
    "blåbær",
    "pass#word",
    "#fff",
];
const SETTINGS_PER_FILE: usize = 12;

#[derive(Clone)]
pub(super) struct Setting {
    pub key: String,
    pub value: String,
    /// Counted from 1.
    pub lines: Range<usize>,
}

#[derive(Clone)]
pub(super) struct Sample {
    pub text: String,
    pub settings: Vec<Setting>,
}

fn settings(rng: &mut Rng) -> BTreeMap<String, String> {
    let mut value = || {
        // `yamlencode` folds the long ones.
        let words = if rng.u8(..6) == 0 { rng.usize(2..30) } else { 0 };
        VALUES[rng.usize(..VALUES.len())].to_owned() + &" -Dname=value".repeat(words)
    };
    (0..SETTINGS_PER_FILE).map(|number| (format!("section{number}.option{number}"), value())).collect()
}

/// One of the ways in which someone who knows YAML might write a setting.
fn spelling(rng: &mut Rng, key: &str, value: &str) -> String {
    match rng.u8(..20) {
        0 => format!("{key}   :   {value}  "),
        1 => format!("{key}: {value} # why: because"),
        2 => format!("# {key}: old\n\n{key}: {value}"),
        3 => format!("\"{key}\": {value}"),
        4 => format!("'{key}': {}", json!(value)),
        5 => format!("{key}: {}", json!(value)),
        6 => format!("{key}: '{}' # quoted", value.replace('\'', "''")),
        7 => format!("{key}:{value}"),
        8 => format!("{key}:\t{value}"),
        9 => format!("{key} = {value}"),
        10 => format!("{}: {value}", key.replace('.', ":\n  ")),
        // A block that begins with `#` cannot be told from the value `>-` and a comment.
        11 if !value.starts_with('#') => format!("{key}: >-\n  {value}"),
        12 => format!("{key}:\n  - {value}"),
        13 => format!("{key}: {}", value.replacen(" -D", "\n  -D", 1)),
        _ => format!("{key}: {value}"),
    }
}

pub(super) fn handwritten(rng: &mut Rng) -> Sample {
    let (mut text, mut meant) = (String::new(), Vec::new());
    for (key, value) in settings(rng) {
        let first = text.lines().count() + 1;
        text += &(spelling(rng, &key, &value) + "\n");
        meant.push(Setting { key, value, lines: first..text.lines().count() + 1 });
    }
    Sample { text: if rng.bool() { text.replace('\n', "\r\n") } else { text }, settings: meant }
}

pub(super) fn from_yamlencode(rng: &mut Rng, count: usize) -> Result<Vec<Sample>> {
    let maps: Vec<_> = (0..count).map(|_| settings(rng)).collect();
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("maps.json"), json!(maps).to_string())?;
    let texts = tools::tofu(folder.path(), r#"[for map in jsondecode(file("maps.json")) : yamlencode(map)]"#)?;
    let sample = |(map, text): (BTreeMap<String, String>, String)| {
        let lines: Vec<&str> = text.lines().collect();
        let setting = |(key, value)| {
            let first = lines.iter().position(|line| line.starts_with(&format!("\"{key}\":")));
            let first = first.with_context(|| format!("yamlencode did not quote the key {key}"))?;
            let folds = lines[first + 1..].iter().take_while(|line| line.starts_with(' ')).count();
            Ok(Setting { key, value, lines: first + 1..first + folds + 2 })
        };
        Ok(Sample { settings: map.into_iter().map(setting).collect::<Result<_>>()?, text })
    };
    maps.into_iter().zip(texts).map(sample).collect()
}
