//! A small generated project, and how the real tools are run on it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

/// The Flux Kustomization of a case that has one.
pub(super) const FLUX_FILE: &str = "clusters/north/apps.yaml";

/// A module's resources. OpenTofu is not shown them, because it would have to download their providers.
pub(super) const RESOURCES_FILE: &str = "resources.tf";

#[derive(Clone, Serialize)]
pub(super) struct Case {
    /// Each path with its text.
    pub files: BTreeMap<String, String>,
    pub pipeline: Pipeline,
    /// What the output must hold. Without it, the tools have changed or dropped something in silence.
    pub meant: Option<String>,
}

#[derive(Clone, Serialize)]
pub(super) enum Pipeline {
    /// `kustomize build`, and the API server.
    Kustomize { folder: &'static str },
    /// `kustomize build`, `flux envsubst` with these variables, and the API server.
    Envsubst { folder: &'static str, variables: Vec<(&'static str, String)> },
    /// `flux build`, and the API server. Only this applies Flux's patches and heeds its annotation.
    FluxBuild { folder: &'static str },
    /// OpenTofu evaluates `local.text`, and the API server gets that.
    Manifest,
    /// OpenTofu evaluates `local.text`, for Flink. A setting that Flink does not find counts as a rejection.
    Flink,
    /// OpenTofu evaluates this expression.
    Tofu(&'static str),
}

impl Pipeline {
    pub(super) fn ends_in_cluster(&self) -> bool {
        !matches!(self, Self::Flink | Self::Tofu(_))
    }
}

impl Case {
    /// Writes it out as a repository of its own.
    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder.join(".git"))?;
        for (name, text) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, text)?;
        }
        Ok(())
    }
}

pub(super) fn pick<T: Copy>(rng: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub(super) fn indented(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{}{line}\n", " ".repeat(width))).collect()
}
