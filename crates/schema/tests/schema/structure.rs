//! Known, open and forbidden children, properties, required names and sources.

use std::panic::{RefUnwindSafe, UnwindSafe};

use serde_json::{Value, json};
use yamlens_schema::{Child, CustomResources, Field, Scalar, Source, Verdict, json_schema};

use crate::custom_resources::{definition, resources};
use crate::json_schema::compile;
use crate::{standing, walk};

fn widget(crd: Value) -> Field {
    resources(&[crd]).get("example.com/v1", "Widget").unwrap()
}

fn spec(schema: Value) -> Field {
    walk(&widget(definition(schema)), "spec")
}

fn names(field: &Field) -> Vec<&str> {
    field.properties().iter().map(|property| property.name).collect()
}

#[test]
fn a_key_is_forbidden_only_if_no_alternative_allows_it() {
    let closed = |key: &str| json!({"properties": {key: {}}, "additionalProperties": false});
    for (schema, expected) in [
        (json!({}), "open"),
        (closed("a"), "known"),
        (closed("b"), "forbidden"),
        (json!({"properties": {"a": false}}), "forbidden"),
        (json!({"additionalProperties": {}}), "open"),
        (json!({"type": "string", "additionalProperties": false}), "open"),
        (json!({"anyOf": [closed("b"), closed("c"), {"type": "string"}]}), "forbidden"),
        (json!({"oneOf": [closed("b"), closed("a")]}), "known"),
        (json!({"anyOf": [closed("b"), {"type": "object"}]}), "open"),
        (json!({"allOf": [closed("b"), closed("a")]}), "forbidden"),
        (json!({"if": {"required": ["b"]}, "then": closed("b")}), "open"),
        (json!({"if": {"required": ["b"]}, "then": closed("a")}), "known"),
        (json!({"if": {"required": ["b"]}, "then": closed("b"), "else": closed("c")}), "forbidden"),
        (json!({"patternProperties": {"^x-": {}}, "additionalProperties": false}), "forbidden"),
        (json!({"patternProperties": {"^(?!x-)": {}}, "additionalProperties": false}), "known"),
        (json!({"allOf": [{"properties": {"b": {}}}], "unevaluatedProperties": false}), "forbidden"),
        (json!({"if": {"properties": {"a": {}}}, "unevaluatedProperties": false}), "known"),
        (json!({"allOf": [{"additionalProperties": true}], "unevaluatedProperties": false}), "open"),
        (json!({"$ref": "https://example.com/absent", "unevaluatedProperties": false}), "open"),
        (json!({"$schema": "http://json-schema.org/draft-07/schema#", "unevaluatedProperties": false}), "open"),
    ] {
        let mut load = |location: &str| (location == "/s.json").then(|| schema.clone()).ok_or_else(String::new);
        assert_eq!(standing(&json_schema("/s.json", &mut load).unwrap(), "a"), expected, "{schema}");
    }
    assert_eq!(compile(json!({"prefixItems": [{}], "items": false})).child_at(1), Child::Forbidden);
}

#[test]
fn a_name_is_required_only_if_every_alternative_requires_it() {
    for (schema, expected) in [
        (json!({"required": ["b", "a"]}), vec!["a", "b"]),
        (json!({"required": ["a", "b"], "properties": {"b": {"default": 1}}}), vec!["a"]),
        (json!({"allOf": [{"required": ["a"]}, {"required": ["b"]}]}), vec!["a", "b"]),
        (json!({"oneOf": [{"required": ["a", "b"]}, {"required": ["b"]}, {"type": "string"}]}), vec!["b"]),
        (json!({"if": {"required": ["b"]}, "then": {"required": ["a"]}}), vec![]),
        (json!({"required": true}), vec![]),
    ] {
        assert_eq!(compile(schema.clone()).required(), expected, "{schema}");
    }
}

#[test]
fn each_property_has_its_own_description() {
    let schema = compile(json!({
        "$defs": {"port": {"type": "integer", "description": "A port.", "default": 80}},
        "required": ["free"],
        "properties": {
            "admin": {"$ref": "#/$defs/port", "description": "For operators."},
            "free": {},
            "gone": false,
            "web": {"$ref": "#/$defs/port"},
        },
        "if": {"required": ["web"]},
        "then": {"properties": {"tls": {"title": "Encrypt"}}},
    }));
    let properties = schema.properties();
    let seen = properties.iter().map(|found| (found.name, found.required, found.description, found.default.cloned()));
    let expected = [
        ("admin", false, Some("For operators."), Some(json!(80))),
        ("free", true, None, None),
        ("tls", false, Some("Encrypt"), None),
        ("web", false, Some("A port."), Some(json!(80))),
    ];
    assert_eq!(Vec::from_iter(seen), expected);
    assert_eq!(schema.property("admin"), schema.property("web"));
}

