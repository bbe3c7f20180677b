//! A text that is being analysed, with all that its analysis may consult.

use std::path::Path;
use std::sync::Arc;

use yamlens_syntax::{Options, Source};
use yamlens_workspace::{Key, Lookup, Store};

use crate::Settings;
use crate::usage::Usage;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub source: &'a Source,
    /// An unsaved buffer has none, and an embedded file only a name.
    pub path: Option<&'a Path>,
    /// The file on disk that it is, or that it was made from.
    pub host: Option<&'a Path>,
    /// How many other texts it was made from or embedded in. A file on disk has 0.
    pub nesting: usize,
    /// It is embedded in a template.
    pub templated: bool,
    pub settings: &'a Settings,
    /// That of the file on disk. Most code wants [`Self::usage`].
    pub usage: &'a Usage,
    pub lookup: &'a Lookup<'a>,
    /// The results that rest on this text, its path and its settings.
    pub store: &'a Store,
}

impl<'a> File<'a> {
    pub fn name(&self) -> &'a str {
        self.path.and_then(Path::file_name).and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// What deployments do with this very text.
    pub fn usage(&self) -> &'a Usage {
        if self.nesting == 0 { self.usage } else { Usage::NONE }
    }

    /// The folder on disk that holds the file.
    pub fn folder(&self) -> Option<&'a Path> {
        if self.nesting == 0 { self.path?.parent() } else { None }
    }

    /// A result that is kept until this text is edited, or another file changes that `compute` has read.
    pub fn cached<V: Send + Sync + 'static>(self, key: &impl Key, compute: impl FnOnce(File<'_>) -> V) -> Arc<V> {
        self.lookup.get_in(self.store, key, |lookup| compute(File { lookup, ..self }))
    }

    /// A result that outlasts edits to this text, and that `work` brings up to date; see [`Lookup::update`].
    pub fn update<V: Default + Send + 'static, T>(self, key: &impl Key, work: impl FnOnce(File<'_>, &mut V) -> T) -> T {
        self.lookup.update(self.store, key, |lookup, value| work(File { lookup, ..self }, value))
    }
}

/// Parses a text that is never edited. What the line scan proves well-formed is not given to the parser.
pub fn parse_once(text: &str) -> Source {
    Source::new(text, Options { sketch: true, ..Options::default() })
}
