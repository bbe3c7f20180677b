//! What evaluating a module has shown.
//!
//! A whole module is evaluated once, and shared. For a text that is not the project's, as when a fix is tried, only the
//! items that rest on that file are evaluated again. So the cost of a fix does not grow with the module.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_model::endings::is_terraform_code;
use yamlens_model::file::File;
use yamlens_model::usage::ModuleUse;
use yamlens_model::value::FileRange;
use yamlens_workspace::{FileId, Lookup, Query};

use super::code::{Code, Item};
use super::destination::TextUse;
use super::evaluate::{Edited, Evaluator};
use super::objects::Resource;

#[derive(Default)]
pub struct Evaluation {
    pub(super) texts: Vec<TextUse>,
    /// The references that lead into a cycle or past a limit.
    pub(super) unfollowed: Vec<FileRange>,
    pub trace: Trace,
    pub(super) inputs: BTreeMap<FileId, ModuleUse>,
    /// Relative paths, with `*` for their unknown parts, that lead nowhere from here. They may from a caller's folder.
    pub(super) unresolved_paths: BTreeSet<String>,
    /// The folders of the modules that it calls.
    pub(super) called_modules: BTreeSet<FileId>,
    pub(super) resources: Vec<Resource>,
    /// The items that read each file, and those that name each local and variable.
    pub(super) readers: FxHashMap<FileId, Vec<Item>>,
    pub(super) dependents: FxHashMap<String, Vec<Item>>,
    /// Each `TYPE.NAME` or `TYPE.NAME.ARGUMENT` of a resource that an expression reads.
    pub(super) resource_references: FxHashSet<String>,
    /// The indices of the `texts` in which each file has a part.
    pub(super) texts_by_file: FxHashMap<FileId, Vec<usize>>,
}

/// A digest of every value that a module compares, branches on, uses as a key, gives to a function that is not followed,
/// or hands to a resource, an output or another module. A heredoc or a file that a resource gets whole is left out:
/// changing that is what a fix is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Trace(pub(super) Option<u64>);

impl Trace {
    /// Whether all that the module does could be worked out.
    pub fn is_complete(self) -> bool {
        self.0.is_some()
    }
}

impl Evaluation {
    /// Of the whole module, without a [`Trace`].
    pub(super) fn of(module: FileId, lookup: &Lookup<'_>) -> Arc<Self> {
        lookup.get(&EvaluationOf(module))
    }

    /// Of at least those items that rest on a file.
    pub(super) fn for_file(module: FileId, file: File<'_>) -> Arc<Self> {
        let (id, lookup) = (FileId::new(file.path.unwrap_or(&module)), file.lookup);
        let is_shared = !is_terraform_code(&id) || Code::of(module, lookup).has_file(id);
        if is_shared && lookup.read(&id).is_ok_and(|known| *file.source.rope() == known) {
            return Self::of(module, lookup);
        }
        Self::traced(module, file)
    }

    /// Of just those items, with a [`Trace`].
    pub fn traced(module: FileId, file: File<'_>) -> Arc<Self> {
        #[derive(Clone, PartialEq, Eq, Hash)]
        struct Traced(FileId);

        file.cached(&Traced(module), |file| {
            Self::with_text(
                module,
                FileId::new(file.path.unwrap_or(&module)),
                &file.source.rope().to_string(),
                file.lookup,
            )
        })
    }

    fn with_text(module: FileId, file: FileId, text: &str, lookup: &Lookup<'_>) -> Self {
        let (code, whole) = (Code::of(module, lookup), Self::of(module, lookup));
        let own_code = if is_terraform_code(&file) { Code::of_file(file, text) } else { Code::default() };
        let edited = Edited { file, text, code: &own_code, whole: &whole };

        let mut pending: Vec<Item> = whole.readers.get(&file).cloned().unwrap_or_default();
        let old_names = code.items_in(file).iter().filter_map(|item| code.name_of(*item));
        for name in old_names.chain(own_code.items.iter().filter_map(|item| own_code.name_of(*item))) {
            pending.extend(whole.dependents.get(&name).into_iter().flatten());
        }
        let mut items: BTreeSet<Item> = own_code.items.iter().copied().collect();
        while let Some(item) = pending.pop() {
            if !edited.replaces(item.file) && items.insert(item) {
                pending.extend(code.name_of(item).and_then(|name| whole.dependents.get(&name)).into_iter().flatten());
            }
        }

        let mut evaluation = Evaluator::new(module, &code, Some(edited), lookup).run(items);
        if code.has_broken_file || !whole.unfollowed.is_empty() || !evaluation.unfollowed.is_empty() {
            evaluation.trace = Trace(None);
        }
        evaluation
    }

    /// The texts in which a file has a part.
    pub fn texts_in(&self, file: FileId) -> impl Iterator<Item = &TextUse> {
        self.texts_by_file.get(&file).into_iter().flatten().map(|index| &self.texts[*index])
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct EvaluationOf(FileId);

impl Query for EvaluationOf {
    type Value = Evaluation;

    fn compute(&self, lookup: &Lookup<'_>) -> Evaluation {
        let code = Code::of(self.0, lookup);
        Evaluator::new(self.0, &code, None, lookup).run(code.items.iter().copied())
    }
}
