//! What an editor shows and offers beside findings. It is made from the same facts, so the two cannot disagree.

mod annotations;
mod chart;
pub mod completion;
mod edits;
mod fields;
mod flink;
mod folded;
mod helm;
pub mod hover;
pub mod ignore;
pub mod inlay;
mod markdown;
mod names;
pub mod navigation;
mod paths;
mod readings;
pub mod rename;
mod routes;
pub mod status;
pub mod symbols;
pub mod template_fixes;
mod terraform;
pub mod typing;
mod variables;

pub use annotations::{Hover, InlayHint, InlayLevel};
pub use completion::{Completion, CompletionKind, Completions};
pub use edits::FileEdits;
pub use navigation::{Definitions, Location, WorkspaceFiles};
pub use paths::moves::edits_for_moves;
pub use readings::{Reading, readings};
pub use status::Status;
pub use symbols::{Symbol, SymbolKind, objects_in};
pub use template_fixes::TemplateFix;
pub use typing::{MissingDefinition, NamedSchema, SchemaState, Typing};
