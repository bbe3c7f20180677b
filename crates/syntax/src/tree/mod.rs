//! Joins parsed segments into one tree, and keeps it up to date through edits.

mod anchors;
mod difference;
mod join;
mod node;
mod opening;
mod part;
mod rescan;
mod segment;
mod source;

pub use node::{Child, Node, NodeId};
pub use segment::SegmentView;
pub use source::{Options, Source};
