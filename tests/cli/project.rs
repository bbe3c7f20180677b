//! A temporary folder in which yamlens runs.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_yamlens");

/// Has one error, at 6:12, with a safe fix.
pub(crate) const BROKEN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  country: NO\n";

/// Says that `spec.size` is a string, which [`WIDGET`]'s is not.
pub(crate) const CRD: &str = include_str!("../../editors/fixtures/widget.crd.yaml");
pub(crate) const WIDGET: &str = include_str!("../../editors/fixtures/widget.yaml");

pub(crate) fn mended() -> String {
    BROKEN.replace("NO", "\"NO\"")
}

/// A Flux Kustomization in `flux-system`, whose `spec` ends with the lines of `more`.
pub(crate) fn flux_kustomization(name: &str, path: &str, more: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\n\
         spec:\n  interval: 1h\n  prune: true\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  path: {path}\n{more}"
    )
}

pub(crate) struct Project(TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Project {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// It sees none of the charts and schemas that whoever runs the tests has fetched.
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("YAMLENS_CACHE_DIR", self.path("cache"))
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("CI_PROJECT_DIR")
            .env_remove("GITHUB_WORKSPACE");
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.pipe("", arguments)
    }

    /// Runs in one of the project's folders.
    pub(crate) fn run_in(&self, folder: &str, arguments: &str) -> Ran {
        Ran::of(self.command(PROGRAM).current_dir(self.path(folder)).args(arguments.split(' ')), "")
    }

    pub(crate) fn pipe(&self, input: &str, arguments: &str) -> Ran {
        Ran::of(self.command(PROGRAM).args(arguments.split(' ')), input)
    }

    /// Runs a shell script in which `$0` is yamlens.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Ran {
        Ran::of(self.command("sh").args(["-c", script, PROGRAM]), "")
    }

    /// What `check` finds with these arguments, each as `path:line:column severity rule`.
    pub(crate) fn findings(&self, arguments: &str) -> Vec<String> {
        self.run(&format!("check --format json {arguments}")).findings()
    }

    /// One field of each object that `render` prints with these arguments.
    pub(crate) fn rendered(&self, arguments: &str, pointer: &str) -> Value {
        let printed = self.run(&format!("render --format json {arguments}")).json();
        let objects = printed["objects"].as_array().unwrap().iter();
        objects.map(|object| object["value"].pointer(pointer).cloned().unwrap_or_default()).collect()
    }
}

impl Ran {
    pub(crate) fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A run that fails on its arguments closes the pipe unread.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON: {self:?}"))
    }

    pub(crate) fn findings(&self) -> Vec<String> {
        let brief = |found: &Value| {
            let text = |name: &str| found[name].as_str().unwrap().to_owned();
            format!("{}:{}:{} {} {}", text("path"), found["line"], found["column"], text("severity"), text("rule"))
        };
        self.json()["findings"].as_array().unwrap().iter().map(brief).collect()
    }

    /// The run could not do its job, and says so in these words.
    #[track_caller]
    pub(crate) fn assert_fails(&self, words: &[&str]) {
        assert!(self.status == Some(2) && words.iter().all(|word| self.err.contains(word)), "{self:?}");
    }
}
