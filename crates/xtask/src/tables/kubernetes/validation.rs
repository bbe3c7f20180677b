//! Finds out which required names and enums the API server really enforces.
//!
//! OpenAPI calls many names required that the server defaults or ignores, and one type may be validated in one place
//! and not in another. So each is tried at every path of every kind, by comparing the server's complaints about two
//! objects that differ only there. Neither has to be valid. Each path gets its own copy of the definition.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use super::server::{Cause, Resource, Server};
use super::{DECLARED_REQUIRED, reference};
use crate::tables::{entries, items};

/// Names that OpenAPI calls optional, and that are tried all the same. None is needed only because of a sibling.
const ALSO_REQUIRED: [(&str, &[&str]); 19] = [
    ("apps.v1.DaemonSet", &["spec"]),
    ("apps.v1.Deployment", &["spec"]),
    ("apps.v1.ReplicaSet", &["spec"]),
    ("apps.v1.StatefulSet", &["spec"]),
    ("autoscaling.v1.HorizontalPodAutoscaler", &["spec"]),
    ("autoscaling.v2.HorizontalPodAutoscaler", &["spec"]),
    ("batch.v1.CronJob", &["spec"]),
    ("batch.v1.Job", &["spec"]),
    ("batch.v1.JobTemplateSpec", &["spec"]),
    ("core.v1.ConfigMapEnvSource", &["name"]),
    ("core.v1.Container", &["image"]),
    ("core.v1.PersistentVolumeClaim", &["spec"]),
    ("core.v1.PersistentVolumeClaimSpec", &["accessModes"]),
    ("core.v1.PersistentVolumeSpec", &["accessModes"]),
    ("core.v1.Pod", &["spec"]),
    ("core.v1.PodSpec", &["restartPolicy"]),
    ("core.v1.PodTemplateSpec", &["spec"]),
    ("core.v1.SecretEnvSource", &["name"]),
    ("core.v1.SecretVolumeSource", &["secretName"]),
];

/// Values that OpenAPI lacks: those of later releases, and those of fields that it does not call enums.
const MORE_VALUES: [(&str, &str, &[&str]); 14] = [
    ("CustomResourceDefinitionSpec", "scope", &["Cluster", "Namespaced"]),
    ("DeviceTaint", "effect", &["None"]),
    ("DeviceToleration", "effect", &["None"]),
    ("HPAScalingPolicy", "type", &["Percent", "Pods"]),
    ("HPAScalingRules", "selectPolicy", &["Disabled", "Max", "Min"]),
    ("LabelSelectorRequirement", "operator", &["DoesNotExist", "Exists", "In", "NotIn"]),
    ("MetricSpec", "type", &["ContainerResource", "External", "Object", "Pods", "Resource"]),
    ("MetricTarget", "type", &["AverageValue", "Utilization", "Value"]),
    ("NamedRuleWithOperations", "scope", &["*", "Cluster", "Namespaced"]),
    ("PodOS", "name", &["linux", "windows"]),
    ("RoleRef", "kind", &["ClusterRole", "Role"]),
    ("RuleWithOperations", "scope", &["*", "Cluster", "Namespaced"]),
    ("Subject", "kind", &["Group", "ServiceAccount", "User"]),
    ("Toleration", "operator", &["Gt", "Lt"]),
];

/// A value that no enum has.
const UNLISTED: &str = "Unlisted";

/// Replaces the definition of each kind that can be created by one with `required` and `enum`, at every depth.
pub(super) fn add_what_the_server_enforces(definitions: &mut Map<String, Value>) -> Result<()> {
    let server = Server::start()?;
    ensure!(!server.resources.is_empty(), "the server lists no resources");
    let mut copies = Vec::new();
    let mut replaced = Vec::new();
    for (name, resource) in &server.resources {
        let mut trial = Trial { server: &server, resource, definitions, copies: &mut copies, path: Vec::new() };
        replaced.push((name.clone(), trial.definition(name)?));
    }
    definitions.extend(replaced);
    definitions.insert("copies".to_owned(), Value::Array(copies));
    Ok(())
}

