//! Finds cycles and runaway growth among kustomizations before any of them is built.

use std::sync::Arc;

use yamlens_model::value::FileRange;
use yamlens_workspace::{FileId, Lookup, Query, joined};

use super::listing::{Listed, Role, is_inline, is_remote, kustomization_in, listed_where};

/// How many kustomizations may stand on one another.
pub const MAX_DEPTH: usize = 32;

/// How many files and folders a base may lead to. One that is reached twice counts twice.
pub const MAX_ENTRIES: usize = 20_000;

pub(super) enum Nesting {
    Sound,
    /// This entry leads back to a folder above it.
    Cycle(FileRange),
    TooLarge,
}

pub(super) fn nesting(folder: FileId, lookup: &Lookup<'_>) -> Nesting {
    match &*lookup.get(&Measure { folder, depth: 1 }) {
        Extent::Entries(count) if *count <= MAX_ENTRIES => Nesting::Sound,
        Extent::Entries(_) => Nesting::TooLarge,
        Extent::TooDeep(upwards) => {
            let mut above = vec![folder];
            for entry in upwards.iter().rev() {
                if above.contains(&entry.path) {
                    return Nesting::Cycle(entry.at.clone());
                }
                above.push(entry.path);
            }
            Nesting::TooLarge
        }
    }
}

#[derive(PartialEq)]
enum Extent {
    Entries(usize),
    /// The entries that lead too deep, from the lowest one up.
    TooDeep(Vec<Listed>),
}

/// The depth is part of the key, so that a cycle never asks for a result that is under way.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Measure {
    folder: FileId,
    depth: usize,
}

impl Query for Measure {
    type Value = Extent;

    fn compute(&self, lookup: &Lookup<'_>) -> Extent {
        let Some(kustomization) = kustomization_in(self.folder, lookup) else { return Extent::Entries(0) };
        if self.depth == MAX_DEPTH {
            return Extent::TooDeep(Vec::new());
        }
        let mut count: usize = 0;
        // A folder may have a name that looks like a URL.
        let is_local = |path: &str| !(is_remote(path) || is_inline(path)) || lookup.exists(&joined(&self.folder, path));
        for entry in listed_where(&kustomization, self.folder, is_local) {
            count = count.saturating_add(1);
            let may_be_folder = matches!(entry.role, Role::Resource | Role::Component | Role::Config);
            if !may_be_folder || super::documents(entry.path, lookup).is_readable {
                continue;
            }
            let below: Arc<Extent> = lookup.get(&Self { folder: entry.path, depth: self.depth + 1 });
            match &*below {
                Extent::Entries(more) => count = count.saturating_add(*more),
                Extent::TooDeep(chain) => return Extent::TooDeep([chain.as_slice(), &[entry]].concat()),
            }
        }
        Extent::Entries(count)
    }

    fn is_unchanged(old: &Extent, new: &Extent) -> bool {
        old == new
    }
}
