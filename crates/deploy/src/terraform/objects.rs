//! The Kubernetes objects that a module makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use hcl_edit::Span as _;
use hcl_edit::structure::Block;
use yamlens_model::value::{self as model, Content, Entries, FileRange, KeyNames, Loader, Origin, Reason};
use yamlens_readers::Reader;
use yamlens_workspace::{FileId, Lookup, Query};

use super::evaluation::Evaluation;
use super::text::{Form, Interpolation, Text};
use super::value::{Kind, Value};
use crate::rendered::{Gap, Object, Rendered};

/// A value that is larger or deeper is unknown from there on.
const MAX_VALUES: usize = 500_000;
const MAX_DEPTH: usize = 64;

/// The kinds that the `kubernetes` provider has a resource type for, by `apiVersion`.
const PROVIDER_KINDS: [(&str, &[&str]); 13] = [
    ("v1", &["ConfigMap", "Endpoints", "LimitRange", "Namespace", "PersistentVolume", "PersistentVolumeClaim", "Pod"]),
    ("v1", &["ReplicationController", "ResourceQuota", "Secret", "Service", "ServiceAccount"]),
    ("apps/v1", &["DaemonSet", "Deployment", "StatefulSet"]),
    ("batch/v1", &["CronJob", "Job"]),
    ("autoscaling/v2", &["HorizontalPodAutoscaler"]),
    ("policy/v1", &["PodDisruptionBudget"]),
    ("networking.k8s.io/v1", &["Ingress", "IngressClass", "NetworkPolicy"]),
    ("rbac.authorization.k8s.io/v1", &["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"]),
    ("storage.k8s.io/v1", &["CSIDriver", "StorageClass"]),
    ("scheduling.k8s.io/v1", &["PriorityClass"]),
    ("node.k8s.io/v1", &["RuntimeClass"]),
    ("admissionregistration.k8s.io/v1", &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]),
    ("apiregistration.k8s.io/v1", &["APIService"]),
];

/// One instance of a block that puts something in a cluster.
pub(super) struct Resource {
    kind: ResourceKind,
    /// `TYPE.NAME`
    address: String,
    at: FileRange,
    arguments: BTreeMap<String, Value>,
    /// Its `for_each` is not known in full.
    has_unknown_instances: bool,
}

enum ResourceKind {
    /// `kubectl_manifest`
    ManifestText,
    /// `kubernetes_manifest`
    ManifestValue,
    /// Any other resource of the `kubernetes` provider.
    Typed {
        api_version: &'static str,
        kind: &'static str,
    },
    HelmRelease,
}

impl Resource {
    pub(super) fn of(
        block: &Block,
        file: FileId,
        arguments: BTreeMap<String, Value>,
        has_unknown_instances: bool,
    ) -> Option<Self> {
        let ("resource", [resource_type, name]) = (block.ident.as_str(), block.labels.as_slice()) else { return None };
        if arguments.get("count").is_some_and(|count| !count.is_default && count.known_text().as_deref() == Some("0")) {
            return None;
        }
        let kind = match resource_type.as_str() {
            "kubectl_manifest" => ResourceKind::ManifestText,
            "kubernetes_manifest" => ResourceKind::ManifestValue,
            "helm_release" => ResourceKind::HelmRelease,
            other => typed_kind(other)?,
        };
        let address = format!("{}.{}", resource_type.as_str(), name.as_str());
        Some(Self {
            kind,
            address,
            at: FileRange { file, span: resource_type.span()? },
            arguments,
            has_unknown_instances,
        })
    }

    /// `None` unless it is a `helm_release`.
    pub(super) fn release_arguments(&self) -> Option<&BTreeMap<String, Value>> {
        matches!(self.kind, ResourceKind::HelmRelease).then_some(&self.arguments)
    }

    fn is_file_or_encoded(&self) -> bool {
        let Kind::Text(text) = self.argument("yaml_body").kind else { return false };
        match &text.origin {
            Some(origin) => matches!(origin.form, Form::File { .. }),
            None => text.copies.pieces().is_empty() && !text.encodings.is_empty(),
        }
    }

    fn argument(&self, key: &str) -> Value {
        self.arguments.get(key).cloned().unwrap_or_default()
    }
}

/// `kubernetes_config_map` and `kubernetes_config_map_v1` both make a ConfigMap.
fn typed_kind(resource_type: &str) -> Option<ResourceKind> {
    let mut words: Vec<&str> = resource_type.strip_prefix("kubernetes_")?.split('_').collect();
    words.pop_if(|last| last.starts_with("v1") || last.starts_with("v2"));
    let name = words.concat();
    PROVIDER_KINDS.iter().find_map(|(api_version, kinds)| {
        let kind = kinds.iter().find(|kind| kind.eq_ignore_ascii_case(&name))?;
        Some(ResourceKind::Typed { api_version, kind })
    })
}

