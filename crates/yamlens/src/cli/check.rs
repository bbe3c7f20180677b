//! `yamlens check`.

use std::collections::{HashMap, HashSet};
use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;
use ropey::Rope;
use yamlens_analysis::{Document, Finding, FixPolicy, Mode, Project, Proof, Severity, Typing};

use super::files::CheckedFiles;
use super::output::{self, Format, Purpose};
use super::report::{Failure, Report, Results};
use super::selection::{collect, shown};
use super::untyped;
use crate::config::{Configs, FileSettings, severity_named};
use crate::disk::text_file::{self, TextFile};
use crate::disk::{Disk, paths};

/// A run that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// How often `--fix` goes over the files again.
const MOST_ROUNDS: usize = 10;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files and folders, or `-` for standard input
    #[arg(default_value = ".", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// The path that standard input stands for, which selects settings and consumer
    #[arg(long, value_name = "NAME")]
    stdin_filename: Option<PathBuf>,
    /// Apply the safe fixes; with `-`, print the fixed text
    #[arg(long)]
    fix: bool,
    /// With --fix or --diff, also apply the preferred fix where the meaning is open
    #[arg(long)]
    unsafe_fixes: bool,
    /// Print the fixes as a diff, and write nothing
    #[arg(long)]
    diff: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Show and fix findings of this severity and above
    #[arg(long, default_value = "warning")]
    #[arg(value_parser = PossibleValuesParser::new(["hint", "warning", "error"]).try_map(|name| severity_named(&name).context("no severity")))]
    min_severity: Severity,
}

/// What came of one file.
#[derive(Default)]
struct Checked {
    reports: Vec<Report>,
    not_checked: usize,
    documents: usize,
    untyped: Vec<Typing>,
    fixed: usize,
    is_rewritten: bool,
    /// A diff, or the fixed text of standard input.
    output: Vec<u8>,
    /// It has fixes that must wait until no other file is being fixed.
    waits_its_turn: bool,
    write_failure: Option<anyhow::Error>,
}

/// Whether other files may be fixed at the same time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Shared,
    Alone,
}

struct Run<'a> {
    arguments: &'a Arguments,
    cwd: PathBuf,
    files: HashSet<PathBuf>,
    /// Standard input, if that is what is checked.
    piped: Option<Vec<u8>>,
    configs: Arc<Configs>,
    project: Arc<Project>,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let cwd = std::env::current_dir().context("cannot tell the working directory")?;
    let piped = arguments.paths.iter().any(|path| path == "-")
        || (arguments.stdin_filename.is_some() && arguments.paths == [Path::new(".")]);
    ensure!(!piped || arguments.paths.len() == 1, "`-` cannot be checked together with other paths");
    ensure!(piped || arguments.stdin_filename.is_none(), "--stdin-filename goes with `-`");
    let configs = Arc::new(Configs::default());
    let mut results = Results::default();
    let given: Vec<PathBuf> = match piped {
        true => vec![paths::absolute(&cwd, arguments.stdin_filename.as_deref().unwrap_or(Path::new("<stdin>")))],
        false => arguments.paths.iter().map(|path| paths::absolute(&cwd, path)).collect(),
    };
    let files = if piped { given.clone() } else { collect(&given, &cwd, &configs, &mut results.failures) };
    let piped = piped.then(super::standard_input).transpose()?;
    // Text that cannot be decoded is reported when it is checked.
    let piped_text = piped.as_deref().and_then(|bytes| TextFile::decode(bytes).ok()).map(|file| Rope::from(file.text));
    let checked_files = CheckedFiles::new(files.clone(), piped_text.clone(), configs.clone());
    let project = Arc::new(Project::new(Arc::new(checked_files)));
    if let Some(text) = piped_text {
        project.set_buffer(&given[0], text);
    }
    let run = Run { arguments, cwd, files: files.iter().cloned().collect(), piped, configs, project };

    let mut output = Vec::new();
    let mut untyped_documents = Vec::new();
    for (path, checked) in files.iter().zip(run.check_until_settled(&files)) {
        let failure = |error: anyhow::Error| Failure { path: run.shown(path), message: format!("{error:#}") };
        match (checked, run.configs.above(path)) {
            (_, Some(Err(broken))) => results.failures.push(Failure::of_settings(&broken, &run.cwd)),
            (Err(error), _) => results.failures.push(failure(error)),
            (Ok(checked), _) => {
                results.summary.files += 1;
                results.summary.not_checked += checked.not_checked;
                results.summary.documents += checked.documents;
                untyped_documents.extend(checked.untyped);
                results.summary.fixed += checked.fixed;
                results.findings.extend(checked.reports);
                results.failures.extend(checked.write_failure.map(failure));
                output.extend(checked.output);
            }
        }
    }
    results.failures.sort();
    results.failures.dedup();
    results.untyped = untyped::tally(untyped_documents, &run.project);
    results.count();
    let purpose = Purpose::of(arguments.diff, run.piped.is_some() && arguments.fix);
    // As a filter, yamlens gives back what it could not fix, or even read.
    let unchanged = run.piped.filter(|_| purpose == Purpose::FixedText && output.is_empty());
    super::print(&unchanged.unwrap_or(output))?;
    output::write(&results, arguments.format, purpose)?;
    let is_faulty = results.summary.errors + results.summary.warnings > 0;
    Ok(ExitCode::from(if results.failures.is_empty() { u8::from(is_faulty) } else { super::TROUBLE }))
}

