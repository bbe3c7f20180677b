//! CloudFormation and SAM templates. The service reads YAML 1.1 without timestamps, and turns numbers and booleans
//! into strings where it wants a string.

mod functions;
mod structure;

use std::sync::LazyLock;

use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::floats::digits_and_exponent;
use yamlens_model::path::{Path, Step};
use yamlens_model::place::child_field;
use yamlens_model::wording::code;
use yamlens_readers::{Reader, Value};
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node};

use self::functions::{function, has_macro, is_call, is_choice, is_loop, is_rewritten};
use super::built_in_types;
use crate::Scalar;
use crate::candidate::{Candidate, sample};
use crate::idioms::{is_boolean_word_in_place, is_timestamp};
use crate::{Consumer, Idiom, Profile};

/// The functions whose arguments are all text.
const TEXT_FUNCTIONS: [&str; 7] = ["Join", "Sub", "Equals", "FindInMap", "Split", "Contains", "Base64"];

/// Properties in which `aws cloudformation package` replaces a local path with a mapping.
const PACKAGED: [&str; 6] = ["Code", "Content", "SourceBundle", "BodyS3Location", "DefinitionS3Location", "S3"];

/// Where SAM's schema has the type of a CloudFormation property, although SAM itself takes something else.
const MISTYPED_BY_SAM: [&str; 4] = [
    "**/EndpointConfiguration/Type",
    "**/ResourcePolicy/CustomStatements",
    "**/Events/*/Properties/Trigger",
    "**/Events/*/Properties/SchemaRegistryConfig",
];

/// What `cfn-init` takes as text, in a configuration under `AWS::CloudFormation::Init`.
const INIT_TEXTS: [&str; 6] = [
    "**/AWS::CloudFormation::Init/*/files/*/mode",
    "**/AWS::CloudFormation::Init/*/files/*/owner",
    "**/AWS::CloudFormation::Init/*/files/*/group",
    "**/AWS::CloudFormation::Init/*/commands/*/env/*",
    "**/AWS::CloudFormation::Init/*/packages/*/*",
    "**/AWS::CloudFormation::Init/*/packages/*/*/*",
];

const JUDGE: &str = "CloudFormation";

static TEMPLATE: LazyLock<Field> =
    LazyLock::new(|| built_in_types::compile("cloudformation", include_str!("template.json")));

pub(super) struct CloudFormation;

/// The resource that a path leads into. `Fn::ForEach` may stand between it and `Resources`.
fn resource<'a>(path: Path<'a>) -> Option<Node<'a>> {
    let properties = path.0.iter().skip(2).find(|step| step.is("Properties"))?;
    path.0[0].is("Resources").then_some(properties.collection)
}

/// The kind of SAM resource that a path leads into, or whose `Globals` it leads into: "Function".
fn serverless_type(path: Path<'_>) -> Option<String> {
    if path.0.first()?.is("Globals") {
        return Some(path.keys().nth(1).unwrap_or_default().to_owned());
    }
    let resource = resource(path).or(path.0.get(2).map(|attribute| attribute.collection))?;
    resource.get_text("Type")?.strip_prefix("AWS::Serverless::").map(str::to_owned)
}

/// Whether the service can make a value of the field's type out of a scalar.
fn is_convertible(scalar: &Scalar<'_>, accepts: Accepts) -> bool {
    let (text, value) = (scalar.text.trim(), scalar.reading().1);
    let is_number = value.as_f64().is_some() || text.parse::<f64>().is_ok();
    let is_boolean =
        matches!(value, Value::Bool(_)) || ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(text));
    let is_packaged = PACKAGED.contains(&scalar.path.last_key());
    accepts.string
        || (accepts.integer && is_number)
        || (accepts.boolean && is_boolean)
        || (accepts.mapping && (text.starts_with('{') || is_packaged))
}

/// The default of a `List<Number>` is one text with commas, while each of its allowed values is a number.
fn is_read_as_number(parameter_type: &str, setting: &Step<'_>) -> bool {
    parameter_type == "Number" || (parameter_type == "List<Number>" && setting.is("AllowedValues"))
}

/// A custom resource's provider gets every property as text.
fn is_custom(resource: Node<'_>) -> bool {
    resource.get_text("Type").is_some_and(|name| name.starts_with("Custom::") || name.ends_with("::CustomResource"))
}

