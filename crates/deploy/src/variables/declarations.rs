//! The Flux Kustomizations of a workspace, and the ConfigMaps that may hold their variables.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_consumers::flux::{GROUP, built_folder, is_kustomization, likely_files};
use yamlens_consumers::kustomize::MAX_SEARCHED_BYTES;
use yamlens_consumers::workspace::files_in;
use yamlens_model::file::parse_once;
use yamlens_syntax::Node;
use yamlens_workspace::{Lookup, Query};

use crate::patching::tree::{Leaf, Tree, is_broken};

/// A workspace with more YAML files is searched only in the likely places.
const MAX_FILES: usize = 5_000;

#[derive(Clone, Default)]
pub(super) struct Declarations {
    pub kustomizations: Vec<Arc<Kustomization>>,
    pub config_maps: Vec<Arc<ConfigMap>>,
    /// A Kustomize patch, a template or a file that was not searched may give any Kustomization further variables.
    pub has_hidden_variables: bool,
}

pub struct Kustomization {
    pub name: String,
    pub file: PathBuf,
    pub object: Arc<Tree>,
    /// What it builds.
    pub folder: PathBuf,
}

pub(super) struct ConfigMap {
    pub name: String,
    pub file: PathBuf,
    /// A value that is not a scalar is `None`.
    pub data: Vec<(String, Option<Leaf>)>,
}

impl Kustomization {
    pub fn new(object: Arc<Tree>, file: &Path, folder: PathBuf) -> Self {
        let name = object.get("metadata").and_then(|metadata| metadata.text_of("name")).unwrap_or_default().into();
        Self { name, file: file.into(), object, folder }
    }

    pub fn spec(&self) -> &Tree {
        self.object.get("spec").unwrap_or(&Tree::Unknown)
    }
}

/// Where declarations are looked for. A wider search makes its result rest on more files.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Search {
    /// The files of one folder.
    Folder(PathBuf),
    /// Those files of a workspace whose names suggest it.
    Likely(PathBuf),
    Everywhere(PathBuf),
}

impl Query for Search {
    type Value = Declarations;

    fn compute(&self, lookup: &Lookup<'_>) -> Declarations {
        let mut all = Declarations::default();
        let paths = match self {
            Self::Folder(folder) => Arc::new(lookup.list(folder, false)),
            Self::Everywhere(workspace) if files_in(workspace, lookup).len() <= MAX_FILES => {
                files_in(workspace, lookup)
            }
            Self::Likely(workspace) | Self::Everywhere(workspace) => {
                all.has_hidden_variables = true;
                likely_files(workspace, lookup)
            }
        };
        for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "yaml" || it == "yml")) {
            let declared = lookup.get(&DeclaredIn(path.clone()));
            all.kustomizations.extend(declared.kustomizations.iter().cloned());
            all.config_maps.extend(declared.config_maps.iter().cloned());
            all.has_hidden_variables |= declared.has_hidden_variables;
        }
        all
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct DeclaredIn(PathBuf);

impl Query for DeclaredIn {
    type Value = Declarations;

    fn compute(&self, lookup: &Lookup<'_>) -> Declarations {
        let (text, mut declared) = (lookup.read(&self.0).unwrap_or_default(), Declarations::default());
        let has_word = [GROUP, "postBuild", "kind: ConfigMap", "configMapGenerator"].iter().any(|it| text.contains(it));
        if text.len() > MAX_SEARCHED_BYTES || !has_word {
            return declared;
        }
        let source = parse_once(&text);
        if is_broken(&source) {
            return Declarations { has_hidden_variables: text.contains("postBuild"), ..declared };
        }
        for object in source.roots() {
            let tree = Arc::new(Tree::of(object));
            match self.kustomization(object, &tree, lookup) {
                Some(kustomization) => declared.kustomizations.push(Arc::new(kustomization)),
                // One that builds another source has a path too.
                None if is_kustomization(object) && tree.get("spec").is_some_and(|it| it.get("path").is_some()) => {}
                None => declared.has_hidden_variables |= sets_variables(&tree),
            }
            declared.config_maps.extend(config_maps(&tree, &self.0).into_iter().map(Arc::new));
        }
        declared
    }
}

impl DeclaredIn {
    fn kustomization(&self, node: Node<'_>, object: &Arc<Tree>, lookup: &Lookup<'_>) -> Option<Kustomization> {
        let spec = node.get("spec").filter(|_| is_kustomization(node))?;
        Some(Kustomization::new(object.clone(), &self.0, built_folder(spec, self.0.parent()?, lookup)?))
    }
}

/// Whether a document, or a patch in it, has a `postBuild`. The CRD of a Kustomization only describes one.
fn sets_variables(tree: &Tree) -> bool {
    let is_post_build = |text: &str| ["postBuild:", "/postBuild", ".postBuild"].iter().any(|it| text.contains(it));
    tree.text_of("kind") != Some("CustomResourceDefinition")
        && (tree.leaf().is_some_and(|leaf| is_post_build(&leaf.text))
            || tree.items().iter().any(|item| sets_variables(item))
            || tree.entries().iter().any(|(key, value)| key.text == "postBuild" || sets_variables(value)))
}

pub(super) fn entries_of(mapping: Option<&Tree>) -> Vec<(String, Option<Leaf>)> {
    mapping.into_iter().flat_map(Tree::entries).map(|(key, value)| (key.text.clone(), value.leaf().cloned())).collect()
}

/// A ConfigMap, or those that a kustomization generates from nothing but literals.
fn config_maps(object: &Tree, file: &Path) -> Vec<ConfigMap> {
    let named = |name: &str, data| ConfigMap { name: name.into(), file: file.into(), data };
    if object.text_of("kind") == Some("ConfigMap") && matches!(object.get("data"), Some(Tree::Mapping(_))) {
        let name = object.get("metadata").and_then(|metadata| metadata.text_of("name"));
        return Vec::from_iter(name.map(|name| named(name, entries_of(object.get("data")))));
    }
    let literal = |item: &Arc<Tree>| {
        let (leaf, (key, value)) = item.leaf().and_then(|leaf| Some((leaf, leaf.text.split_once('=')?)))?;
        let unquoted = ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote));
        Some((key.to_owned(), Some(Leaf { text: unquoted.unwrap_or(value).into(), ..leaf.clone() })))
    };
    let generated = |generator: &Arc<Tree>| {
        let is_whole = ["files", "envs", "env"].iter().all(|key| generator.get(key).is_none());
        let data = generator.items_of("literals").iter().map(literal).collect::<Option<_>>().filter(|_| is_whole)?;
        Some(named(generator.text_of("name")?, data))
    };
    object.items_of("configMapGenerator").iter().filter_map(generated).collect()
}
