//! Checks closed files, and remembers what each result rests on. No text or tree is kept.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::Diagnostic;
use yamlens_analysis::{Basis, Finding, Severity};
use yamlens_workspace::Lookup;

use super::{MAX_MEGABYTES, Setup, Workspace};
use crate::config::ConfigError;
use crate::server::diagnostics;
use crate::server::view::View;

/// A step takes up no further file after this long.
const STEP: Duration = Duration::from_millis(20);

/// The store is trimmed after this much work, so that what files share, such as parsed templates, cannot pile up. Checks
/// are not counted instead, because validation alone may load every file again.
const WORK_BETWEEN_TRIMS: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(super) struct Results {
    /// The workspace that `files` and the queues were worked out for.
    planned: Option<Workspace>,
    files: BTreeMap<Arc<Path>, Known>,
    /// The files whose results the last changes may have touched.
    unvalidated: VecDeque<Arc<Path>>,
    /// The files that have no result.
    unchecked: VecDeque<Arc<Path>>,
    /// Where validation has got to. It goes on from there, so that steady typing cannot starve the last files.
    last_validated: Option<Arc<Path>>,
    work_since_trim: Duration,
}

struct Known {
    setup: Setup,
    /// Those of the file's own text and of its findings. None if it is to be checked.
    bases: Vec<Arc<Basis>>,
}

#[derive(Default)]
pub(super) struct Step {
    /// A file that is no longer checked has no diagnostics.
    pub files: Vec<(PathBuf, Vec<Diagnostic>)>,
    /// All the mistakes in the files' settings, if these have been read again.
    pub config_errors: Option<Vec<Arc<ConfigError>>>,
    /// How many files are known to need a check.
    pub left: usize,
    /// Whether all results are up to date.
    pub is_last: bool,
}

impl Results {
    /// Validates and checks the next few files. What the last change has touched goes before what was never checked.
    pub(super) fn step(&mut self, workspace: Workspace) -> Step {
        let mut step = Step::default();
        let before = self.planned.replace(workspace.clone());
        if before.as_ref().is_none_or(|before| !has_same_files_and_settings(before, &workspace)) {
            self.choose_files(&workspace, &mut step);
        }
        if before.is_none_or(|before| before.epoch != workspace.epoch) || step.config_errors.is_some() {
            self.queue_files();
        }
        let (started, project) = (Instant::now(), &workspace.project);
        let snapshot = project.snapshot().in_background();
        let lookup = Lookup::new(project, &snapshot);
        while started.elapsed() < STEP {
            let path = match self.unvalidated.pop_front() {
                Some(path) => self.last_validated.insert(path).clone(),
                None if let Some(path) = self.unchecked.pop_front() => path,
                None => break,
            };
            let Some(known) = self.files.get_mut(&path) else { continue };
            if project.buffer(&path).is_some() || known.holds(&lookup) {
                continue;
            }
            let diagnostics;
            (diagnostics, known.bases) = check(&workspace, &path, &known.setup);
            step.files.push((path.to_path_buf(), diagnostics));
        }
        self.work_since_trim += started.elapsed();
        if self.work_since_trim >= WORK_BETWEEN_TRIMS {
            self.work_since_trim = Duration::ZERO;
            project.trim();
        }
        Step { left: self.unchecked.len(), is_last: self.unchecked.is_empty() && self.unvalidated.is_empty(), ..step }
    }

    /// A result is kept if its file still has the same settings.
    fn choose_files(&mut self, workspace: &Workspace, step: &mut Step) {
        let mut earlier = std::mem::take(&mut self.files);
        let mut errors = BTreeMap::new();
        let mut last_setup = None;
        for path in workspace.files.iter() {
            let mut preferences = workspace.preferences(path);
            if !preferences.checks_closed_files {
                continue;
            }
            if let Some(error) = workspace.configs.error_above(path) {
                errors.insert(error.path.clone(), error);
            }
            preferences.min_severity = preferences.min_severity.max(Severity::Warning);
            let Some(setup) = workspace.setup(path, preferences) else { continue };
            // Neighbours mostly have the same settings, and then share one copy.
            let setup = last_setup.filter(|last| *last == setup).unwrap_or(setup);
            last_setup = Some(setup.clone());
            let kept = earlier.remove(path.as_path()).filter(|known| known.setup == setup);
            let bases = kept.map(|known| known.bases).unwrap_or_default();
            self.files.insert(path.as_path().into(), Known { setup, bases });
        }
        step.files.extend(earlier.into_keys().map(|gone| (gone.to_path_buf(), Vec::new())));
        step.config_errors = Some(errors.into_values().collect());
    }

    fn queue_files(&mut self) {
        self.unvalidated.clear();
        self.unchecked.clear();
        for (path, known) in &self.files {
            let queue = if known.bases.is_empty() { &mut self.unchecked } else { &mut self.unvalidated };
            queue.push_back(path.clone());
        }
        let done = self.unvalidated.partition_point(|path| Some(path) <= self.last_validated.as_ref());
        self.unvalidated.rotate_left(done);
    }
}

impl Known {
    /// After a panic the file is checked again, and that tells the user.
    fn holds(&self, lookup: &Lookup<'_>) -> bool {
        let validate = || self.bases.iter().all(|basis| lookup.holds(basis));
        !self.bases.is_empty() && catch_unwind(AssertUnwindSafe(validate)).unwrap_or(false)
    }
}

fn has_same_files_and_settings(a: &Workspace, b: &Workspace) -> bool {
    Arc::ptr_eq(&a.files, &b.files)
        && Arc::ptr_eq(&a.configs, &b.configs)
        && Arc::ptr_eq(&a.editor_settings, &b.editor_settings)
}

fn check(workspace: &Workspace, path: &Path, setup: &Setup) -> (Vec<Diagnostic>, Vec<Arc<Basis>>) {
    let snapshot = workspace.project.snapshot().in_background();
    let lookup = Lookup::new(&workspace.project, &snapshot);
    let mut bases = Vec::new();
    let mut diagnose = || {
        if lookup.is_larger_than(path, MAX_MEGABYTES << 20) {
            return diagnostics::of_large_file(MAX_MEGABYTES);
        }
        if !lookup.exists(path) {
            return Vec::new();
        }
        let text = match lookup.read(path) {
            Ok(text) => text,
            Err(why) => return diagnostics::of_unreadable_file(&why),
        };
        let Some((mut document, context)) = workspace.load(path, &text, setup, snapshot.clone()) else {
            return Vec::new();
        };
        // As in `check`, a template that is in the workspace has the finding itself.
        let is_told_elsewhere =
            |mark: &Finding| mark.related.iter().flat_map(|it| &it.path).any(|it| workspace.files.contains(it));
        let mut marks = if path.ends_with("values.yaml") { document.broken_templates() } else { Vec::new() };
        marks.retain(|mark| !is_told_elsewhere(mark));
        let diagnostics = diagnostics::with_marks(&mut View { document: &mut document, context: &context }, marks);
        bases.extend(document.basis());
        diagnostics
    };
    // The cause may lie in any other file, so with no basis it is tried again after the next change.
    let Ok(diagnostics) = catch_unwind(AssertUnwindSafe(&mut diagnose)) else {
        return (diagnostics::of_panic(), Vec::new());
    };
    bases.push(lookup.into_basis());
    (diagnostics, bases)
}