/// The objects of the module in this folder. What rests on a variable is unknown, since a caller may set that.
pub fn render(module: FileId, lookup: &Lookup<'_>) -> Arc<Rendered> {
    lookup.get(&RenderedModule(module)).rendered.clone()
}

/// Whether the fields of the object at a position are to be judged. Those of a heredoc or a template are checked in its
/// text, and the `kubernetes` provider converts each value to its field's type.
pub fn needs_field_checks(module: FileId, position: usize, lookup: &Lookup<'_>) -> bool {
    lookup.get(&RenderedModule(module)).needs_field_checks[position]
}

#[derive(PartialEq)]
struct Objects {
    rendered: Arc<Rendered>,
    needs_field_checks: Vec<bool>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct RenderedModule(FileId);

impl Query for RenderedModule {
    type Value = Objects;

    fn compute(&self, lookup: &Lookup<'_>) -> Objects {
        let mut needs_field_checks = Vec::new();
        let evaluation = Evaluation::of(self.0, lookup);
        let (mut rendered, mut converter) = (Rendered::default(), Converter { budget: MAX_VALUES });
        for resource in &evaluation.resources {
            lookup.stop_if_cancelled();
            let (object, reason) = match resource.kind {
                ResourceKind::ManifestText => (from_text(resource), Reason::Runtime),
                ResourceKind::ManifestValue => (converter.manifest(resource), Reason::Runtime),
                ResourceKind::Typed { api_version, kind } => {
                    (Some(converter.typed(resource, api_version, kind)), Reason::Runtime)
                }
                ResourceKind::HelmRelease => (None, Reason::NotModelled("a chart that Terraform installs")),
            };
            let object = object.filter(|object| !object.kind().is_empty());
            if object.is_none() || resource.has_unknown_instances {
                let gap =
                    Gap { at: resource.at.clone(), subject: format!("the resource `{}`", resource.address), reason };
                if rendered.gaps.last() != Some(&gap) {
                    rendered.gaps.push(gap);
                }
            }
            if let Some(object) = object {
                rendered.objects.push(object);
                needs_field_checks.push(resource.is_file_or_encoded());
            }
        }
        if let Some(at) = evaluation.unfollowed.first() {
            rendered.gaps.push(Gap { at: at.clone(), subject: "an expression".into(), reason: Reason::TooLarge });
        }
        Objects { rendered: Arc::new(rendered), needs_field_checks }
    }

    fn is_unchanged(old: &Objects, new: &Objects) -> bool {
        old == new
    }
}

/// The provider applies only the first document of a `yaml_body`. Of several possible texts, the first stands for all.
fn from_text(resource: &Resource) -> Option<Object> {
    let body = resource.argument("yaml_body");
    let alternatives = body.alternatives();
    let printed = alternatives.first()?.printed()?;
    let from_variables: Vec<&Interpolation> = printed.interpolations.iter().filter(|it| it.value.is_default).collect();
    let text = if from_variables.is_empty() { Text::clone(&printed) } else { printed.hiding(&from_variables) };
    let source = yamlens_consumers::parse(&text.content, false);
    if source.harmful_faults().next().is_some() {
        return None;
    }
    let loaded = Loader::new(resource.at.file, Reader::Kubectl, KeyNames::AsKubectl).load(source.roots().next()?);
    let mut value = with_original_ranges(&loaded, &text, body.written_at.as_ref().unwrap_or(&resource.at));
    if let Some(namespace) = resource.arguments.get("override_namespace") {
        let namespace = Converter { budget: 1 }.value(namespace, &resource.at, 0);
        let metadata = with_entry(value.get("metadata")?, "namespace", namespace)?;
        value = with_entry(&value, "metadata", metadata)?;
    }
    let is_certain = alternatives.len() == 1 && !text.has_unknown && !text.has_default && text.guesses == 0;
    Some(Object { value, doubt: (!is_certain).then_some(Reason::Runtime) })
}

fn with_entry(mapping: &model::Value, key: &str, value: Arc<model::Value>) -> Option<Arc<model::Value>> {
    let mut entries = mapping.entries()?.clone();
    entries.insert(key.into(), value);
    Some(mapping.with_content(Content::Map(entries)))
}

/// A value that was loaded from a printed text, with origins in the files that the text is made of.
fn with_original_ranges(loaded: &model::Value, text: &Text, fallback: &FileRange) -> Arc<model::Value> {
    let range = text.original_range(&loaded.origin.span).unwrap_or_else(|| fallback.clone());
    let mut origin = Origin::new(range.file, range.span);
    let key = loaded.origin.key.as_ref().and_then(|key| text.original_range(key));
    origin.key = key.filter(|key| key.file == origin.file).map(|key| key.span);
    let inner = |value: &Arc<model::Value>| with_original_ranges(value, text, fallback);
    let content = match &loaded.content {
        Content::List(items) => Content::List(items.iter().map(inner).collect()),
        Content::Map(entries) => Content::Map(entries.iter().map(|(key, value)| (key.clone(), inner(value))).collect()),
        Content::Text(content) if text.has_unknown && content.contains("${") => Content::Unknown(Reason::Runtime),
        Content::Unknown(Reason::Placeholder) => Content::Unknown(Reason::Runtime),
        other => other.clone(),
    };
    Arc::new(model::Value { content, origin, spelling: loaded.spelling.clone(), is_quoted: loaded.is_quoted })
}

/// Turns Terraform's values into those that all tools share.
struct Converter {
    /// How many more values it may make.
    budget: usize,
}

impl Converter {
    fn manifest(&mut self, resource: &Resource) -> Option<Object> {
        let manifest = resource.argument("manifest").alternatives().into_iter().next()?;
        let doubt = Reason::NotModelled("the provider's conversion of each value to its field's type");
        Some(Object { value: self.value(&manifest, &resource.at, 0), doubt: Some(doubt) })
    }

