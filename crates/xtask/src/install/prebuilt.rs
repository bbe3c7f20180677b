//! The ways in that need no Rust, each on a machine that has none.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::machine::Machine;
use super::release_host::{self, REPOSITORY};
use super::trial::{expect_status, finds_and_fixes, hook_finds_and_fixes};
use super::{Builds, action, sarif, target, wheel};
use crate::{notices, tools};

pub(super) fn check(python_tools: &Path, builds: Builds) -> Result<()> {
    let release = target().join("packages");
    let wheel = wheel::build(builds.command("bash"), &release)?;

    // A zip file lists its names as they are.
    let has_notices =
        String::from_utf8_lossy(&std::fs::read(&wheel)?).contains(&format!("licenses/{}", notices::FILE_NAME));
    ensure!(has_notices, "the wheel has no third-party notices");

    let with_pip = pip_install(&wheel, python_tools)?;
    let program = with_pip.path("venv/bin/yamlens");
    finds_and_fixes(|| with_pip.command(&program)).context("the program from pip")?;
    println!("ok  pip install");
    let with_pipx = tool_install(&wheel, python_tools, "pipx", &["install"])?;
    tool_install(&wheel, python_tools, "uv", &["tool", "install", "--offline"])?;
    runs_with_old_glibc(&wheel, &program)?;
    println!("ok  glibc 2.17");
    sarif::check(&program, &python_tools.join("check-jsonschema"))?;
    println!("ok  SARIF 2.1.0");

    let (pre_commit, checkout) = (python_tools.join("pre-commit"), tools::root().to_string_lossy());
    hook_finds_and_fixes("yamlens-system", &checkout, || with_pipx.command(&pre_commit))?;
    println!("ok  the hook `yamlens-system`");
    let (machine, server) = (Machine::new()?, release_host::serve(release.clone())?);
    let url = format!("{server}/{REPOSITORY}.git");
    hook_finds_and_fixes("yamlens-prebuilt", &url, || {
        let mut command = machine.command(&pre_commit);
        // Git clones the checkout in place of that URL, which the hook still sees.
        command.env("GIT_CONFIG_COUNT", "1").env("GIT_CONFIG_KEY_0", format!("url.{checkout}.insteadOf"));
        command.env("GIT_CONFIG_VALUE_0", &url);
        command
    })?;
    hook_finds_and_fixes("yamlens-prebuilt", &checkout, || {
        let mut command = machine.command(&pre_commit);
        command.env("YAMLENS_RELEASE", &release);
        command
    })?;
    println!("ok  the hook `yamlens-prebuilt`");
    action::check(&machine, &server, &release)?;
    println!("ok  the Action");
    Ok(())
}

fn pip_install(wheel: &Path, python_tools: &Path) -> Result<Machine> {
    let machine = Machine::new()?;
    expect_status(0, machine.command(python_tools.join("python")).args(["-m", "venv", "venv"]))?;
    expect_status(0, machine.command(machine.path("venv/bin/pip")).args(["install", "--no-index"]).arg(wheel))?;
    Ok(machine)
}

/// Installs with a tool that puts programs on `PATH`, and does the main job.
fn tool_install(wheel: &Path, python_tools: &Path, tool: &str, args: &[&str]) -> Result<Machine> {
    let machine = Machine::new()?;
    let mut install = machine.command(python_tools.join(tool));
    install.envs(["PIPX_BIN_DIR", "UV_TOOL_BIN_DIR"].map(|name| (name, machine.path("bin"))));
    install.envs(["PIPX_HOME", "PIPX_MAN_DIR", "UV_TOOL_DIR", "UV_CACHE_DIR"].map(|name| (name, machine.path(name))));
    expect_status(0, install.env("UV_PYTHON", python_tools.join("python")).args(args).arg(wheel))?;
    finds_and_fixes(|| machine.command("yamlens")).with_context(|| format!("the program from {tool}"))?;
    println!("ok  {tool} {}", args.join(" "));
    Ok(machine)
}

/// conda-forge's sysroot is CentOS 7's glibc.
fn runs_with_old_glibc(wheel: &Path, program: &Path) -> Result<()> {
    ensure!(wheel.to_string_lossy().contains("manylinux_2_17"), "{} is not for glibc 2.17", wheel.display());
    let processor = std::env::consts::ARCH;
    let package = format!("sysroot_linux-{}=2.17", if processor == "x86_64" { "64" } else { processor });
    let libraries = tools::conda("old-glibc", &[&package])?.join(format!("{processor}-conda-linux-gnu/sysroot/lib64"));
    let loaded = |options: &[&str]| {
        let mut loader = Command::new(libraries.join("ld-2.17.so"));
        loader.arg("--library-path").arg(&libraries).args(options).arg(program);
        loader
    };
    let listing = expect_status(0, &mut loaded(&["--list"]))?;
    let mut needed = listing.lines().filter(|line| line.contains("=> /"));
    ensure!(needed.all(|line| line.contains("/sysroot/")), "it needs a library of this machine:\n{listing}");
    finds_and_fixes(|| loaded(&[])).context("the program with glibc 2.17")
}