impl Consumer for CloudFormation {
    fn profile(&self) -> &'static Profile {
        const {
            let profile = Profile::new("cloudformation", "CloudFormation", Some(Reader::CloudFormation));
            &Profile {
                types_by_path: true,
                prints_point_zero: true,
                structure: &structure::Service,
                // The service's parser is not published, and users report numbers that only YAML 1.2 has.
                second_reader: Some((Reader::Yaml12, "YAML 1.2")),
                ..profile
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        // The reason is part of the context, so an edit to the macro has the whole document checked again.
        let macro_note = if candidate.root.is_some_and(has_macro) { ", and a macro rewrites it" } else { "" };
        if candidate.has("AWSTemplateFormatVersion") {
            return Some(format!("it has `AWSTemplateFormatVersion`{macro_note}"));
        }
        let mut types =
            sample(candidate.get("Resources"), Kind::Mapping).filter_map(|resource| resource.get_text("Type"));
        types
            .any(|name| name.contains("::"))
            .then(|| format!("its `Resources` have CloudFormation's types{macro_note}"))
    }

    fn field_of(
        &self,
        _collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        _file: File<'_>,
    ) -> Option<Field> {
        match path.0 {
            [] => Some(TEMPLATE.clone()),
            [section, .., each, argument] if section.is("Resources") && is_loop(each) && resource(path).is_none() => {
                if argument.index == 2 {
                    TEMPLATE.property("Resources")
                } else {
                    None
                }
            }
            [globals] if globals.is("Globals") => Some(yamlens_schema::sam_globals()),
            [.., last] if resource(path) == Some(last.collection) && last.is("Properties") => {
                yamlens_schema::cloudformation(&last.collection.get_text("Type")?)
            }
            _ => inherited,
        }
    }

    fn field_below(&self, field: &Field, path: Path<'_>) -> Option<Field> {
        let (step, above) = path.0.split_last()?;
        let in_long_if = step.key.is_none() && above.last().is_some_and(|above| above.is("Fn::If"));
        match function(step).as_deref() {
            // Either branch ends up in the field. The condition's name does not.
            Some("If") if step.key.is_some() => Some(field.clone()),
            Some("If") => (step.index > 0).then(|| field.clone()),
            None if in_long_if => (step.index > 0).then(|| field.clone()),
            None if MISTYPED_BY_SAM.iter().any(|pattern| path.matches(pattern)) => None,
            None => child_field(field, step),
            Some(_) => None,
        }
    }

    fn computes(&self, value: Node<'_>) -> bool {
        // A mapping may hold a loop or a macro's call beside its own entries.
        let mut keys = value.children().filter_map(|entry| entry.key);
        let is_only_call = value.tag_span().is_some() || (keys.next().is_some() && keys.next().is_none());
        is_only_call && is_call(value) && !is_choice(value)
    }

    fn rejects_null(&self, path: Path<'_>, _file: File<'_>) -> bool {
        ["Resources/*", "Parameters/*", "Outputs/*"].iter().any(|pattern| path.matches(pattern))
    }

    fn outcome(&self, scalar: &Scalar<'_>, _file: File<'_>) -> Option<Otherwise> {
        // The types in Amazon's schemas are not always those that the services ask for.
        let is_refused = !is_convertible(scalar, scalar.expectation?.accepts) && !is_rewritten(scalar.path);
        is_refused.then_some(Otherwise::Doubtful)
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        if let Some(accepts) = declared {
            return Some(Expectation::new(accepts, Otherwise::Converted));
        }
        let is_text = match path.0 {
            [section, _, setting, ..]
                if section.is("Parameters") && (setting.is("Default") || setting.is("AllowedValues")) =>
            {
                if setting.collection.get_text("Type").is_some_and(|name| is_read_as_number(&name, setting)) {
                    return Some(Expectation::new(Accepts::NUMBER, Otherwise::Converted));
                }
                true
            }
            [section, _, setting] if section.is("Parameters") => {
                let accepts = match setting.key.as_deref()? {
                    "NoEcho" => Accepts::BOOLEAN,
                    "MinValue" | "MaxValue" | "MinLength" | "MaxLength" => Accepts::NUMBER,
                    _ => Accepts::STRING,
                };
                return Some(Expectation::new(accepts, Otherwise::Converted));
            }
            [section, _, _, _, ..] if section.is("Mappings") => true,
            _ if INIT_TEXTS.iter().any(|pattern| path.matches(pattern)) => true,
            [section, _, setting, ..] if section.is("Outputs") && setting.is("Value") => true,
            // `If` and `Select` only pass a value on, to the function or the field around them.
            _ => match path.0.iter().rev().filter_map(function).find(|name| name != "If" && name != "Select") {
                Some(name) => TEXT_FUNCTIONS.contains(&name.as_str()),
                None => resource(path).is_some_and(is_custom),
            },
        };
        is_text.then_some(Expectation::TEXT)
    }

    /// Users report the account `012345678901` arriving as `1.2345678901E10`, which is how Java prints it.
    fn prints(&self, number: &Value) -> Option<String> {
        let Value::Float(float) = *number else { return None };
        let (digits, exponent) = digits_and_exponent(float)?;
        if float.abs() < 1e7 {
            return None;
        }
        Some(format!("{digits}E{exponent}"))
    }

    fn owner(&self, path: Path<'_>) -> Option<String> {
        resource(path)?.get_text("Type").map(|name| code(&name))
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        // These are booleans in YAML 1.1, yet Amazon's own samples leave them bare, as in DynamoDB's `AttributeType: N`.
        let is_letter = matches!(&*scalar.text, "Y" | "N" | "y" | "n");
        // To the service a date is text. Tools that load a template before it does may think otherwise.
        (is_timestamp(scalar) || is_letter || is_boolean_word_in_place(scalar)).then_some(Idiom::Customary)
    }

    fn is_passed_by_callers(&self, path: Path<'_>) -> bool {
        // A stack that was made with `[Yes, No]` has `true` or `false` as its parameter.
        // And a resource that gets another name is replaced.
        let is_name = path.last_key().ends_with("Name") || path.last_key().ends_with("Identifier");
        path.matches("Parameters/*/AllowedValues/*") || (is_name && path.matches("Resources/*/Properties/*"))
    }

    fn knows_tag(&self, tag: &str) -> bool {
        tag.strip_prefix('!')
            .is_some_and(|name| TEXT_FUNCTIONS.contains(&name) || ["If", "And", "Or", "Not", "Select"].contains(&name))
    }
}
