//! Gathers a kustomization's objects and applies its patches, in Kustomize's order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_consumers::kustomize::FILE_NAMES;
use yamlens_consumers::workspace::{files_in, workspace_of};
use yamlens_model::file::parse_once;
use yamlens_syntax::has_placeholder;
use yamlens_workspace::{Lookup, Query, joined};

use super::decoration::decorate;
use super::listing::{is_inline, is_remote, kustomization_in};
use super::object::Object;
use super::operations::Operation;
use super::outcome::{Origin, Outcome, Use};
use super::selector::{self, Match, Selector};
use super::tree::{Documents, Leaf, Quotes, Tree};

/// How many kustomizations may stand on one another.
pub const MAX_DEPTH: usize = 16;

/// These stop folders that list one another many times over.
const MAX_OBJECTS: usize = 100_000;
const MAX_COMPONENTS: usize = 1_000;

/// With one of these, an object may come from anywhere or turn into anything.
const PLUGINS: [&str; 3] = ["generators", "helmCharts", "helmChartInflationGenerator"];

#[derive(Default)]
pub(super) struct Build {
    pub objects: Vec<Object>,
    /// The indices of the objects that have, or had, each name.
    by_name: FxHashMap<String, Vec<usize>>,
    /// Those with a placeholder in their name, which may have become any name by the time that Kustomize runs.
    unnamed: Vec<usize>,
    /// There may be further objects, or other names for these.
    is_open: bool,
    components: usize,
    components_under_way: Vec<PathBuf>,
    /// The folder that is built.
    folder: Option<PathBuf>,
    pub outcome: Outcome,
    /// What has come of the entries of each component, by its folder.
    pub component_outcomes: Vec<(PathBuf, Outcome)>,
}

/// The build of a folder. The depth is part of the key, so that a cycle never asks for a result that is under way.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct BuildOf {
    pub folder: PathBuf,
    pub depth: usize,
}

impl Query for BuildOf {
    type Value = Build;

    fn compute(&self, lookup: &Lookup<'_>) -> Build {
        match kustomization_in(&self.folder, lookup) {
            Some(kustomization) => Build::of(&kustomization, &self.folder, self.depth, lookup),
            None => Build { is_open: true, ..Build::default() },
        }
    }
}

impl Build {
    pub(super) fn of(kustomization: &Tree, folder: &Path, depth: usize, lookup: &Lookup<'_>) -> Self {
        // A component works on the objects of whoever lists it.
        let mut build = Self { folder: Some(folder.into()), ..Self::default() };
        build.is_open = kustomization.text_of("kind") == Some("Component");
        build.run(kustomization, folder, depth, lookup);
        build
    }

    /// The `components` and inline `patches` of one of Flux's objects, over what it builds from a folder, if that is
    /// at hand.
    pub(super) fn of_patches(holder: &Tree, folder: Option<&Path>, lookup: &Lookup<'_>) -> Self {
        let mut build = Self { is_open: folder.is_none(), folder: folder.map(PathBuf::from), ..Self::default() };
        if let Some(folder) = folder {
            build.add_folder(folder, lookup);
            holder.items_of("components").iter().for_each(|entry| build.add_component(entry, folder, 0, lookup));
        }
        for entry in holder.items_of("patches").iter().filter(|entry| !entry.has("path")) {
            let count = build.outcome.idle_targets.len();
            build.patch_entry(entry, Path::new(""), lookup);
            // A patch for all objects of a kind sets defaults, whether or not there are any yet.
            if entry.get("target").is_some_and(|target| selector::literal(target, "name").is_none()) {
                build.outcome.idle_targets.truncate(count);
            }
        }
        // The entries that lead into a cycle are marked in their own files.
        build.outcome.unfollowed = None;
        build
    }

    /// Each use of a patch in the kustomization itself or in its components.
    pub(super) fn uses(&self) -> impl Iterator<Item = &Use> {
        let outcomes = self.component_outcomes.iter().map(|(_, outcome)| outcome).chain([&self.outcome]);
        outcomes.flat_map(|outcome| outcome.uses.values().flatten())
    }

