//! What a tool makes of its files: objects, and what is not known about them.
//!
//! Every tool returns a [`Rendered`]. Checks, hovers, `yamlens render` and the proof of fixes all take one.

mod argo_failure;
mod failure;
mod flux_failure;
mod helm_failure;
mod kustomize_failure;
mod release_failure;
mod text;

use std::sync::Arc;

use yamlens_model::value::{FileRange, Reason, Value};
use yamlens_workspace::FileId;

pub use crate::edit::Shape;
pub use argo_failure::ArgoFailure;
pub use failure::{Cause, Failure};
pub use flux_failure::{FluxFailure, Unset};
pub use helm_failure::{HelmFailure, TemplateError};
pub use kustomize_failure::{KustomizeFailure, Malformation, ObjectId, WantedBy};
pub use release_failure::{Installer, ReleaseFailure};
pub use text::{Layout, ObjectText, Part, UNKNOWN_MARK};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rendered {
    /// In the order in which the tool prints them.
    pub objects: Vec<Object>,
    /// What patches would put into objects that are not at hand. Each has a `kind`, and an `apiVersion` if that is
    /// known. They are judged as parts of objects, and never printed.
    pub fragments: Vec<Arc<Value>>,
    /// What could not be worked out. With any of these, there may be further objects.
    pub gaps: Vec<Gap>,
    /// What makes the real tool give up. The rest is worked out as if that step had been left out.
    pub failures: Vec<Failure>,
    /// What each `target` of a patch has selected, each time that it was applied.
    pub selections: Vec<Selection>,
    /// What each entry of `images` has matched, each time that it was applied.
    pub image_entries: Vec<ImageEntry>,
    pub unset_variables: Vec<Unset>,
}

/// An object as it goes to the cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Each scalar has the type that kubectl finds when it reads the tool's output.
    pub value: Arc<Value>,
    /// A step that is not known may have changed it anywhere, so it is not judged as a whole.
    pub doubt: Option<Reason>,
}

/// A part of a deployment that is not known.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// The entry that names it.
    pub at: FileRange,
    /// What it is, as the subject of a sentence: "the resource `https://example.com/base`".
    pub subject: String,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The `target` key.
    pub at: FileRange,
    /// It certainly selects no object here.
    pub is_empty: bool,
    /// It has a `name`. A target without one may be an offer to whichever objects there are.
    pub has_name: bool,
    /// The build has an object of the kind that it asks for.
    pub has_such_kind: bool,
    /// It has an `annotationSelector`. An annotation is a switch, which no object need have turned on yet.
    pub has_annotation_selector: bool,
    /// It is written in a component.
    pub is_in_component: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImageEntry {
    /// The value of its `name`.
    pub at: FileRange,
    pub name: Arc<str>,
    pub new_name: Arc<str>,
    /// If it certainly matches no image here, the names of some that there are.
    pub others: Option<Vec<Arc<str>>>,
}

impl Object {
    pub fn is_for_flux(&self) -> bool {
        self.group().ends_with(".toolkit.fluxcd.io")
    }

    pub fn new(value: Arc<Value>) -> Self {
        Self { value, doubt: None }
    }

    /// The files that its parts come from.
    pub fn files(&self) -> Vec<FileId> {
        let mut files = Vec::new();
        for value in self.value.descendants() {
            if !files.contains(&value.origin.file) {
                files.push(value.origin.file);
            }
        }
        files
    }

    pub fn api_version(&self) -> &str {
        self.value.text_at("apiVersion").unwrap_or_default()
    }

    /// The core group is empty.
    pub fn group(&self) -> &str {
        self.api_version().rsplit_once('/').map_or("", |(group, _)| group)
    }

    pub fn kind(&self) -> &str {
        self.value.text_at("kind").unwrap_or_default()
    }

    pub fn name(&self) -> Option<&str> {
        self.value.text_at("metadata/name")
    }

    pub fn namespace(&self) -> Option<&str> {
        self.value.text_at("metadata/namespace")
    }
}

impl Rendered {
    /// Whether there may be other objects than these, or these may be otherwise. Single unknown values do not count.
    pub fn is_partial(&self) -> bool {
        !self.gaps.is_empty() || !self.failures.is_empty() || self.objects.iter().any(|object| object.doubt.is_some())
    }

    /// Puts the objects that name no namespace into the one that they are installed in.
    pub(crate) fn set_default_namespace(&mut self, namespace: &Arc<Value>) {
        for object in self.objects.iter_mut().filter(|_| namespace.text() != Some("")) {
            let has_own = object.value.at("metadata/namespace").is_some_and(|own| own.text() != Some(""));
            // By custom, a kind whose name begins like this has no namespace.
            let has_none = object.kind().starts_with("Cluster") && object.kind() != "Cluster";
            if !has_own && !has_none && !ObjectId::of(&object.value).is_cluster_scoped() {
                crate::edit::set(&mut object.value, &["metadata", "namespace"], namespace.clone());
            }
        }
    }

    /// Adds all that another step has made.
    pub fn extend(&mut self, other: &Self) {
        self.objects.extend_from_slice(&other.objects);
        self.fragments.extend_from_slice(&other.fragments);
        self.gaps.extend_from_slice(&other.gaps);
        self.failures.extend_from_slice(&other.failures);
        self.unset_variables.extend_from_slice(&other.unset_variables);
        self.image_entries.extend_from_slice(&other.image_entries);
        self.selections.extend_from_slice(&other.selections);
    }
}
