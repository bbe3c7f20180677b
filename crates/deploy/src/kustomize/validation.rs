//! What Kustomize refuses in a kustomization as it decodes it.

use std::sync::Arc;

use yamlens_model::value::{Content, FileRange, Value};
use yamlens_readers::{Reader, Value as Reading};
use yamlens_syntax::has_placeholder;

use super::fields::Fields;
use crate::edit::{self, written};
use crate::rendered::{KustomizeFailure, Malformation};

enum Type {
    Any,
    Text,
    Flag,
    Count,
    /// A mapping of texts.
    Pairs,
    List(&'static Type),
    /// The names of the fields of each type, with spaces between them.
    Struct(&'static [(&'static str, Type)]),
}

use Type::{Any, Count, Flag, List, Pairs, Struct, Text};

const TEXTS: Type = List(&Text);
const SELECTOR: Type = Struct(&[("group version kind name namespace labelSelector annotationSelector", Text)]);
const OPTIONS: Type = Struct(&[("labels annotations", Pairs), ("disableNameSuffixHash immutable", Flag)]);
const SOURCES: (&str, Type) = ("literals files envs", TEXTS);
const CONFIG_MAP: Type = Struct(&[("name namespace behavior env", Text), SOURCES, ("options", OPTIONS)]);
const SECRET: Type = Struct(&[("name namespace behavior env type", Text), SOURCES, ("options", OPTIONS)]);
const PATCH: Type = Struct(&[("path patch", Text), ("target", SELECTOR), ("options", Any)]);
const LABEL: Type = Struct(&[
    ("pairs", Pairs),
    ("includeSelectors includeTemplates", Flag),
    ("fields", List(&Struct(&[("group version kind path", Text), ("create", Flag)]))),
]);
const FIELD_OPTIONS: (&str, Type) =
    ("options", Struct(&[("delimiter encoding", Text), ("index", Count), ("create", Flag)]));
const REPLACEMENT: Type = Struct(&[
    ("path sourceValue", Text),
    ("source", Struct(&[("group version kind name namespace fieldPath", Text), FIELD_OPTIONS])),
    (
        "targets",
        List(&Struct(&[("select", SELECTOR), ("reject", List(&SELECTOR)), ("fieldPaths", TEXTS), FIELD_OPTIONS])),
    ),
]);
const VARIABLE: Type = Struct(&[
    ("name", Text),
    ("objref", Struct(&[("apiVersion group version kind name namespace", Text)])),
    ("fieldref", Struct(&[("fieldPath", Text)])),
]);
const CHART: Type = Struct(&[
    ("name version repo releaseName namespace valuesFile valuesMerge kubeVersion nameTemplate", Text),
    ("additionalValuesFiles apiVersions", TEXTS),
    ("includeCRDs skipHooks skipTests debug devel", Flag),
    ("valuesInline", Any),
]);
const KUSTOMIZATION: Type = Struct(&[
    ("apiVersion kind namePrefix nameSuffix namespace", Text),
    ("metadata", Struct(&[("name namespace", Text), ("labels annotations", Pairs)])),
    ("openapi commonLabels commonAnnotations", Pairs),
    ("resources bases components crds configurations patchesStrategicMerge", TEXTS),
    ("generators transformers validators buildMetadata", TEXTS),
    ("labels", List(&LABEL)),
    ("patches patchesJson6902", List(&PATCH)),
    ("images imageTags", List(&Struct(&[("name newName newTag tagSuffix digest", Text)]))),
    ("replacements", List(&REPLACEMENT)),
    ("replicas", List(&Struct(&[("name", Text), ("count", Count)]))),
    ("vars", List(&VARIABLE)),
    ("configMapGenerator", List(&CONFIG_MAP)),
    ("secretGenerator", List(&SECRET)),
    ("generatorOptions", OPTIONS),
    ("helmCharts", List(&CHART)),
    ("helmGlobals", Struct(&[("chartHome configHome", Text)])),
    ("helmChartInflationGenerator", Any),
    ("sortOptions", Struct(&[("order", Text), ("legacySortOptions", Struct(&[("orderFirst orderLast", TEXTS)]))])),
]);

/// The first thing that is wrong with it.
pub(super) fn refusal(kustomization: &Arc<Value>) -> Option<(FileRange, KustomizeFailure)> {
    if let Some((at, malformation)) = malformation(kustomization, &KUSTOMIZATION) {
        return Some((at, KustomizeFailure::Malformed(malformation)));
    }
    let is_content = |(key, value): (&Arc<str>, &Arc<Value>)| {
        !["apiVersion", "kind"].iter().any(|head| key.eq_ignore_ascii_case(head))
            && !edit::is_null(value)
            && value.text() != Some("")
    };
    if !kustomization.entries()?.iter().any(is_content) {
        return Some((kustomization.origin.range(), KustomizeFailure::EmptyKustomization));
    }
    let (versions, version_text): (&[&str], _) = match kustomization.text_field("kind") {
        "Component" => {
            (&["kustomize.config.k8s.io/v1alpha1"], "`kustomize.config.k8s.io/v1alpha1`, as in any Component")
        }
        _ => (&["kustomize.config.k8s.io/v1beta1"], "`kustomize.config.k8s.io/v1beta1`, as in any Kustomization"),
    };
    let choices: [(_, &[&str], _); 3] = [
        (kustomization.field("kind"), &["Kustomization", "Component"], "`Kustomization` or `Component`"),
        (kustomization.field("apiVersion"), versions, version_text),
        (
            kustomization.field("sortOptions").and_then(|it| it.field("order")),
            &["fifo", "legacy"],
            "`fifo` or `legacy`",
        ),
    ];
    choices.into_iter().find_map(|(value, allowed, expected)| {
        let value = value.filter(|value| value.text().is_some_and(|text| !allowed.contains(&text)))?;
        Some((value.origin.range(), KustomizeFailure::InvalidValue { written: written(value).into(), expected }))
    })
}

fn malformation(value: &Value, expected: &Type) -> Option<(FileRange, Malformation)> {
    // Its parser is go-yaml v2, which takes more words for booleans.
    let is_flag = || !value.is_quoted && matches!(Reader::Kubectl.read(written(value)), Reading::Bool(_));
    let fits = match (&value.content, expected) {
        (Content::Null | Content::Unknown(_), _) | (_, Any) => true,
        (Content::Text(text), _) if has_placeholder(text) => true,
        (Content::Text(_), Text) => !is_flag(),
        (Content::Text(_) | Content::Bool(_), Flag) => is_flag(),
        (Content::Number(number), Count) => number.fract() == 0.0,
        (Content::List(items), List(item_type)) => return items.iter().find_map(|item| malformation(item, item_type)),
        (Content::Map(entries), Pairs) => return entries.values().find_map(|entry| malformation(entry, &Text)),
        (Content::Map(entries), Struct(fields)) => {
            return entries.iter().find_map(|(key, entry)| {
                match fields.iter().find(|(names, _)| names.split(' ').any(|name| name.eq_ignore_ascii_case(key))) {
                    Some((_, field_type)) => malformation(entry, field_type),
                    None => Some((entry.origin.key_range(), Malformation::UnknownField)),
                }
            });
        }
        _ => false,
    };
    if fits { None } else { Some((value.origin.range(), Malformation::FieldType)) }
}
