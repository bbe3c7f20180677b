//! Drives the built `yamlens server` over standard input and output.

mod actions;
mod client;
mod configuration;
mod definitions;
mod dependencies;
mod diagnostics;
mod editor;
mod endurance;
mod inspection;
mod lifecycle;
mod sync;
