//! The files that Flux leaves out of a source: by default, by its `.sourceignore` files, and by its `ignore`.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use yamlens_workspace::{FileId, Lookup, Query};

/// Those of Flux's defaults that can match a YAML file.
const DEFAULTS: &str = ".github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\nappveyor.yml\n.drone.yml\ncloudbuild.yaml\n\
    codeship-services.yml\ncodeship-steps.yml\n.goreleaser.yml\n.sops.yaml\n.flux.yaml";

pub(super) struct Ignores<'a> {
    top: FileId,
    /// The source's own `ignore`, which has the last word.
    of_source: Option<Arc<Gitignore>>,
    lookup: &'a Lookup<'a>,
}

impl<'a> Ignores<'a> {
    pub(super) fn new(top: FileId, of_source: Option<&str>, lookup: &'a Lookup<'a>) -> Self {
        Self {
            top,
            of_source: of_source.map(|lines| lookup.get(&Patterns { folder: top, lines: lines.into() })),
            lookup,
        }
    }

    pub(super) fn covers(&self, file: &Path) -> bool {
        if !file.starts_with(self.top.path()) {
            return false;
        }
        let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(self.top.path()));
        let of_files = folders.filter_map(|folder| Option::clone(&self.lookup.get(&IgnoreFile(FileId::new(folder)))));
        let defaults = self.lookup.get(&Patterns { folder: self.top, lines: DEFAULTS.into() });
        let mut strongest_first = self.of_source.iter().cloned().chain(of_files).chain([defaults]);
        let verdict = strongest_first.find_map(|patterns| {
            let found = patterns.matched_path_or_any_parents(file, false);
            (!found.is_none()).then(|| found.is_ignore())
        });
        verdict.unwrap_or(false)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Patterns {
    folder: FileId,
    lines: Arc<str>,
}

impl Query for Patterns {
    type Value = Gitignore;

    fn compute(&self, _: &Lookup<'_>) -> Gitignore {
        let mut builder = GitignoreBuilder::new(self.folder.path());
        for line in self.lines.lines() {
            // A pattern that is malformed matches nothing in Flux either.
            _ = builder.add_line(None, line);
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct IgnoreFile(FileId);

impl Query for IgnoreFile {
    type Value = Option<Arc<Gitignore>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let lines = lookup.read(&self.0.join(".sourceignore")).ok()?;
        Some(lookup.get(&Patterns { folder: self.0, lines: lines.into() }))
    }
}
