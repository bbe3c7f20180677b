//! Patterns in the style of `.gitignore`.

use std::path::{Component, Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use yamlens_workspace::relative;

pub(super) struct Patterns {
    matcher: Gitignore,
    /// The patterns start from the first of these folders that holds the path.
    bases: Vec<PathBuf>,
}

impl Patterns {
    /// An error has the index of the pattern at fault.
    pub(super) fn new<'a>(
        lines: impl IntoIterator<Item = &'a str>,
        bases: &[PathBuf],
    ) -> Result<Self, (usize, ignore::Error)> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for (index, line) in lines.into_iter().enumerate() {
            let pattern = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line);
            builder.add_line(None, pattern).map_err(|error| (index, error))?;
        }
        Ok(Self { matcher: builder.build().map_err(|error| (0, error))?, bases: bases.into() })
    }

    pub(super) fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let matches =
            |way: &Path| way != Path::new("") && self.matcher.matched_path_or_any_parents(way, is_folder).is_ignore();
        match self.bases.iter().find_map(|base| path.strip_prefix(base).ok()) {
            Some(way) => matches(way),
            // Elsewhere, they start from the folder that the path shares with the last base.
            None => self.bases.last().is_some_and(|base| {
                let way = relative(base, path);
                matches(&way.components().filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>())
            }),
        }
    }
}
