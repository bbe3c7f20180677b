//! Compares the Kustomize builder with what real Kustomize has printed, and checks what only the builder tells.
//!
//! `cargo xtask kustomize` runs the real tool on the cases again, and rewrites the `.recorded` files.

mod case;
mod origins;
mod replay;
mod unknowns;