    /// Where there is no kustomization, Flux writes one that lists each file, and each folder that has its own.
    fn add_folder(&mut self, folder: &Path, lookup: &Lookup<'_>) {
        let Some(workspace) = workspace_of(folder, lookup) else { return self.is_open = true };
        let files = files_in(&workspace, lookup);
        let has_kustomization = |it: &&Path| FILE_NAMES.iter().any(|name| files.binary_search(&it.join(name)).is_ok());
        let entry_for = |file: &PathBuf| {
            let above = file.ancestors().skip(1).take_while(|above| above.starts_with(folder));
            above.filter(has_kustomization).last().unwrap_or(file).to_string_lossy().into_owned()
        };
        let mut entries: Vec<String> = files.iter().filter(|file| file.starts_with(folder)).map(entry_for).collect();
        entries.dedup();
        for text in entries {
            self.add_resource(&Tree::Scalar(Leaf { text, quotes: Quotes::Quoted, span: 0..0 }), folder, 0, lookup);
        }
    }

    fn run(&mut self, kustomization: &Tree, folder: &Path, depth: usize, lookup: &Lookup<'_>) {
        let is_unknown = |tree: &Tree| matches!(tree, Tree::Unknown);
        // Kustomize takes its keys in any case, and a schema of the user's changes how lists merge.
        let is_odd = |(key, value): &(Leaf, Arc<Tree>)| is_unknown(value) || key.text.starts_with(char::is_uppercase);
        let is_unusual = is_unknown(kustomization)
            || kustomization.entries().iter().any(is_odd)
            || ["nameprefix", "namesuffix", "openapi"].iter().any(|key| kustomization.has(key));

        for entry in ["resources", "bases"].into_iter().flat_map(|list| kustomization.items_of(list)) {
            self.add_resource(entry, folder, depth, lookup);
        }
        self.generate(kustomization);
        for entry in kustomization.items_of("components") {
            self.add_component(entry, folder, depth, lookup);
        }
        if is_unusual {
            self.lose_track();
        }
        for entry in kustomization.items_of("patchesStrategicMerge") {
            match entry.leaf() {
                Some(leaf) => self.patch(leaf, is_inline(&leaf.text), None, true, folder, lookup),
                None => self.lose_track(),
            }
        }
        kustomization.items_of("patches").iter().for_each(|entry| self.patch_entry(entry, folder, lookup));
        self.rename(kustomization);
        self.objects.iter_mut().for_each(|object| decorate(object, kustomization));
        kustomization.items_of("patchesJson6902").iter().for_each(|entry| self.patch_entry(entry, folder, lookup));
        if kustomization.has("replicas") {
            self.objects.iter_mut().for_each(|object| object.may_gain(&["replicas"]));
        }
        if kustomization.has("transformers") {
            self.lose_track();
        }
        kustomization.items_of("replacements").iter().for_each(|replacement| self.replace(replacement));
    }

    fn add(&mut self, object: Object) {
        for name in &object.names {
            self.by_name.entry(name.clone()).or_default().push(self.objects.len());
        }
        self.unnamed.extend(has_placeholder(object.name()).then_some(self.objects.len()));
        self.objects.push(object);
    }

    fn add_resource(&mut self, entry: &Tree, folder: &Path, depth: usize, lookup: &Lookup<'_>) {
        let Some(entry) = entry.leaf() else { return self.is_open = true };
        let path = joined(folder, &entry.text);
        if is_remote(&entry.text) && !lookup.exists(&path) {
            self.is_open = true;
        } else if let Some(documents) = &*lookup.get(&Documents(path.clone())) {
            for document in documents {
                let is_list = document.text_of("kind").is_some_and(|kind| kind.ends_with("List"));
                match Object::of(document).filter(|_| !is_list) {
                    Some(object) => self.add(Object { is_rewritten: entry.text.ends_with(".json"), ..object }),
                    None => self.is_open = true,
                }
            }
        } else if depth + 1 == MAX_DEPTH {
            self.give_up(entry);
        } else {
            let base = lookup.get(&BuildOf { folder: path, depth: depth + 1 });
            if base.outcome.unfollowed.is_some() || self.objects.len() + base.objects.len() > MAX_OBJECTS {
                return self.give_up(entry);
            }
            self.is_open |= base.is_open;
            base.objects.iter().for_each(|object| self.add(object.clone()));
        }
    }

