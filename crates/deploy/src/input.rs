//! A file that a deployment reads, or a folder that a kustomization lists.

use yamlens_model::usage::Role;
use yamlens_workspace::FileId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Input {
    pub file: FileId,
    pub role: Role,
}
