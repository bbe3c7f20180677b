//! `check` beside ryl, yamllint, kubernetes-validate and the bare tree-sitter parse.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::inputs::Shape;
use super::{Bench, median, row, table, timed};

/// Writes manifests of 11 kB each into a folder, and returns their texts.
pub(super) fn write_manifests(bench: &Bench, folder: &str, count: u64) -> Result<Vec<String>> {
    let texts: Vec<String> = (0..count).map(|seed| Shape::Documents.text(545, seed)).collect();
    for (number, text) in texts.iter().enumerate() {
        bench.write(&format!("{folder}/{}/{number}.yaml", number / 50), text)?;
    }
    Ok(texts)
}

/// The median wall time in milliseconds of a run that must end with one of these statuses.
pub(super) fn wall_time(bench: &Bench, program: &Path, arguments: &str, runs: usize, statuses: &[i32]) -> Result<f64> {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(&bench.folder).stdout(Stdio::null()).stderr(Stdio::null());
    let mut ends = Vec::new();
    let time = median((0..runs).map(|_| timed(|| ends.push(command.status()))));
    for end in ends {
        let end = end?;
        ensure!(end.code().is_some_and(|code| statuses.contains(&code)), "{command:?} failed: {end}");
    }
    Ok(time)
}

/// The peak memory of a run of yamlens, as GNU time gives it.
pub(super) fn peak_megabytes(bench: &Bench, arguments: &str) -> Result<f64> {
    let mut time = Command::new("time");
    time.args(["-f", "%M"]).arg(&bench.yamlens).args(arguments.split(' '));
    let errors = String::from_utf8(time.current_dir(&bench.folder).stdout(Stdio::null()).output()?.stderr)?;
    Ok(errors.lines().last().context("time printed nothing")?.parse::<f64>()? / 1e3)
}

pub(super) fn compare(bench: &Bench) -> Result<()> {
    let texts = write_manifests(bench, "manifests", 1000)?;
    let megabytes = texts.iter().map(String::len).sum::<usize>() as f64 / 1e6;
    table(&format!("`check`, {megabytes:.1} MB in 1,000 manifests"), &["Program", "ms", "Times as long as yamlens"]);
    let time = |program, arguments, runs| wall_time(bench, program, arguments, runs, &[0, 1]);
    let ours = time(&bench.yamlens, "check manifests", 9)?;
    let report = |name, time: f64| row(name, [Some(time), Some(time / ours)]);
    report("yamlens", ours);
    report("ryl, three type rules", time(&bench.ryl, "check --no-cache manifests", 9)?);
    report("Bare tree-sitter parse, from memory, on all cores", median((0..3).map(|_| timed(|| parse_all(&texts)))));
    if let Some((yamllint, validate)) = bench.yamllint.as_ref().zip(bench.kubernetes_validate.as_ref()) {
        table("The first 50 of them, for the slow peers", &["Program", "ms", "Times as long as yamlens"]);
        let ours = time(&bench.yamlens, "check manifests/0", 21)?;
        let report = |name, time: f64| row(name, [Some(time), Some(time / ours)]);
        report("yamlens", ours);
        report("yamllint", time(yamllint, "-d default manifests/0", 1)?);
        let files: Vec<String> = (0..50).map(|number| format!("manifests/0/{number}.yaml")).collect();
        // Its status is the number of faults that it has found.
        let (arguments, statuses) = (format!("--strict --quiet {}", files.join(" ")), Vec::from_iter(0..=255));
        report("kubernetes-validate", wall_time(bench, validate, &arguments, 1, &statuses)?);
    }

    table("`check` of one small file", &["File", "ms"]);
    // A workspace of its own, since `check` looks at all the files of one for deployments and references.
    bench.write("small/.git/HEAD", "")?;
    bench.write("small/app.yaml", &Shape::Documents.text(100, 1))?;
    bench.write(
        "small/stack.yaml",
        "Resources:\n  Queue:\n    Type: AWS::SQS::Queue\n    Properties:\n      QueueName: ON\n",
    )?;
    row("Kubernetes, 100 lines", [Some(time(&bench.yamlens, "check small/app.yaml", 41)?)]);
    row("CloudFormation, 5 lines", [Some(time(&bench.yamlens, "check small/stack.yaml", 41)?)]);
    row("One of the 1,000 manifests", [Some(time(&bench.yamlens, "check manifests/0/0.yaml", 9)?)]);
    println!("\nThe program has {:.1} MB.", bench.yamlens.metadata()?.len() as f64 / 1e6);
    Ok(())
}

fn parse_all(texts: &[String]) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for share in texts.chunks(texts.len().div_ceil(cores)) {
            scope.spawn(move || {
                let mut parser = tree_sitter::Parser::new();
                parser.set_language(&tree_sitter_yaml::LANGUAGE.into()).expect("the grammar suits this tree-sitter");
                assert!(
                    share.iter().all(|text| parser.parse(text, None).is_some_and(|tree| !tree.root_node().has_error()))
                );
            });
        }
    });
}
