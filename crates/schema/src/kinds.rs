//! The built-in kinds of Kubernetes, and the releases that have each.

use std::fmt;
use std::sync::LazyLock;

use crate::builtin::KUBERNETES;

/// A minor release of Kubernetes. It prints as `1.34`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KubernetesRelease {
    pub minor: u32,
}

impl KubernetesRelease {
    /// The oldest release that the table covers.
    pub const OLDEST: Self = Self { minor: 14 };
    /// The newest release that the table covers.
    pub const NEWEST: Self = Self { minor: 37 };

    /// Reads `1.34`, `v1.34` or `1.34.2`.
    pub fn parse(text: &str) -> Option<Self> {
        let rest = text.strip_prefix('v').unwrap_or(text).strip_prefix("1.")?;
        let (minor, patch) = rest.split_once('.').unwrap_or((rest, "0"));
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        (is_number(minor) && is_number(patch)).then_some(Self { minor: minor.parse().ok()? })
    }
}

impl fmt::Display for KubernetesRelease {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "1.{}", self.minor)
    }
}

/// One version of a built-in kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltInKind {
    pub api_version: &'static str,
    pub kind: &'static str,
    /// The first release that has it. `None` if [`KubernetesRelease::OLDEST`] does.
    pub introduced: Option<KubernetesRelease>,
    /// The first release that lacks it. `None` if [`KubernetesRelease::NEWEST`] has it.
    pub removed: Option<KubernetesRelease>,
    /// The `apiVersion` that the newest release has in place of a removed one, if the kind lives on.
    pub successor: Option<&'static str>,
}

impl BuiltInKind {
    /// Every version of every kind, removed ones and lists too, sorted by `apiVersion` and then by kind.
    pub fn all() -> impl Iterator<Item = Self> {
        static ALL: LazyLock<Vec<BuiltInKind>> = LazyLock::new(|| {
            KUBERNETES.entry_points().filter_map(|(name, columns)| BuiltInKind::parse(name, columns)).collect()
        });
        ALL.iter().copied()
    }

    pub fn get(api_version: &str, kind: &str) -> Option<Self> {
        let (name, columns) = KUBERNETES.entry_point_line(&[api_version, " ", kind].concat())?;
        Self::parse(name, columns)
    }

    /// Whether a release has it. A cluster may still have an alpha or beta version turned off.
    pub fn is_in(&self, release: KubernetesRelease) -> bool {
        self.introduced.is_none_or(|first| first <= release) && self.removed.is_none_or(|removed| release < removed)
    }

    /// Only the line of a kind has a range of releases after its type.
    fn parse(name: &'static str, columns: &'static str) -> Option<Self> {
        let (api_version, kind) = name.split_once(' ')?;
        let mut columns = columns.split('\t').skip(1);
        let (introduced, removed) = columns.next()?.split_once("..")?;
        let release = |minor: &str| minor.parse().ok().map(|minor| KubernetesRelease { minor });
        Some(Self {
            api_version,
            kind,
            introduced: release(introduced),
            removed: release(removed),
            successor: columns.next(),
        })
    }
}
