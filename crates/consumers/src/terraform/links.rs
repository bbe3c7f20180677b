//! Finds the module that reads a file, in the folders above that file.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use yamlens_model::endings::is_template;
use yamlens_model::file::File;
use yamlens_workspace::{Lookup, Query};

use super::module::OutputsOf;
use super::outputs::Destination;
use super::text::Form;

/// In how many folders, from a file's own upwards, a module is looked for.
const MAX_LEVELS_UP: usize = 4;

/// What the nearest module that reads a file does with it.
#[derive(Clone, Default)]
pub struct Link {
    pub module: PathBuf,
    /// `templatefile` fills it in.
    pub is_rendered: bool,
    /// It goes to `yamldecode`.
    pub is_decoded: bool,
    /// It goes to a chart.
    pub is_values: bool,
}

pub fn link_of(file: File<'_>) -> Option<Link> {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct OwnLink;

    let path = file.path.filter(|_| file.nesting == 0)?;
    Option::clone(&file.cached(&OwnLink, |file| link_at(path, file.lookup)))
}

pub fn link_at(path: &Path, lookup: &Lookup<'_>) -> Option<Link> {
    let around = ReadAround { folder: path.parent()?.into(), is_likely: is_template(path) };
    lookup.get(&around).get(path).cloned()
}

/// The files in one folder that a module reads.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ReadAround {
    folder: PathBuf,
    /// The file's name says that something fills it in.
    is_likely: bool,
}

impl Query for ReadAround {
    type Value = FxHashMap<PathBuf, Link>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let workspace = lookup.workspace_of(&self.folder);
        let top = self.folder.ancestors().position(|folder| Some(folder) == workspace.as_deref());
        let levels = top.map_or(MAX_LEVELS_UP, |top| MAX_LEVELS_UP.min(top + 1));
        let mut links = Self::Value::default();
        for (level, module) in self.folder.ancestors().take(levels).enumerate() {
            // Outside a workspace, a folder above may be a home folder, whose changes are none of our business.
            if level == 0 || top.is_some() || self.is_likely || lookup.exists(&module.join("main.tf")) {
                self.add_links(module, &mut links, lookup);
            }
        }
        links
    }
}

impl ReadAround {
    fn add_links(&self, module: &Path, links: &mut FxHashMap<PathBuf, Link>, lookup: &Lookup<'_>) {
        for output in &lookup.get(&OutputsOf { folder: module.into(), reads_data: false }).texts {
            let Some(path) = output.text.file().filter(|path| path.parent() == Some(&self.folder)) else { continue };
            let link = links.entry(path.to_path_buf()).or_insert(Link { module: module.into(), ..Link::default() });
            if link.module == module {
                link.is_rendered |= output.text.home.as_ref().is_some_and(|it| matches!(it.form, Form::Template(_)));
                link.is_decoded |= output.destination == Destination::Decoded;
                link.is_values |= matches!(output.destination, Destination::Values { .. });
            }
        }
    }
}
