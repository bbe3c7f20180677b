//! `yamlens check`.

mod arguments;
mod proving;
mod reporting;
mod scheduling;
mod secrets;

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use ropey::Rope;
use yamlens_analysis::{Deployment, Fingerprint, FixPolicy, Mode, Project, Typing};

use super::baselines::Baselines;
use super::files::CheckedFiles;
use super::output::{self, Purpose};
use super::report::{Report, Results};
use super::selection::{Collected, UNNAMED_INPUT, collect, shown};
use super::statistics;
use crate::config::{ConfigError, Configs, FileSettings};
use crate::disk::paths;
use crate::disk::text_file::{ChangedMeanwhile, Encrypted, TextFile};
use crate::disk::workspaces::SETTINGS_FILE;

pub(super) use arguments::Arguments;
use proving::Unproved;

/// A run that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// How often `--fix` goes over the files again.
const MAX_ROUNDS: usize = 10;

/// How often `--fix` starts again on a file that somebody else keeps saving.
const MAX_ATTEMPTS: usize = 3;

/// What came of one file.
#[derive(Default)]
struct Checked {
    reports: Vec<Report>,
    /// It stands in for the reports until all files have been checked.
    unproved: Option<Unproved>,
    /// Those that read the file, each with whether it is only known in part.
    deployments: Vec<(Deployment, bool)>,
    unsettled_references: usize,
    not_checked: usize,
    documents: usize,
    untyped: Vec<Typing>,
    fixed: usize,
    baselined: usize,
    stale: usize,
    /// Its entries for the baseline that is being written.
    new_entries: Option<Vec<Fingerprint>>,
    is_rewritten: bool,
    /// A diff, or the fixed text of standard input.
    output: Vec<u8>,
    /// It has fixes that must wait until no other file is being fixed.
    waits_its_turn: bool,
    /// Somebody else saved it between its reading and the writing of its fixes.
    was_saved_meanwhile: bool,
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
    /// The folder that the paths of findings start from.
    paths_from: PathBuf,
    /// The files and folders on the command line.
    given: Vec<PathBuf>,
    files: HashSet<PathBuf>,
    /// Standard input, if that is what is checked.
    piped: Option<Vec<u8>>,
    /// Standard input stands for a file that is excluded.
    skips_input: bool,
    configs: Arc<Configs>,
    baselines: Baselines,
    project: Arc<Project>,
    known_secrets: secrets::KnownSecrets,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let cwd = super::working_directory()?;
    let piped = arguments.paths.iter().any(|path| path == "-")
        || (arguments.stdin_filename.is_some() && arguments.paths == [Path::new(".")]);
    ensure!(!piped || arguments.paths.len() == 1, "`-` cannot be checked together with other paths");
    ensure!(piped || arguments.stdin_filename.is_none(), "--stdin-filename goes with `-`");
    let baselines = Baselines::of(&arguments.baselines, &cwd)?;
    let given: Vec<PathBuf> = match piped {
        true => vec![paths::absolute(&cwd, arguments.stdin_filename.as_deref().unwrap_or(Path::new(UNNAMED_INPUT)))],
        false => arguments.paths.iter().map(|path| paths::absolute(&cwd, path)).collect(),
    };
    let configs = arguments.selection.configs(&cwd, &given)?;
    let selecting = arguments.selection.narrowed(&configs, &cwd, &given)?;
    let Collected { files, links_out, failures } = match piped {
        true => Collected { files: given.clone(), ..Collected::default() },
        false => collect(&given, &cwd, &selecting),
    };
    let mut results = Results { failures, ..Results::default() };
    results.summary.not_checked = links_out.len();
    for link in &links_out {
        results
            .notes
            .push(format!("{} links to a file outside the workspace; name it to check it.", shown(&cwd, link)));
    }
    let skips_input = piped && selecting.excludes(&given[0], false);
    let piped = piped.then(super::standard_input).transpose()?;
    // Text that cannot be decoded is reported when it is checked.
    let piped_text = piped.as_deref().and_then(|bytes| TextFile::decode(bytes).ok()).map(|file| Rope::from(file.text));
    results.summary.is_input_empty = piped_text.as_ref().is_some_and(|text| text.chars().all(char::is_whitespace));
    let checked_files = CheckedFiles::new(files.clone(), piped_text.clone(), configs.clone());
    let project = Arc::new(Project::new(Arc::new(checked_files)));
    if let Some(text) = piped_text {
        project.set_buffer(&given[0], text);
    }
    let file_set = files.iter().cloned().collect();
    let paths_from = arguments.format.base_of_paths(&cwd, &given);
    let run = Run {
        arguments,
        cwd,
        paths_from,
        given,
        files: file_set,
        piped,
        skips_input,
        configs,
        baselines,
        project,
        known_secrets: Default::default(),
    };

