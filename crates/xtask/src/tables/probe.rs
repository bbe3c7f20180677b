//! Tries what the Kustomization and Compose tables say on the real tools, one small file for each claim.
//!
//! A file with one field mostly fails for other reasons too, so only the wording of a complaint counts.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use yamlens_schema::{Child, Field, Scalar, Verdict};

use super::graph::OTHER_KEY;
use crate::tools;

const KUBECTL: &str = "kubernetes-client=1.34.3";
const COMPOSE: &str = "docker-compose=5.5.1";

const UNLISTED: &str = "unlisted";

/// What a table says of a file.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Claim {
    RightType,
    WrongType,
    UnknownField,
    MissingField,
    InvalidValue,
}

pub(super) fn run() -> Result<()> {
    kustomize()?;
    compose()
}

fn kustomize() -> Result<()> {
    let mut kubectl = Command::new(tools::conda("tables-kubectl", &[KUBECTL])?.join("bin/kubectl"));
    kubectl.args(["kustomize", "."]);
    let mut trials = trials(&yamlens_schema::kustomization());
    trials.push((json!({"NAMEprefix": "a"}), Claim::RightType));
    compare("Kustomize", kubectl, "kustomization.yaml", &trials, |claim, complaint| match claim {
        Claim::RightType => !complaint.contains("unknown field") && !complaint.contains("cannot unmarshal"),
        Claim::WrongType => complaint.contains("cannot unmarshal"),
        Claim::UnknownField => complaint.contains("unknown field"),
        Claim::MissingField | Claim::InvalidValue => complaint.contains("must "),
    })
}

fn compose() -> Result<()> {
    let mut compose = Command::new(tools::conda("tables-compose", &[COMPOSE])?.join("bin/docker-compose"));
    compose.args(["--project-name", "probe", "--file", "compose.yaml", "config"]);
    let mut trials = trials(&yamlens_schema::compose());
    // Compose converts many scalars before it validates, which is its consumer's to model.
    trials.retain(|(_, claim)| ![Claim::RightType, Claim::WrongType].contains(claim));
    for (file, _) in &mut trials {
        for service in
            file.get_mut("services").and_then(Value::as_object_mut).into_iter().flat_map(|all| all.values_mut())
        {
            if let Some(service) = service.as_object_mut() {
                service.entry("image").or_insert(json!("app"));
            }
        }
    }
    compare("Compose", compose, "compose.yaml", &trials, |_, complaint| !complaint.is_empty())
}

/// Runs a tool on each file. Its complaint is empty if it takes the file.
fn compare(
    tool: &str,
    mut command: Command,
    file_name: &str,
    trials: &[(Value, Claim)],
    agrees: fn(Claim, &str) -> bool,
) -> Result<()> {
    let folder = tempfile::tempdir()?;
    command.current_dir(folder.path());
    let files = Vec::from_iter(trials.iter().filter(|(file, _)| file.is_object()));
    let mut disagreements = 0;
    for (file, claim) in &files {
        fs::write(folder.path().join(file_name), file.to_string())?;
        let done = command.output()?;
        let complaint = if done.status.success() { String::new() } else { String::from_utf8(done.stderr)? };
        if !agrees(*claim, &complaint) {
            println!("{claim:?} {file}: {}", complaint.trim());
            disagreements += 1;
        }
    }
    ensure!(disagreements == 0, "{tool} disagrees with the table on {disagreements} of {} files", files.len());
    println!("{tool} agrees with the table on all {} files", files.len());
    Ok(())
}

/// Values for `field` that each put one claim to the test.
fn trials(field: &Field) -> Vec<(Value, Claim)> {
    let accepts = field.accepts();
    let by_type = [(json!("x"), accepts.string), (json!(7), accepts.integer), (json!(true), accepts.boolean)];
    let claim = |is_accepted: bool| if is_accepted { Claim::RightType } else { Claim::WrongType };
    let mut found = Vec::from_iter(by_type.map(|(value, is_accepted)| (value, claim(is_accepted))));
    if matches!(field.check(Scalar::String(UNLISTED)), Verdict::Breaks(_)) {
        found.push((json!(UNLISTED), Claim::InvalidValue));
    }
    if let Some(item) = field.item(0) {
        found.extend(trials(&item).into_iter().map(|(value, claim)| (json!([value]), claim)));
    }
    let with = |key: &str, value: Value| {
        let mut mapping = sample_mapping(field);
        mapping[key] = value;
        mapping
    };
    if field.child(UNLISTED) == Child::Forbidden {
        found.push((with(UNLISTED, json!("x")), Claim::UnknownField));
    }
    for name in field.required() {
        let mut mapping = sample_mapping(field);
        mapping.as_object_mut().map(|entries| entries.remove(name));
        found.push((mapping, Claim::MissingField));
    }
    let named = field.properties().into_iter().map(|property| (property.name, property.field));
    for (key, child) in named.chain(field.property(OTHER_KEY).map(|child| ("anykey", child))) {
        found.extend(trials(&child).into_iter().map(|(value, claim)| (with(key, value), claim)));
    }
    found
}

/// A mapping with the required properties and no others.
fn sample_mapping(field: &Field) -> Value {
    let required = field.properties().into_iter().filter(|property| property.required);
    Value::Object(required.map(|property| (property.name.to_owned(), sample(&property.field))).collect())
}

fn sample(field: &Field) -> Value {
    let accepts = field.accepts();
    match field.suggested_values().first() {
        Some(value) => (*value).clone(),
        None if accepts.integer => json!(1),
        None if accepts.string => json!("x"),
        None if accepts.sequence => json!([]),
        None => sample_mapping(field),
    }
}
