//! CloudFormation, from its documentation: YAML 1.1 without timestamps, binary or merge keys. Nothing
//! says that it refuses `=`, so that is a string.

use super::{Model, yaml_1_1};
use crate::Value;

pub(super) const MODEL: Model =
    Model { name: "cloudformation", label: "CloudFormation", plain: yaml_1_1::null_bool_or_number, tagged };

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!!timestamp" | "!!binary" => None,
        _ => yaml_1_1::tagged(tag, text),
    }
}
