//! `cargo xtask flow`: compares the findings in generated overlays and Terraform modules with what the real tools make
//! of them, before and after the fixes.

mod case;
mod modules;
mod objects;
mod overlays;
mod quoting;
mod real;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use self::case::Case;
use self::real::{Judges, Verdict};
use crate::survey::report::{Finding, Report, Severity};
use crate::tools;

/// The least share of the faults that must get an error or a warning.
const GOAL: f64 = 0.97;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Decides the cases [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many overlays to generate
    #[arg(long, default_value_t = 2000)]
    overlays: usize,
    /// How many Terraform modules to generate
    #[arg(long, default_value_t = 500)]
    modules: usize,
    /// Leave the cases in this folder, with the tools' verdicts, which a later run uses again
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (yamlens, scratch) = (tools::yamlens()?, tempfile::tempdir()?);
    let folder = args.keep.as_deref().unwrap_or(scratch.path());
    std::fs::create_dir_all(folder)?;
    let mut judges = Judges::install(args.keep.as_ref().map(|folder| folder.join("verdicts.json")))?;
    quoting::compare(&mut judges)?;

    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let overlays: fn(&mut Rng) -> Case = overlays::generate;
    let mut is_met = true;
    for (name, count, generate) in [("overlays", args.overlays, overlays), ("modules", args.modules, modules::generate)]
    {
        let mut rng = Rng::with_seed(seed);
        let cases: Vec<Case> = (0..count).map(|_| generate(&mut rng)).collect();
        if count > 0 {
            println!("seed {seed}: {count} {name}");
            let (verdicts, folder) = (judges.verdicts(&cases)?, folder.join(format!("{name}-{seed}-{count}")));
            let trial = Trial { yamlens: &yamlens, folder, cases, verdicts };
            is_met &= trial.compare_findings()? & trial.compare_fixes(&mut judges)?;
        }
    }
    ensure!(is_met, "short of the goal: {:.0}% of the faults marked, no false error, no harm by --fix", 100.0 * GOAL);
    Ok(())
}

struct Trial<'a> {
    yamlens: &'a Path,
    /// Holds a folder for each case, which is named by its number.
    folder: PathBuf,
    cases: Vec<Case>,
    verdicts: Vec<Verdict>,
}

impl Trial<'_> {
    fn write_cases(&self, top: &Path) -> Result<()> {
        self.cases.iter().enumerate().try_for_each(|(number, case)| case.write(&top.join(number.to_string())))
    }

    /// The errors and warnings of each case, the most severe first.
    fn findings(&self) -> Result<Vec<Vec<Finding>>> {
        self.write_cases(&self.folder)?;
        let report = Report::of(self.yamlens, &self.folder, &[])?;
        ensure!(report.failures.is_empty(), "{} files were not checked", report.failures.len());
        let mut by_case: Vec<Vec<Finding>> = self.cases.iter().map(|_| Vec::new()).collect();
        for finding in report.findings.into_iter().filter(|finding| finding.severity > Severity::Hint) {
            let number = finding.path.iter().find_map(|name| name.to_str()?.parse::<usize>().ok());
            by_case[number.context("a finding is outside the cases")?].push(finding);
        }
        by_case.iter_mut().for_each(|findings| findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity)));
        Ok(by_case)
    }

    /// Returns whether the goals are met.
    fn compare_findings(&self) -> Result<bool> {
        let (mut faults, mut missed, mut false_errors, mut warned, mut several) = (0, 0, 0, 0, 0);
        for (number, (verdict, findings)) in self.verdicts.iter().zip(self.findings()?).enumerate() {
            faults += usize::from(*verdict != Verdict::Accepted);
            several += usize::from(findings.len() > 1);
            let (count, label) = match (verdict, findings.first().map(|finding| finding.severity)) {
                (Verdict::Accepted | Verdict::Changed, Some(Severity::Error)) => (&mut false_errors, "false error"),
                (Verdict::Accepted, Some(_)) => (&mut warned, "accepted, with a warning"),
                (Verdict::Changed | Verdict::Rejected(_), None) => (&mut missed, "missed"),
                _ => continue,
            };
            *count += 1;
            match findings.first() {
                Some(finding) => println!("  {label}: {}: {}", finding.place(Path::new("")), finding.message),
                None => println!("  {label}: {number}: {verdict:?}"),
            }
        }
        let (marked, sound) = (faults - missed, self.cases.len() - faults);
        let share = marked as f64 / faults as f64;
        println!("faults marked: {marked} of {faults} ({:.1}%), false errors: {false_errors}", 100.0 * share);
        println!("accepted, with a warning: {warned} of {sound}; with several findings: {several}");
        Ok(share >= GOAL && false_errors == 0)
    }

    /// Returns whether no safe fix has made a case worse.
    fn compare_fixes(&self, judges: &mut Judges) -> Result<bool> {
        let mut is_harmless = true;
        for flags in [&["--fix"][..], &["--fix", "--unsafe-fixes"]] {
            let (numbers, fixed) = self.fixed(flags)?;
            let (name, mut accepted, mut harmed) = (flags.join(" "), 0, 0);
            for (number, after) in numbers.iter().zip(judges.verdicts(&fixed)?) {
                let before = &self.verdicts[*number];
                accepted += usize::from(after == Verdict::Accepted);
                harmed += usize::from(!matches!(before, Verdict::Rejected(_)) && after > *before);
                if after != Verdict::Accepted {
                    println!("  after {name}: {number}: {after:?}");
                }
            }
            println!("{name} changed {}: {accepted} are then accepted, {harmed} are worse", numbers.len());
            is_harmless &= harmed == 0 || flags.len() > 1;
        }
        Ok(is_harmless)
    }

    /// The numbers of the cases that `check` changes with these flags, and what it makes of them.
    fn fixed(&self, flags: &[&str]) -> Result<(Vec<usize>, Vec<Case>)> {
        let copy = tempfile::tempdir()?;
        self.write_cases(copy.path())?;
        let done = Command::new(self.yamlens).arg("check").args(flags).arg(".").current_dir(&copy).output()?;
        ensure!(matches!(done.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&done.stderr));
        let mut changed = Vec::new();
        for (number, case) in self.cases.iter().enumerate() {
            let fixed = case.read_back(&copy.path().join(number.to_string()))?;
            changed.extend((fixed.files != case.files).then_some((number, fixed)));
        }
        Ok(changed.into_iter().unzip())
    }
}
