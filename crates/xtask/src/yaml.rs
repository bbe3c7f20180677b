//! Reads YAML as kubectl does.

use std::path::Path;

use serde_json::Value as Json;
use yamlens_model::file::parse_once;
use yamlens_model::value::{KeyNames, Loader};
use yamlens_readers::Reader;
use yamlens_workspace::FileId;

pub(crate) fn documents(text: &str) -> Vec<Json> {
    let mut loader = Loader::new(FileId::new(Path::new("")), Reader::Kubectl, KeyNames::AsKubectl);
    parse_once(text).roots().map(|root| loader.load(root).to_json()).collect()
}
