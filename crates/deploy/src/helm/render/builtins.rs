//! `.Capabilities` and `.Chart`.

use yamlens_gotemplate::semver::{Constraint, Version};
use yamlens_gotemplate::{Children, Data, Output, Runtime, STRING_MAP, STRING_METHOD, Text, Value, ValueId};
use yamlens_model::value::Value as Loaded;
use yamlens_schema::{KubernetesRelease, VersionName};

use super::Release;
use super::subcharts::Chart;
use crate::helm::inputs::API_VERSIONS_TYPE;
use crate::helm::top_objects::{mapping, text};

const HELM_VERSION: &str = "v4.2.0";
/// Where none is set, the cluster is taken to run this release or a later one.
const ASSUMED_RELEASE: KubernetesRelease = KubernetesRelease { minor: 34 };

/// Marks whatever is made from the assumed release. It may steer a template, but is unknown where it is printed.
pub(super) fn assumed_version_id() -> ValueId {
    ValueId::root("KubeVersion")
}

pub(super) fn capabilities<'a>(release: &Release, runtime: &mut Runtime<'a>) -> Value<'a> {
    let minor = release.kubernetes_version.unwrap_or(ASSUMED_RELEASE).minor;
    let origin = release.kubernetes_version.is_none().then(assumed_version_id);
    let part = |part: String| Value::derived(Text::new(part).made_from(origin, Output::Converted).into(), origin);
    let version = part(format!("v1.{minor}.0"));
    let fields = [
        ("Version", version.clone()),
        ("GitVersion", version.clone()),
        (STRING_METHOD, version),
        ("Major", text("1")),
        ("Minor", part(minor.to_string())),
    ];
    let kube_version = Value { origin, ..mapping(fields, runtime).typed("common.KubeVersion") };
    let api_versions = runtime.new_list(listed_apis(release).map(text)).typed(API_VERSIONS_TYPE);
    let unknown = || Value { seems_true: true, ..Value::UNKNOWN };
    let helm_version = [
        ("Version", Value::derived(Text::new(HELM_VERSION).into(), Some(assumed_helm_id()))),
        ("GitCommit", unknown()),
        ("GitTreeState", unknown()),
        ("GoVersion", unknown()),
        (STRING_METHOD, unknown()),
    ];
    let helm_version = mapping(helm_version, runtime).typed("version.BuildInfo");
    let fields = [("KubeVersion", kube_version), ("APIVersions", api_versions), ("HelmVersion", helm_version)];
    mapping(fields, runtime).typed("*common.Capabilities")
}

/// Like [`assumed_version_id`], for the version of Helm.
pub(super) fn assumed_helm_id() -> ValueId {
    ValueId::root("HelmVersion")
}

fn listed_apis(release: &Release) -> impl Iterator<Item = &str> {
    include_str!("api_versions.txt").lines().chain(release.api_versions.iter().map(String::as_str))
}

/// `.Capabilities.APIVersions.Has`, for a name such as `apps/v1` or `apps/v1/Deployment`.
pub(super) fn has_api<'a>(name: &str, release: &Release) -> Value<'a> {
    if !release.is_on_cluster || release.api_versions.iter().any(|given| given == name) {
        return Data::Bool(listed_apis(release).any(|listed| listed == name)).into();
    }
    let with_kind = name.rsplit_once('/').filter(|(_, kind)| kind.starts_with(char::is_uppercase));
    let api_version = with_kind.map_or(name, |(api_version, _)| api_version);
    let group = |api_version: &str| api_version.rsplit_once('/').map(|(group, _)| group.to_owned());
    // Every cluster has this one, though Helm's list lacks it.
    if api_version == "apiregistration.k8s.io/v1" {
        return Data::Bool(true).into();
    }
    let is_built_in = include_str!("api_versions.txt").lines().any(|listed| group(listed) == group(api_version));
    if is_built_in {
        // A cluster serves no alpha or beta version unless it is told to.
        let is_stable = VersionName::parse(api_version).is_some_and(VersionName::is_stable);
        return Data::Bool(is_stable && listed_apis(release).any(|it| it == api_version)).into();
    }
    if name.contains(".openshift.io") { Data::Bool(false).into() } else { Value::UNKNOWN }
}

/// For a `semverCompare` of the assumed release, the answer, and whether it is the same for all later releases.
pub(super) fn compare_assumed_release(arguments: &[Value<'_>]) -> Option<(bool, bool)> {
    let [constraint, version] = arguments else { return None };
    let marks = version.as_text()?.marks.iter().filter_map(|mark| mark.input());
    if !marks.map(|(id, _)| id).chain(version.origin).any(|id| id == assumed_version_id()) {
        return None;
    }
    let (constraint, version) = (Constraint::parse(constraint.as_str()?)?, Version::parse(version.as_str()?)?);
    let assumed = constraint.allows(&version);
    let mut later = (ASSUMED_RELEASE.minor..=KubernetesRelease::NEWEST.minor).map(u64::from);
    Some((assumed, later.all(|minor| constraint.allows(&Version { minor, ..version.clone() }) == assumed)))
}

/// `.Chart`. `fields` is the input that has those of its fields that are text, or collections of text.
pub(super) fn chart<'a>(chart: &Chart, fields: &Value<'a>, is_root: bool, runtime: &mut Runtime<'a>) -> Value<'a> {
    let mut entries: Children<'a> = runtime.children(fields).unwrap_or_default();
    for (name, value) in &mut entries {
        match &**name {
            "Annotations" if !value.is_map() => *value = runtime.new_map(Vec::new()).typed(STRING_MAP),
            "Annotations" => value.go_type = Some(STRING_MAP),
            "Keywords" | "Sources" if !value.is_list() => *value = runtime.new_list([]),
            "Name" if value.as_str() != Some(&chart.name) => *value = text(&chart.name),
            _ => {}
        }
    }
    let text_at = |holder: &Loaded, key: &str| text(holder.text_at(key).unwrap_or_default());
    let mut maintainers = Vec::new();
    for it in chart.description.items_at("maintainers") {
        maintainers.push(mapping(
            [("Name", text_at(it, "name")), ("Email", text_at(it, "email")), ("URL", text_at(it, "url"))],
            runtime,
        ));
    }
    let mut dependencies = Vec::new();
    for entry in &chart.entries {
        let fields = [
            ("Name", text(&entry.key)),
            ("Alias", text(if *entry.key == entry.name { "" } else { &entry.key })),
            ("Version", text(&entry.version)),
            ("Repository", text(&entry.repository)),
            ("Condition", text(&entry.conditions.join(","))),
            ("Enabled", Data::Bool(true).into()),
            ("Tags", runtime.new_list(entry.tags.iter().map(|tag| text(tag)))),
        ];
        dependencies.push(mapping(fields, runtime));
    }
    let others = [
        ("Maintainers", runtime.new_list(maintainers)),
        ("Dependencies", runtime.new_list(dependencies)),
        ("Deprecated", Data::Bool(chart.description.text_at("deprecated") == Some("true")).into()),
        ("IsRoot", Data::Bool(is_root).into()),
    ];
    entries.extend(others.map(|(name, value)| (name.into(), value)));
    runtime.new_map(entries)
}
