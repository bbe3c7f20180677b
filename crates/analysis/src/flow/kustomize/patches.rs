//! Finds the patches in a file, each with what it is applied to.

use std::sync::Arc;

use yamlens_syntax::{Kind, Node, Source, Style};

use super::build::{Build, BuildOf, Origin, Outcome, Use};
use super::tree::{Tree, is_broken};
use crate::consumers::Context;
use crate::consumers::kustomize::{self, Role};
use crate::flow::embedded::without_margin;
use crate::model::file::{File, parse_once};
use crate::model::source_map::SourceMap;
use crate::{Finding, Span};

/// Flux's objects are looked for after each edit, so only in a file of at most this many bytes.
pub(crate) const MOST_SEARCHED_BYTES: usize = 256 * 1024;

/// What one file has to do with Kustomize.
#[derive(Default)]
pub(crate) struct Patches {
    /// The file's content, if it is a kustomization on disk.
    pub kustomization: Option<Arc<Tree>>,
    /// The builds that the file itself describes.
    own_builds: Vec<Build>,
    /// The build that lists the file as a patch.
    listing_build: Option<Arc<Build>>,
    texts: Vec<PatchText>,
}

/// A patch file, or the content of a scalar that holds a patch.
pub(crate) struct PatchText {
    origin: Origin,
    /// The index in `own_builds`, for an inline patch.
    build: Option<usize>,
    pub documents: Vec<Arc<Tree>>,
    pub inline: Option<Inline>,
}

pub(crate) struct Inline {
    pub source: Source,
    holder: Span,
    /// Only a literal block has one. Its origins count from the start of the block.
    map: Option<SourceMap<usize>>,
}

impl Patches {
    /// `context` is that of the file's first document.
    pub(crate) fn of(file: File<'_>, context: &Context) -> Arc<Self> {
        #[derive(Clone, PartialEq, Eq, Hash)]
        struct PatchesInFile;

        file.cached(&PatchesInFile, |file| {
            let mut patches = Self::default();
            match kustomize::role(file, context) {
                Role::Kustomization => patches.read_kustomization(file),
                Role::Patch { listed_in } => {
                    patches.listing_build = Some(file.lookup.get(&BuildOf { folder: listed_in.into(), depth: 0 }));
                    let origin = Origin::File(file.path.map(Into::into).unwrap_or_default());
                    let documents = Tree::documents(file.source);
                    patches.texts.push(PatchText { origin, build: None, documents, inline: None });
                }
                Role::Manifest => patches.read_flux_objects(file),
                Role::Other => {}
            }
            patches
        })
    }

    /// What has come of the entries that are written in this file.
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.own_builds.iter().map(|build| &build.outcome)
    }

    pub(crate) fn texts(&self) -> &[PatchText] {
        &self.texts
    }

    /// Each use of a text, with the document that is used.
    pub(crate) fn uses<'a>(&'a self, text: &'a PatchText) -> impl Iterator<Item = (&'a Tree, &'a Use)> {
        let build = text.build.map(|index| &self.own_builds[index]).or(self.listing_build.as_deref());
        let uses = build.and_then(|build| build.outcome.uses.get(&text.origin)).into_iter().flatten();
        uses.filter_map(|used| Some((&**text.documents.get(used.document)?, used)))
    }

    fn read_kustomization(&mut self, file: File<'_>) {
        let Some(kustomization) = Tree::documents(file.source).into_iter().next() else { return };
        match file.folder() {
            Some(folder) => {
                self.add_build(Build::of(&kustomization, folder, 0, file.lookup), file);
                self.kustomization = Some(kustomization);
            }
            None => self.add_build(Build::of_patches(&kustomization, file.lookup), file),
        }
    }

    fn read_flux_objects(&mut self, file: File<'_>) {
        if file.source.rope().len_bytes() > MOST_SEARCHED_BYTES {
            return;
        }
        let holders: Vec<Node<'_>> = file.source.roots().flat_map(flux_patch_holders).collect();
        if !holders.is_empty() && !is_broken(file.source) {
            holders.into_iter().for_each(|it| self.add_build(Build::of_patches(&Tree::of(it), file.lookup), file));
        }
    }

    fn add_build(&mut self, build: Build, file: File<'_>) {
        for origin in build.outcome.uses.keys() {
            let Origin::Inline(span) = origin else { continue };
            let Some(holder) = file.source.leaf_at(span.start) else { continue };
            let inline = Inline::of(holder);
            let (documents, build) = (Tree::documents(&inline.source), Some(self.own_builds.len()));
            self.texts.push(PatchText { origin: origin.clone(), build, documents, inline: Some(inline) });
        }
        self.own_builds.push(build);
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

impl Inline {
    fn of(holder: Node<'_>) -> Self {
        let is_literal = holder.kind() == Kind::Scalar(Style::Literal);
        match is_literal.then(|| without_margin(holder)).flatten() {
            Some(excerpt) => Self { source: parse_once(&excerpt.text), holder: holder.span(), map: Some(excerpt.map) },
            None => Self { source: parse_once(&holder.text()), holder: holder.span(), map: None },
        }
    }
}

impl PatchText {
    /// Moves a finding from this text to the file. In a quoted or folded scalar, it marks the whole scalar.
    pub(crate) fn placed(&self, finding: Finding) -> Finding {
        match &self.inline {
            None => finding,
            Some(Inline { holder, map: Some(map), .. }) => finding.moved(|at| holder.start + map.to_original(at)),
            Some(Inline { holder, .. }) => {
                Finding::new(finding.rule, finding.severity, holder.clone(), finding.message)
            }
        }
    }
}
