//! Takes the branches of named templates that the values switch off, each of them once.
//!
//! Only a branch that tests `.Values` and prints a `key:` is taken. Most others choose between parts of a name, or
//! test an argument that this caller never passes.

use rustc_hash::FxHashSet;

use super::Evaluator;
use crate::parse::{Branch, Control, Part, Template, branches};

#[derive(Default)]
pub(super) struct NamedBranches {
    /// The addresses of the branches that have run.
    taken: FxHashSet<*const Branch>,
    /// The first pass has left out one that is worth a pass.
    pub has_skipped: bool,
    /// How many were taken by force.
    pub forced_count: usize,
}

impl<'a> Evaluator<'a> {
    /// From the second pass on, also takes the branches of named templates that the values switch off.
    pub fn with_named_branches(mut self) -> Self {
        self.named_branches = Some(NamedBranches::default());
        self
    }

    pub(super) fn forced_named_branch(&mut self, control: &Control, file: &Template) -> Option<usize> {
        let named = self.named_branches.as_mut().filter(|_| self.passes > 1)?;
        let index = named.first_untaken(control, file)?;
        named.forced_count += 1;
        Some(index)
    }

    /// Notes that a branch runs, and says whether that is for the first time.
    pub(super) fn take_named_branch(&mut self, branch: &Branch) -> bool {
        self.named_branches.as_mut().is_some_and(|named| named.taken.insert(branch))
    }

    pub(super) fn note_skipped_branches(&mut self, control: &Control, file: &Template) {
        if let Some(named) = self.named_branches.as_mut().filter(|named| !named.has_skipped) {
            named.has_skipped = named.first_untaken(control, file).is_some();
        }
    }

    pub(super) fn forced_named_count(&self) -> usize {
        self.named_branches.as_ref().map_or(0, |named| named.forced_count)
    }
}

impl NamedBranches {
    fn first_untaken(&self, control: &Control, file: &Template) -> Option<usize> {
        if !file.text[control.branches.first()?.head.span.clone()].contains(".Values.") {
            return None;
        }
        let is_untaken = |branch: &Branch| !self.taken.contains(&std::ptr::from_ref(branch));
        control.branches.iter().position(|branch| is_untaken(branch) && prints_key(&branch.body, file))
    }
}

fn prints_key(parts: &[Part], file: &Template) -> bool {
    let has_key = |part: &Part| match part {
        Part::Text(span) => file.text[span.clone()].lines().any(|line| line.contains(": ")),
        _ => false,
    };
    parts.iter().any(has_key) || branches(parts).any(|branch| prints_key(&branch.body, file))
}
