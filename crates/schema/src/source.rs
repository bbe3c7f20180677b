//! Where a field's types come from.

use std::fmt;
use std::sync::Arc;

/// Where a field's types come from. It prints as a phrase, such as "the CRD widgets.example.com".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Kubernetes,
    Kustomize,
    Compose,
    CloudFormation,
    GitHubActions,
    /// A schema that is published for a tool's file, and bundled.
    Published,
    /// Types that were written for yamlens from a tool's documentation.
    Documented,
    /// A CustomResourceDefinition that the user has.
    Crd {
        name: String,
    },
    /// A JSON Schema that the user has.
    JsonSchema {
        location: String,
    },
    /// The bundled catalogue of custom resources, which took the types from this release of a package.
    Catalogue {
        package: &'static str,
        release: &'static str,
        keeps_patterns: bool,
    },
}

/// What a CustomResourceDefinition says of its kind, beside the schemas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KindFacts {
    pub is_cluster_scoped: bool,
    /// The names of all versions of the kind that are served, each with whether it is deprecated.
    pub served: Arc<[(String, bool)]>,
}

impl Source {
    /// Whether the real consumer may well be newer than these types, and take fields and values that they lack.
    pub fn is_snapshot(&self) -> bool {
        matches!(
            self,
            Self::Catalogue { .. } | Self::CloudFormation | Self::GitHubActions | Self::Published | Self::Documented
        )
    }

    /// Whether the real schema may have patterns, ranges and lengths that these types lack.
    pub fn has_lost_patterns(&self) -> bool {
        matches!(self, Self::Catalogue { keeps_patterns: false, .. } | Self::Published | Self::Documented)
    }

    /// JSON Schema leaves it to each validator whether `format` is checked. The Kubernetes API server does check it.
    pub(crate) fn enforces_formats(&self) -> bool {
        matches!(self, Self::Kubernetes | Self::Crd { .. } | Self::Catalogue { .. })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kubernetes => write!(formatter, "the built-in Kubernetes types"),
            Self::Kustomize => write!(formatter, "the built-in Kustomize types"),
            Self::Compose => write!(formatter, "the built-in Compose types"),
            Self::CloudFormation => write!(formatter, "the built-in CloudFormation types"),
            Self::GitHubActions => write!(formatter, "the built-in GitHub Actions types"),
            Self::Published => write!(formatter, "the bundled copy of the published schema"),
            Self::Documented => write!(formatter, "the bundled types of the documented fields"),
            Self::Crd { name } => write!(formatter, "the CRD {name}"),
            Self::JsonSchema { location } => write!(formatter, "the schema {location}"),
            Self::Catalogue { package, release, .. } => {
                write!(formatter, "the bundled catalogue ({package} {release})")
            }
        }
    }
}
