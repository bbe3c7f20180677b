//! `cargo xtask custom-resources`: the API server has real CRDs, and yamlens only its catalogue.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::kubectl::Server;
use super::{Args, Comparison, compare};
use crate::tools;

/// Flux's CRDs are installed here. No package holds those of the other projects, so `--definitions` names them.
pub(crate) fn run(args: &Args) -> Result<()> {
    // The catalogue has no CEL rules and few patterns, and what a newer release may allow is only a hint.
    let comparison = Comparison { name: "custom-resources", file_name: "app.yaml", count: 1500, validation_goal: 0.6 };
    compare(args, &comparison, |originals| {
        let scratch = tempfile::tempdir()?;
        let flux_file = scratch.path().join("flux.yaml");
        fs::write(&flux_file, flux_definitions()?)?;
        let server = Server::start(&originals.documents, &[args.definitions.as_slice(), &[flux_file]].concat())?;
        Ok(move |texts: &[String]| server.answers(texts))
    })
}

fn flux_definitions() -> Result<String> {
    let flux = tools::conda("flux", &["flux=2.8.8"])?.join("bin/flux");
    let manifests = tools::output(Command::new(flux).args(["install", "--export"]))?;
    let definitions = manifests.split("\n---\n").filter(|text| text.contains("\nkind: CustomResourceDefinition\n"));
    Ok(definitions.collect::<Vec<_>>().join("\n---\n"))
}
