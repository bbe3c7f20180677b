//! Builds a kustomization as Kustomize 5.8 does, and keeps the origin of every value.
//!
//! - [`build_folder`] is `kustomize build`. Its result is cached.
//! - [`build`] builds a kustomization that Flux or Argo CD has put together in memory.
//! - [`transform`] runs a kustomization over objects from elsewhere, as a Helm post-renderer does.
//! - [`documents`], [`file_in`] and [`listed`] tell what files hold and name, without building anything.
//!
//! Load restrictions are off, as in Flux. `builder.rs` has the order of the steps, and each step has its own file.

mod build_metadata;
mod builder;
mod charts;
mod configuration;
mod decoration;
mod default_specs;
mod documents;
mod failures;
mod field_path;
mod field_spec;
mod fields;
mod generators;
mod hash;
mod identity;
mod listing;
mod names;
mod nesting;
mod output;
mod patches;
mod plugins;
mod references;
mod replacements;
mod resources;
mod selector;
mod validation;
mod variables;

use std::sync::Arc;

use yamlens_model::value::Value;
use yamlens_workspace::{FileId, Lookup, Query};

use crate::rendered::Rendered;
use builder::{Builder, State};
pub(crate) use charts::releases_in;
pub use documents::{Documents, documents};
pub use listing::{Listed, Role, file_in, is_remote, listed, patches_at};
pub use nesting::{MAX_DEPTH, MAX_ENTRIES};
use resources::Resource;

/// What the kustomization in a folder builds. A folder without one gives nothing.
pub fn build_folder(folder: FileId, lookup: &Lookup<'_>) -> Arc<Rendered> {
    lookup.get(&BuildFolder(folder))
}

/// Builds a kustomization as if it were in `folder`. Its entries may be absolute paths.
pub fn build(kustomization: &Arc<Value>, folder: FileId, lookup: &Lookup<'_>) -> Rendered {
    transform(&Rendered::default(), kustomization, folder, lookup)
}

/// Like [`build`], with `input` as the first resources. If `input` has a gap, a patch that finds no object gives a
/// fragment and no failure.
pub fn transform(input: &Rendered, kustomization: &Arc<Value>, folder: FileId, lookup: &Lookup<'_>) -> Rendered {
    let is_open = !input.gaps.is_empty() || !input.failures.is_empty();
    let mut state = State { is_open, notes: Rendered { objects: Vec::new(), ..input.clone() }, ..State::default() };
    for object in &input.objects {
        state.is_open |= object.doubt.is_some();
        state.resources.push(Resource { doubt: object.doubt, ..Resource::new(object.value.clone()) });
    }
    let mut builder = Builder::new(state, folder, lookup);
    builder.run(kustomization);
    builder.finish(Some(kustomization))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct BuildFolder(FileId);

impl Query for BuildFolder {
    type Value = Rendered;

    fn compute(&self, lookup: &Lookup<'_>) -> Rendered {
        let state = State::clone(&builder::base(self.0, lookup));
        Builder::new(state, self.0, lookup).finish(listing::kustomization_in(self.0, lookup).as_ref())
    }
}
