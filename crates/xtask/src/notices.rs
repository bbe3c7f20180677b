//! `cargo xtask notices`: gathers the licences of all that goes into the program, for the packages that hold it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::tools;

/// pyproject.toml and .ci/dist name it too.
pub(crate) const FILE_NAME: &str = "THIRD-PARTY-NOTICES.txt";

/// How the names of licence files begin.
const LICENCE_NAMES: [&str; 5] = ["license", "licence", "copying", "copyright", "notice"];

/// It names the sources of the built-in tables, and their licences.
const TABLES: &str = include_str!("../../schema/tables/README.md");

/// What `cargo metadata` prints.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    version: String,
    license: Option<String>,
    /// Our own crates have none.
    source: Option<String>,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
struct Resolve {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    pkg: String,
    dep_kinds: Vec<DependencyKind>,
}

#[derive(Deserialize)]
struct DependencyKind {
    kind: Option<String>,
}

pub(crate) fn run() -> Result<()> {
    println!("Wrote {}", write()?.display());
    Ok(())
}

/// Writes the file beside the program's Cargo.toml, and returns its path.
pub(crate) fn write() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--locked"]).current_dir(tools::root());
    let metadata: Metadata = serde_json::from_str(&tools::output(&mut cargo)?)?;

    let mut notices = String::from("yamlens is built from these crates, on one platform or another.\n\n");
    let mut crates_by_text: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for package in dependencies(&metadata)? {
        let Package { name, version, license, manifest_path, .. } = package;
        let texts = licence_texts(&manifest_path.with_file_name(""))?;
        ensure!(license.is_some() || !texts.is_empty(), "{name} names no licence");
        notices += &format!("{name} {version}: {}\n", license.as_deref().unwrap_or("see below"));
        for text in texts {
            crates_by_text.entry(text).or_default().insert(name);
        }
    }
    let line = "=".repeat(80);
    for (text, crates) in crates_by_text {
        notices += &format!("\n{line}\n{}\n\n{text}\n", Vec::from_iter(crates).join(", "));
    }
    let path = tools::root().join("crates/yamlens").join(FILE_NAME);
    fs::write(&path, format!("{notices}\n{line}\n{TABLES}"))?;
    Ok(path)
}

/// Those of the build count too, since the descriptions of Kubernetes' fields come from one.
fn dependencies(metadata: &Metadata) -> Result<Vec<&Package>> {
    let program = metadata.packages.iter().find(|package| package.name == "yamlens").context("there is no yamlens")?;
    let is_for_tests = |it: &Dependency| it.dep_kinds.iter().all(|it| it.kind.as_deref() == Some("dev"));
    let (mut pending, mut reached) = (vec![&program.id], BTreeSet::new());
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            let direct = metadata.resolve.nodes.iter().filter(|node| node.id == *id).flat_map(|node| &node.deps);
            pending.extend(direct.filter(|it| !is_for_tests(it)).map(|it| &it.pkg));
        }
    }
    Ok(metadata.packages.iter().filter(|package| package.source.is_some() && reached.contains(&package.id)).collect())
}

/// A crate that bundles a C library has that library's licence in a subfolder.
fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if LICENCE_NAMES.iter().any(|start| name.starts_with(start)) && !name.ends_with(".rs") && entry.path().is_file()
        {
            texts.push(String::from_utf8_lossy(&fs::read(entry.path())?).replace("\r\n", "\n").trim().to_owned());
        }
    }
    Ok(texts)
}
