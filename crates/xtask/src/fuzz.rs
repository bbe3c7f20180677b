//! Runs the properties in crates/fuzz under libFuzzer. Unlike cargo-fuzz's default, this works on stable Rust.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use fastrand::Rng;
use yamlens_fuzz::{TARGETS, Target};

use crate::tools::{self, root};

const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
                        -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
                        -Cllvm-args=-sanitizer-coverage-trace-compares";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The targets to run; all, if none is named
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(TARGETS.iter().map(|target| target.name)))]
    targets: Vec<String>,
    /// How long each target runs
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let folder = root().join("target/fuzz");
    let program = build(&folder)?;
    for target in
        TARGETS.iter().filter(|one| args.targets.is_empty() || args.targets.iter().any(|name| name == one.name))
    {
        let corpus = seeded_corpus(&folder, target)?;
        let mut fuzzer = Command::new(&program);
        fuzzer.env("YAMLENS_FUZZ_TARGET", target.name).current_dir(&folder).arg(corpus);
        fuzzer.args(["-max_len=2048", "-timeout=10", "-verbosity=0", "-print_final_stats=1"]);
        fuzzer.args([format!("-max_total_time={}", args.seconds), format!("-artifact_prefix={}-", target.name)]);
        println!("Fuzzing {} for {} s", target.name, args.seconds);
        tools::run(&mut fuzzer)
            .context("the input is in target/fuzz; once it is mended, add it to crates/fuzz/tests")?;
    }
    Ok(())
}

fn build(folder: &Path) -> Result<PathBuf> {
    // With a target named, build scripts are not instrumented.
    let host = tools::output(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--profile=fuzz", "-p", "yamlens-fuzz", "--features=libfuzzer", "--target", host.trim()]);
    tools::run(cargo.arg("--target-dir").arg(folder).env("RUSTFLAGS", COVERAGE).current_dir(root()))?;
    Ok(folder.join(host.trim()).join("fuzz/yamlens-fuzz"))
}

fn seeded_corpus(folder: &Path, target: &Target) -> Result<PathBuf> {
    let corpus = folder.join("corpus").join(target.name);
    fs::create_dir_all(&corpus)?;
    for seed in 0..200 {
        fs::write(corpus.join(format!("seed-{seed}")), (target.sample)(&mut Rng::with_seed(seed)))?;
    }
    Ok(corpus)
}