    let output = run.gather(&files, &mut results);
    // A folder's baseline counts even if no file is left in it.
    let in_folders = run.given.iter().filter(|path| path.is_dir()).map(|folder| folder.join(SETTINGS_FILE));
    let places: Vec<PathBuf> = in_folders.chain(files).collect();
    results.summary.stale += run.baselines.entries_of_gone_files(&places, &run.configs);
    results.statistics = arguments.statistics.then(|| statistics::tally(&results.findings));
    let purpose = Purpose::of(arguments.diff, run.piped.is_some() && arguments.fix);
    // As a filter, yamlens gives back what it could not fix, or even read.
    let unchanged = run.piped.filter(|_| purpose == Purpose::FixedText && output.is_empty());
    results.notes.extend(output::write_text(&unchanged.unwrap_or(output), purpose)?);
    output::write(&results, arguments.format, purpose)?;
    // The system takes the memory back at once, where freeing each value would take a twentieth of the run.
    std::mem::forget(run.project);
    let is_faulty = results.findings.iter().any(|report| report.severity >= arguments.fail_on);
    Ok(ExitCode::from(if results.failures.is_empty() { u8::from(is_faulty) } else { super::TROUBLE }))
}

impl Run<'_> {
    fn shown(&self, path: &Path) -> String {
        shown(&self.cwd, path)
    }

    fn settings_for(&self, path: &Path) -> Result<FileSettings, Arc<ConfigError>> {
        let mut settings = self.configs.settings_for(path)?;
        let baseline = self.baselines.for_file(path, &self.configs).transpose()?;
        settings.baseline = baseline.map(|baseline| baseline.entries_for(path)).unwrap_or_default();
        Ok(settings)
    }

    /// A fix in one file can cure or uncover a fault in another, as between a chart's values and its templates.
    fn check_until_settled(&self, files: &[PathBuf]) -> Vec<Result<Checked>> {
        let mut latest = self.check_all(files);
        for _ in 0..MAX_ROUNDS {
            if !latest.iter().flatten().any(|checked| checked.is_rewritten) {
                break;
            }
            self.project.forget_all();
            let earlier = std::mem::replace(&mut latest, self.check_all(files));
            for pair in latest.iter_mut().zip(earlier) {
                if let (Ok(checked), Ok(earlier)) = pair {
                    checked.fixed += earlier.fixed;
                    checked.was_saved_meanwhile |= earlier.was_saved_meanwhile;
                }
            }
        }
        self.prove_together(files, &mut latest);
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
        let mut checked = scheduling::check_each(files, check);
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
        catch_unwind(AssertUnwindSafe(|| self.check_latest(path, turn))).unwrap_or_else(crashed)
    }

    /// Starts again if the file is saved while its fixes are worked out.
    fn check_latest(&self, path: &Path, turn: Turn) -> Result<Checked> {
        let mut checked = self.check(path, turn)?;
        for _ in 1..MAX_ATTEMPTS {
            if !checked.write_failure.as_ref().is_some_and(|error| error.is::<ChangedMeanwhile>()) {
                break;
            }
            self.project.forget_text(path);
            checked = Checked { was_saved_meanwhile: true, ..self.check(path, turn)? };
        }
        Ok(checked)
    }

    fn check(&self, path: &Path, turn: Turn) -> Result<Checked> {
        let arguments = self.arguments;
        let Ok(settings) = self.settings_for(path) else { bail!("its settings are broken") };
        let file = match self.piped.as_deref().map_or_else(|| TextFile::open(path), TextFile::decode) {
            Err(error) if error.is::<Encrypted>() && self.piped.is_none() => {
                return Ok(Checked { not_checked: 1, ..Checked::default() });
            }
            file => file?,
        };
        let mut checked = Checked::default();
        let mut document = settings.open(&file.text, Some(path.into()), self.project.clone(), Mode::Batch);
        if self.skips_input {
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
                    self.project.set_buffer_of_saved_file(path, Some(fixed.rope().clone()));
                }
                let patch = output::diff(&self.shown(path), &file.for_patch(&file.text), &file.for_patch(&text));
                (checked.output, checked.fixed) = (patch, count);
            } else if self.piped.is_some() {
                (checked.output, checked.fixed, document) = (file.encode(&text), count, fixed);
            } else {
                match file.replace(path, &text) {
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
        let typings = document.typings();
        checked.documents = typings.len();
        checked.untyped = typings.into_iter().filter(Typing::lacks_types).collect();
        checked.deployments = document.deployments();
        self.report(document, file, path, &mut checked);
        Ok(checked)
    }
}
