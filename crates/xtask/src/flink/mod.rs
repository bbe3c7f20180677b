//! `cargo xtask flink`: yamlens must report an error on exactly those settings that Flink's own loader gets wrong.

mod samples;

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tempfile::TempDir;

use self::samples::Sample;
use crate::tools;

const FILE_NAME: &str = "flink-conf.yaml";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Decides the files [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many files of each kind to try
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..=5000))]
    count: u16,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    line: usize,
    severity: String,
    message: String,
}

struct Programs {
    yamlens: PathBuf,
    class_path: String,
    scratch: TempDir,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let scratch = TempDir::new()?;
    let class_path =
        tools::compile_with_flink(&tools::root().join("crates/xtask/src/flink/Load.java"), scratch.path())?;
    let programs = Programs { yamlens: tools::yamlens()?, class_path, scratch };
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    println!("seed {seed}");
    let mut rng = fastrand::Rng::with_seed(seed);
    let handwritten = (0..args.count).map(|_| samples::handwritten(&mut rng)).collect();
    let encoded = samples::from_yamlencode(&mut rng, args.count.into())?;
    for sample in &encoded {
        let names_cause = programs.errors(&sample.text)?.iter().any(|error| error.message.contains("`yamlencode`"));
        ensure!(names_cause, "no finding names yamlencode in:\n{}", sample.text);
    }

    let mut disagreements = 0;
    for (kind, mut samples) in [("handwritten style", handwritten), ("yamlencode", encoded)] {
        disagreements += programs.compare(kind, &samples)?;
        for sample in &mut samples {
            sample.text = programs.pipe(&sample.text, &["--fix"])?;
        }
        disagreements += programs.compare(&format!("{kind}, after --fix"), &samples)?;
    }
    ensure!(disagreements == 0, "yamlens and Flink disagree on {disagreements} settings");
    Ok(())
}

impl Programs {
    /// Prints the settings on which yamlens and Flink disagree, and counts them.
    fn compare(&self, title: &str, samples: &[Sample]) -> Result<usize> {
        let loaded = self.load(samples)?;
        let (mut settings, mut lost, mut disagreements) = (0, 0, 0);
        for (index, sample) in samples.iter().enumerate() {
            let errors = self.errors(&sample.text)?;
            for setting in &sample.settings {
                let is_lost = !loaded.contains(&format!("{index}\0{}\0{}", setting.key, setting.value));
                (settings, lost) = (settings + 1, lost + usize::from(is_lost));
                if is_lost != errors.iter().any(|error| setting.lines.contains(&error.line)) {
                    let lines: Vec<_> = sample.text.lines().take(setting.lines.end - 1).collect();
                    let fault = if is_lost { "missed" } else { "false error" };
                    println!("{fault}: {:?}", &lines[setting.lines.start - 1..]);
                    disagreements += 1;
                }
            }
        }
        println!("{title}: Flink loses {lost} of {settings} settings; yamlens disagrees on {disagreements}");
        Ok(disagreements)
    }

    /// The lines that `Load.java` prints.
    fn load(&self, samples: &[Sample]) -> Result<HashSet<String>> {
        let mut java = Command::new("java");
        // The file is read in the default encoding, and every dropped line is logged.
        java.args(["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dlog4j2.level=OFF"]);
        java.args(["-cp", &self.class_path, "Load"]).current_dir(&self.scratch);
        for (index, sample) in samples.iter().enumerate() {
            write(&self.scratch.path().join(index.to_string()), &sample.text)?;
            java.arg(index.to_string());
        }
        Ok(tools::output(&mut java)?.lines().map(str::to_owned).collect())
    }

    fn errors(&self, text: &str) -> Result<Vec<Finding>> {
        let report: Report = serde_json::from_str(&self.pipe(text, &["--format", "json"])?)?;
        Ok(report.findings.into_iter().filter(|finding| finding.severity == "error").collect())
    }

    fn pipe(&self, text: &str, options: &[&str]) -> Result<String> {
        let input = File::open(write(&self.scratch.path().join("input"), text)?)?;
        let mut check = Command::new(&self.yamlens);
        check.arg("check").args(options).args(["--stdin-filename", FILE_NAME, "-"]).current_dir(&self.scratch);
        let done = check.stdin(input).output().context("starting yamlens")?;
        ensure!(matches!(done.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&done.stderr));
        Ok(String::from_utf8(done.stdout)?)
    }
}

fn write(folder: &Path, text: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let path = folder.join(FILE_NAME);
    fs::write(&path, text)?;
    Ok(path)
}
