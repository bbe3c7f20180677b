//! The reasons for which Flux gives up on a Kustomization, apart from Kustomize's own.

use std::sync::Arc;

use yamlens_model::value::{FileRange, Substitution};
use yamlens_workspace::FileId;

/// `by` is the name of the Kustomization.
#[derive(Clone, Debug, PartialEq)]
pub enum FluxFailure {
    MissingPath {
        written: String,
        path: FileId,
    },
    /// The source's ignore patterns leave out the kustomization in its `path`.
    IgnoredPath,
    /// A file in a folder without a kustomization holds something other than objects.
    NotAnObject,
    VariableName {
        name: Arc<str>,
    },
    /// A `${` that Flux cannot parse.
    BadReference {
        by: Arc<str>,
        written: Arc<str>,
        is_sure: bool,
    },
    NotYaml(Arc<Substitution>),
}

/// A `${NAME}` that Flux replaces though it has no such variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Unset {
    /// The scalar that holds it.
    pub at: FileRange,
    pub by: Arc<str>,
    pub written: Arc<str>,
    /// How many references in the scalar are written alike and come before it.
    pub occurrence: usize,
    /// It is in a comment of an embedded file, or in the description of a custom resource's field.
    pub is_in_prose: bool,
}
