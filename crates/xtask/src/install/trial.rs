//! The main job, which every installed program has to do: find two faults in a manifest, and fix them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::tools;

const FAULTY: &str = include_str!("../../../../editors/fixtures/shop.yaml");
const FIXED: &str = include_str!("../../../../editors/fixtures/shop.fixed.yaml");
/// Not a valid URI as it stands, which SARIF must allow for.
pub(super) const MANIFEST: &str = "blå shop.yaml";

pub(super) fn faulty_project() -> Result<tempfile::TempDir> {
    let project = tempfile::tempdir()?;
    fs::write(project.path().join(MANIFEST), FAULTY)?;
    Ok(project)
}

/// Runs a command that must end with this status, and returns what it printed.
pub(super) fn expect_status(status: i32, command: &mut Command) -> Result<String> {
    let done = command.output()?;
    let (stdout, stderr) = (String::from_utf8(done.stdout)?, String::from_utf8(done.stderr)?);
    ensure!(done.status.code() == Some(status), "{command:?}: {}, not {status}\n{stdout}{stderr}", done.status);
    Ok(stdout)
}

pub(super) fn ensure_reported(report: &str) -> Result<()> {
    ensure!(report.contains("`NO`") && report.contains("`8080`"), "the faults are not reported:\n{report}");
    Ok(())
}

fn ensure_fixed(project: &Path) -> Result<()> {
    let text = fs::read_to_string(project.join(MANIFEST))?;
    ensure!(text == FIXED, "the fixed file is wrong:\n{text}");
    Ok(())
}

pub(super) fn finds_and_fixes(yamlens: impl Fn() -> Command) -> Result<()> {
    let project = faulty_project()?;
    ensure_reported(&expect_status(1, yamlens().arg("check").current_dir(&project))?)?;
    expect_status(0, yamlens().args(["check", "--fix"]).current_dir(&project))?;
    ensure_fixed(project.path())
}

pub(super) fn hook_finds_and_fixes(hook: &str, repository: &str, pre_commit: impl Fn() -> Command) -> Result<()> {
    let project = faulty_project()?;
    let cache = tempfile::tempdir()?;
    let git = |folder: &Path, args: &[&str]| tools::output(Command::new("git").args(args).current_dir(folder));
    let revision = git(tools::root(), &["rev-parse", "HEAD"])?;
    git(project.path(), &["init", "--quiet"])?;
    git(project.path(), &["add", "."])?;

    let run = |args: &[&str], status| {
        let repo = json!({"repo": repository, "rev": revision.trim(), "hooks": [{"id": hook, "args": args}]});
        fs::write(project.path().join(".pre-commit-config.yaml"), json!({"repos": [repo]}).to_string())?;
        let mut command = pre_commit();
        command.args(["run", "--all-files"]).env("PRE_COMMIT_HOME", cache.path());
        expect_status(status, command.current_dir(&project))
    };
    ensure_reported(&run(&[], 1)?)?;
    // pre-commit fails a hook that changes files.
    run(&["--fix"], 1)?;
    ensure_fixed(project.path())?;
    run(&[], 0)?;
    Ok(())
}
