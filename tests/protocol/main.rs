//! Drives the built `yamlens server` over standard input and output.

mod actions;
mod baseline;
#[allow(dead_code, reason = "the benchmarks use the rest")]
mod client;
mod completion;
mod configuration;
mod definitions;
mod dependencies;
mod deployments;
mod diagnostics;
#[allow(dead_code, reason = "the command-line tests use the rest")]
#[path = "../cli/dumps.rs"]
mod dumps;
mod editor;
mod endurance;
mod fetched_charts;
mod fetched_schemas;
mod formatting;
mod inspection;
mod lifecycle;
mod navigation;
mod previews;
mod problems;
mod rename;
mod scheduling;
mod status;
mod sync;
mod watching;
#[allow(dead_code, reason = "the command-line tests use the rest")]
#[path = "../cli/web_server.rs"]
mod web_server;
mod workspace;
mod workspace_fixes;