#[test]
fn a_crd_forbids_unknown_fields_unless_it_preserves_them() {
    let object = json!({"type": "object", "properties": {"a": {"type": "object"}}});
    let crd = definition(json!({"type": "object", "properties": {
        "closed": object,
        "kept": {"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {"inner": object}},
        "list": {"type": "array", "x-kubernetes-preserve-unknown-fields": true, "items": object},
        "map": {"type": "object", "additionalProperties": true},
        "embedded": {"type": "object", "x-kubernetes-embedded-resource": true, "properties": {"data": object}},
    }}));
    let root = widget(crd.clone());
    for (path, expected) in [
        ("other", "forbidden"),
        ("kind", "known"),
        ("metadata.labels", "known"),
        ("spec.closed.b", "forbidden"),
        ("spec.closed.a.b", "forbidden"),
        ("spec.kept.b", "open"),
        ("spec.kept.inner.b", "forbidden"),
        ("spec.list.0.b", "open"),
        ("spec.map.b", "open"),
        ("spec.embedded.kind", "known"),
        ("spec.embedded.b", "forbidden"),
    ] {
        assert_eq!(standing(&root, path), expected, "{path}");
    }
    for (pointer, value) in
        [("/apiVersion", json!("apiextensions.k8s.io/v1beta1")), ("/spec/preserveUnknownFields", json!(true))]
    {
        let mut unpruned = crd.clone();
        unpruned["spec"]["preserveUnknownFields"] = Value::Null;
        *unpruned.pointer_mut(pointer).unwrap() = value;
        assert_eq!(standing(&widget(unpruned), "spec.closed.b"), "open");
    }
}

#[test]
fn a_status_that_the_server_drops_is_not_validated() {
    let mut crd = definition(json!({}));
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"] =
        json!({"type": "object", "required": ["phase"], "properties": {"phase": {"type": "string", "enum": ["Up"]}}});
    assert_eq!(walk(&widget(crd.clone()), "status").required(), ["phase"]);
    crd["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    let root = widget(crd);
    assert!(walk(&root, "status").required().is_empty());
    assert_eq!(walk(&root, "status.phase").check(Scalar::String("")), Verdict::Holds);
    assert_eq!(standing(&root, "status.other"), "forbidden");
}

#[test]
fn several_crds_of_one_kind_must_agree() {
    let mode = |values: Value| json!({"type": "string", "enum": values});
    let old = spec(json!({"type": "object", "required": ["mode"], "properties": {"mode": mode(json!(["a"]))}}));
    let new = spec(json!({
        "type": "object",
        "required": ["mode", "size"],
        "properties": {"mode": mode(json!(["b"])), "size": {"type": "integer"}},
    }));
    let both = Field::any_of([old, new.clone()]).unwrap();
    assert_eq!((names(&both), both.required()), (vec!["mode", "size"], vec!["mode"]));
    assert_eq!((standing(&both, "size"), standing(&both, "other")), ("known", "forbidden"));
    assert_eq!(both.property("size"), new.property("size"));
    assert_eq!(walk(&both, "mode").constraints().values, Some(vec![json!("a"), json!("b")]));

    let open = spec(json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}));
    let with_open = Field::any_of([new, open]).unwrap();
    assert_eq!(standing(&with_open, "other"), "open");
    assert_eq!(walk(&with_open, "mode").check(Scalar::String("c")), Verdict::Unknown);
}

#[test]
fn a_field_names_its_source() {
    let mut crd = definition(json!({"type": "string"}));
    crd["metadata"] = json!({"name": "widgets.example.com"});
    assert_eq!(resources(&[crd.clone()]).kinds(), [("example.com/v1".to_owned(), "Widget")]);
    let root = widget(crd);
    assert_eq!(walk(&root, "spec").source().to_string(), "the CRD widgets.example.com");
    assert_eq!(walk(&root, "metadata.name").source(), &Source::Kubernetes);
    assert_eq!(compile(json!({})).source().to_string(), "the schema /s.json");
}

#[test]
fn urls_that_are_not_at_hand_are_listed() {
    let schema = json!({"$id": "https://example.com/a/root.json", "properties": {
        "a": {"$ref": "https://example.org/x.json#/a"},
        "b": {"$ref": "../y.json"},
        "c": {"$ref": "https://example.org/x.json"},
    }});
    let mut load = |location: &str| (location == "/s.json").then(|| schema.clone()).ok_or_else(String::new);
    let field = json_schema("/s.json", &mut load).unwrap();
    assert_eq!(field.missing_urls(), ["https://example.com/y.json", "https://example.org/x.json"]);
    assert_eq!(walk(&field, "a").check(Scalar::String("x")), Verdict::Unknown);
}

#[test]
fn a_fault_that_no_type_depends_on_is_no_error() {
    let schema = compile(json!({"if": {}, "then": {"$ref": "#/absent"}, "propertyNames": 7, "minimum": "1"}));
    assert_eq!(standing(&schema, "a"), "open");
}

#[test]
fn fields_cross_threads_and_panics() {
    fn has_auto_traits<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    has_auto_traits::<Field>();
    has_auto_traits::<CustomResources>();
}
