//! Finds the source of the crate `k8s-openapi`, which is read and never compiled.
//!
//! Cargo.toml lists it for a platform that does not exist. So Cargo.lock pins it, and `cargo fetch` and `cargo vendor`
//! take it, but no build waits for it. Cargo tells a build script nothing of such a dependency, so this asks
//! `cargo metadata` about a small package that needs only that crate. Asking about the workspace would download the
//! dependencies of every member, and would fail for a packaged crate.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Result;
use crate::literal::leading_string;

/// The same as in Cargo.toml.
const VERSION: &str = "=0.29.0";

/// Names an unpacked copy of the crate, for a build whose sources Cargo's configuration files do not tell.
const FOLDER_VARIABLE: &str = "YAMLENS_K8S_OPENAPI";

pub(crate) fn source_folder(out_folder: &Path) -> Result<PathBuf> {
    println!("cargo::rerun-if-changed=Cargo.toml");
    println!("cargo::rerun-if-env-changed={FOLDER_VARIABLE}");
    if !fs::read_to_string("Cargo.toml")?.contains(&format!("\"{VERSION}\"")) {
        return Err(format!("Cargo.toml and {} name different versions of k8s-openapi", file!()).into());
    }
    if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
        return Ok(folder.into());
    }
    let manifest = write_package(&out_folder.join("locator"))?;
    // The registry is asked only if the crate is not at hand. `CARGO_NET_OFFLINE` and `net.offline` forbid that too.
    let metadata = metadata(&manifest, &["--offline"]).or_else(|_| metadata(&manifest, &[])).map_err(|why| {
        format!(
            "the crate k8s-openapi, which describes Kubernetes' fields, was not found. Run `cargo fetch` while you are \
             online, or set {FOLDER_VARIABLE} to the folder of an unpacked copy.\n\n{why}"
        )
    })?;
    // Of the listed packages, only one has this name, and the first manifest after the name is its own.
    let package = metadata.split_once(r#"{"name":"k8s-openapi","version":"#).map(|(_, rest)| rest);
    let manifest = package.and_then(|package| package.split_once(r#""manifest_path":"#));
    let (_, path) = manifest.ok_or("`cargo metadata` does not list k8s-openapi")?;
    Ok(PathBuf::from(leading_string(path)?).with_file_name(""))
}

/// Returns the path of its manifest.
fn write_package(folder: &Path) -> Result<PathBuf> {
    let manifest = format!(
        r#"
        [workspace]
        [package]
        name = "locator"
        edition = "2024"
        [lib]
        path = "none.rs"
        [dependencies]
        k8s-openapi = {{ version = "{VERSION}", default-features = false }}
        "#
    );
    fs::create_dir_all(folder)?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    // With our lock file, Cargo takes the versions that were fetched or vendored, and checks their sums.
    let own_folder = env::current_dir()?;
    if let Some(lock) = own_folder.ancestors().map(|above| above.join("Cargo.lock")).find(|lock| lock.exists()) {
        fs::write(folder.join("Cargo.lock"), fs::read(lock)?)?;
    }
    Ok(folder.join("Cargo.toml"))
}

/// Cargo runs in this crate's folder, where it finds the configuration that names a mirror or vendored sources.
fn metadata(manifest: &Path, options: &[&str]) -> Result<String> {
    let output = Command::new(env::var("CARGO")?)
        .args(["metadata", "--format-version=1", "--filter-platform", &env::var("HOST")?, "--manifest-path"])
        .arg(manifest)
        .args(options)
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
