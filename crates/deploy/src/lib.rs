//! Works out what each deployment of a workspace renders. It judges nothing.
//!
//! Start at [`graph`], which finds the deployments through the [`index`], and has each tool's folder make a
//! [`rendered::Rendered`] of one.

pub mod argo;
pub mod derived;
mod edit;
pub mod embedded;
pub mod flux;
pub mod graph;
pub mod helm;
mod helmfile;
pub mod index;
mod input;
pub mod kustomize;
pub mod manifest;
mod naming;
mod nested_text;
pub mod parsed;
pub mod references;
pub mod release;
pub mod rendered;
pub mod template_parts;
pub mod terraform;
pub mod tool;
mod wanted_charts;

pub use wanted_charts::{WantedChart, wanted_charts};
