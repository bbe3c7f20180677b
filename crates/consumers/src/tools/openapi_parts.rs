//! Finds the files that an OpenAPI description pulls in with `$ref`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use yamlens_syntax::{Kind, Node};
use yamlens_workspace::{Lookup, Query, joined};

use crate::candidate::Candidate;

/// How many folders, a part's own included, are searched for its description.
const MAX_LEVELS_UP: usize = 6;
/// In a folder with more YAML and JSON files than this, only those named like a description are opened.
const MAX_OPENED_FILES: usize = 200;
/// A description may also stand in one of these, beside the folder of its parts.
const USUAL_FOLDERS: [&str; 5] = ["api", "openapi", "swagger", "spec", "docs"];
/// One of these stands in the first two levels of nearly every part.
const VOCABULARY: [&str; 16] = [
    "type",
    "properties",
    "allOf",
    "oneOf",
    "anyOf",
    "enum",
    "items",
    "$ref",
    "schema",
    "schemas",
    "in",
    "content",
    "responses",
    "operationId",
    "parameters",
    "value",
];
const SAMPLED_ENTRIES: usize = 16;

/// Whether a description near the file refers to it, directly or through other parts.
pub(super) fn is_part(candidate: &Candidate<'_>) -> bool {
    let file = candidate.file;
    let (Some(path), Some(folder)) = (file.path, file.folder()) else { return false };
    // The search opens other files, which plain YAML of other kinds is spared.
    candidate.root.is_some_and(|root| uses_vocabulary(root, 2))
        && file
            .lookup
            .get(&DescriptionsNear(folder.into()))
            .iter()
            .any(|folder| file.lookup.get(&PartsFrom(folder.clone())).contains(path))
}

fn uses_vocabulary(node: Node<'_>, levels: usize) -> bool {
    matches!(node.kind(), Kind::Mapping | Kind::Sequence)
        && node.children().take(SAMPLED_ENTRIES).any(|child| {
            let is_known = child.key.is_some_and(|key| VOCABULARY.contains(&&*key.text()));
            is_known || (levels > 1 && uses_vocabulary(child.value, levels - 1))
        })
}

/// The folders with a description that may use the files in this one. The search ends at the top of the workspace.
#[derive(Clone, PartialEq, Eq, Hash)]
struct DescriptionsNear(PathBuf);

impl Query for DescriptionsNear {
    type Value = Vec<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        let (top, mut folders) = (lookup.workspace_of(&self.0), Vec::new());
        for folder in self.0.ancestors().take(MAX_LEVELS_UP).filter(|folder| folder.parent().is_some()) {
            folders.push(folder.to_owned());
            folders.extend(USUAL_FOLDERS.iter().map(|name| folder.join(name)).filter(|path| lookup.exists(path)));
            if Some(folder) == top.as_deref() {
                break;
            }
        }
        folders.retain(|folder| !lookup.get(&DescriptionsIn(folder.clone())).is_empty());
        folders
    }
}

/// The descriptions that stand directly in a folder.
#[derive(Clone, PartialEq, Eq, Hash)]
struct DescriptionsIn(PathBuf);

impl Query for DescriptionsIn {
    type Value = Vec<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        let mut paths = lookup.list(&self.0, false);
        paths.retain(|path| is_yaml_or_json(path));
        if paths.len() > MAX_OPENED_FILES {
            paths.retain(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                name.contains("api") || name.contains("swagger")
            });
        }
        paths.retain(|path| lookup.get(&OutlineOf(path.clone())).is_description);
        paths
    }
}

/// All the files that the descriptions in a folder lead to.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PartsFrom(PathBuf);

impl Query for PartsFrom {
    type Value = FxHashSet<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> FxHashSet<PathBuf> {
        let mut parts = FxHashSet::default();
        let mut pending = lookup.get(&DescriptionsIn(self.0.clone())).to_vec();
        while let Some(path) = pending.pop() {
            lookup.stop_if_cancelled();
            let outline = lookup.get(&OutlineOf(path));
            pending.extend(outline.references.iter().filter(|target| parts.insert((*target).clone())).cloned());
        }
        parts
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct OutlineOf(PathBuf);

struct Outline {
    is_description: bool,
    references: FxHashSet<PathBuf>,
}

/// Searching the text is many times quicker than parsing it, and serves JSON as well as YAML.
impl Query for OutlineOf {
    type Value = Outline;

    fn compute(&self, lookup: &Lookup<'_>) -> Outline {
        let text = lookup.read(&self.0).unwrap_or_default();
        let folder = self.0.parent().unwrap_or(&self.0);
        let targets = values_of("$ref", &text).filter_map(|reference| reference.split('#').next());
        let local = targets.filter(|target| !target.contains("://") && is_yaml_or_json(Path::new(target)));
        let is_version = |value: &str| value.starts_with(['2', '3']);
        Outline {
            is_description: ["openapi", "swagger"].iter().any(|key| values_of(key, &text).any(is_version)),
            references: local.map(|target| joined(folder, target)).collect(),
        }
    }
}

/// The first word after each `key:`, without quotes.
fn values_of<'a>(key: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let is_quote = |c: char| matches!(c, '"' | '\'');
    text.split(key).skip(1).filter_map(move |rest| {
        let value = rest.trim_start_matches(is_quote).strip_prefix(':')?;
        let value = value.trim_start_matches(|c: char| c.is_whitespace() || is_quote(c));
        let end = value.find(|c: char| c.is_whitespace() || is_quote(c) || c == ',').unwrap_or(value.len());
        Some(value[..end].trim_end_matches(['}', ']']))
    })
}

fn is_yaml_or_json(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml" || ending == "json")
}
