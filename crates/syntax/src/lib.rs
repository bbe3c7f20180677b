//! Incremental, error-tolerant YAML syntax trees for yamlens.
//!
//! A line scan cuts the text into segments of twenty lines or so, tree-sitter parses each on its own, and the
//! segments are joined into one tree of [`Node`]s. An edit reparses only the segments that it touches.
//! Parsing never fails: what is broken becomes a [`Fault`], and the rest is still there.
//!
//! This crate is a part of the `yamlens` program and has no stable interface of its own.

mod branch;
mod fault;
mod nodes;
mod parse;
mod placeholder;
mod scalar;
mod scan;
mod tree;

pub use branch::{Alternative, alternative_at, alternatives, definitions};
pub use fault::{Fault, FaultKind, Refusal, Tolerated, Unportable};
pub use nodes::{Kind, Style};
pub use placeholder::has_placeholder;
pub use scan::{is_tolerated_tag, is_unicode_break};
pub use tree::{Child, Node, NodeId, Options, SegmentView, Source};

/// Byte offsets into a text.
pub type Span = std::ops::Range<usize>;

/// The deepest nesting that is parsed. tree-sitter-yaml aborts the process at 254 block levels.
pub const MAX_DEPTH: usize = 128;

/// The largest text that is parsed, in bytes.
pub const MAX_SIZE: usize = 256 << 20;

/// Sequence items from this index on all report this index, so that a new item does not disturb every later one.
pub const MAX_INDEX: usize = 32;

/// The most lines that tree-sitter is given at once. Its scanner counts rows in 16 bits, and counts a CRLF twice.
const MAX_LINES: usize = 16_000;

fn shifted(span: &Span, by: usize) -> Span {
    span.start + by..span.end + by
}
