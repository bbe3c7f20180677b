//! `cargo xtask aws-cli`: compares the model of aws-cli's template writer with the real one.

use std::fs::{self, File};
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;
use yamlens_readers::Emitter;

use super::scalars::Scalars;
use super::table::Question;
use super::{Args, document, real, style, subjects};
use crate::tools;

const PYPI: &[&str] = &["awscli==1.46.3"];

pub(crate) fn run(args: &Args) -> Result<()> {
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    println!("seed {seed}");
    let strings = subjects(&mut Scalars::new(seed), Question::Quotes, args.count as usize);
    let styles = real_styles(&strings)?;
    let mut recording = String::new();
    let mut agreed = 0;
    for (string, style) in strings.iter().zip(&styles) {
        recording += &format!("{}\t{style}\n", serde_json::to_string(string)?);
        if Emitter::AwsCli.quotes(string) == (style == "quoted") {
            agreed += 1;
        } else {
            println!("  {string:?} is really {style}");
        }
    }
    if args.record {
        fs::write(tools::root().join("tests/recordings/aws-cli.tsv"), recording)?;
    }
    println!("{agreed} of {} strings agree", strings.len());
    ensure!(agreed == strings.len(), "the model differs from aws-cli");
    Ok(())
}

fn real_styles(strings: &[String]) -> Result<Vec<String>> {
    let documents: Vec<String> = strings.iter().map(|string| document(Question::Quotes, string)).collect();
    let folder = TempDir::new()?;
    let input = File::open(real::write_documents(folder.path(), &documents)?)?;
    let mut python = Command::new(tools::pip("aws-cli", PYPI)?.join("bin/python"));
    let printed = tools::output(python.arg(real::probe("aws_cli.py")).stdin(input))?;
    let written: Vec<String> = printed.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    real::one_each(written.into_iter().map(style).collect(), &documents)
}