/// One step down from an object: its definition, the property, and whether that holds a list.
struct Step<'a> {
    definition: &'a str,
    property: &'a str,
    is_list: bool,
}

struct Trial<'a> {
    server: &'a Server,
    resource: &'a Resource,
    definitions: &'a Map<String, Value>,
    copies: &'a mut Vec<Value>,
    path: Vec<Step<'a>>,
}

impl<'a> Trial<'a> {
    /// The definition `name` as it is enforced at the current path.
    fn definition(&mut self, name: &'a str) -> Result<Value> {
        let original = &self.definitions[name];
        let mut enforced = original.clone();
        let required = self.enforced_names(name)?;
        for (property, schema) in entries(&original["properties"]) {
            let Some(served) = self.server.definitions[name]["properties"].get(property) else { continue };
            let is_list = schema["items"].is_object();
            let slot = &mut enforced["properties"][property];
            if served["default"].as_str().is_some_and(|default| !default.is_empty()) {
                slot["default"] = served["default"].clone();
            }
            let slot = if is_list { &mut slot["items"] } else { slot };
            let step = Step { definition: name, property, is_list };
            if let Some(child) = self.object_behind(schema).filter(|child| self.is_worth_entering(child, property)) {
                self.path.push(step);
                let copy = self.definition(child)?;
                self.path.pop();
                self.copies.push(json!({child: copy}));
                *slot = reference(&format!("copies/{}/{child}", self.copies.len() - 1));
            } else if let Some(values) = self.enforced_values(&step, required.contains(&property.as_str()))? {
                slot["enum"] = json!(values);
            }
        }
        enforced["required"] = json!(required);
        Ok(enforced)
    }

    /// The definition of the object, or list of objects, that a property holds.
    fn object_behind(&self, property: &'a Value) -> Option<&'a str> {
        let name = property.get("items").unwrap_or(property)["$ref"].as_str()?.strip_prefix("#/")?;
        (self.definitions[name]["properties"].is_object() && self.server.definitions.contains_key(name)).then_some(name)
    }

    /// A status is not the author's to write, and the schema within a CRD has no end.
    fn is_worth_entering(&self, child: &str, property: &str) -> bool {
        property != "status" && !child.ends_with("JSONSchemaProps")
    }

    /// The names that may be required. One that a later release made optional is not among them.
    fn candidate_names(&self, name: &str) -> Vec<&'a str> {
        let newest = items(&self.definitions[name][DECLARED_REQUIRED]);
        let declared = items(&self.server.definitions[name]["required"]).iter().filter(|key| newest.contains(key));
        let more =
            ALSO_REQUIRED.iter().filter(|(holder, _)| *holder == name).flat_map(|(_, names)| names.iter().copied());
        BTreeSet::from_iter(declared.filter_map(Value::as_str).chain(more)).into_iter().collect()
    }

