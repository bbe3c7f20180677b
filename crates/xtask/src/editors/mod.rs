//! Runs a user's first minutes and everyday jobs with yamlens in real editors.

mod nvim;
mod vscode;
pub(crate) mod vsix;

use anyhow::Result;

use crate::tools;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The only editor to test
    editor: Option<Editor>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Editor {
    Nvim,
    Vscode,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let server = tools::yamlens()?;
    let kustomize = tools::conda("kustomize", &["kustomize=5.7.1"])?.join("bin/kustomize");
    let wanted = |editor| args.editor.is_none_or(|only| only == editor);
    if wanted(Editor::Nvim) {
        nvim::test(&server, &kustomize)?;
    }
    if wanted(Editor::Vscode) {
        vscode::test(&server, &kustomize)?;
    }
    Ok(())
}
