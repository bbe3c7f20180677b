//! `cargo xtask flow`: compares the findings in generated overlays and Terraform modules with what the real tools make
//! of them, before and after the fixes.

mod case;
mod modules;
mod objects;
mod overlays;
mod quoting;
mod real;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use self::case::Case;
use self::real::Judges;
use crate::recordings::{self, Part, Recording, Texts, Verdict};
use crate::survey::report::{Finding, Report, Severity};
use crate::tools;

/// The least share of the faults that must get an error or a warning.
const GOAL: f64 = 0.97;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Decides the cases [default: a fresh one]
    #[arg(long, default_value_if("record", "true", "3"))]
    seed: Option<u64>,
    /// How many overlays to generate
    #[arg(long, default_value_t = 2000, default_value_if("record", "true", "200"))]
    overlays: usize,
    /// How many Terraform modules to generate
    #[arg(long, default_value_t = 500, default_value_if("record", "true", "100"))]
    modules: usize,
    /// Leave the cases in this folder, with the tools' verdicts, which a later run uses again
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Write a smaller run to tests/recordings, where `cargo test` replays it
    #[arg(long)]
    record: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (yamlens, scratch) = (tools::yamlens()?, tempfile::tempdir()?);
    let folder = args.keep.as_deref().unwrap_or(scratch.path());
    std::fs::create_dir_all(folder)?;
    let mut judges = Judges::install(args.keep.as_ref().map(|folder| folder.join("verdicts.json")))?;
    if !args.record {
        quoting::compare(&mut judges)?;
    }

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
            let (finds_enough, fixes) = (trial.compare_findings()?, trial.compare_fixes(&mut judges)?);
            // So few cases say little about the share. The replay lists each miss instead.
            is_met &= (finds_enough || args.record) && fixes.are_safe_ones_harmless;
            if args.record {
                recordings::write_with_misses(name, &trial.recordings(name, fixes.harmless_edits), &yamlens)?;
            }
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

struct Fixes {
    are_safe_ones_harmless: bool,
    /// For each case, the edits that have made it no worse.
    harmless_edits: Vec<Vec<Vec<String>>>,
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

    fn compare_fixes(&self, judges: &mut Judges) -> Result<Fixes> {
        let mut fixes = Fixes { are_safe_ones_harmless: true, harmless_edits: vec![Vec::new(); self.cases.len()] };
        for flags in [&["--fix"][..], &["--fix", "--unsafe-fixes"]] {
            let (numbers, fixed) = self.fixed(flags);
            let (name, mut accepted, mut harmed) = (flags.join(" "), 0, 0);
            for ((number, case), after) in numbers.iter().zip(&fixed).zip(judges.verdicts(&fixed)?) {
                let before = &self.verdicts[*number];
                accepted += usize::from(after == Verdict::Accepted);
                if !matches!(before, Verdict::Rejected(_)) {
                    if after > *before {
                        harmed += 1;
                    } else {
                        fixes.harmless_edits[*number].push(Part::All.edits(&self.cases[*number].files, &case.files));
                    }
                }
                if after != Verdict::Accepted {
                    println!("  after {name}: {number}: {after:?}");
                }
            }
            println!("{name} changed {}: {accepted} are then accepted, {harmed} are worse", numbers.len());
            fixes.are_safe_ones_harmless &= harmed == 0 || flags.len() > 1;
        }
        Ok(fixes)
    }

    /// The numbers of the cases that `check` changes with these flags, and what it makes of them.
    fn fixed(&self, flags: &[&str]) -> (Vec<usize>, Vec<Case>) {
        let repositories: Vec<&Texts> = self.cases.iter().map(|case| &case.files).collect();
        let pairs = self.cases.iter().zip(recordings::check(self.yamlens, &repositories, flags)).enumerate();
        let changed = pairs.filter(|(_, (case, fixed))| fixed.files != case.files);
        changed.map(|(number, (case, fixed))| (number, Case { files: fixed.files, ..case.clone() })).unzip()
    }

    fn recordings(&self, kind: &str, harmless_edits: Vec<Vec<Vec<String>>>) -> Vec<Recording> {
        let mut all = Vec::new();
        for (number, mut harmless_edits) in harmless_edits.into_iter().enumerate() {
            harmless_edits.dedup();
            let (name, verdict) = (format!("{kind}-{number}"), Some(self.verdicts[number].clone()));
            let cases = vec![recordings::Case { name: name.clone(), part: Part::All, verdict, harmless_edits }];
            all.push(Recording { name, files: self.cases[number].files.clone(), cases });
        }
        all
    }
}
