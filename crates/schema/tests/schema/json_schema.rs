use serde_json::{Value, json};
use yamlens_schema::{Field, json_schema};

use crate::check;

pub(crate) fn compile(schema: Value) -> Field {
    json_schema("/s.json", &mut |_| Ok(schema.clone())).unwrap()
}

#[test]
fn types_come_from_type_enum_and_const() {
    for (schema, types) in [
        (json!({"type": ["string", "null"]}), "string|null"),
        (json!({"type": ["string", null]}), "string|null"),
        (json!({"type": "string", "nullable": true}), "string|null"),
        (json!({"enum": ["a", 1.0, false]}), "string|integer|boolean"),
        (json!({"type": "number", "enum": [1.5, "a"]}), "number"),
        (json!({"const": true}), "boolean"),
        (json!({"allOf": [{"type": "number"}, {"type": ["integer", "string"]}]}), "integer"),
        (json!({"oneOf": [{"type": "boolean"}, {"const": "auto"}, false]}), "string|boolean"),
        (json!({"anyOf": [{"type": "boolean"}, {"minLength": 1}]}), "any"),
        (json!({"not": {"type": "string"}}), "any"),
        (json!({"if": {"minimum": 1}, "then": {"type": "number"}}), "any"),
        (json!({"if": {"minimum": 1}, "then": {"type": "number"}, "else": {"type": "string"}}), "string|number"),
        (json!(true), "any"),
        (json!(false), "any"),
    ] {
        check(&compile(json!({"properties": {"a": schema}})), &[("a", types)]);
    }
}

#[test]
fn alternatives_drop_out_only_when_they_cannot_hold_the_key() {
    for (other, types) in [
        (json!({"type": "object"}), "any"),
        (json!({"properties": {"b": {"type": "string"}}}), "any"),
        (json!({"properties": {"a": {"type": "string"}}}), "string|integer"),
        (json!({"type": "string"}), "integer"),
        (json!({"additionalProperties": false}), "integer"),
        (json!({"unevaluatedProperties": false}), "integer"),
        (json!({"unevaluatedProperties": false, "allOf": [{"properties": {"a": true}}]}), "any"),
        (json!({"properties": {"a": false}}), "integer"),
    ] {
        check(&compile(json!({"anyOf": [{"properties": {"a": {"type": "integer"}}}, other]})), &[("a", types)]);
    }
}

#[test]
fn patterns_join_named_properties_and_exempt_from_additional_ones() {
    let schema = compile(json!({
        "properties": {"x-a": {"type": ["string", "integer"]}},
        "patternProperties": {"^x-": {"type": "number"}},
        "additionalProperties": {"type": "boolean"},
    }));
    check(&schema, &[("x-a", "integer"), ("x-b", "number"), ("ax-", "boolean")]);
}

#[test]
fn a_pattern_that_cannot_be_run_may_or_may_not_match() {
    let patterns = json!({"^(?!x-)": {"type": "string"}});
    check(&compile(json!({"patternProperties": patterns})), &[("a", "any")]);
    let closed = compile(json!({"patternProperties": patterns, "additionalProperties": {"type": "boolean"}}));
    check(&closed, &[("a", "string|boolean")]);
}

#[test]
fn tuples_in_both_spellings() {
    let (first, rest) = (json!([{"type": "string"}]), json!({"type": "integer"}));
    for schema in [json!({"items": first, "additionalItems": rest}), json!({"prefixItems": first, "items": rest})] {
        check(&compile(schema), &[("0", "string"), ("1", "integer"), ("a", "any")]);
    }
    check(&compile(json!({"items": true, "additionalItems": rest})), &[("1", "any")]);
}

#[test]
fn a_broken_schema_is_one_sentence() {
    for (schema, error) in [
        (json!([]), "the top level in /s.json is not a schema: it must be an object or a boolean"),
        (
            json!({"properties": {"a": "string"}}),
            "property `a` in /s.json is not a schema: it must be an object or a boolean",
        ),
        (json!({"anyOf": {}}), "`anyOf` of the top level in /s.json must be a list of schemas"),
        (json!({"items": {"enum": 1}}), "`enum` of `items` in /s.json must be a list"),
        (json!({"$ref": "#/$defs/a"}), "`$ref: #/$defs/a` in /s.json points at nothing"),
        (
            json!({"type": "text"}),
            "`type` of the top level in /s.json must be string, integer, number, boolean, null, object or array, or a list of those",
        ),
    ] {
        assert_eq!(json_schema("/s.json", &mut |_| Ok(schema.clone())).unwrap_err(), error);
    }
}
