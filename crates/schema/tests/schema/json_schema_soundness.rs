//! No value of a document that a plain validator passes is refused, over random schemas and documents.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use yamlens_schema::{Accepts, Child, Field, Verdict};

use crate::constraints::scalar;
use crate::json_schema::compile;

const KEYS: [&str; 3] = ["a", "b", "c"];
const TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "null", "object", "array"];

fn random_value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 5 } else { 12 }) {
        scalar @ 0..5 => json!(["x", 1, 1.5, true, null])[scalar].clone(),
        5 | 6 => (0..rng.usize(..3)).map(|_| random_value(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..3)).map(|_| (KEYS[rng.usize(..3)], random_value(rng, depth - 1))).collect(),
    }
}

fn random_schema(rng: &mut Rng, depth: usize) -> Value {
    if rng.usize(..12) == 0 {
        return json!(rng.bool());
    }
    let mut schema = Map::new();
    for _ in 0..rng.usize(1..4) {
        let (choice, key) = (rng.usize(..if depth == 0 { 4 } else { 16 }), KEYS[rng.usize(..3)]);
        let mut child = || random_schema(rng, depth - 1);
        let keywords = match choice {
            0 => json!({"type": [TYPES[rng.usize(..7)], TYPES[rng.usize(4..7)]]}),
            1 => json!({"enum": [random_value(rng, 0), random_value(rng, 0)]}),
            2 => json!({"required": [key]}),
            3 => json!([{"minimum": 1.2}, {"maximum": 1.2}, {"minLength": 2}, {"minItems": 1}])[rng.usize(..4)].clone(),
            11 => json!({"if": child(), "then": child()}),
            12 => json!({"allOf": [child(), child()]}),
            13 => json!({"anyOf": [child(), child()]}),
            4 => json!({"oneOf": [child(), child()]}),
            5 => json!({"not": child()}),
            6 => json!({"if": child(), "then": child(), "else": child()}),
            7 => json!({"prefixItems": [child()], "items": child()}),
            8 => json!({"patternProperties": {key: child()}}),
            9 => json!({"additionalProperties": child()}),
            10 => json!({"properties": {key: {"$ref": "#"}}}),
            _ => json!({"properties": {key: child()}}),
        };
        schema.extend(keywords.as_object().unwrap().clone());
    }
    Value::Object(schema)
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::String(_) => "string",
        Value::Number(number) if number.is_i64() => "integer",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
        Value::Object(_) => "object",
        Value::Array(_) => "array",
    }
}

fn is_valid(root: &Value, schema: &Value, value: &Value) -> bool {
    let Value::Object(keywords) = schema else { return schema != false };
    let passes = |schema: &Value| is_valid(root, schema, value);
    let in_place = keywords.iter().all(|(keyword, argument)| {
        let mut list = argument.as_array().into_iter().flatten();
        match keyword.as_str() {
            "type" => list.any(|name| name == type_of(value) || (name == "number" && value.is_number())),
            "enum" => list.any(|allowed| allowed == value),
            "required" => !value.is_object() || list.all(|name| value.get(name.as_str().unwrap()).is_some()),
            "minimum" => !value.is_number() || value.as_f64() >= argument.as_f64(),
            "maximum" => !value.is_number() || value.as_f64() <= argument.as_f64(),
            "minLength" => value.as_str().is_none_or(|text| text.len() >= 2),
            "minItems" => value.as_array().is_none_or(|items| !items.is_empty()),
            "allOf" => list.all(passes),
            "anyOf" => list.any(passes),
            "oneOf" => list.filter(|schema| passes(schema)).count() == 1,
            "not" => !passes(argument),
            "if" => passes(&schema[if passes(argument) { "then" } else { "else" }]),
            "$ref" => passes(root),
            _ => true,
        }
    });
    let mut items = value.as_array().into_iter().flatten().enumerate();
    in_place
        && items.all(|(index, item)| is_valid(root, schema["prefixItems"].get(index).unwrap_or(&schema["items"]), item))
        && value.as_object().into_iter().flatten().all(|(key, child)| {
            match [&schema["properties"][key], &schema["patternProperties"][key]] {
                [Value::Null, Value::Null] => is_valid(root, &schema["additionalProperties"], child),
                declared => declared.iter().all(|schema| is_valid(root, schema, child)),
            }
        })
}

fn refuses(field: Option<Field>, value: &Value) -> bool {
    let Some(field) = field else { return false };
    let Accepts { string, integer, fraction, boolean, null, mapping, sequence, .. } = field.accepts();
    let accepted = [string, integer, fraction, boolean, null, mapping, sequence];
    TYPES.iter().zip(accepted).any(|(name, accepted)| *name == type_of(value) && !accepted)
        || value.as_array().into_iter().flatten().enumerate().any(|(index, item)| refuses(field.item(index), item))
        || value.as_object().into_iter().flatten().any(|(key, child)| refuses(field.property(key), child))
}

/// Whether a value has a forbidden child, lacks a required one or breaks a constraint, at any depth.
fn breaks(child: Child, value: &Value) -> bool {
    let Child::Known(field) = child else { return child == Child::Forbidden };
    let constraints = field.constraints();
    let is_unlisted =
        scalar(value).is_some() && constraints.values.as_ref().is_some_and(|values| !values.contains(value));
    let is_wrong_within = match value {
        Value::Array(items) => {
            !constraints.items.contains(items.len())
                || items.iter().enumerate().any(|(index, item)| breaks(field.child_at(index), item))
        }
        Value::Object(entries) => {
            field.required().iter().any(|name| !entries.contains_key(*name))
                || entries.iter().any(|(key, child)| breaks(field.child(key), child))
        }
        _ => scalar(value).is_some_and(|scalar| matches!(field.check(scalar), Verdict::Breaks(_))),
    };
    is_unlisted || is_wrong_within || refuses(Some(field.clone()), value)
}

#[test]
fn valid_documents_are_never_refused() {
    let mut rng = Rng::with_seed(1);
    let (mut valid, mut refused) = (0, 0);
    for _ in 0..1_500 {
        let schema = random_schema(&mut rng, 3);
        let field = compile(schema.clone());
        for _ in 0..40 {
            let value = random_value(&mut rng, 3);
            let verdicts = (is_valid(&schema, &schema, &value), breaks(Child::Known(field.clone()), &value));
            assert_ne!(verdicts, (true, true), "{schema} refuses {value}");
            valid += usize::from(verdicts.0);
            refused += usize::from(verdicts.1);
        }
    }
    assert!(valid > 10_000 && refused > 10_000, "too little was tested: {valid} valid, {refused} refused");
}
