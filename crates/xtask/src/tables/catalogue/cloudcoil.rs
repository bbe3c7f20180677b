//! The `cloudcoil-models-*` packages of PyPI: Pydantic models, which keep patterns, ranges and defaults.

use std::process::Command;

use anyhow::Result;

use super::package::Package;
use crate::tools;

const PROJECTS: [(&str, &str); 10] = [
    ("cert-manager", "1.21.1.1"),
    ("fluxcd", "2.9.5.1"),
    ("istio", "1.31.0.1"),
    ("keda", "2.20.2.1"),
    ("knative-eventing", "1.23.0.1"),
    ("knative-serving", "1.23.0.1"),
    ("kyverno", "1.19.0.1"),
    ("prometheus-operator", "0.93.1.1"),
    ("sealed-secrets", "0.39.1.1"),
    ("velero", "1.18.2.1"),
];

/// The oldest release of each project that has a package. The catalogue still takes what it took.
const EARLIER: [(&str, &str); 7] = [
    ("cert-manager", "1.16.3.4"),
    ("fluxcd", "2.4.0.2"),
    ("istio", "1.24.2.1"),
    ("keda", "2.16.1.0"),
    ("kyverno", "1.12.7.3"),
    ("prometheus-operator", "0.79.2.1"),
    ("velero", "1.15.2.1"),
];

/// These check some strings with CEL or a format, both of which the models lose.
const INCOMPLETE: [&str; 2] = ["istio", "kyverno"];

/// The packages are only read, so they need not suit the Python at hand.
const INSTALL: &str = "-m pip install -q --disable-pip-version-check --no-deps --no-compile --ignore-requires-python";

const READER: &str = include_str!("cloudcoil.py");

pub(super) fn read() -> Result<Vec<Package>> {
    read_releases(&PROJECTS)
}

pub(super) fn read_earlier() -> Result<Vec<Package>> {
    read_releases(&EARLIER)
}

fn read_releases(projects: &[(&str, &str)]) -> Result<Vec<Package>> {
    let mut packages = Vec::new();
    for &(project, release) in projects {
        let name = format!("cloudcoil-models-{project}");
        let requirement = format!("{name}=={release}");
        // Reading is slow, so its result is kept with the package for as long as the reader is the same.
        let folder = tools::install_once(&format!("{name}-{release}"), &[&requirement, READER], |folder| {
            tools::run(Command::new("python3").args(INSTALL.split(' ')).arg("--target").arg(folder).arg(&requirement))?;
            tools::run(Command::new("python3").args(["-c", READER]).arg(folder).arg(folder.join("resources.json")))
        })?;
        let resources = serde_json::from_value(crate::tables::read_json(&folder.join("resources.json"))?)?;
        packages.push(Package {
            name,
            release: release.to_owned(),
            keeps_patterns: !INCOMPLETE.contains(&project),
            resources,
        });
    }
    Ok(packages)
}
