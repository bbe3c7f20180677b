//! What users see: findings, fixes, hovers and inlay hints, for each consumer and topic.

#[path = "../common/mod.rs"]
mod common;

mod ansible;
mod argo;
mod catalogue;
mod cel;
mod cloudformation;
mod compose;
mod custom_resources;
mod declared_readers;
mod directives;
mod embedded;
mod evidence;
mod fixes;
mod flink;
mod flux;
mod github_actions;
mod gitlab_ci;
mod gitops;
mod hovers;
mod json_schema;
mod kubernetes;
mod kustomize;
mod manuals;
mod not_as_written;
mod openapi;
mod overlays;
mod plain;
mod protection;
mod purpose;
mod recorded;
mod references;
mod reuse;
mod structure;
mod syntax;
mod terraform;
mod terraform_modules;
mod tool_files;
mod tool_types;
mod unseen_targets;
mod versions;
mod well_known;
mod working_files;
