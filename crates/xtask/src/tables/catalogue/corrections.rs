//! Loosens a schema where its package is stricter than the CRDs that clusters have.
//!
//! A line of corrections.tsv has a group, the end of a path, and what to do at each path of that group that ends so.
//! A path starts with the kind. `[]` stands for the items of a list, and `*` for the values of a map.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::package::Resource;
use crate::tools;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    /// The field has any type.
    Untyped,
    /// The object takes unknown fields.
    Open,
    /// The property exists, with any type.
    Present,
    /// The property has a default, or is not required.
    Optional,
    /// The value has no enum, pattern or range.
    Unconstrained,
}

const CHANGES: [Change; 5] = [Change::Untyped, Change::Open, Change::Present, Change::Optional, Change::Unconstrained];

const CONSTRAINTS: [&str; 10] = [
    "enum",
    "pattern",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
];

impl Change {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Untyped => "untyped",
            Self::Open => "open",
            Self::Present => "present",
            Self::Optional => "optional",
            Self::Unconstrained => "unconstrained",
        }
    }
}

struct Correction {
    group: String,
    /// With a dot in front, so that it matches whole steps only.
    path_end: String,
    change: Change,
    is_used: bool,
}

pub(super) struct Corrections(Vec<Correction>);

impl Corrections {
    pub(super) fn read() -> Result<Self> {
        let text = fs::read_to_string(tools::root().join("crates/xtask/src/tables/catalogue/corrections.tsv"))?;
        let parse = |line: &str| {
            let [group, path_end, name] = Vec::from_iter(line.split('\t'))[..] else {
                bail!("`{line}` needs three columns")
            };
            let change = CHANGES.into_iter().find(|change| change.name() == name).context("there is no such change")?;
            Ok(Correction { group: group.to_owned(), path_end: format!(".{path_end}"), change, is_used: false })
        };
        Ok(Self(text.lines().map(parse).collect::<Result<_>>()?))
    }

    pub(super) fn apply(&mut self, resource: &mut Resource) {
        for correction in self.0.iter_mut().filter(|correction| correction.group == resource.group) {
            correction.apply(&mut resource.schema, &format!(".{}", resource.kind));
        }
    }

    pub(super) fn ensure_all_were_used(&self) -> Result<()> {
        let unused = self.0.iter().filter(|correction| !correction.is_used);
        let unused =
            Vec::from_iter(unused.map(|correction| format!("{} {}", correction.group, &correction.path_end[1..])));
        ensure!(unused.is_empty(), "these corrections match nothing: {}", unused.join(", "));
        Ok(())
    }
}

impl Correction {
    fn apply(&mut self, schema: &mut Value, path: &str) {
        let Value::Object(keywords) = schema else { return };
        if path.ends_with(&self.path_end) {
            self.is_used = true;
            match self.change {
                Change::Untyped => keywords.clear(),
                Change::Open => _ = keywords.insert("x-kubernetes-preserve-unknown-fields".to_owned(), json!(true)),
                Change::Unconstrained => keywords.retain(|keyword, _| !CONSTRAINTS.contains(&keyword.as_str())),
                Change::Present | Change::Optional => {}
            }
        }
        if self.change == Change::Present
            && let Some((parent_end, name)) = self.path_end.rsplit_once('.')
            && path.ends_with(parent_end)
            && let Some(Value::Object(properties)) = keywords.get_mut("properties")
        {
            properties.entry(name).or_insert(json!({}));
        }
        for (keyword, value) in keywords {
            match (keyword.as_str(), value) {
                ("required", Value::Array(names)) if self.change == Change::Optional => {
                    names.retain(|name| {
                        !format!("{path}.{}", name.as_str().unwrap_or_default()).ends_with(&self.path_end)
                    });
                }
                ("properties", Value::Object(properties)) => {
                    properties.iter_mut().for_each(|(name, child)| self.apply(child, &format!("{path}.{name}")));
                }
                ("items", item) => self.apply(item, &format!("{path}.[]")),
                ("additionalProperties", child) => self.apply(child, &format!("{path}.*")),
                _ => {}
            }
        }
    }
}
