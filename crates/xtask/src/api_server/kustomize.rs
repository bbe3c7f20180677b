//! Has real Kustomize build kustomizations, beside the few files that ours name.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::Answer;
use super::trials::{self, Verdict};
use crate::tools;

pub(super) fn answers(texts: &[String]) -> Result<Vec<Answer>> {
    let kustomize = tools::kustomize()?;
    let folder = tempfile::tempdir()?;
    for entry in fs::read_dir(trials::folder().join("kustomization"))? {
        let entry = entry?;
        fs::copy(entry.path(), folder.path().join(entry.file_name()))?;
    }
    let answer = |text: &String| {
        fs::write(folder.path().join("kustomization.yaml"), text)?;
        // Kustomize runs git for a resource that looks like a URL. With no programs at hand, no slip can lead to that.
        let done = Command::new(&kustomize).args(["build", "."]).current_dir(&folder).env("PATH", "").output()?;
        let errors = String::from_utf8_lossy(&done.stderr);
        let reason = errors.split_once("Error: ").map_or("", |(_, reason)| reason).replace('\n', " ");
        let verdict = if done.status.success() {
            Verdict::Accepted
        } else if reason.starts_with("invalid Kustomization: yaml: line") {
            Verdict::Syntax
        } else if reason.starts_with("invalid Kustomization") || reason.starts_with("Failed to read kustomization") {
            Verdict::Decoding
        } else {
            Verdict::Validation
        };
        Ok((verdict, reason))
    };
    texts.iter().map(answer).collect()
}
