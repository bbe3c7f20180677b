//! Hops: each turns what is written into the text that a later tool reads, with a source map that leads back.
//!
//! A hop judges nothing. The engine runs the usual rules on what comes out.

pub mod derived;
pub mod embedded;
pub mod helm;
pub mod kustomize;
pub mod patching;
pub mod rendered;
pub mod template_parts;
pub mod terraform;
pub mod variables;
