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
    /// Run only the scenarios with this in their name, such as `rendered` or `writing`
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true, requires = "editor")]
    only: String,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Editor {
    Nvim,
    Vscode,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let server = tools::yamlens()?;
    let kustomize = tools::kustomize()?;
    let wanted = |editor| args.editor.is_none_or(|only| only == editor);
    if wanted(Editor::Nvim) {
        nvim::test(&server, &kustomize, &args.only)?;
    }
    if wanted(Editor::Vscode) {
        vscode::test(&server, &kustomize, &args.only)?;
    }
    Ok(())
}
