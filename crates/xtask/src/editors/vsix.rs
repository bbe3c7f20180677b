//! Packages the VS Code extension for this platform, with the server inside.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::{notices, tools};

pub(crate) fn run() -> Result<()> {
    let package = build(&tools::packaged_yamlens()?)?;
    println!("Install it with: code --install-extension {}", package.display());
    Ok(())
}

pub(super) fn build(server: &Path) -> Result<PathBuf> {
    let platform = platform()?;
    let folder = tools::root().join("target/vsix");
    let package = folder.join(format!("yamlens-{platform}.vsix"));
    fs::create_dir_all(folder)?;
    fs::create_dir_all(extension().join("dist"))?;
    fs::copy(server, extension().join(format!("dist/yamlens{EXE_SUFFIX}")))?;
    fs::copy(notices::write()?, extension().join("dist/server-notices.txt"))?;
    fs::copy(tools::root().join("LICENSE"), extension().join("LICENSE"))?;
    tools::run(npm().args(["ci", "--ignore-scripts", "--no-audit", "--prefer-offline", "--loglevel=error"]))?;
    tools::run(
        npm()
            .args(["run", "--silent", "package", "--", env!("CARGO_PKG_VERSION"), "--no-update-package-json"])
            .args(["--target", &platform, "--out"])
            .arg(&package),
    )?;
    Ok(package)
}

/// npm, in the extension's folder.
pub(super) fn npm() -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(extension());
    npm
}

fn extension() -> PathBuf {
    tools::root().join("editors/vscode")
}

/// VS Code's name for this platform.
fn platform() -> Result<String> {
    let system = match OS {
        "linux" if cfg!(target_env = "musl") => "alpine",
        "linux" => "linux",
        "macos" => "darwin",
        "windows" => "win32",
        _ => bail!("VS Code has no extension packages for {OS}"),
    };
    let processor = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        _ => bail!("VS Code has no extension packages for {ARCH}"),
    };
    Ok(format!("{system}-{processor}"))
}
