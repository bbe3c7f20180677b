//! Hops: each turns what is written into the text that a later tool reads, with a source map that leads back.
//!
//! A hop judges nothing. The engine runs the usual rules on what comes out.

pub(crate) mod derived;
pub(crate) mod embedded;
pub(crate) mod flux;
pub(crate) mod helm;
pub(crate) mod kustomize;
mod scalar_text;
pub(crate) mod template_parts;
pub(crate) mod terraform;
