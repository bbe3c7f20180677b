//! A user's machine that has no Rust.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::tools;

/// All that is on its `PATH` at first.
const PROGRAMS: &[&str] = &[
    "bash",
    "cp",
    "curl",
    "dirname",
    "getconf",
    "git",
    "grep",
    "gzip",
    "mkdir",
    "mktemp",
    "mv",
    "rm",
    "sed",
    "sh",
    "sha256sum",
    "tar",
    "uname",
];

pub(super) struct Machine(TempDir);

impl Machine {
    pub(super) fn new() -> Result<Self> {
        let machine = Self(tempfile::tempdir()?);
        fs::create_dir(machine.path("bin"))?;
        let path = env::var_os("PATH").unwrap_or_default();
        for name in PROGRAMS {
            let program = env::split_paths(&path).map(|folder| folder.join(name)).find(|program| program.is_file());
            let program = program.with_context(|| format!("`{name}` is not on PATH"))?;
            tools::run(Command::new("ln").arg("-s").arg(program).arg(machine.path("bin")))?;
        }
        let search = machine.command("sh").args(["-c", "command -v cargo || command -v yamlens"]).output()?;
        ensure!(!search.status.success(), "the machine is not clean: {search:?}");
        Ok(machine)
    }

    /// `bin` is the one folder on its `PATH`.
    pub(super) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// The other variables stay, since they may say how to reach a package index.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            if ["CARGO", "RUST", "YAMLENS", "LD_"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command.current_dir(&self.0).env("PATH", self.path("bin")).env("no_proxy", "127.0.0.1");
        command
    }
}