    /// Only what other objects refer to is known: the kind, the name, the namespace and the keys of the data.
    fn typed(&mut self, resource: &Resource, api_version: &str, kind: &str) -> Object {
        let reason = Reason::NotModelled("the arguments of a `kubernetes` resource");
        let made =
            |content: Content| model::Value::new(content, Origin::new(resource.at.file, resource.at.span.clone()));
        let written = resource.argument("metadata").get("0");
        let mut metadata = Entries::from_iter([("name".into(), self.value(&written.get("name"), &resource.at, 0))]);
        if !matches!(&written.kind, Kind::Object { entries, .. } if !entries.contains_key("namespace")) {
            metadata.insert("namespace".into(), self.value(&written.get("namespace"), &resource.at, 0));
        }
        let mut entries = Entries::from_iter([
            ("apiVersion".into(), made(Content::Text(api_version.into()))),
            ("kind".into(), made(Content::Text(kind.into()))),
            ("metadata".into(), made(Content::Map(metadata))),
        ]);
        let binary_field = if kind == "Secret" { "data" } else { "binaryData" };
        for (argument, field) in
            [("data", "data"), ("data_wo", "data"), ("binary_data", binary_field), ("binary_data_wo", binary_field)]
        {
            let Some(data) = resource.arguments.get(argument) else { continue };
            let earlier = entries.get(field).map_or(Some(Entries::new()), |data| data.entries().cloned());
            let content = match (&data.kind, earlier) {
                (Kind::Object { entries, is_open: false }, Some(mut keys)) if !data.is_default => {
                    keys.extend(entries.keys().map(|key| (key.as_str().into(), made(Content::Unknown(reason)))));
                    Content::Map(keys)
                }
                _ => Content::Unknown(Reason::Runtime),
            };
            entries.insert(field.into(), made(content));
        }
        if resource.arguments.contains_key("spec") {
            entries.insert("spec".into(), made(Content::Unknown(reason)));
        }
        Object { value: made(Content::Map(entries)), doubt: Some(reason) }
    }

    fn value(&mut self, value: &Value, fallback: &FileRange, depth: usize) -> Arc<model::Value> {
        let range = value.written_at.as_ref().unwrap_or(fallback);
        let is_too_large = self.budget == 0 || depth > MAX_DEPTH;
        self.budget = self.budget.saturating_sub(1);
        let content = match &value.kind {
            _ if is_too_large => Content::Unknown(Reason::TooLarge),
            _ if value.is_default => Content::Unknown(Reason::Runtime),
            Kind::Null => Content::Null,
            Kind::Bool(truth) => Content::Bool(*truth),
            Kind::Number(digits) => digits.parse().map_or(Content::Unknown(Reason::Runtime), Content::Number),
            Kind::Text(text) if !text.has_unknown => Content::Text(text.content.as_str().into()),
            Kind::List { items, is_open: false } => {
                Content::List(items.iter().map(|it| self.value(it, range, depth + 1)).collect())
            }
            // The top of an object is worth having even if there may be more in it.
            Kind::Object { entries, is_open } if !is_open || depth < 2 && !entries.is_empty() && is_head(entries) => {
                Content::Map(
                    entries.iter().map(|(key, it)| (key.as_str().into(), self.value(it, range, depth + 1))).collect(),
                )
            }
            _ => Content::Unknown(Reason::Runtime),
        };
        let is_spelt = matches!(content, Content::Bool(_) | Content::Number(_));
        let spelling = if is_spelt { value.known_text().map(Box::from) } else { None };
        Arc::new(model::Value {
            content,
            origin: Origin::new(range.file, range.span.clone()),
            spelling,
            is_quoted: false,
        })
    }
}

/// Whether these are the entries of an object or of its `metadata`.
fn is_head(entries: &BTreeMap<String, Value>) -> bool {
    entries.contains_key("kind") || entries.contains_key("name")
}
