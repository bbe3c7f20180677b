//! Turns one scanned piece into nodes: through tree-sitter, or from the scan alone where that proves it well-formed.

mod cause;
mod input;
mod lower;
pub(crate) mod parser;
pub(crate) mod repair;
pub(crate) mod sketch;
