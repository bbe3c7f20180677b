//! What `kubectl get` prints of a whole cluster, with one definition in the middle. The benchmarks use it too.

use serde_json::{Value, json};

/// The dump's definition refuses its `size`.
pub(crate) const RESOURCE: &str = "apiVersion: example.com/v1\nkind: Gadget\nspec:\n  size: 12\n";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Dump {
    Documents,
    List,
    Json,
    JsonOnOneLine,
}

impl Dump {
    pub(crate) const ALL: [Self; 4] = [Self::Documents, Self::List, Self::Json, Self::JsonOnOneLine];

    pub(crate) fn text(self, megabytes: usize) -> String {
        let notes: Value = (0..20).map(|number| (format!("note{number}"), "it's {not} [over] \"yet\"")).collect();
        let filler = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "a" }, "data": notes });
        let size = json!({ "type": "object", "properties": { "size": { "type": "string" } } });
        let schema = json!({ "openAPIV3Schema": { "type": "object", "properties": { "spec": size } } });
        let versions = json!([{ "name": "v1", "served": true, "schema": schema }]);
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "spec": { "group": "example.com", "names": { "kind": "Gadget" }, "versions": versions },
        });
        let (head, separator, tail) = match self {
            Self::Documents => ("", "---\n", ""),
            Self::List => ("apiVersion: v1\nitems:\n", "", "kind: List\n"),
            Self::Json => {
                ("{\n  \"apiVersion\": \"v1\",\n  \"items\": [\n", ",\n", "\n  ],\n  \"kind\": \"List\"\n}\n")
            }
            Self::JsonOnOneLine => ("{\"apiVersion\":\"v1\",\"items\":[", ",", "],\"kind\":\"List\"}"),
        };
        let (filler, definition) = (self.object(&filler), self.object(&definition));
        let half = vec![filler.as_str(); megabytes * 1_000_000 / 2 / filler.len()].join(separator);
        [head, &half, separator, &definition, separator, &half, tail].concat()
    }

    fn object(self, object: &Value) -> String {
        match self {
            Self::Documents => block(object, ""),
            Self::List => block(object, "  ").replacen(' ', "-", 1),
            Self::Json => format!("{object:#}"),
            Self::JsonOnOneLine => object.to_string(),
        }
    }
}

fn block(mapping: &Value, indent: &str) -> String {
    let entry = |(key, value): (&String, &Value)| match value {
        Value::Object(_) => format!("{indent}{key}:\n{}", block(value, &format!("{indent}  "))),
        _ => format!("{indent}{key}: {value}\n"),
    };
    mapping.as_object().into_iter().flatten().map(entry).collect()
}