    fn add_component(&mut self, entry: &Tree, folder: &Path, depth: usize, lookup: &Lookup<'_>) {
        let Some(entry) = entry.leaf() else { return self.lose_track() };
        let folder = joined(folder, &entry.text);
        let Some(component) = kustomization_in(&folder, lookup) else { return self.lose_track() };
        self.components += 1;
        let mut is_followed = depth + 1 < MAX_DEPTH && self.components <= MAX_COMPONENTS;
        is_followed &= !self.components_under_way.contains(&folder);
        if is_followed {
            // What comes of the component's own entries is not about this kustomization's text.
            let own = std::mem::take(&mut self.outcome);
            self.components_under_way.push(folder.clone());
            self.run(&component, &folder, depth + 1, lookup);
            self.components_under_way.pop();
            let outcome = std::mem::replace(&mut self.outcome, own);
            is_followed = outcome.unfollowed.is_none();
            self.component_outcomes.push((folder, outcome));
        }
        if !is_followed {
            self.give_up(entry);
            self.lose_track();
        }
    }

    fn give_up(&mut self, entry: &Leaf) {
        self.is_open = true;
        self.outcome.unfollowed.get_or_insert(entry.span.clone());
    }

    /// Something has run that may have changed any object in any way.
    fn lose_track(&mut self) {
        self.is_open = true;
        self.objects.iter_mut().for_each(Object::forget_content);
    }

    fn generate(&mut self, kustomization: &Tree) {
        self.is_open |= PLUGINS.iter().any(|key| kustomization.has(key));
        for (list, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            for generator in kustomization.items_of(list) {
                let Some(name) = generator.text_of("name") else {
                    self.is_open = true;
                    continue;
                };
                let namesakes = self.namesakes(name, kind);
                namesakes.iter().for_each(|index| self.objects[*index].forget_content());
                if namesakes.is_empty() {
                    self.add(Object::new("v1", kind, name, Arc::new(Tree::Unknown)));
                }
            }
        }
    }

    fn namesakes(&self, name: &str, kind: &str) -> Vec<usize> {
        let named = self.by_name.get(name).into_iter().flatten().copied();
        named.filter(|index| self.objects[*index].kind == kind).collect()
    }

    fn rename(&mut self, kustomization: &Tree) {
        let [prefix, suffix] = ["namePrefix", "nameSuffix"].map(|key| kustomization.text_of(key).unwrap_or_default());
        let namespace = kustomization.text_of("namespace");
        for (index, object) in self.objects.iter_mut().enumerate() {
            object.namespaces.extend(namespace.map(String::from));
            let names = match object.kind.as_str() {
                "Namespace" => Vec::from_iter(namespace.map(String::from)),
                "CustomResourceDefinition" | "APIService" => Vec::new(),
                _ => vec![format!("{prefix}{}", object.name()), format!("{prefix}{}{suffix}", object.name())],
            };
            for name in names {
                if !object.names.contains(&name) {
                    self.by_name.entry(name.clone()).or_default().push(index);
                    object.names.push(name);
                }
            }
        }
    }

    /// A replacement may write any field of the objects that it selects, their names included.
    fn replace(&mut self, replacement: &Tree) {
        if !replacement.has("targets") {
            return self.lose_track();
        }
        for target in replacement.items_of("targets") {
            let is_name = |path: &Arc<Tree>| path.leaf().is_none_or(|path| path.text.ends_with("metadata.name"));
            self.is_open |= !target.has("fieldPaths") || target.items_of("fieldPaths").iter().any(is_name);
            for (index, _) in self.selected(target.get("select").unwrap_or(&Tree::Unknown)) {
                self.objects[index].forget_content();
            }
        }
    }

    fn patch_entry(&mut self, entry: &Tree, folder: &Path, lookup: &Lookup<'_>) {
        let target = entry.entries().iter().find(|(key, value)| key.text == "target" && !value.is_null());
        let [inline, path] = ["patch", "path"].map(|key| entry.get(key).and_then(Tree::leaf));
        match inline.or(path) {
            Some(leaf) => self.patch(leaf, inline.is_some(), target, target.is_some(), folder, lookup),
            None => self.lose_track(),
        }
        // Its options let a patch change a name or a kind.
        if entry.has("options") {
            self.lose_track();
        }
    }

