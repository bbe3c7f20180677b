//! Sound Kubernetes objects, their fields, and values to try in those.

use fastrand::Rng;
use serde_json::{Value, json};

use super::case::pick;

/// A document whose scalars are held as they are spelt.
#[derive(Clone)]
pub(super) struct Tree(Value);

/// In a path, `key=value` stands for the item of a list that has that entry, and `0` for the first item.
#[derive(Clone)]
pub(super) struct Field {
    pub path: String,
    pub sound_values: &'static [&'static str],
}

pub(super) struct Object {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub tree: Tree,
    pub fields: Vec<Field>,
}

type Fields = &'static [(&'static str, &'static [&'static str])];

const TEXTS: &[&str] = &["fast", "\"fast\"", "\"80\"", "'1.10'", "\"true\"", "'no'"];
const COUNTS: &[&str] = &["1", "3", "30"];
const SWITCHES: &[&str] = &["true", "false"];
const PORTS: &[&str] = &["8080", "http", "\"http\""];

const POD_FIELDS: Fields = &[
    ("metadata/labels/tier", TEXTS),
    ("metadata/annotations/note", TEXTS),
    ("spec/enableServiceLinks", SWITCHES),
    ("spec/terminationGracePeriodSeconds", COUNTS),
    ("spec/nodeSelector/zone", TEXTS),
    ("spec/securityContext/runAsUser", COUNTS),
    ("spec/containers/name=web/imagePullPolicy", &["Always", "\"IfNotPresent\""]),
    ("spec/containers/name=web/args/0", TEXTS),
    ("spec/containers/name=web/env/name=MODE/value", TEXTS),
    ("spec/containers/name=web/readinessProbe/httpGet/port", PORTS),
    ("spec/containers/name=web/resources/limits/cpu", &["500m", "\"1\"", "2", "'0.5'"]),
    ("spec/volumes/name=keys/secret/secretName", &["keys", "\"keys\""]),
];

const OWN_METADATA: Fields = &[("metadata/labels/tier", TEXTS), ("metadata/annotations/note", TEXTS)];

const DEPLOYMENT_FIELDS: Fields = &[
    ("spec/replicas", COUNTS),
    ("spec/paused", SWITCHES),
    ("spec/strategy/rollingUpdate/maxSurge", &["1", "25%", "\"50%\""]),
];

const CRON_JOB_FIELDS: Fields = &[
    ("spec/suspend", SWITCHES),
    ("spec/concurrencyPolicy", &["Forbid"]),
    ("spec/jobTemplate/spec/backoffLimit", COUNTS),
];

const SERVICE_FIELDS: Fields = &[
    ("spec/ports/port=80/targetPort", PORTS),
    ("spec/selector/tier", TEXTS),
    ("spec/type", &["ClusterIP", "\"NodePort\""]),
    ("spec/publishNotReadyAddresses", SWITCHES),
];

const CONFIG_MAP_FIELDS: Fields = &[("data/mode", TEXTS), ("data/port", TEXTS), ("immutable", SWITCHES)];

#[rustfmt::skip]
const ANY_VALUES: &[&str] = &[
    "8080", "2", "\"8080\"", "'2'", "true", "false", "\"true\"", "yes", "NO", "\"off\"", "1.10", "\"1.10\"", "web", "50%", "\"50%\"",
    "010", "1e3", "0x1F", "2001-02-03", "-1", "always", "500m", "1GB", "[a]", "{a: b}", "\"\"", "null", "22:22", "two words",
];

impl Field {
    /// A value that the field takes, or any.
    pub(super) fn value_to_try(&self, rng: &mut Rng) -> &'static str {
        let values = if rng.u8(..4) == 0 { self.sound_values } else { ANY_VALUES };
        pick(rng, values)
    }

    /// Its path in a JSON patch.
    pub(super) fn pointer(&self) -> String {
        self.path.split('/').map(|step| format!("/{}", if step.contains('=') { "0" } else { step })).collect()
    }
}

impl Object {
    /// An object named `web`, in which most of its fields are set.
    pub(super) fn generate(rng: &mut Rng) -> Self {
        let (api_version, kind, own, pod) = match rng.u8(..10) {
            0..5 => ("apps/v1", "Deployment", DEPLOYMENT_FIELDS, Some("spec/template")),
            5..7 => ("batch/v1", "CronJob", CRON_JOB_FIELDS, Some("spec/jobTemplate/spec/template")),
            7 => ("v1", "Service", SERVICE_FIELDS, None),
            _ => ("v1", "ConfigMap", CONFIG_MAP_FIELDS, None),
        };
        let mut tree = Tree::head(api_version, kind, "web");
        tree.set("metadata/labels/app", "web");
        match kind {
            "Deployment" => tree.set("spec/selector/matchLabels/app", "web"),
            "CronJob" => {
                tree.set("spec/schedule", "\"0 3 * * *\"");
                tree.set("spec/jobTemplate/spec/template/spec/restartPolicy", "Never");
            }
            "Service" => tree.set("spec/ports/port=80/name", "http"),
            _ => {}
        }
        let field = |&(path, sound_values): &(&str, _)| Field { path: path.into(), sound_values };
        let mut fields: Vec<Field> = own.iter().chain(OWN_METADATA).map(field).collect();
        if let Some(pod) = pod {
            tree.set(&format!("{pod}/metadata/labels/app"), "web");
            tree.set(&format!("{pod}/spec/containers/name=web/image"), "nginx");
            fields.extend(POD_FIELDS.iter().map(field).map(|it| Field { path: format!("{pod}/{}", it.path), ..it }));
        }
        for field in &fields {
            if rng.u8(..5) > 0 {
                tree.set(&field.path, pick(rng, field.sound_values));
            }
        }
        Self { api_version, kind, tree, fields }
    }

    pub(super) fn any_field(&self, rng: &mut Rng) -> Field {
        self.fields[rng.usize(..self.fields.len())].clone()
    }
}

impl Tree {
    pub(super) fn head(api_version: &str, kind: &str, name: &str) -> Self {
        Self(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}))
    }

    /// No list has more than one item.
    pub(super) fn set(&mut self, path: &str, spelling: &str) {
        let mut node = &mut self.0;
        for step in path.split('/') {
            let entry = step.split_once('=');
            if entry.is_none() && step != "0" {
                node = &mut node[step];
                continue;
            }
            if node.is_null() {
                *node = json!([entry.map(|(key, value)| json!({key: value}))]);
            }
            node = &mut node[0];
        }
        *node = spelling.into();
    }

    pub(super) fn text(&self) -> String {
        lines(&self.0).iter().map(|line| format!("{line}\n")).collect()
    }
}

fn lines(node: &Value) -> Vec<String> {
    let below = |node: &Value| lines(node).into_iter().map(|line| format!("  {line}")).collect::<Vec<_>>();
    let entry = |(key, value): (&String, &Value)| match value {
        Value::String(spelling) => vec![format!("{key}: {spelling}")],
        _ => [vec![format!("{key}:")], below(value)].concat(),
    };
    let item = |value: &Value| {
        let mut lines = below(value);
        lines[0].replace_range(..1, "-");
        lines
    };
    match node {
        Value::Object(entries) => entries.iter().flat_map(entry).collect(),
        Value::Array(items) => items.iter().flat_map(item).collect(),
        _ => vec![node.as_str().unwrap_or_default().into()],
    }
}

/// The text that a spelling stands for.
pub(super) fn unquoted(spelling: &str) -> &str {
    spelling.trim_matches(['"', '\''])
}
