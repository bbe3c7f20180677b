//! Values, patterns, formats, lengths and ranges.

use serde_json::{Value, json};
use yamlens_schema::{Bound, Count, Field, Scalar, Verdict};

use crate::custom_resources::{definition, resources};
use crate::json_schema::compile;
use crate::walk;

pub(crate) fn scalar(value: &Value) -> Option<Scalar<'_>> {
    let text = value.as_str().map(Scalar::String);
    text.or(value.as_f64().map(Scalar::Number)).or(value.as_bool().map(Scalar::Boolean))
}

pub(crate) fn verdict(field: &Field, value: &Value) -> String {
    match field.check(scalar(value).unwrap()) {
        Verdict::Holds => "holds".to_owned(),
        Verdict::Unknown => "unknown".to_owned(),
        Verdict::Breaks(violation) => violation.to_string(),
    }
}

#[test]
fn a_scalar_is_told_what_it_breaks() {
    for (schema, value, expected) in [
        (json!({"enum": ["a", "b", "", null]}), json!("c"), "must be `a` or `b`"),
        (json!({"enum": [1.0, 2]}), json!(1), "holds"),
        (json!({"const": true}), json!(false), "must be `true`"),
        (json!({"type": "integer", "minimum": 1}), json!("0"), "unknown"),
        (json!({"minimum": 1}), json!(1), "holds"),
        (json!({"minimum": 1, "exclusiveMinimum": true}), json!(1), "must be more than 1"),
        (json!({"maximum": 9, "exclusiveMaximum": 5}), json!(5), "must be less than 5"),
        (json!({"multipleOf": 0.1}), json!(0.3), "holds"),
        (json!({"multipleOf": 2}), json!(3), "must be a multiple of 2"),
        (json!({"maxLength": 2}), json!("日本"), "holds"),
        (json!({"minLength": 1}), json!(""), "must have at least 1 character"),
        (json!({"pattern": "b+"}), json!("abc"), "holds"),
        (json!({"pattern": "^b"}), json!("abc"), "must match `^b`"),
        (json!({"pattern": "^(?!a)"}), json!("abc"), "unknown"),
        (json!({"pattern": r"^\s$"}), json!("\u{a0}"), "unknown"),
        (json!({"pattern": r"^\<a\>$"}), json!("<a>"), "unknown"),
        (json!({"format": "date"}), json!("soon"), "unknown"),
        (json!({"not": {"const": "a"}}), json!("a"), "unknown"),
        (json!({"oneOf": [{"const": "a"}, {"const": "b"}, {"type": "integer"}]}), json!("c"), "must be `a` or `b`"),
        (json!({"anyOf": [{"const": "a"}, {"pattern": "^b"}]}), json!("c"), "must be `a`, or match `^b`"),
        (json!({"anyOf": [{"const": "a"}, {"type": "string"}]}), json!("c"), "unknown"),
        (json!({"allOf": [{"minimum": 1}, {"maximum": 5}]}), json!(6), "must be at most 5"),
        (json!({"if": {"minimum": 1}, "then": {"maximum": 5}}), json!(6), "unknown"),
    ] {
        assert_eq!(verdict(&compile(schema.clone()), &value), expected, "{value} in {schema}");
    }
}

#[test]
fn a_crd_enforces_formats() {
    for (format, holding, broken) in [
        ("duration", "1h30m", "30"),
        ("date-time", "2024-01-31T09:30:00.5+01:00", "2024-01-31 09:30:00"),
        ("date", "2024-01-31", "2024-13-01"),
        ("date", "2024-04-30", "2024-02-30"),
        ("ipv4", "10.0.0.1", "10.0.0.256"),
        ("ipv6", "::1", "10.0.0.1"),
        ("cidr", "10.0.0.0/8", "10.0.0.0"),
        ("uuid", "123e4567-e89b-12d3-a456-426614174000", "123e4567"),
    ] {
        let resources = resources(&[definition(json!({"type": "string", "format": format}))]);
        let field = walk(&resources.get("example.com/v1", "Widget").unwrap(), "spec");
        assert_eq!(field.constraints().format.as_deref(), Some(format));
        assert_eq!(verdict(&field, &json!(holding)), "holds");
        assert!(verdict(&field, &json!(broken)).starts_with("must be a"), "{broken}");
    }
}

#[test]
fn the_constraints_of_alternatives_are_the_loosest_of_each_type() {
    let field = compile(json!({"anyOf": [
        {"type": "integer", "minimum": 1, "maximum": 5},
        {"type": "integer", "exclusiveMinimum": 1},
        {"type": "string", "enum": ["auto", ""], "maxLength": 4},
        {"type": "array", "minItems": 1, "allOf": [{"maxItems": 3}], "uniqueItems": true},
    ]}));
    let constraints = field.constraints();
    assert_eq!((constraints.minimum, constraints.maximum), (Some(Bound { limit: 1.0, exclusive: false }), None));
    assert_eq!(
        (constraints.length, constraints.items),
        (Count { min: 0, max: Some(4) }, Count { min: 1, max: Some(3) })
    );
    assert!(constraints.unique_items && constraints.values.is_none());
    assert_eq!(field.suggested_values(), [&json!("auto")]);
}

#[test]
fn keys_are_judged_by_property_names() {
    let field = compile(json!({"propertyNames": {"pattern": "^[a-z]+$"}}));
    assert_eq!(field.check_key("abc"), Verdict::Holds);
    assert!(matches!(field.check_key("ABC"), Verdict::Breaks(_)));
}
