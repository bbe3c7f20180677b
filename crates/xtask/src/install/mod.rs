//! Builds the wheel, and checks that each way of installing yamlens gives a program that works outside the checkout.
//!
//! Cargo and pre-commit clone the repository, so they see the last commit and not the working tree.

mod action;
mod machine;
mod prebuilt;
mod release_host;
mod sarif;
mod source;
mod trial;
pub(crate) mod wheel;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::tools;

const PYTHON_TOOLS: &[&str] = &["pre-commit==4.*", "pipx==1.*", "uv==0.*", "check-jsonschema==0.40.0"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The only ways in to test
    ways: Option<Ways>,
    /// Build as users and the release workflow do, which takes several times as long
    #[arg(long)]
    optimised: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Ways {
    /// The wheel, the Action and the hooks that need no Rust
    Prebuilt,
    /// `cargo install`, the packaged crates and the hook that builds
    Source,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let python_tools = tools::pip("install-check", PYTHON_TOOLS)?.join("bin");
    let builds = if args.optimised { Builds::Optimised } else { Builds::Unoptimised };
    if args.ways != Some(Ways::Source) {
        prebuilt::check(&python_tools, builds)?;
    }
    if args.ways != Some(Ways::Prebuilt) {
        source::check(&python_tools, builds)?;
    }
    Ok(())
}

/// The one target folder of all the check's builds.
fn target() -> PathBuf {
    tools::root().join("target/install-check")
}

#[derive(Clone, Copy, PartialEq)]
enum Builds {
    Optimised,
    Unoptimised,
}

impl Builds {
    /// A command whose Cargo builds are of this sort, and share their dependencies.
    fn command(self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env("CARGO_TARGET_DIR", target());
        if self == Self::Unoptimised {
            command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
            command.env("CARGO_PROFILE_DIST_LTO", "off").env("CARGO_PROFILE_DIST_CODEGEN_UNITS", "16");
        }
        command
    }
}
