//! Checks closed files, and remembers what each result rests on. No text or tree is kept.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::Diagnostic;
use yamlens_analysis::{Basis, Finding, Project, Severity};
use yamlens_workspace::Lookup;

use super::{MAX_MEGABYTES, Setup, Workspace, is_too_large};
use crate::config::ConfigError;
use crate::server::diagnostics;
use crate::server::view::View;

/// A step takes up no further file after this long.
const STEP: Duration = Duration::from_millis(20);

/// What files share, such as a chart's parsed templates, is dropped after this many, so that it cannot pile up.
const FILES_FOR_A_STORE: usize = 500;

#[derive(Default)]
pub(super) struct Results {
    /// The workspace that `files` and `queue` were worked out for.
    planned: Option<Workspace>,
    files: BTreeMap<Arc<Path>, Known>,
    queue: VecDeque<Arc<Path>>,
    /// The project with a store of its own, so that an open document never waits for a result that is in the making.
    store: Option<Arc<Project>>,
    files_in_store: usize,
}

struct Known {
    setup: Setup,
    /// Those of the file's own text and of its findings. None before its first check.
    bases: Vec<Arc<Basis>>,
}

#[derive(Default)]
pub(super) struct Step {
    /// A file that is no longer checked has no diagnostics.
    pub files: Vec<(PathBuf, Vec<Diagnostic>)>,
    /// All the mistakes in the files' settings, if these have been read again.
    pub config_errors: Option<Vec<Arc<ConfigError>>>,
    /// How many files are still to be checked.
    pub left: usize,
}

impl Results {
    /// Checks the next few files whose results are stale or missing.
    pub(super) fn step(&mut self, workspace: Workspace) -> Step {
        let mut step = Step::default();
        let before = self.planned.replace(workspace.clone());
        if before.as_ref().is_none_or(|before| !has_same_files_and_settings(before, &workspace)) {
            self.choose_files(&workspace, &mut step);
        }
        if before.is_none_or(|before| before.epoch != workspace.epoch) || step.config_errors.is_some() {
            self.queue_stale_files(&workspace.project);
        }
        let started = Instant::now();
        while started.elapsed() < STEP
            && let Some(path) = self.queue.pop_front()
        {
            let workspace = Workspace { project: self.next_store(&workspace.project), ..workspace.clone() };
            let Some(known) = self.files.get_mut(&path) else { continue };
            let diagnostics;
            (diagnostics, known.bases) = check(&workspace, &path, &known.setup);
            step.files.push((path.to_path_buf(), diagnostics));
        }
        Step { left: self.queue.len(), ..step }
    }

    pub(super) fn take_store(&mut self) -> Option<Arc<Project>> {
        self.files_in_store = 0;
        self.store.take()
    }

    fn next_store(&mut self, project: &Project) -> Arc<Project> {
        if self.files_in_store >= FILES_FOR_A_STORE {
            self.take_store();
        }
        self.files_in_store += 1;
        self.store.get_or_insert_with(|| Arc::new(project.with_empty_store())).clone()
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

    /// What the last change has touched goes before what was never checked.
    fn queue_stale_files(&mut self, project: &Project) {
        let stale = self.files.iter().filter(|(_, known)| known.bases.iter().any(|basis| !project.is_current(basis)));
        let unchecked = self.files.iter().filter(|(_, known)| known.bases.is_empty());
        let closed = stale.chain(unchecked).map(|(path, _)| path).filter(|path| project.buffer(path).is_none());
        self.queue = closed.cloned().collect();
    }
}

fn has_same_files_and_settings(a: &Workspace, b: &Workspace) -> bool {
    Arc::ptr_eq(&a.files, &b.files)
        && Arc::ptr_eq(&a.configs, &b.configs)
        && Arc::ptr_eq(&a.editor_settings, &b.editor_settings)
}

fn check(workspace: &Workspace, path: &Path, setup: &Setup) -> (Vec<Diagnostic>, Vec<Arc<Basis>>) {
    let snapshot = workspace.project.snapshot();
    let lookup = Lookup::new(&workspace.project, &snapshot);
    let mut bases = Vec::new();
    let mut diagnose = || {
        if !lookup.exists(path) {
            return Vec::new();
        }
        if is_too_large(path) {
            return diagnostics::of_large_file(MAX_MEGABYTES);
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
    let diagnostics = catch_unwind(AssertUnwindSafe(&mut diagnose)).unwrap_or_else(|_| diagnostics::of_panic());
    bases.push(lookup.into_basis());
    (diagnostics, bases)
}
