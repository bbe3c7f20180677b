//! The ways in that build yamlens with Cargo.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::trial::{finds_and_fixes, hook_finds_and_fixes};
use super::{Builds, target};
use crate::tools;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(super) fn check(python_tools: &Path, builds: Builds) -> Result<()> {
    let prefix = tempfile::tempdir()?;
    let installed = install_from_git(prefix.path(), builds)?;
    finds_and_fixes(|| Command::new(&installed)).context("the program from `cargo install --git`")?;
    println!("ok  cargo install --git");
    let packaged = build_packaged_crates(builds)?;
    finds_and_fixes(|| Command::new(&packaged)).context("the program from the packaged crates")?;
    println!("ok  cargo package");
    let repository = tools::root().to_string_lossy();
    hook_finds_and_fixes("yamlens", &repository, || builds.command(python_tools.join("pre-commit")))?;
    println!("ok  the hook `yamlens`");
    Ok(())
}

fn cargo(builds: Builds, folder: &Path, args: &[&str]) -> Command {
    let mut cargo = builds.command(env!("CARGO"));
    cargo.current_dir(folder).arg("--quiet").args(args);
    cargo
}

fn install_from_git(prefix: &Path, builds: Builds) -> Result<PathBuf> {
    // Cargo takes the files of a Git checkout for unchanged, and would install what an earlier run has built.
    tools::run(&mut cargo(builds, tools::root(), &["clean", "--release", "--workspace"]))?;
    let url = format!("file://{}", tools::root().display());
    tools::run(&mut cargo(builds, prefix, &["install", "--locked", "--git", &url, "--root", ".", "yamlens"]))?;
    Ok(prefix.join("bin/yamlens"))
}

/// Builds the program from nothing but the `.crate` files that would be published.
fn build_packaged_crates(builds: Builds) -> Result<PathBuf> {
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
    tools::run(&mut cargo(builds, tools::root(), &package))?;

    let unpacked = tempfile::tempdir()?;
    let mut build = cargo(builds, &unpacked.path().join(format!("yamlens-{VERSION}")), &["build", "--release"]);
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