    fn enforced_names(&self, name: &str) -> Result<Vec<&'a str>> {
        let candidates = self.candidate_names(name);
        if candidates.is_empty() {
            return Ok(candidates);
        }
        let whole = self.sample_object(name);
        let causes_when_whole = self.causes(whole.clone())?;
        let mut enforced = Vec::new();
        for candidate in candidates {
            let mut lacking = whole.clone();
            lacking.remove(candidate);
            if !self.causes(lacking)?.is_subset(&causes_when_whole) {
                enforced.push(candidate);
            }
        }
        Ok(enforced)
    }

    /// The values that the server's OpenAPI lists, and those that it lacks.
    fn candidate_values(&self, name: &str, property: &str) -> (Vec<&'a str>, Vec<&'a str>) {
        let served = &self.server.definitions[name]["properties"][property];
        let declared = items(&served.get("items").unwrap_or(served)["enum"]).iter().filter_map(Value::as_str);
        let more =
            MORE_VALUES.iter().filter(|(holder, key, _)| name.ends_with(&format!(".{holder}")) && *key == property);
        (declared.collect(), more.flat_map(|(_, _, values)| values.iter().copied()).collect())
    }

    /// The values that the server takes, or `None` if it takes any.
    fn enforced_values(&self, step: &Step<'_>, is_required: bool) -> Result<Option<BTreeSet<&'a str>>> {
        let (declared, more) = self.candidate_values(step.definition, step.property);
        let (tried, newer) = if declared.is_empty() { (more, Vec::new()) } else { (declared, more) };
        let Some(first) = tried.first() else { return Ok(None) };
        let mut causes = HashMap::new();
        for value in tried.iter().chain(&[UNLISTED, ""]) {
            let mut object = self.sample_object(step.definition);
            object.insert(step.property.to_owned(), if step.is_list { json!([value]) } else { json!(value) });
            causes.insert(*value, self.causes(object)?);
        }
        if causes[UNLISTED].is_subset(&causes[first]) {
            return Ok(None);
        }
        let is_unsupported = |value: &str| {
            let refuses =
                |cause: &Cause| cause.reason == "FieldValueNotSupported" && cause.value.as_deref() == Some(value);
            causes[value].iter().any(refuses)
        };
        let mut values: BTreeSet<&str> = tried.iter().copied().filter(|value| !is_unsupported(value)).collect();
        let mut without = self.sample_object(step.definition);
        without.remove(step.property);
        let causes_when_absent = self.causes(without)?;
        if is_required {
            // A field with a default is required where that default is refused, as `restartPolicy` is in a Job.
            values.retain(|value| causes[value] != causes_when_absent);
        } else if causes[""].is_subset(&causes_when_absent) {
            // Go cannot tell the empty string from a field that is absent, unless the field is a pointer.
            values.insert("");
        }
        values.extend(newer);
        Ok(Some(values))
    }

    /// The server's complaints about the smallest resource that has `object` at the current path.
    fn causes(&self, object: Map<String, Value>) -> Result<BTreeSet<Cause>> {
        let resource = self.path.iter().rev().fold(object, |child, step| {
            let mut parent = self.sample_object(step.definition);
            parent.insert(step.property.to_owned(), if step.is_list { json!([child]) } else { json!(child) });
            parent
        });
        self.server.causes(self.resource, Value::Object(resource))
    }

    /// An object with every name that may be required.
    fn sample_object(&self, name: &str) -> Map<String, Value> {
        self.candidate_names(name).into_iter().map(|key| (key.to_owned(), self.sample_value(name, key))).collect()
    }

    fn sample_value(&self, name: &str, property: &str) -> Value {
        let schema = &self.definitions[name]["properties"][property];
        let item = schema.get("items").unwrap_or(schema);
        let target = item["$ref"].as_str().and_then(|reference| self.definitions.get(reference.strip_prefix("#/")?));
        let scalar = target.unwrap_or(item);
        let type_name = scalar["type"].as_str().or(scalar["type"][0].as_str());
        let (declared, more) = self.candidate_values(name, property);
        let value = match (self.object_behind(schema), scalar["format"].as_str().or(type_name)) {
            (Some(child), _) => Value::Object(self.sample_object(child)),
            (_, Some("int32" | "int64" | "int-or-string" | "quantity")) => json!(1),
            // An absent flag is false, so false is the sample that never makes one seem required.
            (_, Some("boolean")) => json!(false),
            (_, Some("date-time" | "micro-time")) => json!("2024-01-31T09:30:00.000000Z"),
            (_, Some("string" | "byte")) => json!(declared.last().or(more.last()).unwrap_or(&"text")),
            _ => json!({}),
        };
        if schema["items"].is_object() { json!([value]) } else { value }
    }
}
