//! Runs the Action's step as a runner would: its script, with the variables that `action.yml` gives it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::machine::Machine;
use super::release_host::REPOSITORY;
use super::trial::{MANIFEST, ensure_reported, expect_status, faulty_project};
use crate::tools;

/// The name of a file, which a shell would take for several commands.
const AWKWARD: &str = "--fix $(mkdir ran) `mkdir ran`; mkdir ran \"' *.yaml";

struct Runner<'a> {
    machine: &'a Machine,
    server: &'a str,
    workspace: &'a Path,
    /// `action.yml`.
    action: Value,
}

pub(super) fn check(machine: &Machine, server: &str, release: &Path) -> Result<()> {
    let project = faulty_project()?;
    let workspace = project.path();
    let runner = Runner { machine, server, workspace, action: read_action()? };
    let run = |status, inputs: &[(&str, &str)]| expect_status(status, &mut runner.step(inputs)?);

    let annotations = run(1, &[])?;
    ensure_reported(&annotations)?;
    ensure!(annotations.starts_with(&format!("::error file={MANIFEST},")), "no annotations:\n{annotations}");
    let installed = Path::new(fs::read_to_string(machine.path("added-to-path"))?.trim()).join("yamlens");
    expect_status(0, machine.command(installed).args(["check", "--write-baseline=known.json"]).current_dir(workspace))?;
    run(0, &[("baseline", "known.json")])?;
    run(0, &[("exclude", &format!("other\r\n\r\n{MANIFEST}\r\n"))])?;

    fs::write(workspace.join("mild.toml"), "rules = { type-mismatch = \"warning\" }")?;
    run(1, &[("config", "mild.toml")])?;
    run(0, &[("config", "mild.toml"), ("fail-on", "error")])?;
    run(0, &[("config", "mild.toml"), ("min-severity", "error")])?;
    run(1, &[("format", "sarif"), ("output-file", "out/a b.sarif"), ("release", &release.to_string_lossy())])?;
    let log: Value = serde_json::from_str(&fs::read_to_string(workspace.join("out/a b.sarif"))?)?;
    ensure_reported(&log["runs"][0]["results"].to_string())?;

    fs::copy(workspace.join(MANIFEST), workspace.join(AWKWARD))?;
    let report = run(1, &[("paths", &format!("{AWKWARD}\n{MANIFEST}\n"))])?;
    ensure!(report.contains("Checked 2 files"), "the paths are not taken as they are:\n{report}");
    for name in runner.action["inputs"].as_object().context("no inputs")?.keys() {
        runner.step(&[(name, AWKWARD)])?.output()?;
        ensure!(!workspace.join("ran").exists(), "the input `{name}` is run as a command");
    }
    refuses_bad_releases(&runner, release)
}

fn refuses_bad_releases(runner: &Runner<'_>, release: &Path) -> Result<()> {
    let damaged = runner.machine.path("damaged");
    tools::run(Command::new("cp").arg("-r").arg(release).arg(&damaged))?;
    for file in fs::read_dir(&damaged)?.flatten().filter(|file| file.file_name() != "SHA256SUMS") {
        fs::write(file.path(), "cut short")?;
    }
    let absent = format!("{}/nothing", runner.server);
    for (release, words) in [(&*damaged.to_string_lossy(), "does not match SHA256SUMS"), (&absent, "cannot get")] {
        let done = runner.step(&[("release", release)])?.output()?;
        let is_refused = done.status.code() == Some(2) && String::from_utf8_lossy(&done.stderr).contains(words);
        ensure!(is_refused, "{release} is not refused: {done:?}");
    }
    Ok(())
}

fn read_action() -> Result<Value> {
    let python = tools::pip("install-check", super::PYTHON_TOOLS)?.join("bin/python");
    let to_json = "import json, sys, yaml; json.dump(yaml.safe_load(open(sys.argv[1])), sys.stdout)";
    let file = tools::root().join(".github/actions/check/action.yml");
    Ok(serde_json::from_str(&tools::output(Command::new(python).args(["-c", to_json]).arg(file))?)?)
}

impl Runner<'_> {
    fn step(&self, inputs: &[(&str, &str)]) -> Result<Command> {
        let step = &self.action["runs"]["steps"][0];
        let script = step["run"].as_str().context("the step has no script")?;
        ensure!(!script.contains("${{"), "an expression is pasted into the script");
        let mut bash = self.machine.command("bash");
        bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]).current_dir(self.workspace);
        bash.env("GITHUB_ACTION_PATH", tools::root().join(".github/actions/check"));
        bash.env("GITHUB_SERVER_URL", self.server).env("GITHUB_PATH", self.machine.path("added-to-path"));
        bash.env("RUNNER_TEMP", self.machine.path(""));
        for (variable, expression) in step["env"].as_object().context("the step has no variables")? {
            bash.env(variable, self.evaluate(expression.as_str().unwrap_or_default(), inputs)?);
        }
        Ok(bash)
    }

    fn evaluate<'a>(&'a self, expression: &str, inputs: &[(&str, &'a str)]) -> Result<&'a str> {
        let expression = expression.trim_matches(['$', '{', '}', ' ']);
        if expression == "github.action_repository" {
            return Ok(REPOSITORY);
        }
        let name = expression.strip_prefix("inputs.").unwrap_or_default();
        let declared = self.action["inputs"].get(name).with_context(|| format!("cannot evaluate `{expression}`"))?;
        let given = inputs.iter().find(|(input, _)| *input == name).map(|(_, value)| *value);
        Ok(given.or(declared["default"].as_str()).unwrap_or_default())
    }
}
