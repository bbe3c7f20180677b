//! The reasons for which Helm gives up.

use std::sync::Arc;

use yamlens_gotemplate::{FailureKind, Problem};
use yamlens_model::value::FileRange;
use yamlens_schema::KubernetesRelease;

use super::{Cause, Failure};

#[derive(Clone, Debug, PartialEq)]
pub enum HelmFailure {
    /// A Chart.yaml or a values.yaml is no YAML.
    BrokenFile,
    MissingChartField(&'static str),
    /// A library chart cannot be installed.
    LibraryChart,
    /// The chart's `kubeVersion` rules out the cluster's release.
    KubernetesVersion(KubernetesRelease),
    /// The entry for the subchart of this name is no mapping.
    SubchartValues(Arc<str>),
    /// A template cannot be parsed.
    Syntax(Problem),
    UndefinedFunction(Box<str>),
    UndeclaredVariable(Box<str>),
    /// A template stops while it runs.
    Template(Box<TemplateError>),
    /// What a template prints is no YAML or, with no `problem`, no mapping.
    InvalidOutput {
        problem: Option<yamlens_syntax::FaultKind>,
        printed_at: FileRange,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct TemplateError {
    pub kind: FailureKind,
    /// That of the value that causes it, from the top chart: `.Values.db.image`.
    pub path: Option<String>,
    /// The action that fails. It may stand in a named template.
    pub action: FileRange,
    /// The action in the template that was being rendered, which led there.
    pub own_action: FileRange,
}

impl HelmFailure {
    pub fn at(self, at: FileRange) -> Failure {
        Failure { at, cause: Cause::Helm(self) }
    }

    /// Whether other values could cure it.
    pub fn depends_on_values(&self) -> bool {
        matches!(self, Self::SubchartValues(_) | Self::Template(_) | Self::InvalidOutput { .. })
    }

    /// Whether a further subchart could cure it, with its named templates and its defaults.
    pub fn is_about_something_missing(&self) -> bool {
        match self {
            Self::Template(error) => {
                !matches!(error.kind, FailureKind::WrongArgumentCount { .. } | FailureKind::BrokenText { .. })
            }
            _ => false,
        }
    }
}
