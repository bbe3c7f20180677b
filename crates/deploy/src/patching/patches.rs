//! Finds the patches in a file, each with what it is applied to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_consumers::Context;
use yamlens_consumers::flux::{built_folder, is_kustomization};
use yamlens_consumers::kustomize::{self, Listed, MAX_SEARCHED_BYTES, Role, listers};
use yamlens_model::file::{File, parse_once};
use yamlens_model::{Finding, Span};
use yamlens_syntax::{Node, Source};
use yamlens_workspace::Lookup;

use super::build::{Build, BuildOf};
use super::outcome::{Origin, Outcome, Use};
use super::tree::{Tree, is_broken};
use crate::variables::declarations::Kustomization;
use crate::variables::mentions_switch;
use yamlens_model::scalar_text::ScalarText;

/// With how many kustomizations a patch or a component is judged.
const MAX_LISTERS: usize = 32;

/// What one file has to do with Kustomize.
#[derive(Default)]
pub struct Patches {
    /// The file's content, if it is a kustomization on disk.
    pub kustomization: Option<Arc<Tree>>,
    /// The builds that the file itself describes.
    own_builds: Vec<Build>,
    /// The Flux Kustomizations among them, by their index in `own_builds`.
    flux_holders: FxHashMap<usize, Arc<Kustomization>>,
    /// The builds of the kustomizations that list it, as a patch or as a component.
    listing_builds: Vec<Listing>,
    texts: Vec<PatchText>,
}

struct Listing {
    build: Arc<Build>,
    /// The folder of the component that has the patch, if the build's own kustomization does not.
    component: Option<PathBuf>,
}

/// A patch file, or the content of a scalar that holds a patch.
pub struct PatchText {
    origin: Origin,
    /// The index in `own_builds`, for an inline patch.
    build: Option<usize>,
    pub documents: Vec<Arc<Tree>>,
    pub inline: Option<Inline>,
}

pub struct Inline {
    pub source: Source,
    /// The scalar that holds it.
    holder: Span,
    pub content: ScalarText,
}

impl Patches {
    /// `context` is that of the file's first document.
    pub fn of(file: File<'_>, context: &Context) -> Arc<Self> {
        #[derive(Clone, PartialEq, Eq, Hash)]
        struct PatchesInFile;

        file.cached(&PatchesInFile, |file| {
            let mut patches = Self::default();
            match (kustomize::role(file, context), file.path) {
                (Role::Kustomization, _) => patches.read_kustomization(file),
                (Role::Patch, Some(path)) => patches.read_patch(path, file),
                (Role::Manifest, _) => patches.read_flux_objects(file),
                (Role::Patch | Role::Other, _) => {}
            }
            patches
        })
    }

