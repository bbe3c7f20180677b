//! What comes of a kustomization's patches.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_model::Span;

use super::object::Object;
use super::tree::Tree;

/// Where a patch is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    File(PathBuf),
    /// Its position in [`Outcome::inline_patches`].
    Inline(usize),
}

/// One use of one document of a patch.
pub struct Use {
    pub document: usize,
    pub patch: Arc<Tree>,
    /// The folder that is being built, if one is at hand.
    pub built: Option<PathBuf>,
    /// The objects that it certainly meets, as they are before it. If none is known, one that has only a type.
    pub targets: Vec<Object>,
    /// Kustomize turns the patch's own labels into text.
    pub has_text_labels: bool,
    /// It has no `target`, and no object has its kind and name.
    pub names_nothing: bool,
}

/// What has come of a kustomization's own entries.
#[derive(Default)]
pub struct Outcome {
    pub(super) uses: FxHashMap<Origin, Vec<Use>>,
    /// The scalars that hold a patch, in the order in which they are applied.
    pub(super) inline_patches: Vec<Span>,
    /// The keys of the `target`s that select no object.
    pub idle_targets: Vec<Span>,
    /// The first entry that leads into a cycle or past a limit.
    pub unfollowed: Option<Span>,
}
