//! Installs the real parsers and puts documents to them, through the programs in `probes/`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use yamlens_readers::{Emitter, Reader};

use crate::tools;

const DEBIAN: &[&str] =
    &["golang-go", "golang-gopkg-yaml.v2-dev", "golang-gopkg-yaml.v3-dev", "golang-k8s-sigs-yaml-dev"];
/// Ruby 4.0 comes with Psych 5.3.1.
const CONDA: &[&str] = &["ruby=4.0"];
const PYPI: &[&str] = &["PyYAML==6.0.5", "ruamel.yaml==0.19.1"];
const NPM: &[&str] = &["js-yaml-3@npm:js-yaml@3.15.3", "js-yaml-4@npm:js-yaml@4.3.3", "js-yaml-5@npm:js-yaml@5.6.1"];

pub(super) struct Parsers {
    conda: PathBuf,
    python: PathBuf,
    node: PathBuf,
    class_path: String,
    build: TempDir,
}

pub(super) fn probe(name: &str) -> PathBuf {
    tools::root().join("crates/xtask/src/parsers/probes").join(name)
}

impl Parsers {
    pub(super) fn install() -> Result<Parsers> {
        tools::apt(DEBIAN)?;
        let conda = tools::conda("parsers-conda", CONDA)?;
        let python = tools::pip("parsers-python", PYPI)?;
        let node = tools::npm("parsers-node", NPM)?;
        let build = TempDir::new()?;

        let mut go = Command::new("go");
        go.env("GO111MODULE", "off").env("GOPATH", "/usr/share/gocode").env("GOFLAGS", "");
        tools::run(go.args(["build", "-o"]).arg(build.path().join("probe")).arg(probe("probe.go")))?;

        let class_path = tools::compile_with_flink(&probe("Probe.java"), build.path())?;

        Ok(Parsers { conda, python, node, class_path, build })
    }

    /// What the parser makes of `k` in each one-line document, such as `int 420`.
    pub(super) fn load(&self, reader: Reader, documents: &[String]) -> Result<Vec<String>> {
        match reader {
            Reader::Terraform => self.yamldecode(documents),
            _ => self.ask(reader, reader.name(), documents),
        }
    }

    /// Each document as it is written again after loading.
    pub(super) fn rewrite(&self, emitter: Emitter, documents: &[String]) -> Result<Vec<String>> {
        let answers = self.ask(emitter.reader(), "rewrite", documents)?;
        let parse = |(answer, document): (&String, _)| {
            serde_json::from_str(answer).with_context(|| format!("{} cannot rewrite {document}", emitter.label()))
        };
        answers.iter().zip(documents).map(parse).collect()
    }

    /// Runs the probe in the language of `reader`.
    pub(super) fn ask(&self, reader: Reader, mode: &str, documents: &[String]) -> Result<Vec<String>> {
        let script = |interpreter: PathBuf, name| {
            let mut command = Command::new(interpreter);
            command.arg(probe(name));
            command
        };
        let mut command = match reader {
            Reader::Kubectl | Reader::GoYamlV2 | Reader::GoYamlV3 => Command::new(self.build.path().join("probe")),
            Reader::PyYaml | Reader::Ruamel => script(self.python.join("bin/python"), "probe.py"),
            Reader::Psych => script(self.conda.join("bin/ruby"), "probe.rb"),
            Reader::JsYaml3 | Reader::JsYaml4 | Reader::JsYaml5 => script("node".into(), "probe.cjs"),
            Reader::SnakeYaml | Reader::FlinkStandard => {
                let mut java = Command::new("java");
                java.args(["-cp", &self.class_path, "Probe"]);
                java
            }
            _ => bail!("{} has no probe program", reader.label()),
        };
        let folder = TempDir::new()?;
        let input = File::open(write_documents(folder.path(), documents)?)?;
        let printed = tools::output(command.arg(mode).env("NODE_PATH", self.node.join("node_modules")).stdin(input))?;
        one_each(printed.split_terminator('\n').map(str::to_owned).collect(), documents)
    }

    fn yamldecode(&self, documents: &[String]) -> Result<Vec<String>> {
        let folder = TempDir::new()?;
        write_documents(folder.path(), documents)?;
        fs::copy(probe("probe.tf"), folder.path().join("probe.tf"))?;
        one_each(tools::tofu(folder.path(), "local.answers")?, documents)
    }
}

pub(super) fn write_documents(folder: &Path, documents: &[String]) -> Result<PathBuf> {
    let path = folder.join("documents.txt");
    fs::write(&path, documents.iter().flat_map(|document| [document, "\n"]).collect::<String>())?;
    Ok(path)
}

pub(super) fn one_each(answers: Vec<String>, documents: &[String]) -> Result<Vec<String>> {
    ensure!(answers.len() == documents.len(), "{} answers for {} documents", answers.len(), documents.len());
    Ok(answers)
}
