//! What users see: findings, fixes, hovers and inlay hints, for each consumer and topic.

#[path = "../common/mod.rs"]
mod common;

mod manuals;
