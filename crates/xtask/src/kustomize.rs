//! Records what real Kustomize prints for the cases in `crates/deploy/tests/kustomize`, and compares the builder with it.

use std::process::Command;

use anyhow::Result;

use crate::tools;

pub(crate) fn run() -> Result<()> {
    let program = tools::conda("kustomize-5.8", &["kustomize=5.8.1"])?.join("bin/kustomize");
    let arguments = ["test", "-p", "yamlens-deploy", "--test", "kustomize", "replay"];
    tools::run(
        Command::new(env!("CARGO")).args(arguments).env("YAMLENS_RECORD_KUSTOMIZE", program).current_dir(tools::root()),
    )
}
