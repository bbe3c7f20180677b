//! Type inference, rules, fixes and hovers for yamlens.
//!
//! A [`Document`] holds one text. Each of its YAML documents is recognised as written for some consumer, each scalar
//! is read as that consumer reads it and compared with what its field takes, and rules report the differences.
//! The crate does no I/O of its own: other files come through a [`Project`].
//!
//! This crate is the way in for the program. The work is done in `ide`, `check`, `deploy`, `consumers` and `model`.

mod document;

pub use document::{Baselined, DeploymentFacts, Document, Mode};
pub use yamlens_check::Proof;
pub use yamlens_check::secrets::{Redaction, Secrets};
pub use yamlens_check::{RULES, Rule, Trait};
pub use yamlens_consumers::{FetchedSchema, consumer_names, custom_resources};
pub use yamlens_deploy::graph::Deployment;
pub use yamlens_ide::formatting::NotFormatted;
pub use yamlens_ide::preview;
pub use yamlens_ide::ranges::{Fold, FoldKind};
pub use yamlens_ide::{Completion, CompletionKind, Completions, Definitions, Location, WorkspaceFiles};
pub use yamlens_ide::{FileEdits, TemplateFix, edits_for_moves};
pub use yamlens_ide::{
    Hover, InlayHint, InlayLevel, MissingDefinition, NamedSchema, Reading, SchemaState, Status, Typing, readings,
};
pub use yamlens_ide::{Symbol, SymbolKind, objects_in};
pub use yamlens_model::baseline::{Baseline, BaselineError};
pub use yamlens_model::credentials::without_url_credentials;
pub use yamlens_model::endings::{is_cloud_init_file, is_terraform_code, is_yaml_file};
pub use yamlens_model::finding::{Edit, Finding, Fix, FixKind, Related, RelatedKind, Severity};
pub use yamlens_model::fingerprint::Fingerprint;
pub use yamlens_model::fixes::FixPolicy;
pub use yamlens_model::quoting::can_stand_bare;
pub use yamlens_model::settings::{Overrides, Settings, unknown_name};
pub use yamlens_model::wording::{listed, printable};
pub use yamlens_schema::{CustomResources, Field, KubernetesRelease};
pub use yamlens_syntax::{MAX_SIZE, Refusal, Span};
pub use yamlens_workspace::{
    Basis, DEFINITIONS, FETCHED_CHARTS, Files, GIT_CRYPT_MARK, Project, RemoteChart, Snapshot,
};
