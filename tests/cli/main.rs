//! The command line, tested through the built program.

mod argo;
mod bad_input;
mod baseline;
mod charts;
mod check;
mod config;
mod deployments;
mod dumps;
mod explain;
mod extreme_inputs;
mod fetch;
mod fix;
mod folder_names;
mod formats;
mod generated_docs;
mod hooks;
mod independence;
#[cfg(target_os = "linux")]
mod limits;
mod options;
mod project;
mod published_schemas;
mod real_tools;
mod releases;
mod render;
mod schemas;
mod schemas_fetch;
mod secrets;
mod terraform;
mod web_server;
#[cfg(unix)]
mod workspace;
