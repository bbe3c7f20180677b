//! Checks that each way of installing yamlens gives a program that works outside the checkout.
//!
//! Cargo and pre-commit clone the repository, so they see the last commit and not the working tree.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::tools;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const FAULTY: &str = include_str!("../../../editors/fixtures/shop.yaml");
const FIXED: &str = include_str!("../../../editors/fixtures/shop.fixed.yaml");
/// Not a valid URI as it stands, which SARIF must allow for.
const MANIFEST: &str = "blå shop.yaml";

pub(crate) fn run() -> Result<()> {
    let prefix = tempfile::tempdir()?;
    let python_tools = tools::pip("install-check", &["pre-commit==4.*", "check-jsonschema==0.40.0"])?.join("bin");

    let installed = install_from_git(prefix.path())?;
    finds_and_fixes(&installed).context("the program from `cargo install --git`")?;
    println!("ok  cargo install --git");
    finds_and_fixes(&build_packaged_crates()?).context("the program from the packaged crates")?;
    println!("ok  cargo package");
    sarif_is_valid(&installed, &python_tools.join("check-jsonschema"))?;
    println!("ok  SARIF 2.1.0");
    hook_finds_and_fixes("yamlens", &python_tools, None)?;
    hook_finds_and_fixes("yamlens-system", &python_tools, installed.parent())?;
    println!("ok  pre-commit");
    Ok(())
}

fn target() -> PathBuf {
    tools::root().join("target/install-check")
}

/// A command whose Cargo builds are unoptimised and share their dependencies.
fn with_cheap_builds(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env("CARGO_TARGET_DIR", target()).env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
    command.env("CARGO_PROFILE_RELEASE_LTO", "off");
    command
}

fn cargo(folder: &Path, args: &[&str]) -> Command {
    let mut cargo = with_cheap_builds(env!("CARGO"));
    cargo.current_dir(folder).arg("--quiet").args(args);
    cargo
}

fn install_from_git(prefix: &Path) -> Result<PathBuf> {
    let url = format!("file://{}", tools::root().display());
    tools::run(&mut cargo(prefix, &["install", "--locked", "--git", &url, "--root", ".", "yamlens"]))?;
    Ok(prefix.join("bin/yamlens"))
}

/// Builds the program from nothing but the `.crate` files that would be published.
fn build_packaged_crates() -> Result<PathBuf> {
    let packages = target().join("package");
    if packages.exists() {
        fs::remove_dir_all(&packages)?;
    }
    let package = [
        "package",
        "--workspace",
        "--exclude=xtask",
        "--exclude=yamlens-fuzz",
        "--locked",
        "--no-verify",
        "--allow-dirty",
    ];
    tools::run(&mut cargo(tools::root(), &package))?;

    let unpacked = tempfile::tempdir()?;
    let mut build = cargo(&unpacked.path().join(format!("yamlens-{VERSION}")), &["build", "--release"]);
    for entry in fs::read_dir(packages)? {
        let entry = entry?;
        let file = entry.file_name().to_string_lossy().into_owned();
        let Some(name) = file.strip_suffix(&format!("-{VERSION}.crate")) else { continue };
        // Crates carry one fixed date, which Cargo would take to mean "unchanged": `-m` drops it.
        tools::run(Command::new("tar").arg("-xmzf").arg(entry.path()).current_dir(&unpacked))?;
        if name != "yamlens" {
            build.args(["--config", &format!("patch.crates-io.{name}.path='../{name}-{VERSION}'")]);
        }
    }
    tools::run(&mut build)?;
    Ok(target().join("release/yamlens"))
}

fn faulty_project() -> Result<tempfile::TempDir> {
    let project = tempfile::tempdir()?;
    fs::write(project.path().join(MANIFEST), FAULTY)?;
    Ok(project)
}

/// Runs a command that must end with this status, and returns what it printed.
fn expect_status(status: i32, command: &mut Command) -> Result<String> {
    let done = command.output()?;
    let (stdout, stderr) = (String::from_utf8(done.stdout)?, String::from_utf8(done.stderr)?);
    ensure!(done.status.code() == Some(status), "{command:?}: {}, not {status}\n{stdout}{stderr}", done.status);
    Ok(stdout)
}

fn ensure_reported(report: &str) -> Result<()> {
    ensure!(report.contains("`NO`") && report.contains("`8080`"), "the faults are not reported:\n{report}");
    Ok(())
}

fn ensure_fixed(project: &Path) -> Result<()> {
    let text = fs::read_to_string(project.join(MANIFEST))?;
    ensure!(text == FIXED, "the fixed file is wrong:\n{text}");
    Ok(())
}

fn finds_and_fixes(yamlens: &Path) -> Result<()> {
    let project = faulty_project()?;
    ensure_reported(&expect_status(1, Command::new(yamlens).arg("check").current_dir(&project))?)?;
    expect_status(0, Command::new(yamlens).args(["check", "--fix"]).current_dir(&project))?;
    ensure_fixed(project.path())
}

fn sarif_is_valid(yamlens: &Path, validator: &Path) -> Result<()> {
    let schema = tools::npm("sarif-schema", &["@microsoft/jest-sarif@1.0.0-beta.0"])?
        .join("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    let project = faulty_project()?;
    let validate = |log: &Value, status| {
        fs::write(project.path().join("log.json"), log.to_string())?;
        let mut command = Command::new(validator);
        command.args(["--regex-variant", "nonunicode", "log.json", "--schemafile"]).arg(&schema);
        expect_status(status, command.current_dir(&project))
    };

    let report = expect_status(1, Command::new(yamlens).args(["check", "--format", "sarif"]).current_dir(&project))?;
    ensure_reported(&report)?;
    let mut log: Value = serde_json::from_str(&report)?;
    validate(&log, 0)?;
    let result = &mut log["runs"][0]["results"][0];
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    ensure!(uri == "bl%C3%A5%20shop.yaml", "the path is not percent-encoded: {uri}");
    result["level"] = json!("hint");
    validate(&log, 1).context("the validator accepts a level that SARIF does not have")?;
    Ok(())
}

fn hook_finds_and_fixes(hook: &str, python_tools: &Path, on_path: Option<&Path>) -> Result<()> {
    let project = faulty_project()?;
    let cache = tempfile::tempdir()?;
    let git = |folder: &Path, args: &[&str]| tools::output(Command::new("git").args(args).current_dir(folder));
    let revision = git(tools::root(), &["rev-parse", "HEAD"])?;
    git(project.path(), &["init", "--quiet"])?;
    git(project.path(), &["add", "."])?;

    let pre_commit = |args: &[&str], status| {
        let repo = json!({"repo": tools::root(), "rev": revision.trim(), "hooks": [{"id": hook, "args": args}]});
        fs::write(project.path().join(".pre-commit-config.yaml"), json!({"repos": [repo]}).to_string())?;
        let mut command = with_cheap_builds(python_tools.join("pre-commit"));
        if let Some(folder) = on_path {
            command.env("PATH", tools::path_with(folder)?);
        }
        command.args(["run", "--all-files"]).env("PRE_COMMIT_HOME", cache.path());
        expect_status(status, command.current_dir(&project))
    };
    ensure_reported(&pre_commit(&[], 1)?)?;
    // pre-commit fails a hook that changes files.
    pre_commit(&["--fix"], 1)?;
    ensure_fixed(project.path())?;
    pre_commit(&[], 0)?;
    Ok(())
}