    /// `written` holds the patch if it `is_inline`, and its path otherwise.
    fn patch(
        &mut self,
        written: &Leaf,
        is_inline: bool,
        target: Option<&(Leaf, Arc<Tree>)>,
        has_text_labels: bool,
        folder: &Path,
        lookup: &Lookup<'_>,
    ) {
        lookup.stop_if_cancelled();
        let (origin, documents) = if is_inline {
            self.outcome.inline_patches.push(written.span.clone());
            (Origin::Inline(self.outcome.inline_patches.len() - 1), Some(Tree::documents(&parse_once(&written.text))))
        } else {
            let path = joined(folder, &written.text);
            (Origin::File(path.clone()), Option::clone(&lookup.get(&Documents(path))))
        };
        let Some(documents) = documents else { return self.lose_track() };
        for (document, patch) in documents.iter().enumerate() {
            let matches = match (target, Object::of(patch)) {
                (Some((_, target)), _) => self.selected(target),
                (None, Some(patch)) => self.named_by(&patch),
                (None, None) => {
                    self.lose_track();
                    Vec::new()
                }
            };
            // A kustomization without any object is waiting for a script to add some.
            let is_idle = matches.is_empty() && !self.is_open && !self.objects.is_empty();
            // An annotation is a switch, which no object need have turned on yet.
            let reported = target.filter(|(_, target)| is_idle && document == 0 && !target.has("annotationSelector"));
            self.outcome.idle_targets.extend(reported.map(|(key, _)| key.span.clone()));

            let certain = matches.iter().filter(|(_, fit)| *fit == Match::Yes);
            let mut targets: Vec<Object> = certain.map(|(index, _)| self.objects[*index].clone()).collect();
            if targets.is_empty() && !is_idle {
                targets.extend(unseen_target(target.map(|(_, target)| &**target), patch));
            }
            let (built, names_nothing) = (self.folder.clone(), is_idle && target.is_none());
            let used = Use { document, patch: patch.clone(), built, targets, has_text_labels, names_nothing };
            self.outcome.uses.entry(origin.clone()).or_default().push(used);
            matches.into_iter().for_each(|(index, fit)| self.apply(patch, index, fit));
        }
    }

    fn apply(&mut self, patch: &Tree, index: usize, fit: Match) {
        let may_rename = |item: &Arc<Tree>| Operation::of(item).is_none_or(|operation| operation.changes_identity());
        self.is_open |= matches!(patch, Tree::Unknown) || patch.items().iter().any(may_rename);
        let object = &mut self.objects[index];
        if fit == Match::Yes { *object = object.patched(patch) } else { object.forget_content() }
    }

    /// The objects that a `target` selects, or may select.
    fn selected(&self, target: &Tree) -> Vec<(usize, Match)> {
        let candidates: Vec<usize> = match selector::literal(target, "name") {
            Some(name) => self.by_name.get(name).into_iter().flatten().chain(&self.unnamed).copied().collect(),
            None => (0..self.objects.len()).collect(),
        };
        let selector = Selector::of(target);
        let matches = candidates.into_iter().map(|index| (index, selector.selects(&self.objects[index])));
        matches.filter(|(_, fit)| *fit != Match::No).collect()
    }

    fn named_by(&self, patch: &Object) -> Vec<(usize, Match)> {
        let namesakes = self.namesakes(patch.name(), &patch.kind);
        if namesakes.is_empty() {
            let may_be_it =
                |it: &Object| it.kind == patch.kind && [it.name(), patch.name()].into_iter().any(has_placeholder);
            return (0..self.objects.len())
                .filter(|at| may_be_it(&self.objects[*at]))
                .map(|at| (at, Match::Maybe))
                .collect();
        }
        let fit = |index: usize| selector::names(patch, &self.objects[index], namesakes.len() > 1);
        namesakes.iter().map(|index| (*index, fit(*index))).filter(|(_, fit)| *fit != Match::No).collect()
    }
}

/// The type of what a patch is for, as far as its `target` and its own head tell.
fn unseen_target(target: Option<&Tree>, patch: &Tree) -> Option<Object> {
    let selected = |field: &str| selector::literal(target?, field);
    let kind = selected("kind").or(patch.text_of("kind"))?;
    let api_version = match (selected("group"), selected("version")) {
        (Some(group), Some(version)) => format!("{group}/{version}"),
        _ if patch.text_of("kind") == Some(kind) => patch.text_of("apiVersion").unwrap_or_default().into(),
        // Its kind may only share its name with a built-in one.
        (Some(group), None) if group.contains('.') && !group.ends_with(".k8s.io") => return None,
        _ => String::new(),
    };
    Some(Object::unseen(&api_version, kind))
}
