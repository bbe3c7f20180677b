//! The suffix that a generated object's name gets from its content.

use std::sync::Arc;

use serde_json::{Map, Value as Json};
use sha2::{Digest, Sha256};
use yamlens_model::value::{Reason, Value};

use super::builder::Builder;
use super::names::renamed;
use super::output::rewritten;
use crate::edit;

/// The hexadecimal digits, with some replaced so that no suffix spells a word.
const DIGITS: &[u8; 16] = b"gh2k456789mbcdtf";

impl Builder<'_> {
    pub(super) fn add_hashes(&mut self) {
        for index in self.state.resources.indices() {
            let resource = &mut self.state.resources[index];
            let Some(name) = resource.value.at("metadata/name").cloned().filter(|_| resource.needs_hash) else {
                continue;
            };
            resource.remember_id();
            let hash = match resource.doubt.map_or_else(|| hash(&resource.value), Err) {
                Ok(hash) => edit::text(&hash, &name.origin),
                Err(reason) => edit::unknown(reason, &name.origin),
            };
            let text = format!("{}-{}", resource.id.name, hash.text().unwrap_or("HASH"));
            let mut value = resource.value.clone();
            edit::set(&mut value, &["metadata", "name"], renamed(&name, &text, &hash));
            self.state.resources.set_value(index, value);
        }
    }
}

fn hash(object: &Arc<Value>) -> Result<String, Reason> {
    // In the order of their names. Those that are left out when they are absent are marked.
    let fields: &[(&str, bool)] = match object.text_at("kind") {
        Some("ConfigMap") => &[("binaryData", true), ("data", false), ("kind", false), ("name", false)],
        Some("Secret") => &[("data", false), ("kind", false), ("name", false), ("stringData", true), ("type", false)],
        _ => return Err(Reason::NotModelled("the hash of a kind that is no ConfigMap or Secret")),
    };
    let mut hashed = Map::new();
    for (field, is_optional) in fields {
        // Kustomize looks for the name in the wrong place, so that one is always empty.
        let json = match object.at(field) {
            Some(value) => edit::reason_within(value).map_or_else(|| Ok(rewritten(value).to_json()), Err)?,
            None if *is_optional => continue,
            None => Json::from(""),
        };
        hashed.insert((*field).into(), json);
    }
    let digest = Sha256::digest(with_go_escapes(&Json::Object(hashed).to_string()));
    let digits = digest[..5].iter().flat_map(|byte| [byte >> 4, byte & 15]);
    Ok(digits.map(|digit| char::from(DIGITS[usize::from(digit)])).collect())
}

/// JSON as Go writes it, which is safe inside HTML.
pub(super) fn with_go_escapes(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => escaped += &format!("\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped
}
