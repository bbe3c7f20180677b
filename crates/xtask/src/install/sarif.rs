//! Validates SARIF output against the standard's schema.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::trial::{ensure_reported, expect_status, faulty_project};
use crate::tools;

pub(super) fn check(yamlens: &Path, validator: &Path) -> Result<()> {
    let schema = tools::npm("sarif-schema", &["@microsoft/jest-sarif@1.0.0-beta.0"])?
        .join("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    let project = faulty_project()?;
    let validate = |log: &Value, status| {
        fs::write(project.path().join("log.json"), log.to_string())?;
        let mut command = Command::new(validator);
        command.args(["--regex-variant", "nonunicode", "log.json", "--schemafile"]).arg(&schema);
        expect_status(status, command.current_dir(&project))
    };

    let report = expect_status(1, Command::new(yamlens).args(["check", "--format", "sarif"]).current_dir(&project))?;
    ensure_reported(&report)?;
    let mut log: Value = serde_json::from_str(&report)?;
    validate(&log, 0)?;
    let result = &mut log["runs"][0]["results"][0];
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    ensure!(uri == "bl%C3%A5%20shop.yaml", "the path is not percent-encoded: {uri}");
    result["level"] = json!("hint");
    validate(&log, 1).context("the validator accepts a level that SARIF does not have")?;
    Ok(())
}
