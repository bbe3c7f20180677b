//! Finds where the catalogue refuses what real CRDs allow.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use yamlens_schema::{Accepts, Child, Constraints, CustomResources, Field, Format, Source};

use super::corrections::Change;
use super::package::Package;
use crate::tables::graph::OTHER_KEY;

/// Prints each disagreement as a line for corrections.tsv, and then why. A CRD of another release differs too.
pub(super) fn run(packages: &[Package], folder: &Path) -> Result<()> {
    let real = read_crds(folder)?;
    let mut comparison = Comparison::default();
    let mut compared = 0;
    for resource in packages.iter().flat_map(|package| &package.resources) {
        for theirs in real.iter().filter_map(|crds| crds.get(&resource.api_version(), &resource.kind)) {
            compared += 1;
            comparison.group = resource.group.clone();
            comparison.compare(&resource.compile()?, &theirs, &resource.kind);
        }
    }
    for ((group, path, change), reason) in &comparison.found {
        println!("{group}\t{path}\t{}\t{reason}", change.name());
    }
    ensure!(compared > 0, "{} has no CRD of a kind in the catalogue", folder.display());
    ensure!(comparison.found.is_empty(), "{} disagreements in {compared} versions of kinds", comparison.found.len());
    println!(
        "The catalogue allows all that the CRDs allow in {compared} versions of kinds, {} fields",
        comparison.fields
    );
    Ok(())
}

/// The CRDs of each YAML or JSON file in a folder.
fn read_crds(folder: &Path) -> Result<Vec<CustomResources>> {
    let mut found = Vec::new();
    for entry in ignore::Walk::new(folder) {
        let path = entry?.into_path();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("yaml" | "yml") => found.push(yamlens_analysis::custom_resources(&fs::read_to_string(&path)?)),
            Some("json") => {
                let mut crds = CustomResources::default();
                crds.add(&crate::tables::read_json(&path)?);
                found.push(crds);
            }
            _ => {}
        }
    }
    Ok(found)
}

#[derive(Default)]
struct Comparison {
    group: String,
    fields: usize,
    /// The reason for each group, path and change.
    found: BTreeMap<(String, String, Change), String>,
}

impl Comparison {
    fn note(&mut self, path: &str, change: Change, reason: String) {
        self.found.insert((self.group.clone(), path.to_owned(), change), reason);
    }

    fn compare(&mut self, ours: &Field, theirs: &Field, path: &str) {
        if *ours.source() == Source::Kubernetes || ours.accepts() == Accepts::ANY {
            return;
        }
        self.fields += 1;
        if !covers(ours.accepts(), theirs.accepts()) {
            return self.note(path, Change::Untyped, format!("the CRD takes {}", describe(theirs.accepts())));
        }
        if let Some(part) = stricter_part(&ours.constraints(), &theirs.constraints()) {
            self.note(path, Change::Unconstrained, format!("the CRD has a looser {part}"));
        }
        for name in ours.required().into_iter().filter(|name| !theirs.required().contains(name)) {
            let reason =
                if theirs.child(name) == Child::Forbidden { "the CRD lacks it" } else { "the CRD does not ask" };
            self.note(&format!("{path}.{name}"), Change::Optional, reason.to_owned());
        }
        for property in theirs.properties() {
            match ours.child(property.name) {
                Child::Known(child) => self.compare(&child, &property.field, &format!("{path}.{}", property.name)),
                Child::Forbidden => {
                    self.note(&format!("{path}.{}", property.name), Change::Present, "the CRD has it".into())
                }
                Child::Open => {}
            }
        }
        match (ours.child(OTHER_KEY), theirs.child(OTHER_KEY)) {
            (Child::Forbidden, Child::Known(_) | Child::Open) => {
                self.note(path, Change::Open, "the CRD is open".into())
            }
            (Child::Known(ours), Child::Known(theirs)) => self.compare(&ours, &theirs, &format!("{path}.*")),
            (Child::Known(_), Child::Open) => {
                self.note(&format!("{path}.*"), Change::Untyped, "the CRD is open".into())
            }
            _ => {}
        }
        match (ours.child_at(0), theirs.child_at(0)) {
            (Child::Known(ours), Child::Known(theirs)) => self.compare(&ours, &theirs, &format!("{path}.[]")),
            (Child::Known(_), _) => self.note(&format!("{path}.[]"), Change::Untyped, "the CRD is open".into()),
            _ => {}
        }
    }
}

/// Null is left aside: the server drops it where it is not allowed.
fn covers(ours: Accepts, theirs: Accepts) -> bool {
    let has_every_type = types(ours).iter().zip(types(theirs)).all(|((_, ours), (_, theirs))| *ours || !theirs);
    has_every_type && (ours.format == Format::Plain || ours.format == theirs.format)
}

fn types(accepts: Accepts) -> [(&'static str, bool); 6] {
    let Accepts { string, integer, fraction, boolean, mapping, sequence, .. } = accepts;
    [
        ("string", string),
        ("integer", integer),
        ("number", fraction),
        ("boolean", boolean),
        ("object", mapping),
        ("array", sequence),
    ]
}

fn describe(accepts: Accepts) -> String {
    let names = types(accepts).into_iter().filter(|(_, is_accepted)| *is_accepted).map(|(name, _)| name);
    Vec::from_iter(names).join("|")
}

/// The first constraint of ours that refuses something that theirs allow.
fn stricter_part(ours: &Constraints, theirs: &Constraints) -> Option<&'static str> {
    let has_their_values = ours.values.as_ref().is_none_or(|values| {
        theirs
            .values
            .as_ref()
            .is_some_and(|theirs| theirs.iter().all(|value| value.is_null() || values.contains(value)))
    });
    let counts = [(ours.length, theirs.length), (ours.items, theirs.items), (ours.keys, theirs.keys)];
    let has_their_counts = counts
        .iter()
        .all(|(ours, theirs)| ours.contains(theirs.min) && ours.contains(theirs.max.unwrap_or(usize::MAX)));
    let parts = [
        ("enum", has_their_values),
        ("pattern", ours.patterns.iter().all(|pattern| theirs.patterns.contains(pattern))),
        ("minimum", ours.minimum.is_none_or(|ours| theirs.minimum.is_some_and(|theirs| ours.limit <= theirs.limit))),
        ("maximum", ours.maximum.is_none_or(|ours| theirs.maximum.is_some_and(|theirs| ours.limit >= theirs.limit))),
        ("length", has_their_counts),
    ];
    parts.into_iter().find(|(_, is_covered)| !is_covered).map(|(name, _)| name)
}
