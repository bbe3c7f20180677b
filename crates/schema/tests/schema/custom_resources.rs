use serde_json::{Value, json};
use yamlens_schema::CustomResources;

use crate::check;

pub(crate) fn definition(spec_schema: Value) -> Value {
    let properties = json!({"metadata": {"type": "object"}, "spec": spec_schema});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {
            "group": "example.com",
            "names": {"kind": "Widget"},
            "versions": [{"name": "v1", "schema": {"openAPIV3Schema": {"type": "object", "properties": properties}}}],
        },
    })
}

pub(crate) fn resources(definitions: &[Value]) -> CustomResources {
    let mut resources = CustomResources::default();
    definitions.iter().for_each(|definition| resources.add(definition));
    resources
}

#[test]
fn kubernetes_extensions_are_honoured() {
    let resources = resources(&[definition(json!({"type": "object", "properties": {
        "port": {"x-kubernetes-int-or-string": true, "anyOf": [{"type": "integer"}, {"type": "string"}]},
        "size": {"type": "integer", "format": "int32"},
        "misformatted": {"type": "string", "format": "int32"},
        "note": {"type": "string", "nullable": true},
        "free": {"x-kubernetes-preserve-unknown-fields": true},
        "partly": {"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {"on": {"type": "boolean"}}},
        "weights": {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "number"}}},
        "template": {"type": "object", "x-kubernetes-embedded-resource": true},
    }}))]);
    check(
        &resources.get("example.com/v1", "Widget").unwrap(),
        &[
            ("metadata.labels.a", "string"),
            ("spec.port", "string|integer"),
            ("spec.size", "integer Int64"),
            ("spec.misformatted", "string"),
            ("spec.note", "string|null"),
            ("spec.free", "any"),
            ("spec.partly.on", "boolean"),
            ("spec.partly.other", "any"),
            ("spec.partly.metadata.name", "any"),
            ("spec.weights.a.0", "number"),
            ("spec.template.metadata.annotations.a", "string"),
        ],
    );
    for (api_version, kind) in [("example.com/v2", "Widget"), ("example.org/v1", "Widget"), ("v1", "Widget")] {
        assert_eq!(resources.get(api_version, kind), None);
    }
}

#[test]
fn v1beta1_shares_one_schema_between_versions() {
    let mut old = json!({
        "apiVersion": "apiextensions.k8s.io/v1beta1",
        "kind": "CustomResourceDefinition",
        "spec": {
            "group": "example.com",
            "names": {"kind": "Widget"},
            "version": "v1",
            "validation": {"openAPIV3Schema": {"properties": {"spec": {"type": "string"}}}},
        },
    });
    check(&resources(&[old.clone()]).get("example.com/v1", "Widget").unwrap(), &[("spec", "string")]);
    old["spec"]["versions"] = json!([{"name": "v1"}, {"name": "v2"}]);
    check(&resources(&[old]).get("example.com/v2", "Widget").unwrap(), &[("spec", "string")]);
}

#[test]
fn the_first_definition_wins_but_a_patch_is_none() {
    let [first, second] = ["string", "integer"].map(|name| definition(json!({"type": name})));
    let mut patch = first.clone();
    patch["spec"]["versions"] = json!([{"name": "v1", "served": false}]);
    let mut all = resources(&[patch, first, second.clone()]);
    all.extend(&resources(&[second]));
    let mut copy = CustomResources::default();
    copy.extend(&all);
    check(&copy.get("example.com/v1", "Widget").unwrap(), &[("spec", "string")]);
}

#[test]
fn malformed_definitions_are_ignored() {
    for pointer in ["", "/kind", "/apiVersion", "/spec", "/spec/names", "/spec/versions", "/spec/versions/0/schema"] {
        for junk in [json!(null), json!(7), json!("text"), json!([[]])] {
            let mut broken = definition(json!({}));
            *broken.pointer_mut(pointer).unwrap() = junk;
            assert!(resources(&[broken]).is_empty(), "{pointer}");
        }
    }
}
