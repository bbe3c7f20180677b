//! What the fields of built-in kinds and of a kustomization are for. Only an editor asks, so no check opens them.
//!
//! The tables of types merge those that look alike, such as `secretKeyRef` and `configMapKeyRef`. So descriptions have
//! types of their own: start with [`DescribedType::of_kind`] and follow [`DescribedType::at`]. Where the path is not
//! known, [`DescribedType::of_field`] serves.
//!
//! A record has a type, a field, that field's type and the text, with tabs between. build/descriptions.rs makes those of
//! Kubernetes.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::builtin::kubernetes;
use crate::kinds::{BuiltInKind, KubernetesRelease};
use crate::model::Field;
use crate::source::Source;

static COMPRESSED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptions.deflate"));

static KUBERNETES: LazyLock<Table> = LazyLock::new(|| {
    let bytes = miniz_oxide::inflate::decompress_to_vec(COMPRESSED).expect("the build compressed it");
    Table::parse(String::from_utf8(bytes).expect("it is text").leak().split_terminator('\0'))
});

static KUSTOMIZATION: LazyLock<Table> =
    LazyLock::new(|| Table::parse(include_str!("../tables/kustomization_descriptions.tsv").lines()));

/// The type of each mapping in the newest release. `None` where one field stands for several.
static BY_FIELD: LazyLock<FxHashMap<Field, Option<DescribedType>>> = LazyLock::new(types_by_field);

struct Table(FxHashMap<&'static str, Vec<Record>>);

struct Record {
    /// Empty in the record of the type itself.
    field: &'static str,
    child: &'static str,
    text: &'static str,
}

impl Table {
    fn parse(records: impl Iterator<Item = &'static str>) -> Self {
        let mut types: FxHashMap<_, Vec<Record>> = FxHashMap::default();
        for record in records {
            let mut columns = record.splitn(4, '\t');
            let [name, field, child, text] = std::array::from_fn(|_| columns.next().unwrap_or_default());
            types.entry(name).or_default().push(Record { field, child, text });
        }
        Self(types)
    }
}

/// A mapping whose fields have descriptions.
#[derive(Clone, Copy)]
pub struct DescribedType {
    table: &'static Table,
    /// With `{}` before it, this is a mapping from any keys to that type.
    name: &'static str,
}

impl DescribedType {
    /// A kind of the newest release. With no `apiVersion`, or a placeholder for one, it is the stable version.
    pub fn of_kind(api_version: &str, kind: &str) -> Option<Self> {
        let version = if BuiltInKind::get(api_version, kind).is_some() { api_version } else { "*" };
        let record = KUBERNETES.0.get(format!("@{version} {kind}").as_str())?.first()?;
        Some(Self { table: &KUBERNETES, name: record.child })
    }

    /// What every object has: `apiVersion`, `kind` and `metadata`.
    pub fn of_any_object() -> Self {
        Self { table: &KUBERNETES, name: "object" }
    }

    pub fn of_kustomization() -> Self {
        Self { table: &KUSTOMIZATION, name: "Kustomization" }
    }

    /// For a mapping in a built-in kind, unless it looks just like another.
    pub fn of_field(field: &Field) -> Option<Self> {
        if *field.source() != Source::Kubernetes {
            return None;
        }
        *BY_FIELD.get(field)?
    }

    /// The type that these keys lead to. A list on the way stands for its items.
    pub fn at<'a>(self, keys: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        keys.into_iter().try_fold(self, |above, key| {
            let name = above.name.strip_prefix("{}").or_else(|| Some(above.record(key)?.child))?;
            (!name.is_empty()).then_some(Self { name, ..above })
        })
    }

    /// What the type itself is for.
    pub fn summary(self) -> Option<&'static str> {
        self.text("")
    }

    /// What one of its fields is for.
    pub fn description(self, key: &str) -> Option<&'static str> {
        if key.is_empty() {
            return None;
        }
        self.text(key).or_else(|| self.at([key])?.summary())
    }

    fn text(self, field: &str) -> Option<&'static str> {
        Some(self.record(field)?.text).filter(|text| !text.is_empty())
    }

    fn record(self, field: &str) -> Option<&'static Record> {
        self.table.0.get(self.name)?.iter().find(|record| record.field == field)
    }

    fn name_without_version(self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

#[expect(
    clippy::mutable_key_type,
    reason = "a field is hashed by the address of its schema, which no cache in it changes"
)]
fn types_by_field() -> FxHashMap<Field, Option<DescribedType>> {
    let mut types = FxHashMap::default();
    for (field, described) in mappings_below(newest_kinds()) {
        let known = types.entry(field).or_insert(Some(described));
        if known.is_some_and(|known| known.name_without_version() != described.name_without_version()) {
            *known = None;
        }
    }
    types
}

