//! Runs one or two builds over repositories on disk, to see what users would be told and what a change alters.

mod difference;
pub(crate) mod report;
mod tally;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::tools;
use difference::Change;
use report::{Report, Severity, SourceLines};
use tally::Tally;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The repositories. Each is checked on its own, and none is changed
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// An earlier build of yamlens to compare with
    #[arg(long, value_name = "PROGRAM")]
    before: Option<PathBuf>,
    /// The build to survey [default: $YAMLENS, or a fresh release build]
    #[arg(long, value_name = "PROGRAM")]
    after: Option<PathBuf>,
    /// Print each finding of the surveyed build on one line of tab-separated values, for labelling, and nothing else
    #[arg(long, conflicts_with = "before")]
    list: bool,
    /// The least severity that is listed or shown as a difference. The tables always count hints
    #[arg(long, value_enum, default_value = "warning")]
    min_severity: Severity,
    /// Look only at this rule. May be repeated
    #[arg(long = "rule", value_name = "NAME")]
    rules: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    for folder in &args.folders {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    }
    let after = args.after.clone().map_or_else(tools::yamlens, Ok)?;
    if args.list { list(args, &after) } else { compare(args, &after) }
}

fn list(args: &Args, program: &Path) -> Result<()> {
    println!("place\tseverity\trule\tsource\tmessage");
    for folder in &args.folders {
        let report = Report::of(program, folder, &args.rules)?;
        let mut lines = SourceLines::new(folder);
        for finding in report.findings.iter().filter(|finding| finding.severity >= args.min_severity) {
            let (place, source) = (finding.place(folder), lines.of(finding));
            println!("{place}\t{}\t{}\t{source}\t{}", finding.severity, finding.rule, finding.message);
        }
        for failure in &report.failures {
            eprintln!("{}", failure.shown(folder));
        }
    }
    Ok(())
}

fn compare(args: &Args, program: &Path) -> Result<()> {
    let mut total_before = args.before.as_ref().map(|_| Tally::default());
    let mut total_after = Tally::default();
    for folder in &args.folders {
        let before = args.before.as_ref().map(|before| Report::of(before, folder, &args.rules)).transpose()?;
        let after = Report::of(program, folder, &args.rules)?;
        let tally_before = before.as_ref().map(Tally::of);
        println!("{}", Tally::of(&after).table(&folder.display().to_string(), tally_before.as_ref()));
        for failure in &after.failures {
            println!("{}", failure.shown(folder));
        }
        total_after.add(&after);
        if let Some((before, total)) = before.as_ref().zip(total_before.as_mut()) {
            total.add(before);
            print_changes(&difference::between(&before.findings, &after.findings), folder, args.min_severity);
        }
    }
    if args.folders.len() > 1 {
        println!("{}", total_after.table(&format!("All {} folders", args.folders.len()), total_before.as_ref()));
    }
    Ok(())
}

fn print_changes(changes: &[Change<'_>], folder: &Path, least: Severity) {
    let mut lines = SourceLines::new(folder);
    for change in changes.iter().filter(|change| change.findings().any(|finding| finding.severity >= least)) {
        let Some(first) = change.findings().next() else { continue };
        println!("{}\n    | {}", first.place(folder), lines.of(first));
        for (sign, findings) in [('-', &change.gone), ('+', &change.new)] {
            for finding in findings {
                println!("    {sign} {} {}: {}", finding.severity, finding.rule, finding.message);
            }
        }
        println!();
    }
}