impl Run<'_> {
    fn shown(&self, path: &Path) -> String {
        shown(&self.cwd, path)
    }

    /// A fix in one file can cure or uncover a fault in another, as between a chart's values and its templates.
    fn check_until_settled(&self, files: &[PathBuf]) -> Vec<Result<Checked>> {
        let mut latest = self.check_all(files);
        for _ in 0..MOST_ROUNDS {
            if !latest.iter().flatten().any(|checked| checked.is_rewritten) {
                break;
            }
            self.project.forget_all();
            let earlier = std::mem::replace(&mut latest, self.check_all(files));
            for pair in latest.iter_mut().zip(earlier) {
                if let (Ok(checked), Ok(earlier)) = pair {
                    checked.fixed += earlier.fixed;
                }
            }
        }
        latest
    }

    fn check_all(&self, files: &[PathBuf]) -> Vec<Result<Checked>> {
        let progress = ProgressBar::with_draw_target(Some(files.len() as u64), ProgressDrawTarget::hidden());
        progress
            .set_style(ProgressStyle::with_template("Checking {wide_bar} {pos}/{len}").expect("the template is sound"));
        let at_terminal = io::stderr().is_terminal();
        let check = |path: &PathBuf| {
            let checked = self.check_caught(path, if files.len() == 1 { Turn::Alone } else { Turn::Shared });
            if at_terminal && progress.is_hidden() && progress.elapsed() > PATIENCE {
                progress.set_draw_target(ProgressDrawTarget::stderr());
            }
            progress.inc(1);
            checked
        };
        let mut checked = if let [only] = files { vec![check(only)] } else { files.par_iter().map(check).collect() };
        self.fix_in_turn(files, &mut checked);
        progress.finish_and_clear();
        checked
    }

    /// Fixes the files of a chart one after the other, so that each proof sees the fixes that came before it.
    fn fix_in_turn(&self, files: &[PathBuf], results: &mut [Result<Checked>]) {
        for (path, result) in files.iter().zip(results) {
            let Some(waiting) = result.as_mut().ok().filter(|checked| checked.waits_its_turn) else { continue };
            match self.check_caught(path, Turn::Alone) {
                // A diff writes nothing, so its findings are those from before any fix.
                Ok(alone) if self.arguments.diff => (waiting.output, waiting.fixed) = (alone.output, alone.fixed),
                alone => *result = alone,
            }
        }
    }

    fn check_caught(&self, path: &Path, turn: Turn) -> Result<Checked> {
        let crashed = |_| Err(anyhow!("yamlens failed on this file, which is a bug in yamlens"));
        catch_unwind(AssertUnwindSafe(|| self.check(path, turn))).unwrap_or_else(crashed)
    }

    fn check(&self, path: &Path, turn: Turn) -> Result<Checked> {
        let arguments = self.arguments;
        let settings = match self.configs.above(path) {
            Some(Ok(config)) => config.settings_for(path),
            Some(Err(_)) => bail!("its settings are broken"),
            None => FileSettings::default(),
        };
        let file = self.piped.as_deref().map_or_else(|| TextFile::open(path), TextFile::decode)?;
        let mut checked = Checked::default();
        let mut document = settings.open(&file.text, Some(path.into()), self.project.clone(), Mode::Batch);
        if self.piped.is_some() && self.configs.excludes(path, false) {
            return Ok(checked);
        }
        if let Some((refusal, offset)) = document.refusal() {
            bail!("line {}: {refusal}", document.rope().byte_to_line(offset) + 1);
        }
        let policy = FixPolicy { min_severity: arguments.min_severity, allow_unsafe: arguments.unsafe_fixes };
        let fixed = (arguments.fix || arguments.diff).then(|| document.fixed(policy)).flatten();
        checked.waits_its_turn = fixed.is_some() && turn == Turn::Shared && document.shares_effects();
        if let Some((fixed, count)) = fixed.filter(|_| !checked.waits_its_turn) {
            let text = fixed.rope().to_string();
            if arguments.diff {
                if turn == Turn::Alone && self.piped.is_none() {
                    self.project.set_buffer(path, fixed.rope().clone());
                }
                let patch = output::diff(&self.shown(path), &file.for_patch(&file.text), &file.for_patch(&text));
                (checked.output, checked.fixed) = (patch, count);
            } else if self.piped.is_some() {
                (checked.output, checked.fixed, document) = (file.encode(&text), count, fixed);
            } else {
                match text_file::replace(path, &file.encode(&text)) {
                    Ok(()) => {
                        self.project.forget_text(path);
                        (checked.fixed, checked.is_rewritten, document) = (count, true, fixed);
                    }
                    Err(error) => {
                        checked.write_failure = Some(error.context("cannot write the fixes, so the file is unchanged"))
                    }
                }
            }
        }
        self.report(&mut document, path, &mut checked);
        let typings = document.typings();
        checked.documents = typings.len();
        checked.untyped = typings.into_iter().filter(Typing::lacks_types).collect();
        Ok(checked)
    }

    fn report(&self, document: &mut Document, path: &Path, checked: &mut Checked) {
        let (rope, shown) = (document.rope().clone(), self.shown(path));
        let mut others: HashMap<PathBuf, Rope> = HashMap::new();
        let mut other = |path: &Path| {
            let on_disk = || Disk::default().read(path).unwrap_or_default().into();
            let rope = others.entry(path.into()).or_insert_with(|| self.project.buffer(path).unwrap_or_else(on_disk));
            (self.shown(path), rope.clone())
        };
        let is_shown = |finding: &Finding| finding.severity >= self.arguments.min_severity;
        let is_not_checked = |finding: &Finding| finding.rule == "not-checked";
        let mut findings =
            document.findings_with(Proof::Safety, |finding| is_shown(finding) || is_not_checked(finding));
        if path.ends_with("values.yaml") {
            // A template that is checked in this run has the finding itself.
            let is_checked =
                |mark: &Finding| mark.related.iter().flat_map(|it| &it.path).any(|it| self.files.contains(it));
            findings.extend(document.broken_templates().into_iter().filter(|mark| !is_checked(mark)));
            findings.sort_by_key(|finding| finding.span.start);
        }
        for finding in &findings {
            checked.not_checked += usize::from(is_not_checked(finding));
            if is_shown(finding) {
                checked.reports.push(Report::new(finding, &shown, &rope, &mut other));
            }
        }
    }
}
