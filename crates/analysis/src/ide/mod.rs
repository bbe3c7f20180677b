//! What an editor shows and offers beside findings. It is made from the same facts, so the two cannot disagree.

mod flink;
mod folded;
mod helm;
pub(crate) mod hover;
pub(crate) mod ignore;
pub(crate) mod inlay;
mod outcomes;
pub(crate) mod status;
mod terraform;
pub(crate) mod typing;

pub use hover::Hover;
pub use inlay::{InlayHint, InlayLevel};
pub use outcomes::{Outcome, outcomes};
pub use status::Status;
pub use typing::{NamedSchema, SchemaState, Typing};
