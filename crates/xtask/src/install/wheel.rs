//! Builds the files of a release for this machine, with the script that the release workflow runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{notices, tools};

const REQUIREMENTS: &str = include_str!("../../../../.ci/release-requirements.txt");

pub(crate) fn run() -> Result<()> {
    let wheel = build(Command::new("bash"), &tools::root().join("target/dist"))?;
    println!("Install it with: pipx install {}", wheel.display());
    Ok(())
}

/// Replaces the packages in the folder, and returns the wheel's path.
pub(super) fn build(mut bash: Command, folder: &Path) -> Result<PathBuf> {
    let packages: Vec<&str> = REQUIREMENTS.lines().filter(|line| !line.starts_with('#')).collect();
    let builders = tools::pip("wheel", &packages)?.join("bin");
    // Cargo keeps the builds of the `dist` profile in `target/dist` too, so only the earlier packages go.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with("yamlens-") {
            fs::remove_file(entry.path())?;
        }
    }
    notices::write()?;
    tools::run(bash.arg(tools::root().join(".ci/dist")).arg(folder).env("PATH", tools::path_with(&builders)?))?;
    let mut files = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    files.find(|file| file.extension().is_some_and(|ending| ending == "whl")).context("no wheel was built")
}
