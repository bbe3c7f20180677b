//! Edits to several files, and what keeps a file from being edited.

use std::path::PathBuf;

use yamlens_check::report::protection;
use yamlens_model::file::{File, parse_once};
use yamlens_model::usage::Usage;
use yamlens_model::value::FileRange;
use yamlens_model::{Edit, Settings};
use yamlens_workspace::{FileId, Lookup, Store, archive_around};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEdits {
    /// `None` is the document itself.
    pub path: Option<PathBuf>,
    /// In order.
    pub edits: Vec<Edit>,
}

impl FileEdits {
    pub(crate) fn new(file: FileId, mut edits: Vec<Edit>) -> Self {
        edits.sort_by_key(|edit| edit.span.start);
        edits.dedup();
        Self { path: Some(file.to_path_buf()), edits }
    }
}

/// Why a place must not be edited, in words that follow its name. `workspace` is the user's own.
pub(crate) fn obstacle(at: &FileRange, workspace: FileId, lookup: &Lookup<'_>) -> Option<&'static str> {
    if archive_around(&at.file).is_some() || !at.file.starts_with(workspace.path()) {
        return Some("is in a file that is packed, fetched or outside the workspace");
    }
    let is_generated = || with_file(at.file, lookup, protection::is_generated);
    signature(at, lookup).or_else(|| is_generated().then_some("is in a generated file"))
}

pub(crate) fn signature(at: &FileRange, lookup: &Lookup<'_>) -> Option<&'static str> {
    // SOPS signs an env file too.
    let is_signed = with_file(at.file, lookup, |file| protection::is_signed_at(at.span.start, file))
        || lookup.read(&at.file).is_ok_and(|text| text.lines().any(|line| line.starts_with("sops_mac=")));
    is_signed.then_some("is in a signed file, which any edit would spoil")
}

fn with_file<T>(file: FileId, lookup: &Lookup<'_>, ask: impl FnOnce(File<'_>) -> T) -> T {
    ask(File {
        source: &parse_once(&lookup.read(&file).unwrap_or_default()),
        path: Some(file.path()),
        host: Some(file.path()),
        nesting: 0,
        templated: false,
        settings: &Settings::default(),
        usage: Usage::NONE,
        lookup,
        store: &Store::default(),
    })
}
