//! The edits that keep paths right when files or folders are moved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use yamlens_deploy::{graph, kustomize};
use yamlens_model::Edit;
use yamlens_model::quoting::{can_stand_bare, double_quoted};
use yamlens_model::value::Reason;
use yamlens_readers::{Reader, Value};
use yamlens_workspace::{FileId, Lookup, Project, Snapshot, relative_text};

use super::{NamedPath, Start, Takes};
use crate::edits::{self, FileEdits};
use crate::names::spelling;

/// `moves` has the old and the new path of each. The edits are for the files as they are before the move.
pub fn edits_for_moves(moves: &[(PathBuf, PathBuf)], project: &Project, snapshot: &Snapshot) -> Vec<FileEdits> {
    let lookup = &Lookup::new(project, snapshot);
    let (mut by_file, mut workspaces) = (BTreeMap::<FileId, Vec<Edit>>::new(), FxHashSet::default());
    for (old, _) in moves {
        if !workspaces.insert(old.parent().and_then(|folder| lookup.workspace_of(folder))) {
            continue;
        }
        for named in super::in_workspace(old, lookup) {
            let Some(text) = new_text(&named, moves, lookup) else { continue };
            if !is_in_another_repository(&named, lookup) && edits::signature(&named.at, lookup).is_none() {
                by_file.entry(named.at.file).or_default().extend(edit(&named, text, lookup));
            }
        }
    }
    by_file.retain(|_, edits| !edits.is_empty());
    by_file.into_iter().map(|(file, edits)| FileEdits::new(file, edits)).collect()
}

fn moved(path: &Path, moves: &[(PathBuf, PathBuf)]) -> PathBuf {
    let within = moves.iter().find_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)));
    within.map_or_else(|| path.into(), |path| path.components().collect())
}

/// A folder that is listed for its kustomization follows that file.
fn moved_target(path: &Path, moves: &[(PathBuf, PathBuf)], lookup: &Lookup<'_>) -> PathBuf {
    let kustomization = kustomize::file_in(FileId::new(path), lookup).map(|file| moved(&file, moves));
    kustomization.and_then(|file| file.parent().map(PathBuf::from)).unwrap_or_else(|| moved(path, moves))
}

/// The scalar's new text. `None` if it stays right, or cannot be made so.
fn new_text(named: &NamedPath, moves: &[(PathBuf, PathBuf)], lookup: &Lookup<'_>) -> Option<String> {
    let from = match named.start {
        Start::OwnFolder => moved(&named.at.file, moves).parent()?.into(),
        Start::Top => moved(&named.from, moves),
        Start::Built => moved_target(&named.from, moves, lookup),
    };
    let (old, after) = (named.path(), NamedPath { from, ..named.clone() });
    let new = moved_target(&old, moves, lookup);
    if after.path() == new {
        return None;
    }
    let mut path = if after.from == new { ".".into() } else { relative_text(&after.from, &new) };
    let goes_up = path.split('/').next() == Some("..");
    if goes_up && named.start == Start::Top {
        return None;
    }
    if named.written.starts_with("./") && !goes_up && path != "." {
        path.insert_str(0, "./");
    } else if named.written.starts_with('/') && named.start == Start::Top {
        path.insert(0, '/');
    }
    if named.written.ends_with('/') {
        path.push('/');
    }
    // The file's name is its key, which pods go by.
    if named.takes == Takes::KeyedFile && named.prefix.is_empty() && old.file_name() != new.file_name() {
        return Some(format!("{}={path}", old.file_name()?.to_string_lossy()));
    }
    Some(format!("{}{path}", named.prefix))
}

/// Only the source's URL in its cluster shows that a folder of the same name here is a coincidence.
fn is_in_another_repository(named: &NamedPath, lookup: &Lookup<'_>) -> bool {
    let lacks_it = |user: &graph::User| {
        graph::rendered(&user.deployment, lookup)
            .gaps
            .iter()
            .any(|gap| gap.at == named.at && gap.reason == Reason::Remote)
    };
    named.start == Start::Top && graph::users_of(named.at.file, lookup).iter().any(lacks_it)
}

/// `None` if the path is not written as it is, as when a variable gives it.
fn edit(named: &NamedPath, text: String, lookup: &Lookup<'_>) -> Option<Edit> {
    let written = spelling::unquoted(named.at.clone(), lookup)?;
    if written.text != format!("{}{}", named.prefix, named.written) {
        return None;
    }
    let is_plain = can_stand_bare(&text, true) && Reader::ALL.iter().all(|reader| reader.read(&text) == Value::Str);
    if is_plain && !text.contains(['"', '\'', '\\']) {
        return Some(Edit { span: written.at.span, text });
    }
    Some(Edit { span: named.at.span.clone(), text: double_quoted(&text) })
}
