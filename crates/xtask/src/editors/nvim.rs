//! Runs the Neovim scenarios with the lines of the manual as the whole configuration.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::tools;

/// Neovim versions, each with the heading in docs/editors.md of the install lines to try, and the set-ups of its jobs.
const VERSIONS: [(&str, &str, &[&str]); 2] = [
    ("0.11", "From a checkout", &["one-folder"]),
    ("0.12", "With vim.pack", &["two-folders", "beside-yaml-language-server"]),
];

/// The scenarios for every version, each with its script and the fixture that it runs in.
const SCENARIOS: [(&str, &str, Option<&str>); 4] = [
    ("first-minutes", "scenario.lua", None),
    ("across-an-overlay", "rename.lua", Some("overlay")),
    ("rendered", "rendered.lua", Some("overlay")),
    ("writing", "writing.lua", Some("writing")),
];

pub(super) fn test(server: &Path, kustomize: &Path, only: &str) -> Result<()> {
    let mut has_run = false;
    let peer = tools::npm("yaml-language-server", &["yaml-language-server@2.0.0"])?.join("node_modules/.bin");
    for (version, heading, setups) in VERSIONS {
        let nvim = tools::conda(&format!("nvim-{version}"), &[&format!("nvim={version}")])?.join("bin/nvim");
        let home = tempfile::tempdir()?;
        let home = home.path();
        fs::write(home.join("init.lua"), lua_under(heading)? + &lua_under("Completion in Neovim")?)?;
        fs::copy(server, home.join("yamlens"))?;
        let path = std::env::join_paths(std::env::split_paths(&tools::path_with(home)?).chain([peer.clone()]))?;
        let run = |script: &str, folder: &str| {
            println!("Neovim {version}, {heading}: {folder}");
            tools::run(
                Command::new(&nvim)
                    .args(["--headless", "-n", "-u", "../init.lua", "--cmd", "set loadplugins", "-l"])
                    .args([tools::root().join("editors/nvim/test").join(script), folder.into()])
                    .current_dir(home.join(folder))
                    .envs(["CONFIG", "DATA", "STATE", "CACHE"].map(|it| (format!("XDG_{it}_HOME"), home.join(it))))
                    .env("PATH", &path)
                    .env("YAMLENS_KUSTOMIZE", kustomize)
                    .stdin(Stdio::null()),
            )
        };
        let jobs = setups.iter().map(|setup| (*setup, "jobs.lua", Some("project")));
        for (name, script, fixture) in SCENARIOS.into_iter().chain(jobs).filter(|(name, ..)| name.contains(only)) {
            match fixture.map(|fixture| tools::root().join("editors/fixtures").join(fixture)) {
                Some(fixture) => tools::run(Command::new("cp").arg("-R").args([fixture, home.join(name)]))?,
                None => fs::create_dir(home.join(name))?,
            }
            run(script, name)?;
            has_run = true;
        }
    }
    ensure!(has_run, "no scenario has `{only}` in its name");
    Ok(())
}

/// The first Lua block under a heading, with this checkout in place of the placeholders.
fn lua_under(heading: &str) -> Result<String> {
    let manual = fs::read_to_string(tools::root().join("docs/editors.md"))?;
    let block = manual
        .split_once(&format!("# {heading}\n"))
        .and_then(|(_, section)| section.split_once("```lua\n")?.1.split_once("```"))
        .with_context(|| format!("docs/editors.md has no Lua block under \"{heading}\""))?
        .0;
    let root = tools::root().display();
    Ok(block.replace("<checkout>", &root.to_string()).replace("<repository URL>", &format!("file://{root}")))
}
