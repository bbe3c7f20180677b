//! Writes the recordings of deployments that `cargo test` replays.

#[path = "../../../tests/cli/real_tools/recording.rs"]
mod recording;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

pub(crate) use self::recording::{Case, Checked, Finding, Part, Recording, Texts, Verdict, check};

/// A tool's reason is only there to be read, so its start is enough.
const MAX_REASON_CHARS: usize = 200;

pub(crate) fn rejected(reason: &str) -> Verdict {
    let on_one_line = reason.split_whitespace().collect::<Vec<_>>().join(" ");
    Verdict::Rejected(on_one_line.chars().take(MAX_REASON_CHARS).collect())
}

pub(crate) fn write(name: &str, recordings: &[Recording]) -> Result<()> {
    let mut lines = String::new();
    for recording in recordings {
        lines += &(serde_json::to_string(recording)? + "\n");
    }
    fs::create_dir_all(recording::folder())?;
    Ok(fs::write(recording::folder().join(format!("{name}.jsonl")), lines)?)
}

/// Also lists the faults that yamlens misses, which the replay then allows.
pub(crate) fn write_with_misses(name: &str, recordings: &[Recording], yamlens: &Path) -> Result<()> {
    write(name, recordings)?;
    let found = recording::disagreements(yamlens, recordings);
    let misses: String = found.misses.iter().map(|line| format!("{line}\n")).collect();
    fs::write(recording::folder().join(format!("{name}-missed.txt")), misses)?;
    ensure!(found.false_errors.is_empty(), "the replay will fail:\n{}", found.false_errors.join("\n"));
    Ok(())
}
