//! What an editor shows and offers beside findings. It is made from the same facts, so the two cannot disagree.

mod chart;
pub mod completion;
mod fields;
mod flink;
mod folded;
mod helm;
pub mod hover;
pub mod ignore;
pub mod inlay;
mod markdown;
pub mod navigation;
mod readings;
mod routes;
pub mod status;
pub mod symbols;
mod terraform;
pub mod typing;

pub use completion::{Completion, CompletionKind, Completions};
pub use hover::Hover;
pub use inlay::{InlayHint, InlayLevel};
pub use navigation::{Definitions, Location, WorkspaceFiles};
pub use readings::{Reading, readings};
pub use status::Status;
pub use symbols::{Symbol, SymbolKind, objects_in};
pub use typing::{NamedSchema, SchemaState, Typing};
