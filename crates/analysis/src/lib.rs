//! Type inference, rules, fixes and hovers for yamlens.
//!
//! A [`Document`] holds one text. Each of its YAML documents is recognised as written for some consumer, each scalar
//! is read as that consumer reads it and compared with what its field takes, and rules report the differences.
//! The crate does no I/O of its own: other files come through a [`Project`].
//!
//! The modules are layers. Each uses only those after it: `document`, `ide`, `proof`, `engine`, `rules`, `flow`,
//! `consumers`, `model`.

mod consumers;
mod document;
mod engine;
mod flow;
mod ide;
mod model;
mod proof;
mod rules;

pub use consumers::{FetchedSchema, consumer_names, custom_resources};
pub use document::{Baselined, Document, Mode};
pub use ide::{Completion, CompletionKind, Completions, Definitions, Location, WorkspaceFiles};
pub use ide::{Hover, InlayHint, InlayLevel, NamedSchema, Outcome, SchemaState, Status, Typing, outcomes};
pub use ide::{Symbol, SymbolKind, objects_in};
pub use model::baseline::{Baseline, BaselineError};
pub use model::endings::{is_terraform_code, is_yaml_file};
pub use model::finding::{Edit, Finding, Fix, FixKind, Related, Severity};
pub use model::fingerprint::Fingerprint;
pub use model::fixes::FixPolicy;
pub use model::quoting::can_stand_bare;
pub use model::settings::{ExtraSettings, Overrides, Settings, unknown_name};
pub use model::wording::printable;
pub use proof::Proof;
pub use rules::{RULES, Rule};
pub use yamlens_schema::{CustomResources, Field, KubernetesRelease};
pub use yamlens_syntax::{MAX_SIZE, Refusal, Span};
pub use yamlens_workspace::{Basis, DEFINITIONS, Files, Project, Snapshot};
