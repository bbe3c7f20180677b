//! sigs.k8s.io/yaml: go-yaml v2, then JSON. JSON has one number type, no infinity or NaN, and only
//! strings for keys.

use super::{Model, go_yaml_v2};
use crate::hosts::go;
use crate::{Reader, Value};

pub(super) const MODEL: Model = Model {
    name: "kubectl",
    label: "kubectl",
    plain: |text| go_yaml_v2::plain(text).map(to_json),
    tagged: |tag, text| go_yaml_v2::tagged(tag, text).map(to_json),
};

fn to_json(value: Value) -> Value {
    match value {
        Value::Float(float) if !float.is_finite() => Value::Error,
        value => value.into_exact_number(),
    }
}

/// The JSON key that kubectl makes of a plain key: `on` is `true`, `1.10` is `1.1`, `010` is `8`.
/// None where it refuses the document. The merge key `<<` comes back unchanged.
pub fn kubectl_key(text: &str) -> Option<String> {
    match Reader::GoYamlV2.read(text) {
        Value::Str => Some(text.to_owned()),
        Value::Bool(truth) => Some(truth.to_string()),
        Value::Int(int) => int.to_i64().map(|int| int.to_string()),
        // Keys are printed at single precision.
        Value::Float(float) => Some(match float as f32 {
            f32::INFINITY => ".inf".to_owned(),
            f32::NEG_INFINITY => "-.inf".to_owned(),
            single if single.is_nan() => ".nan".to_owned(),
            single => go::shortest(single),
        }),
        _ => None,
    }
}
