//! The variables with which a Flux Kustomization fills a file in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_consumers::kustomize::MAX_SEARCHED_BYTES;
use yamlens_consumers::workspace::workspace_of;
use yamlens_model::Span;
use yamlens_model::file::{File, parse_once};
use yamlens_syntax::has_placeholder;
use yamlens_workspace::Lookup;

use super::declarations::{ConfigMap, Declarations, Kustomization, Search, entries_of};
use super::reach::{Builder, builder, builders, likely_declarations, mentions_switch};
use crate::patching::selector::{Match, selects_document};
use crate::patching::tree::{Leaf, Tree};

/// The variables with which one Flux Kustomization builds a file.
#[derive(Default)]
pub struct Variables {
    pub kustomization: String,
    pub values: FxHashMap<String, Variable>,
    /// A source that is not at hand may set others.
    pub has_unseen: bool,
    /// See [`Builder::is_patched`].
    pub is_patched: bool,
}

pub struct Variable {
    /// `None` if it is encrypted, is itself filled in, or may be replaced by a source that is not at hand.
    pub text: Option<String>,
    /// The ConfigMap that has it, unless it stands in `substitute`.
    pub config_map: Option<String>,
    pub file: PathBuf,
    /// `None` if it is written inside a patch.
    pub span: Option<Span>,
}

/// One entry for each Flux Kustomization that takes the file in and fills in variables.
pub fn variables_for(file: File<'_>) -> Arc<Vec<Variables>> {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct VariablesOfFile;

    file.cached(&VariablesOfFile, |file| {
        let is_searched = file.folder().is_some() && file.source.rope().len_bytes() <= MAX_SEARCHED_BYTES;
        let all = file.path.filter(|_| is_searched).map(|path| builders(path, file.lookup)).unwrap_or_default();
        all.iter().filter(|it| it.may_substitute).filter_map(|it| Variables::of(it, file.lookup)).collect()
    })
}

/// The variables with which a Flux Kustomization in `file` fills in what its own patches add. `None` also if the one
/// that builds the file gets to them first.
pub fn variables_for_own_patches(kustomization: &Arc<Kustomization>, file: File<'_>) -> Option<Variables> {
    let spec = kustomization.spec();
    let is_patched = spec.items_of("patches").len() > 1;
    let builder = Builder { kustomization: kustomization.clone(), is_patched, may_substitute: !mentions_switch(spec) };
    (builder.may_substitute && variables_for(file).is_empty()).then(|| Variables::of(&builder, file.lookup))?
}

/// Whether something in the workspace may give a Kustomization variables that are not seen in it or in its parent.
pub fn may_have_hidden_variables(file: File<'_>) -> bool {
    let workspace = file.folder().and_then(|folder| workspace_of(folder, file.lookup));
    workspace.is_none_or(|workspace| {
        let all = file.lookup.get(&Search::Everywhere(workspace));
        // Only the patches of a parent in a likely place are followed.
        let has_patches = |it: &Arc<Kustomization>| {
            let patches = it.spec().items_of("patches").iter().filter_map(|entry| entry.text_of("patch"));
            patches.into_iter().any(|patch| patch.contains("postBuild"))
        };
        all.has_hidden_variables || all.kustomizations.iter().any(has_patches)
    })
}

