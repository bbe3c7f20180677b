//! Tells whether the action that applies a list of labels keeps a colour such as `008672` as it is written.

use std::path::PathBuf;

use yamlens_model::file::File;
use yamlens_workspace::{Lookup, Query};

/// Before 5.2, `ghaction-github-labeler` let js-yaml guess types.
const GUESSING_RELEASES: [&str; 6] = ["v1", "v2", "v3", "v4", "v5.0", "v5.1"];

/// Whether a workflow in the folder `workflows` beside the list runs such an action.
pub(super) fn keep_text(file: File<'_>) -> bool {
    file.folder().is_some_and(|folder| *file.lookup.get(&KeepTextIn(folder.join("workflows"))))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct KeepTextIn(PathBuf);

impl Query for KeepTextIn {
    type Value = bool;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        let mut workflows = lookup.list(&self.0, false).into_iter().filter_map(|path| lookup.read(&path).ok());
        workflows.any(|text| text.lines().any(names_action_that_keeps_text))
    }
}

fn names_action_that_keeps_text(line: &str) -> bool {
    match line.split_once("crazy-max/ghaction-github-labeler@") {
        // A commit usually has its release in a comment.
        Some((_, release)) => !GUESSING_RELEASES.iter().any(|old| release.contains(old)),
        None => line.contains("micnncim/action-label-syncer@"),
    }
}
