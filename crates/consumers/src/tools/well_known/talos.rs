//! Talos Linux's machine configuration, and the patches for it. Its files have any name.

use yamlens_readers::Reader::GoYamlV3;
use yamlens_schema::{Field, tool_file};
use yamlens_syntax::{Kind, Node};

use super::signs::Sign::{self, Holds};
use super::types::Coercion::Decodes;
use super::types::Types;
use super::{WellKnown, tool};
use crate::candidate::{Candidate, sample};

pub(super) static TOOLS: &[&WellKnown] = &[&tool("talos", "Talos", GoYamlV3, SIGNS).typed(&TYPES)];

const SIGNS: &[Sign] = &[
    Holds(is_object, "it has the `apiVersion` and a `kind` of Talos"),
    Holds(is_main_document, "it has the `machine` or `cluster` of Talos"),
];

const TYPES: Types = Types {
    of_kind: types_of_kind,
    file_modes: &["machine/files/*/permissions", "mode"],
    computes: is_deletion,
    takes_key: is_directive,
    ..Types::new("talos", Decodes)
};

/// Whether it is one of the further documents, which look like Kubernetes objects but have no API group.
pub(super) fn is_object(candidate: &Candidate<'_>) -> bool {
    candidate.get("apiVersion").is_some_and(|version| version.text() == "v1alpha1")
        && candidate.get("kind").is_some_and(|kind| types_of_kind(&kind.text()).is_some())
}

fn types_of_kind(kind: &str) -> Option<Field> {
    tool_file(&format!("talos {kind}"))
}

/// Many other files have a `cluster`, so nothing else may stand beside it, and most keys in it must be those of Talos.
fn is_main_document(candidate: &Candidate<'_>) -> bool {
    if !candidate.has("machine") && !candidate.has("cluster") {
        return false;
    }
    let Some(file) = tool_file("talos") else { return false };
    let (mut known, mut unknown) = (0, 0);
    for section in sample(candidate.root, Kind::Mapping) {
        let Some(fields) = field_for(section, &file) else { return false };
        for value in sample(Some(section), Kind::Mapping) {
            match field_for(value, &fields) {
                Some(_) => known += 1,
                None => unknown += 1,
            }
        }
    }
    known > unknown
}

fn field_for(value: Node<'_>, mapping: &Field) -> Option<Field> {
    mapping.property(&value.as_child()?.key?.text())
}

/// In a patch, `$patch: delete` stands in place of any value.
fn is_deletion(value: Node<'_>) -> bool {
    value.children().take(2).filter_map(|entry| entry.key).any(|key| is_directive(&key.text()))
}

/// talhelper fills in variables first, so its users double the `$`.
fn is_directive(key: &str) -> bool {
    matches!(key, "$patch" | "$$patch")
}
