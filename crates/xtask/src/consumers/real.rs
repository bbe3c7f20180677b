//! Installs the real tools and asks them about projects. None of them needs a network, an account or a Docker engine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::recording::Sample;
use crate::tools;

const WORKFLOW_PARSER: &[&str] = &["@actions/workflow-parser@0.3.61", "esbuild@0.28.2"];
/// The newest comes first, and gives the reason for a rejection.
const COMPOSE_RELEASES: [(&str, &str); 2] =
    [("compose-5.5", "docker-compose=5.5.1"), ("compose-2.40", "docker-compose=2.40.1")];
const CFN_LINT: (&str, &str) = ("cfn-lint-program", "cfn-lint==1.64.0");

/// How much of a tool's message is kept.
const LONGEST_REASON: usize = 110;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Tool {
    /// GitHub's parser for workflows and actions
    Github,
    /// `docker compose config`, in two releases
    Compose,
    /// cfn-lint
    Cloudformation,
}

/// A project, and the file of it that is in question.
pub(super) struct Submission {
    pub sample: Sample,
    pub file: String,
}

impl Tool {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Github => "github",
            Self::Compose => "compose",
            Self::Cloudformation => "cloudformation",
        }
    }

    /// For each submission, why the tool rejects it.
    pub(super) fn rejections(self, submissions: &[Submission]) -> Result<Vec<Option<String>>> {
        let scratch = TempDir::new()?;
        let mut files = Vec::new();
        for (index, submission) in submissions.iter().enumerate() {
            let project = scratch.path().join(index.to_string());
            write_project(&project, &submission.sample)?;
            files.push(project.join(&submission.file));
        }
        let reasons = match self {
            Self::Github => ask_probe(workflow_parser(scratch.path())?, &files)?,
            Self::Compose => files.iter().map(|file| ask_compose(file)).collect::<Result<_>>()?,
            Self::Cloudformation => ask_probe(cfn_lint()?, &files)?,
        };
        let shortened = |reason: String| reason.chars().take(LONGEST_REASON).collect();
        Ok(reasons.into_iter().map(|reason| reason.map(shortened)).collect())
    }
}

fn write_project(folder: &Path, sample: &Sample) -> Result<()> {
    for (name, text) in &sample.0 {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    Ok(())
}

fn probe(name: &str) -> PathBuf {
    tools::root().join("crates/xtask/src/consumers/probes").join(name)
}

/// A probe takes files as its arguments, and prints a line of JSON for each: a reason, or null.
fn ask_probe(mut probe: Command, files: &[PathBuf]) -> Result<Vec<Option<String>>> {
    let printed = tools::output(probe.args(files))?;
    let reasons: Vec<Option<String>> = printed.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    ensure!(reasons.len() == files.len(), "{} answers for {} files", reasons.len(), files.len());
    Ok(reasons)
}

/// The package imports JSON in a way that only a bundler understands.
fn workflow_parser(scratch: &Path) -> Result<Command> {
    let modules = tools::npm("workflow-parser", WORKFLOW_PARSER)?.join("node_modules");
    let bundle = scratch.join("probe.cjs");
    let mut esbuild = Command::new(modules.join(".bin/esbuild"));
    esbuild.arg(probe("workflow.mjs")).args(["--bundle", "--platform=node", "--log-level=error"]);
    tools::run(esbuild.arg(format!("--outfile={}", bundle.display())).env("NODE_PATH", modules))?;
    let mut node = Command::new("node");
    node.arg(bundle);
    Ok(node)
}

fn cfn_lint() -> Result<Command> {
    let mut python = Command::new(tools::pip(CFN_LINT.0, &[CFN_LINT.1])?.join("bin/python"));
    python.arg(probe("template.py")).env("AWS_EC2_METADATA_DISABLED", "true").env("AWS_DEFAULT_REGION", "us-east-1");
    Ok(python)
}

/// Compose finds the project's files by their names. What either release accepts is not certainly rejected.
fn ask_compose(file: &Path) -> Result<Option<String>> {
    let project = file.parent().unwrap_or(file);
    let mut first_reason = None;
    for (name, package) in COMPOSE_RELEASES {
        let mut compose = Command::new(tools::conda(name, &[package])?.join("bin/docker-compose"));
        // The user's own engine, settings and variables stay out of it.
        compose.env_clear().env("HOME", project).env("DOCKER_HOST", format!("unix://{}/none", project.display()));
        let done = compose.args(["config", "--quiet"]).current_dir(project).output()?;
        if done.status.success() {
            return Ok(None);
        }
        let complaint = String::from_utf8_lossy(&done.stderr).replace(&format!("{}/", project.display()), "");
        let lines: Vec<&str> =
            complaint.lines().filter(|line| !line.is_empty() && !line.starts_with("time=")).collect();
        first_reason.get_or_insert(lines.join(" "));
    }
    Ok(first_reason)
}
