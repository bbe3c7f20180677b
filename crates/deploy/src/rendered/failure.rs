//! What stops a build. The rules put it into words.

use yamlens_model::value::FileRange;

use super::{ArgoFailure, FluxFailure, HelmFailure, KustomizeFailure, ReleaseFailure};

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Where the user can mend it.
    pub at: FileRange,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Helm(HelmFailure),
    Kustomize(KustomizeFailure),
    Flux(FluxFailure),
    Argo(ArgoFailure),
    Release(ReleaseFailure),
}
