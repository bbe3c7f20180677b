//! The files and folders with which a path can go on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use yamlens_deploy::{index, kustomize};
use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::file::File;
use yamlens_model::quoting::can_stand_bare;
use yamlens_syntax::Source;
use yamlens_workspace::{FileId, Lookup};

use super::line::Word;
use super::{Completion, CompletionKind, Completions};
use crate::paths::{self, NamedPath, Start, Takes};

/// `copy` has the probe as a scalar at `probe`. `None` if that is no path.
pub(super) fn at(file: File<'_>, copy: &Source, probe: usize, word: &Word, cursor: usize) -> Option<Completions> {
    let (id, lookup) = (FileId::new(file.path?), file.lookup);
    let all = paths::in_source(copy, id, lookup);
    let named = all.iter().find(|named| named.at.span.contains(&probe))?;
    let key_length = if named.takes == Takes::KeyedFile { word.typed.find('=').map_or(0, |at| at + 1) } else { 0 };
    let path = &word.typed[key_length..];
    let (folders, typed) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    let folder = NamedPath { written: folders.into(), ..named.clone() }.path();

    let rope = file.source.rope();
    let is_closed = word.quote.is_some_and(|quote| word.span.len() > 1 && rope.byte(word.span.end - 1) == quote as u8);
    let end = word.span.end - usize::from(is_closed);
    if cursor > end || (word.quote.is_some() && cursor == word.span.start) {
        return None;
    }
    // Several declarations may build one folder, but a list names each entry once.
    let is_sibling = |it: &&NamedPath| it.takes == named.takes && it.start == Start::OwnFolder;
    let listed: Vec<PathBuf> = all.iter().filter(is_sibling).map(NamedPath::path).collect();
    let mut items = Vec::new();
    for (is_folder, name) in entries(&folder, named.takes, lookup) {
        let path = folder.join(&name);
        let is_buildable = is_folder && kustomize::file_in(FileId::new(&path), lookup).is_some();
        let is_whole = !is_folder || (is_buildable && matches!(named.takes, Takes::Folder | Takes::YamlFileOrFolder));
        let is_taken = path == id.path()
            || (is_whole && (listed.contains(&path) || (named.start == Start::OwnFolder && named.from == path)));
        if is_taken
            || name.contains(['"', '\'', '\\'])
            || !(word.quote.is_some() || can_stand_bare(&name, word.in_flow()))
        {
            continue;
        }
        let label = if is_whole { name } else { name + "/" };
        let kind = if is_folder { CompletionKind::Folder } else { CompletionKind::File };
        items.push(Completion::new(kind, label.clone(), label));
    }
    Some(Completions::new(cursor - typed.len()..end, typed, items))
}

/// Whether each is a folder, and its name. The files come first.
fn entries(folder: &Path, takes: Takes, lookup: &Lookup<'_>) -> BTreeSet<(bool, String)> {
    let files = match takes {
        _ if lookup.workspace_of(folder).is_none() => Vec::new(),
        Takes::AnyFile | Takes::KeyedFile => lookup.list(folder, true),
        _ => index::files_below(FileId::new(folder), lookup).iter().map(|file| file.to_path_buf()).collect(),
    };
    let entry = |file: &PathBuf| {
        let mut parts = file.strip_prefix(folder).ok()?.iter();
        let (name, is_folder) = (parts.next()?.to_str()?, parts.next().is_some());
        let is_wanted = is_folder || (takes != Takes::Folder && !KUSTOMIZATION_NAMES.contains(&name));
        (is_wanted && name != ".git").then(|| (is_folder, name.to_owned()))
    };
    files.iter().filter_map(entry).collect()
}
