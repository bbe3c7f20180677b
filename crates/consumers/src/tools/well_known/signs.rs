//! What a well-known file is known by: its name, its place and its first keys.

use std::path::{Path, PathBuf};

use yamlens_model::wording::code;
use yamlens_syntax::Kind;
use yamlens_workspace::{Lookup, Query};

use crate::candidate::{Candidate, sample};

/// How many folders, the file's own included, are looked at for the top of its project.
const MAX_LEVELS_UP: usize = 5;

type Names = &'static [&'static str];

pub(super) enum Sign {
    /// The file has one of these names, without `.yaml` or `.yml`. A `*` at the end stands for anything.
    Named(Names),
    /// Its name has one of these in it, in any case.
    NameHas(Names),
    /// It is directly in a folder with this path.
    In(&'static str),
    /// It is in a folder with this path, or below one: `src/main/resources`.
    Under(&'static str),
    /// Its document has one of these keys at the top.
    Has(Names),
    /// It has a list under this key, in which an item has one of these keys.
    HasItemWith(&'static str, Names),
    /// Its `apiVersion` begins with the first, and its `kind` is the second.
    Object((&'static str, &'static str)),
    /// Any other test, with the reason to give.
    Holds(fn(&Candidate<'_>) -> bool, &'static str),
    /// It has none of these keys at the top.
    Lacks(Names),
    FirstLine(&'static str),
    /// One of these files or folders stands beside it, or in a folder above.
    Below(Names),
    /// The same for a file that has one of these keys at the top. Hidden files and folders belong to other tools.
    BelowFileWithKeys(&'static str, Names),
    /// It is directly in one of these folders, in a project that also has this file.
    InFolderBeside(Names, &'static str),
    /// The second is only looked at if the first holds, so the cheaper one comes first.
    Both(&'static Sign, &'static Sign),
}

impl Sign {
    /// If the sign holds, the reason in words that follow "Read as Rails:".
    pub(super) fn seen_in(&self, candidate: &Candidate<'_>) -> Option<String> {
        let file = candidate.file;
        let folders_up = || file.folder().into_iter().flat_map(Path::ancestors).take(MAX_LEVELS_UP);
        match *self {
            Self::Named(names) => {
                let stem = candidate.stem();
                let fits = |name: &&str| name.strip_suffix('*').map_or(stem == *name, |start| stem.starts_with(start));
                names.iter().any(fits).then(|| format!("it is named {}", code(file.name())))
            }
            Self::NameHas(parts) => {
                let name = file.name().to_ascii_lowercase();
                parts.iter().any(|part| name.contains(part)).then(|| format!("it is named {}", code(file.name())))
            }
            Self::In(path) => file.folder()?.ends_with(path).then(|| format!("it is in `{path}`")),
            Self::HasItemWith(list, keys) => {
                let is_in_item =
                    |key: &&&str| sample(candidate.get(list), Kind::Sequence).any(|item| item.get(key).is_some());
                keys.iter().find(is_in_item).map(|key| format!("it has `{list}` with `{key}`"))
            }
            Self::Object((start, kind)) => {
                let version = candidate.get("apiVersion")?.text();
                let is_object = version.starts_with(start) && candidate.get("kind")?.text() == kind;
                is_object.then(|| format!("its `apiVersion` is {}", code(&version)))
            }
            Self::Holds(test, reason) => test(candidate).then(|| reason.into()),
            Self::Under(path) => {
                folders_up().any(|folder| folder.ends_with(path)).then(|| format!("it is in `{path}`"))
            }
            Self::Has(keys) => keys.iter().find(|key| candidate.has(key)).map(|key| format!("it has `{key}`")),
            Self::Lacks(keys) => (!keys.iter().any(|key| candidate.has(key))).then(String::new),
            Self::FirstLine(line) => {
                let first = file.source.segments().next()?.text().trim_start_matches('\u{feff}');
                let is_whole_line = first.strip_prefix(line)?.chars().next().is_none_or(char::is_whitespace);
                is_whole_line.then(|| format!("it begins with `{line}`"))
            }
            Self::Below(names) => {
                let is_near = |name: &&&str| folders_up().any(|folder| file.lookup.exists(&folder.join(name)));
                names.iter().find(is_near).map(|name| format!("its project has `{name}`"))
            }
            Self::BelowFileWithKeys(name, keys) => {
                let search = FileAbove { folder: file.folder()?.into(), name, keys };
                let is_below = !file.name().starts_with('.') && *file.lookup.get(&search);
                is_below.then(|| format!("it is in a folder with the tool's `{name}`"))
            }
            Self::InFolderBeside(paths, name) => {
                let folder = file.folder()?;
                let path = paths.iter().find(|path| folder.ends_with(path))?;
                let project = folder.ancestors().nth(path.split('/').count())?;
                file.lookup.exists(&project.join(name)).then(|| format!("it is in `{path}` of a project with `{name}`"))
            }
            Self::Both(first, second) => {
                let reasons = [first.seen_in(candidate)?, second.seen_in(candidate)?];
                Some(reasons.into_iter().filter(|reason| !reason.is_empty()).collect::<Vec<_>>().join(", and "))
            }
        }
    }
}

/// Whether a folder, or one above it, has a file of this name with one of these keys at the top.
#[derive(Clone, PartialEq, Eq, Hash)]
struct FileAbove {
    folder: PathBuf,
    name: &'static str,
    keys: Names,
}

impl Query for FileAbove {
    type Value = bool;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        let has_key = |line: &str| line.split_once(':').is_some_and(|(key, _)| self.keys.contains(&key));
        for folder in self.folder.ancestors().take(MAX_LEVELS_UP) {
            if lookup.read(&folder.join(self.name)).is_ok_and(|text| text.lines().any(has_key)) {
                return true;
            }
            if folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                break;
            }
        }
        false
    }
}