fn newest_kinds() -> Vec<(Field, DescribedType)> {
    let served = BuiltInKind::all().filter(|kind| kind.is_in(KubernetesRelease::NEWEST));
    let both =
        |it: BuiltInKind| kubernetes(it.api_version, it.kind).zip(DescribedType::of_kind(it.api_version, it.kind));
    served.filter_map(both).collect()
}

/// Walks the fields and their descriptions side by side.
fn mappings_below(mut pending: Vec<(Field, DescribedType)>) -> Vec<(Field, DescribedType)> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some((field, described)) = pending.pop() {
        let field = field.item(0).unwrap_or(field);
        if !seen.insert((field.clone(), described.name)) {
            continue;
        }
        for property in field.properties() {
            pending.extend(described.at([property.name]).map(|child| (property.field, child)));
        }
        found.push((field, described));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::kustomization;

    /// The fields that lack a description, and the number of all.
    fn undescribed(tops: Vec<(Field, DescribedType)>) -> (Vec<String>, usize) {
        let (mut lacking, mut count) = (Vec::new(), 0);
        for (field, described) in mappings_below(tops) {
            for property in field.properties() {
                count += 1;
                if described.description(property.name).is_none() {
                    lacking.push(format!("{}.{}", described.name, property.name));
                }
            }
        }
        (lacking, count)
    }

    #[test]
    fn nearly_every_field_of_the_newest_release_is_described() {
        let (mut lacking, count) = undescribed(newest_kinds());
        // Kubernetes leaves most keywords of a CRD's schema undescribed, and the tables keep the fields that it removed.
        lacking.retain(|name| !name.contains("JSONSchemaProps"));
        assert!(count > 3000 && lacking.len() * 50 < count, "of {count}: {lacking:?}");
    }

    #[test]
    fn a_kustomization_is_described_in_full() {
        let (lacking, count) = undescribed(vec![(kustomization(), DescribedType::of_kustomization())]);
        assert!(count > 100 && lacking.is_empty(), "of {count}: {lacking:?}");
    }

    #[test]
    fn types_that_look_alike_are_told_apart() {
        let path = ["spec", "containers", "env", "valueFrom"];
        let source = DescribedType::of_kind("v1", "Pod").unwrap().at(path).unwrap();
        let key = |name| source.at([name]).unwrap().description("key").unwrap();
        assert!(key("secretKeyRef").contains("secret") && !key("configMapKeyRef").contains("secret"));

        let affinity = kubernetes("v1", "Pod").unwrap().property("spec").unwrap().property("affinity").unwrap();
        assert_eq!(DescribedType::of_field(&affinity).unwrap().name, "core.v1.Affinity");
        assert!(DescribedType::of_field(&affinity.property("podAntiAffinity").unwrap()).is_none());
    }

    #[test]
    fn a_version_has_its_own_descriptions() {
        let name = |version| DescribedType::of_kind(version, "HorizontalPodAutoscaler").map(|found| found.name);
        assert_eq!(name("autoscaling/v1"), Some("autoscaling.v1.HorizontalPodAutoscaler"));
        assert_eq!(name("{{ .version }}"), Some("autoscaling.v2.HorizontalPodAutoscaler"));
        assert_eq!(name("autoscaling/v2beta1"), None);
    }
}
