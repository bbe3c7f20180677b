//! What fields accept: built-in tables, a catalogue of custom resources, custom resource definitions and JSON Schema.
//!
//! Every source gives a [`Field`] for the top of a document, from which a path is followed one step at a time.
//! Types are the declared ones. What a consumer makes of a null, or coerces, is for the caller to know.
//!
//! Every refusal is certain. Where a schema has alternatives, a key is forbidden or required, and a value breaks a
//! constraint, only if that is so in each alternative.

mod accepts;
mod builtin;
pub mod catalogue;
mod cel;
mod compile;
mod constraints;
mod custom_resources;
mod descriptions;
mod field_releases;
mod kinds;
mod model;
mod source;
mod version_name;

pub use accepts::{Accepts, Format};
pub use builtin::{
    cloudformation, cloudformation_types, compose, documented_kind, github_action, github_workflow, kubernetes,
    kubernetes_kind, kubernetes_object, kustomization, sam_globals, tool_file,
};
pub use cel::{CelFailure, Content, Data, Evaluation};
pub use compile::json_schema;
pub use constraints::{Bound, CelRule, Constraints, Count, Pattern, Scalar, Verdict, Violation};
pub use custom_resources::{ANY_VERSION, CustomResources};
pub use descriptions::DescribedType;
pub use field_releases::{ChangedField, ChangedType};
pub use kinds::{BuiltInKind, KubernetesRelease};
pub use model::{Child, Field, KeySet, Property};
pub use source::{KindFacts, Source};
pub use version_name::{VersionName, VersionPriority};
