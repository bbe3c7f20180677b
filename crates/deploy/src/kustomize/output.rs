//! The last steps of a build, and what printing does to values.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_model::value::{Content, Step, Value};
use yamlens_readers::{Reader, Value as Reading, go_timestamp_text};

use super::build_metadata;
use super::builder::Builder;
use super::fields::Fields;
use super::resources::NEEDS_HASH;
use crate::edit::{self, map_scalars, written};
use crate::rendered::{Object, ObjectId, Rendered};

const FIRST_KINDS: &str = "Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount \
    PodSecurityPolicy Role ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange \
    PriorityClass PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget";
const LAST_KINDS: &str = "MutatingWebhookConfiguration ValidatingWebhookConfiguration";

/// Kustomize keeps notes of its own under these names, and takes them out at the end.
const OWN_ANNOTATIONS: [&str; 11] = [
    NEEDS_HASH,
    "internal.config.kubernetes.io/generatorBehavior",
    "config.kubernetes.io/path",
    "config.kubernetes.io/index",
    "config.k8s.io/id",
    "internal.config.kubernetes.io/path",
    "internal.config.kubernetes.io/index",
    "internal.config.kubernetes.io/id",
    "internal.config.kubernetes.io/seqindent",
    "config.kubernetes.io/origin",
    "alpha.config.kubernetes.io/transformations",
];

impl Builder<'_> {
    /// The steps that only the top kustomization takes.
    pub(super) fn finish(mut self, kustomization: Option<&Arc<Value>>) -> Rendered {
        self.add_hashes();
        self.follow_names();
        self.fill_in_variables();
        for index in self.state.resources.indices().into_iter().rev() {
            let value = self.state.resources[index].value.clone();
            self.check_unique(index, value.at("metadata/name").unwrap_or(&value));
        }
        let resources = self.state.resources.iter().map(|(_, resource)| resource);
        let mut resources: Vec<_> = resources.filter(|resource| !is_local_config(&resource.value)).collect();
        let options = kustomization.and_then(|kustomization| kustomization.field("sortOptions"));
        if options.is_none_or(|options| options.text_field("order") != "fifo") {
            let order = KindOrder::of(options.and_then(|options| options.field("legacySortOptions")));
            resources.sort_by_cached_key(|resource| order.key(&resource.id));
        }
        let mut rendered = self.state.notes.clone();
        for resource in resources {
            self.lookup.stop_if_cancelled();
            let mut value = printed(&resource.value);
            for option in kustomization.map_or(&[][..], |kustomization| kustomization.list_field("buildMetadata")) {
                build_metadata::add(&mut value, option, resource.source, &self.folder);
            }
            rendered.objects.push(Object { value, doubt: resource.doubt });
        }
        // A base that is reached twice has brought its notes twice.
        let mut failures = FxHashSet::default();
        rendered.failures.retain(|failure| failures.insert(failure.at.clone()));
        let mut gaps = FxHashSet::default();
        rendered.gaps.retain(|gap| gaps.insert((gap.at.clone(), gap.subject.clone())));
        rendered
    }
}

fn is_local_config(object: &Value) -> bool {
    let mark = object.at("metadata/annotations").and_then(|it| it.get("config.kubernetes.io/local-config"));
    mark.is_some_and(|mark| written(mark) != "false")
}

struct KindOrder<'a> {
    first: Vec<&'a str>,
    last: Vec<&'a str>,
}

impl<'a> KindOrder<'a> {
    fn of(options: Option<&'a Arc<Value>>) -> Self {
        let kinds = |field, default: &'static str| match options {
            Some(options) => options.list_field(field).iter().map(|kind| written(kind)).collect(),
            None => default.split(' ').collect(),
        };
        Self { first: kinds("orderFirst", FIRST_KINDS), last: kinds("orderLast", LAST_KINDS) }
    }

    /// Kustomize compares texts in which a `~` stands for a missing part, so those come last.
    fn key(&self, id: &ObjectId) -> (usize, bool, String, String) {
        let position = |kinds: &[&str]| kinds.iter().position(|kind| **kind == *id.kind);
        let last = position(&self.last).map(|index| self.first.len() + 1 + index);
        let rank = last.or(position(&self.first)).unwrap_or(self.first.len());
        let or_last = |part: &str| if part.is_empty() { "~".to_owned() } else { part.to_owned() };
        let is_core_namespace = &*id.kind == "Namespace" && id.group().is_empty();
        let of_type = format!("{}_{}_{}", or_last(id.group()), or_last(id.version()), id.kind);
        (rank, !is_core_namespace, of_type, format!("{}|{}", or_last(&id.namespace), id.name))
    }
}

/// An object as kubectl reads it from Kustomize's output.
fn printed(object: &Arc<Value>) -> Arc<Value> {
    let mut object = object.clone();
    for name in OWN_ANNOTATIONS {
        if object.at("metadata/annotations").is_some_and(|annotations| annotations.get(name).is_some()) {
            edit::remove(&mut object, &["metadata", "annotations", name]);
        }
    }
    edit::metadata_as_text(&mut object, "annotations");
    map_scalars(&object, &mut respelt).unwrap_or(object)
}

/// A scalar that is printed otherwise than it is written.
pub(super) fn respelt(scalar: &Arc<Value>) -> Option<Arc<Value>> {
    let old = scalar.spelling.as_deref()?;
    let mut new = match &scalar.content {
        Content::Text(_) => edit::text(&go_timestamp_text(old)?, &scalar.origin),
        Content::Number(number) => {
            let text = match Reader::GoYamlV3.read(old) {
                Reading::Int(integer) => integer.to_string(),
                _ => Reading::Float(*number).text(old),
            };
            if text == old {
                return None;
            }
            Arc::new(Value { spelling: Some(text.into()), ..Value::clone(scalar) })
        }
        _ => return None,
    };
    if written(&new) != old {
        new = edit::with_step(new, Step::Respelt(old.into()));
    }
    Some(new)
}

/// A value after Kustomize has turned it into JSON and back. Only the texts that need quotes have them then.
pub(super) fn rewritten(value: &Arc<Value>) -> Arc<Value> {
    let mut rewrite = |scalar: &Arc<Value>| {
        let mut new = respelt(scalar);
        let current = new.as_ref().unwrap_or(scalar);
        if let Content::Text(text) = &current.content {
            let is_quoted = needs_quotes(text);
            if is_quoted != current.is_quoted {
                Arc::make_mut(new.get_or_insert_with(|| scalar.clone())).is_quoted = is_quoted;
            }
        }
        new
    };
    map_scalars(value, &mut rewrite).unwrap_or_else(|| value.clone())
}

/// Whether go-yaml v3 writes a text in quotes or in a block.
fn needs_quotes(text: &str) -> bool {
    text.starts_with(|c| "#,[]{}&*!|>'\"%@` ".contains(c))
        || text.ends_with([' ', ':'])
        || ["\n", ": ", " #"].iter().any(|mark| text.contains(mark))
        || [Reader::GoYamlV3, Reader::Kubectl].iter().any(|reader| reader.read(text) != Reading::Str)
}
