//! One model per specification and parser.

mod cloudformation;
mod flink_standard;
mod go_yaml;
mod go_yaml_v2;
mod go_yaml_v3;
mod js_yaml_3;
mod js_yaml_4;
mod js_yaml_5;
pub(crate) mod kubectl;
mod psych;
mod pyyaml;
mod ruamel;
mod snakeyaml;
mod terraform;
mod yaml_1_1;
mod yaml_1_2;

use crate::{Value, is_ordinary};

/// A model of one specification or real parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reader {
    Yaml11,
    /// The core schema.
    Yaml12,
    Kubectl,
    GoYamlV2,
    GoYamlV3,
    PyYaml,
    Ruamel,
    Psych,
    JsYaml3,
    JsYaml4,
    JsYaml5,
    SnakeYaml,
    /// The loader of Flink's `config.yaml`.
    FlinkStandard,
    /// `yamldecode`.
    Terraform,
    /// Modelled from its documentation; it has not been run.
    CloudFormation,
}

struct Model {
    name: &'static str,
    label: &'static str,
    /// Reads an untagged plain scalar. None is a string.
    plain: fn(text: &str) -> Option<Value>,
    /// Reads a scalar under any tag but `!!str`. None is an error.
    tagged: fn(tag: &str, text: &str) -> Option<Value>,
}

impl Reader {
    pub const ALL: &[Reader] = &[
        Self::Yaml11,
        Self::Yaml12,
        Self::Kubectl,
        Self::GoYamlV2,
        Self::GoYamlV3,
        Self::PyYaml,
        Self::Ruamel,
        Self::Psych,
        Self::JsYaml3,
        Self::JsYaml4,
        Self::JsYaml5,
        Self::SnakeYaml,
        Self::FlinkStandard,
        Self::Terraform,
        Self::CloudFormation,
    ];

    fn model(self) -> &'static Model {
        match self {
            Self::Yaml11 => &yaml_1_1::MODEL,
            Self::Yaml12 => &yaml_1_2::MODEL,
            Self::Kubectl => &kubectl::MODEL,
            Self::GoYamlV2 => &go_yaml_v2::MODEL,
            Self::GoYamlV3 => &go_yaml_v3::MODEL,
            Self::PyYaml => &pyyaml::MODEL,
            Self::Ruamel => &ruamel::MODEL,
            Self::Psych => &psych::MODEL,
            Self::JsYaml3 => &js_yaml_3::MODEL,
            Self::JsYaml4 => &js_yaml_4::MODEL,
            Self::JsYaml5 => &js_yaml_5::MODEL,
            Self::SnakeYaml => &snakeyaml::MODEL,
            Self::FlinkStandard => &flink_standard::MODEL,
            Self::Terraform => &terraform::MODEL,
            Self::CloudFormation => &cloudformation::MODEL,
        }
    }

    /// Its name in configuration and JSON, such as `go-yaml-v3`.
    pub fn name(self) -> &'static str {
        self.model().name
    }

    /// Its name in prose, such as `go-yaml v3`.
    pub fn label(self) -> &'static str {
        self.model().label
    }

    pub fn from_name(name: &str) -> Option<Reader> {
        Self::ALL.iter().copied().find(|reader| reader.name() == name)
    }

    /// Reads an untagged plain scalar in value position. The empty text is null.
    #[inline]
    pub fn read(self, text: &str) -> Value {
        if is_ordinary(text) { Value::Str } else { self.read_everyday(text).unwrap_or_else(|| self.read_in_full(text)) }
    }

    /// The booleans and short whole numbers on which all readers agree, but for their host's number type.
    pub(crate) fn read_everyday(self, text: &str) -> Option<Value> {
        let number: u32 = match text.as_bytes() {
            b"true" | b"false" => return Some(Value::Bool(text == "true")),
            b"0" | [b'1'..=b'9', ..] if text.len() < 10 => text.parse().ok()?,
            _ => return None,
        };
        Some(match self {
            Self::Kubectl | Self::JsYaml3 | Self::JsYaml4 | Self::JsYaml5 | Self::Terraform => {
                Value::Number(number.into())
            }
            _ => Value::Int(i64::from(number).into()),
        })
    }

    pub(crate) fn read_in_full(self, text: &str) -> Value {
        (self.model().plain)(text).unwrap_or(Value::Str)
    }

    /// Reads a scalar's decoded content under a tag in short form: `!!int`, `!`, `!foo`. In the few
    /// cases where a parser also looks at the style, this answers for a plain scalar.
    pub fn read_tagged(self, tag: &str, text: &str) -> Value {
        if tag == "!!str" { Value::Str } else { (self.model().tagged)(tag, text).unwrap_or(Value::Error) }
    }
}
