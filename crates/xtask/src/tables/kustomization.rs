//! The Kustomization table is not generated, so each of its fields is tried on the real Kustomize.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use yamlens_schema::Field;

use super::table_path;
use crate::tools;

const KUBECTL: &str = "kubernetes-client=1.34.3";

pub(super) fn probe() -> Result<()> {
    let kubectl = tools::conda("tables-kubectl", &[KUBECTL])?.join("bin/kubectl");
    let table = fs::read_to_string(table_path("kustomization"))?;
    let keys = table.split(['\t', '\n']).filter_map(|column| Some(column.split_once('=')?.0)).collect();
    let trials = trials(&yamlens_schema::kustomization(), &keys);
    let folder = tempfile::tempdir()?;
    let mut disagreements = 0;
    for (file, accepted) in trials.iter().filter(|(file, _)| file.is_object()) {
        fs::write(folder.path().join("kustomization.yaml"), file.to_string())?;
        let complaint = String::from_utf8(Command::new(&kubectl).arg("kustomize").arg(folder.path()).output()?.stderr)?;
        // A file with one field mostly fails later on. Only decoding is of interest.
        if complaint.contains("unknown field") || complaint.contains("cannot unmarshal") == *accepted {
            println!("{file}: {}", complaint.trim());
            disagreements += 1;
        }
    }
    ensure!(disagreements == 0, "Kustomize disagrees with the table on {disagreements} files");
    println!("Kustomize agrees with the table on every field");
    Ok(())
}

/// Values for `field` that each hold one scalar, and whether the table accepts them.
fn trials(field: &Field, keys: &BTreeSet<&str>) -> Vec<(Value, bool)> {
    let accepts = field.accepts();
    let mut found = vec![(json!("x"), accepts.string), (json!(7), accepts.integer), (json!(true), accepts.boolean)];
    if let Some(item) = field.item(0) {
        found.extend(trials(&item, keys).into_iter().map(|(value, accepted)| (json!([value]), accepted)));
    }
    let is_map = field.property("any-key").is_some();
    for key in keys.iter().take(if is_map { 1 } else { keys.len() }) {
        let below = field.property(key).map(|child| trials(&child, keys)).unwrap_or_default();
        found.extend(below.into_iter().map(|(value, accepted)| (json!({*key: value}), accepted)));
    }
    found
}
