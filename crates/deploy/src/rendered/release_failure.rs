//! The reasons for which a release's values cannot be put together, whichever tool installs it.

use yamlens_workspace::FileId;

/// The tool that hands a release to Helm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Installer {
    Flux,
    ArgoCd,
    Helmfile,
    Kustomize,
}

impl Installer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Flux => "Flux",
            Self::ArgoCd => "Argo CD",
            Self::Helmfile => "helmfile",
            Self::Kustomize => "Kustomize",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReleaseFailure {
    /// A values file, or the folder of a chart.
    MissingFile { written: String, path: FileId, installer: Installer },
    /// The ConfigMap or Secret of a `valuesFrom` does not have the key.
    MissingKey { kind: String, name: String, key: String, known: Vec<String> },
}