impl Variables {
    /// `None` if it fills in nothing: Flux leaves `${NAME}` alone unless there is a variable.
    fn of(builder: &Builder, lookup: &Lookup<'_>) -> Option<Self> {
        let kustomization = &builder.kustomization;
        let near = likely_declarations(kustomization.file.parent()?, lookup);
        let own = kustomization.spec().get("postBuild").unwrap_or(&Tree::Mapping(Vec::new())).clone();
        let inherited = inherited(kustomization, &near, lookup);
        let layers = [(&own, &kustomization.file)].into_iter().chain(inherited.iter().map(|(it, file)| (it, file)));

        let mut variables =
            Self { kustomization: kustomization.name.clone(), is_patched: builder.is_patched, ..Self::default() };
        // A patch replaces a list, and a later source wins.
        let sources = layers.clone().filter_map(|(layer, _)| layer.get("substituteFrom")).next_back();
        for source in sources.map_or(&[][..], Tree::items) {
            match config_map(source, kustomization, &near, lookup) {
                Some((found, is_alone)) => {
                    variables.set(&found.data, Some(&found.name), &found.file, true);
                    variables.has_unseen |= !is_alone;
                }
                None => variables.lose_track(),
            }
        }
        for (index, (layer, file)) in layers.enumerate() {
            match layer.get("substitute") {
                Some(Tree::Unknown) => variables.lose_track(),
                _ if matches!(layer, Tree::Unknown) => variables.lose_track(),
                values => variables.set(&entries_of(values), None, file, index == 0),
            }
        }
        (variables.has_unseen || !variables.values.is_empty()).then_some(variables)
    }

    fn set(&mut self, values: &[(String, Option<Leaf>)], config_map: Option<&str>, file: &Path, has_spans: bool) {
        for (name, leaf) in values {
            let is_plain = |leaf: &&Leaf| !leaf.text.starts_with("ENC[") && !has_placeholder(&leaf.text);
            let variable = Variable {
                // Flux takes the line breaks out of a value.
                text: leaf.as_ref().filter(is_plain).map(|leaf| leaf.text.replace('\n', "")),
                config_map: config_map.map(String::from),
                file: file.into(),
                span: leaf.as_ref().filter(|_| has_spans).map(|leaf| leaf.span.clone()),
            };
            self.values.insert(name.clone(), variable);
        }
    }

    fn lose_track(&mut self) {
        self.values.values_mut().for_each(|variable| variable.text = None);
        self.has_unseen = true;
    }
}

/// Each `postBuild` that the Kustomization's parent patches into it, with the parent's file.
fn inherited(child: &Kustomization, near: &[Arc<Declarations>], lookup: &Lookup<'_>) -> Vec<(Tree, PathBuf)> {
    let mut layers = Vec::new();
    for parent in near.iter().flat_map(|declared| &declared.kustomizations) {
        for entry in parent.spec().items_of("patches") {
            let Some(patch) = entry.text_of("patch").filter(|patch| patch.contains("postBuild")) else { continue };
            let is_selected = entry.get("target").is_some_and(|it| selects_document(it, &child.object) == Match::Yes);
            if is_selected && builder(parent, &child.file, lookup).is_some() {
                let documents = Tree::documents(&parse_once(patch));
                let post_build = documents.first().and_then(|patch| patch.get("spec")?.get("postBuild"));
                layers.extend(post_build.map(|post_build| (post_build.clone(), parent.file.clone())));
            }
        }
    }
    layers
}

/// The ConfigMap that an entry of `substituteFrom` names, and whether it is the only one of that name.
fn config_map(
    source: &Tree,
    kustomization: &Kustomization,
    near: &[Arc<Declarations>],
    lookup: &Lookup<'_>,
) -> Option<(Arc<ConfigMap>, bool)> {
    let name = source.text_of("name").filter(|_| source.text_of("kind") == Some("ConfigMap"))?;
    let folder = kustomization.file.parent()?;
    let namesakes = |declared: &[Arc<Declarations>]| {
        let mut all: Vec<_> = declared.iter().flat_map(|it| &it.config_maps).filter(|it| it.name == name).collect();
        all.sort_by_key(|found| Arc::as_ptr(found));
        all.dedup_by_key(|found| Arc::as_ptr(found));
        all.into_iter().cloned().collect::<Vec<_>>()
    };
    let mut found = namesakes(near);
    if found.is_empty() {
        found = namesakes(&[lookup.get(&Search::Everywhere(workspace_of(folder, lookup)?))]);
    }
    let is_alone = found.len() == 1;
    // Each cluster may have its own.
    found.retain(|it| is_alone || it.file.starts_with(folder));
    found.pop().filter(|_| found.is_empty()).map(|only| (only, is_alone))
}
