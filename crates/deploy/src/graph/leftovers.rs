//! Tells what the Flux or Argo CD clusters of a workspace have left behind: manifests and kustomizations that none of
//! them reaches, and that nobody seems to apply by hand.

use std::collections::BTreeSet;
use std::path::Path;

use yamlens_model::endings::is_yaml_file;
use yamlens_model::scripts::{is_script, is_task};
use yamlens_model::usage::Role;
use yamlens_workspace::{FileId, Lookup, Query};

use super::deployment::{Deployment, Root, last_two_names};
use super::{Graph, User, graph, is_retired, rendered};
use crate::index;

/// A folder with one of these in its name is applied before the cluster can do that itself.
const WORDS_FOR_START: [&str; 5] = ["boot", "init", "install", "manual", "setup"];

/// What such a folder holds is there to be read.
const FOLDERS_FOR_READERS: [&str; 8] =
    ["doc", "docs", "documentation", "example", "examples", "sample", "samples", "specs"];

/// A workspace with so many declarations is there to deploy them, even if none deploys another.
const MIN_DECLARATIONS: usize = 5;

/// A line with one of these applies or builds the paths in it.
const COMMANDS: [&str; 5] = ["kubectl ", "kustomize ", "oc ", "flux ", "argocd "];

/// Whether a workspace has real clusters that reach most of the declarations that are not retired, and no generator
/// that may deploy any folder.
pub fn has_known_clusters(workspace: FileId, lookup: &Lookup<'_>) -> bool {
    *lookup.get(&HasKnownClusters(workspace))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct HasKnownClusters(FileId);

impl Query for HasKnownClusters {
    type Value = bool;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        let graph = graph(&self.0, lookup);
        let may_deploy_more = |deployment: &Deployment| {
            matches!(deployment, Deployment::Declared(it) if it.id.tool().generates_declarations())
                && rendered(deployment, lookup).is_partial()
        };
        let declared = || graph.deployments.iter().filter(|it| it.parent().is_some() && !is_retired(it.root(), lookup));
        let reached = declared().filter(|deployment| graph.cluster_roots.contains(&deployment.root())).count();
        reached > 0 && 2 * reached >= declared().count() && !graph.deployments.iter().any(may_deploy_more)
    }

    fn is_unchanged(old: &bool, new: &bool) -> bool {
        old == new
    }
}

/// Whether a folder is, or lies in, one for documentation or examples.
pub fn is_for_readers(folder: &Path, lookup: &Lookup<'_>) -> bool {
    let Some(top) = lookup.workspace_of(folder) else { return false };
    let mut names = folder.strip_prefix(&top).unwrap_or(folder).iter();
    names.any(|name| FOLDERS_FOR_READERS.iter().any(|known| name == *known))
}

/// For a manifest or a kustomization.
pub(super) fn is_leftover(file: FileId, users: &[User], graph: &Graph, lookup: &Lookup<'_>) -> bool {
    let is_outside_clusters = |user: &User| {
        let root = user.deployment.root();
        matches!(root, Root::Overlay(_) | Root::Manifest(_))
            && !graph.cluster_roots.contains(&root)
            && (user.deployment.parent().is_none() || user.roles == [Role::Declaration])
    };
    if is_documentation(file, users, graph, lookup) {
        return true;
    }
    // An operator may show how Flux installs it. That says nothing of what else its repository is for, and neither does
    // a cluster that is retired.
    if graph.cluster_roots.iter().all(|root| is_for_readers(root.folder(), lookup) || is_retired(*root, lookup)) {
        return false;
    }
    if !users.is_empty() && users.iter().all(|user| is_retired(user.deployment.root(), lookup)) {
        return true;
    }
    if !users.iter().all(is_outside_clusters) {
        return false;
    }
    let Some(top) = file.parent().and_then(|folder| index::workspace_of(folder, lookup)) else { return false };
    let mut paths = users.iter().map(|user| user.deployment.root().path()).chain([file]);
    has_known_clusters(top, lookup) && !paths.any(|path| may_be_applied_by_hand(&path, top, lookup))
}

/// Not even a generator that cannot be worked out is meant to deploy documentation. But the examples of a chart or an
/// operator are a part of the product, so the workspace has to be one that deploys things.
fn is_documentation(file: FileId, users: &[User], graph: &Graph, lookup: &Lookup<'_>) -> bool {
    let is_shown = |root: Root| is_for_readers(root.folder(), lookup);
    let is_in_earnest = |deployment: &&Deployment| {
        deployment.parent().is_some() && !matches!(deployment.root(), Root::Chart(_)) && !is_shown(deployment.root())
    };
    file.parent().is_some_and(|folder| is_for_readers(folder, lookup))
        && users.iter().all(|user| is_shown(user.deployment.root()))
        && (graph.cluster_roots.iter().any(|root| !is_shown(*root))
            || graph.deployments.iter().filter(is_in_earnest).nth(MIN_DECLARATIONS - 1).is_some())
}

fn may_be_applied_by_hand(path: &Path, top: FileId, lookup: &Lookup<'_>) -> bool {
    let inside = path.strip_prefix(top.path()).unwrap_or(path);
    let is_for_start = WORDS_FOR_START.iter().any(|word| inside.to_string_lossy().contains(word));
    let folder = inside.parent().filter(|_| is_yaml_file(inside));
    let in_commands = lookup.get(&PathsInCommands(top));
    // A command may begin the path with a variable, or be run in a folder above.
    let is_named = |own: &Path| {
        let name = own.file_name().unwrap_or_default().to_string_lossy();
        in_commands.contains(&last_two_names(own)) || in_commands.contains(&*name)
    };
    inside.as_os_str().is_empty() || is_for_start || is_named(inside) || folder.is_some_and(is_named)
}

/// The last two names of each path in the commands of a workspace's scripts, tasks and instructions.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PathsInCommands(FileId);

impl Query for PathsInCommands {
    type Value = BTreeSet<String>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for file in lookup.workspace_files(&self.0).iter().filter(|file| may_have_commands(file, &self.0)) {
            lookup.stop_if_cancelled();
            let text = lookup.read(file).unwrap_or_default();
            for line in text.lines().filter(|line| COMMANDS.iter().any(|command| line.contains(command))) {
                let words: Vec<&str> = line.split([' ', '"', '\'', '`']).filter(|word| !word.is_empty()).collect();
                let taken = words.windows(2).filter(|pair| ["-f", "-k", "build", "kustomize"].contains(&pair[0]));
                for path in taken.map(|pair| pair[1]) {
                    let known = path.rsplit(['}', ')']).next().unwrap_or(path).trim_start_matches("./");
                    // A command that names no more than `.` is run where it is written.
                    let here = file.parent().filter(|_| known == ".");
                    paths.insert(last_two_names(here.unwrap_or(Path::new(known))));
                }
            }
        }
        paths
    }

    fn is_unchanged(old: &BTreeSet<String>, new: &BTreeSet<String>) -> bool {
        old == new
    }
}

fn may_have_commands(file: &Path, top: &Path) -> bool {
    is_task(file, top) || is_script(file) || file.extension().is_some_and(|ending| ending == "md")
}
