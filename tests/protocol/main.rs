//! Drives the built `yamlens server` over standard input and output.

mod client;
mod editor;
mod lifecycle;
