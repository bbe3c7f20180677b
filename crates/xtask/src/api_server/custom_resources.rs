//! `cargo xtask custom-resources`: the API server has real CRDs, and yamlens its catalogue or those too.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::kubectl::Server;
use super::{Args, Comparison, compare};
use crate::tools;

/// Flux's CRDs are installed here. No package holds those of the other projects, so `--definitions` names them.
pub(crate) fn run(args: &Args) -> Result<()> {
    // The catalogue has few patterns, and what a newer release may allow is only a hint.
    let validation_goal = match (args.deployed, args.show_definitions) {
        (true, true) => 0.97,
        (true, false) => 0.85,
        // A loose file that has lost its `metadata` or its `spec` looks like an excerpt.
        (false, _) => 0.75,
    };
    let comparison = Comparison { name: "custom-resources", file_name: "app.yaml", count: 1500, validation_goal };
    compare(args, &comparison, |originals| {
        let scratch = tempfile::tempdir()?;
        let flux_file = scratch.path().join("flux.yaml");
        fs::write(&flux_file, flux_definitions()?)?;
        let server = Server::start(&originals.documents, &[args.definitions.as_slice(), &[flux_file]].concat())?;
        Ok(move |texts: &[String]| server.answers(texts))
    })
}

/// Flux's CRDs, and the text of each file that `--definitions` leads to.
pub(super) fn definition_texts(args: &Args) -> Result<Vec<String>> {
    let mut texts = vec![flux_definitions()?];
    for entry in args.definitions.iter().flat_map(|path| ignore::WalkBuilder::new(path).standard_filters(false).build())
    {
        let path = entry?.into_path();
        if path.is_file() {
            texts.push(fs::read_to_string(path)?);
        }
    }
    Ok(texts)
}

fn flux_definitions() -> Result<String> {
    let flux = tools::flux()?;
    let manifests = tools::output(Command::new(flux).args(["install", "--export"]))?;
    let definitions = manifests.split("\n---\n").filter(|text| text.contains("\nkind: CustomResourceDefinition\n"));
    Ok(definitions.collect::<Vec<_>>().join("\n---\n"))
}
