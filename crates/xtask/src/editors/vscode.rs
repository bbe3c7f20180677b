//! Installs the packaged extension into code-server and drives it in Chromium.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::vsix;
use crate::tools;

pub(super) fn test(server: &Path, kustomize: &Path, only: &str) -> Result<()> {
    if tools::output(Command::new("chromium").arg("--version")).is_err() {
        tools::apt(&["chromium", "fonts-dejavu-core"])?;
    }
    let code_server = tools::conda("code-server", &["code-server=4.114"])?;
    let package = vsix::build(server)?;
    tools::run(
        vsix::npm()
            .args(["test", "--silent"])
            // code-server runs no extension under a Node other than its own.
            .env("PATH", tools::path_with(&code_server.join("bin"))?)
            .env("YAMLENS_KUSTOMIZE", kustomize)
            .env("YAMLENS_SCENARIO", only)
            .env("YAMLENS_VSIX", package)
            .env("YAMLENS_SCREENSHOTS", tools::root().join("target/screenshots")),
    )
}
