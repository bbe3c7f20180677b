//! Runs the Neovim scenario with the install lines of the manual as the whole configuration.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::tools;

/// Neovim versions, each with the heading in docs/editors.md of the install lines to try.
const SETUPS: [(&str, &str); 2] = [("0.11", "From a checkout"), ("0.12", "With vim.pack")];

pub(super) fn test(server: &Path) -> Result<()> {
    for (version, heading) in SETUPS {
        println!("Neovim {version}: {heading}");
        let nvim = tools::conda(&format!("nvim-{version}"), &[&format!("nvim={version}")])?.join("bin/nvim");
        let home = tempfile::tempdir()?;
        let home = home.path();
        fs::write(home.join("init.lua"), install_lines(heading)?)?;
        fs::copy(server, home.join("yamlens"))?;
        fs::create_dir(home.join("work"))?;
        tools::run(
            Command::new(nvim)
                .args(["--headless", "-n", "-u", "../init.lua", "-l"])
                .arg(tools::root().join("editors/nvim/test/scenario.lua"))
                .current_dir(home.join("work"))
                .envs(["CONFIG", "DATA", "STATE", "CACHE"].map(|kind| (format!("XDG_{kind}_HOME"), home.join(kind))))
                .env("PATH", tools::path_with(home)?)
                .stdin(Stdio::null()),
        )?;
    }
    Ok(())
}

/// The first Lua block under a heading, with this checkout in place of the placeholders.
fn install_lines(heading: &str) -> Result<String> {
    let manual = fs::read_to_string(tools::root().join("docs/editors.md"))?;
    let block = manual
        .split_once(&format!("# {heading}\n"))
        .and_then(|(_, section)| section.split_once("```lua\n")?.1.split_once("```"))
        .with_context(|| format!("docs/editors.md has no Lua block under \"{heading}\""))?
        .0;
    let root = tools::root().display();
    Ok(block.replace("<checkout>", &root.to_string()).replace("<repository URL>", &format!("file://{root}")))
}
