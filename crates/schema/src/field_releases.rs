//! Which releases of Kubernetes have the fields that came or went during the life of their kind.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::kinds::KubernetesRelease;

/// By the name of a type, or by `@apiVersion kind`. tables/README.md has the format.
static TYPES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    include_str!("../tables/kubernetes_fields.tsv").lines().filter_map(|line| line.split_once('\t')).collect()
});

/// A built-in type that has such fields, in itself or further down. A list or a map counts as what it holds.
#[derive(Clone, Copy, Debug)]
pub struct ChangedType {
    columns: &'static str,
}

/// A field that not every release has, or that leads to one.
#[derive(Clone, Copy, Debug)]
pub struct ChangedField {
    pub name: &'static str,
    /// The first release that has it, unless it is as old as its type.
    pub introduced: Option<KubernetesRelease>,
    /// The first release that lacks it again.
    pub removed: Option<KubernetesRelease>,
    pub inner: Option<ChangedType>,
}

impl ChangedType {
    pub fn of_kind(api_version: &str, kind: &str) -> Option<Self> {
        Self::named(TYPES.get(format!("@{api_version} {kind}").as_str())?)
    }

    fn named(name: &str) -> Option<Self> {
        TYPES.get(name).map(|columns| Self { columns })
    }

    pub fn field(self, name: &str) -> Option<ChangedField> {
        let column = self.columns.split('\t').find(|column| column.split(' ').next() == Some(name))?;
        let mut words = column.split(' ');
        let (name, (introduced, removed)) = (words.next()?, words.next()?.split_once("..")?);
        let release = |minor: &str| minor.parse().ok().map(|minor| KubernetesRelease { minor });
        let inner = words.next().and_then(Self::named);
        Some(ChangedField { name, introduced: release(introduced), removed: release(removed), inner })
    }
}