    /// What has come of the entries that are written in this file.
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.own_builds.iter().map(|build| &build.outcome)
    }

    /// The keys of a component's `target`s that name an object which none of its listers has. A target without a name
    /// is an offer to whichever objects there are.
    pub fn targets_idle_in_all_listers(&self) -> Vec<Span> {
        let entries = self.kustomization.iter().flat_map(|component| component.items_of("patches"));
        let targets =
            entries.flat_map(|entry| entry.entries()).filter(|(key, it)| key.text == "target" && it.has("name"));
        let outcomes: Vec<&Outcome> = self.listing_builds.iter().flat_map(Listing::outcomes).collect();
        let are_all_seen = !outcomes.is_empty() && self.listing_builds.len() < MAX_LISTERS;
        let is_idle = |span: &Span| are_all_seen && outcomes.iter().all(|outcome| outcome.idle_targets.contains(span));
        targets.map(|(key, _)| key.span.clone()).filter(is_idle).collect()
    }

    /// The Flux Kustomization whose `patches` hold a text.
    pub fn flux_holder(&self, text: &PatchText) -> Option<&Arc<Kustomization>> {
        self.flux_holders.get(&text.build?)
    }

    pub fn texts(&self) -> &[PatchText] {
        &self.texts
    }

    /// The patch in the scalar at an offset.
    pub fn inline_at(&self, offset: usize) -> Option<&Inline> {
        self.texts.iter().filter_map(|text| text.inline.as_ref()).find(|inline| inline.holder.contains(&offset))
    }

    /// The scalar at an offset of the file, or the one there in the patch that it holds.
    pub fn scalar_at<'a>(&'a self, offset: usize, file: File<'a>) -> Option<Node<'a>> {
        match self.inline_at(offset) {
            Some(inline) => inline.source.leaf_at(inline.content.map.to_excerpt(offset - inline.holder.start)?),
            None => file.source.leaf_at(offset),
        }
    }

    /// Each use of a text, with the document that is used. A component on its own counts only if nothing lists it.
    pub fn uses<'a>(&'a self, text: &'a PatchText) -> Vec<(&'a Tree, &'a Use)> {
        let of_listers = self.listing_builds.iter().flat_map(Listing::outcomes);
        let mut uses: Vec<&Use> = of_listers.filter_map(|outcome| outcome.uses.get(&text.origin)).flatten().collect();
        if let Some(own) = text.build.filter(|_| uses.is_empty()) {
            uses.extend(self.own_builds[own].outcome.uses.get(&text.origin).into_iter().flatten());
        }
        uses.into_iter().filter_map(|used| Some((&**text.documents.get(used.document)?, used))).collect()
    }

    /// Whether none of the objects that the file's own Kustomize patches meet may be kept from Flux's substitution.
    pub fn leave_substitution_on(&self) -> bool {
        let own = self.texts.iter().filter(|text| text.inline.is_none() || self.kustomization.is_some());
        !own.flat_map(|text| self.uses(text)).flat_map(|(_, used)| &used.targets).any(|it| mentions_switch(&it.tree))
    }

    fn read_patch(&mut self, path: &Path, file: File<'_>) {
        let all = listers(path, file.lookup).into_iter().filter(|(_, listed)| *listed == Listed::Patch);
        for (folder, _) in all.take(MAX_LISTERS) {
            let count = self.listing_builds.len();
            self.add_listers_of_component(&folder, file.lookup);
            if self.listing_builds.len() == count {
                self.listing_builds
                    .push(Listing { build: file.lookup.get(&BuildOf { folder, depth: 0 }), component: None });
            }
        }
        let documents = Tree::documents(file.source);
        self.texts.push(PatchText { origin: Origin::File(path.into()), build: None, documents, inline: None });
    }

    fn add_listers_of_component(&mut self, component: &Path, lookup: &Lookup<'_>) {
        let all = listers(component, lookup).into_iter().filter(|(_, listed)| *listed == Listed::Component);
        for (folder, _) in all.take(MAX_LISTERS.saturating_sub(self.listing_builds.len())) {
            let build = lookup.get(&BuildOf { folder, depth: 0 });
            self.listing_builds.push(Listing { build, component: Some(component.into()) });
        }
    }

    fn read_kustomization(&mut self, file: File<'_>) {
        let Some(kustomization) = Tree::documents(file.source).into_iter().next() else { return };
        let Some(folder) = file.folder() else {
            return self.add_build(Build::of_patches(&kustomization, None, file.lookup), file);
        };
        self.add_build(Build::of(&kustomization, folder, 0, file.lookup), file);
        if kustomization.text_of("kind") == Some("Component")
            && (kustomization.has("patches") || !self.texts.is_empty())
        {
            self.add_listers_of_component(folder, file.lookup);
        }
        self.kustomization = Some(kustomization);
    }

    fn read_flux_objects(&mut self, file: File<'_>) {
        if file.source.rope().len_bytes() > MAX_SEARCHED_BYTES {
            return;
        }
        for object in file.source.roots() {
            for holder in flux_patch_holders(object).into_iter().filter(|_| !is_broken(file.source)) {
                let written_in = file.folder().filter(|_| is_kustomization(object));
                let folder = written_in.and_then(|written_in| built_folder(holder, written_in, file.lookup));
                if let Some((path, folder)) = file.path.zip(folder.clone()) {
                    let kustomization = Kustomization::new(Arc::new(Tree::of(object)), path, folder);
                    self.flux_holders.insert(self.own_builds.len(), Arc::new(kustomization));
                }
                self.add_build(Build::of_patches(&Tree::of(holder), folder.as_deref(), file.lookup), file);
            }
        }
    }

    fn add_build(&mut self, build: Build, file: File<'_>) {
        for (number, span) in build.outcome.inline_patches.iter().enumerate() {
            let Some(holder) = file.source.leaf_at(span.start) else { continue };
            let content = ScalarText::of(holder);
            let inline = Inline { source: parse_once(&content.text), holder: holder.span(), content };
            let (documents, build) = (Tree::documents(&inline.source), Some(self.own_builds.len()));
            self.texts.push(PatchText { origin: Origin::Inline(number), build, documents, inline: Some(inline) });
        }
        self.own_builds.push(build);
    }
}

impl Listing {
    fn outcomes(&self) -> Vec<&Outcome> {
        let Some(component) = &self.component else { return vec![&self.build.outcome] };
        let own = self.build.component_outcomes.iter().filter(|(folder, _)| folder == component);
        own.map(|(_, outcome)| outcome).collect()
    }
}

/// The mappings in a Flux Kustomization or a HelmRelease that have `patches`.
fn flux_patch_holders(object: Node<'_>) -> Vec<Node<'_>> {
    let is_flux = object.get_text("apiVersion").is_some_and(|version| version.contains(".toolkit.fluxcd.io/"));
    let Some(spec) = is_flux.then(|| object.get("spec")).flatten() else { return Vec::new() };
    let renderers = spec.get("postRenderers").into_iter().flat_map(Node::children);
    let holders = renderers.filter_map(|renderer| renderer.value.get("kustomize")).chain([spec]);
    holders.filter(|holder| holder.get("patches").is_some()).collect()
}

impl PatchText {
    /// Moves a finding from this text to the file.
    pub fn placed(&self, finding: Finding) -> Finding {
        match &self.inline {
            Some(inline) => inline.content.placed(finding, inline.holder.start),
            None => finding,
        }
    }

    /// The offset in the file of one in this text.
    pub fn to_file(&self, offset: usize) -> usize {
        self.inline.as_ref().map_or(offset, |inline| inline.holder.start + inline.content.map.to_original(offset))
    }
}
