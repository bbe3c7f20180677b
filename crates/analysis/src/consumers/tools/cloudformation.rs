//! CloudFormation and SAM templates. The service reads YAML 1.1 without timestamps, and turns numbers and booleans
//! into strings where it wants a string.

use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node};

use crate::consumers::Scalar;
use crate::consumers::idioms::{is_boolean_word_in_place, is_timestamp};
use crate::consumers::recognition::{Candidate, sample};
use crate::consumers::{Consumer, Idiom, Profile};
use crate::model::expectation::{Expectation, Otherwise};
use crate::model::file::File;
use crate::model::path::{Path, Step};
use crate::model::place::child_field;
use crate::model::wording::code;

/// The functions whose arguments are all text.
const TEXT_FUNCTIONS: [&str; 7] = ["Join", "Sub", "Equals", "FindInMap", "Split", "Contains", "Base64"];

pub(super) struct CloudFormation;

/// The intrinsic function that a step goes into the arguments of, by its short tag or by its long key.
fn function(step: &Step<'_>) -> Option<String> {
    let long = step.key.as_deref().and_then(|key| if key == "Ref" { Some(key) } else { key.strip_prefix("Fn::") });
    long.map(str::to_owned)
        .or_else(|| step.collection.tag().filter(|tag| !tag.starts_with("!!")).map(|tag| tag[1..].to_owned()))
}

/// The resource that a path leads into. `Fn::ForEach` may stand between it and `Resources`.
fn resource<'a>(path: Path<'a>) -> Option<Node<'a>> {
    let properties = path.0.iter().skip(2).find(|step| step.is("Properties"))?;
    path.0[0].is("Resources").then_some(properties.collection)
}

/// A custom resource's provider gets every property as text.
fn is_custom(resource: Node<'_>) -> bool {
    resource.get_text("Type").is_some_and(|name| name.starts_with("Custom::") || name.ends_with("::CustomResource"))
}

impl Consumer for CloudFormation {
    fn profile(&self) -> &'static Profile {
        const {
            let profile = Profile::new("cloudformation", "CloudFormation", Some(Reader::CloudFormation));
            &Profile { types_by_path: true, prints_point_zero: true, ..profile }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        if candidate.has("AWSTemplateFormatVersion") {
            return Some("it has `AWSTemplateFormatVersion`".into());
        }
        let mut types =
            sample(candidate.get("Resources"), Kind::Mapping).filter_map(|resource| resource.get_text("Type"));
        types.any(|name| name.contains("::")).then(|| "its `Resources` have CloudFormation's types".into())
    }

    fn field_of(
        &self,
        _collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        _file: File<'_>,
    ) -> Option<Field> {
        match path.0 {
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
            None => child_field(field, step),
            Some(_) => None,
        }
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        if let Some(accepts) = declared {
            return Some(Expectation::new(accepts, Otherwise::Converted));
        }
        let is_text = match path.0 {
            [section, _, setting, ..]
                if section.is("Parameters") && (setting.is("Default") || setting.is("AllowedValues")) =>
            {
                if setting.collection.get_text("Type").is_some_and(|name| name.contains("Number")) {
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
            [section, _, setting, ..] if section.is("Outputs") && setting.is("Value") => true,
            // `If` and `Select` only pass a value on, to the function or the field around them.
            _ => match path.0.iter().rev().filter_map(function).find(|name| name != "If" && name != "Select") {
                Some(name) => TEXT_FUNCTIONS.contains(&name.as_str()),
                None => resource(path).is_some_and(is_custom),
            },
        };
        is_text.then_some(Expectation::TEXT)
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

    fn knows_tag(&self, tag: &str) -> bool {
        tag.strip_prefix('!')
            .is_some_and(|name| TEXT_FUNCTIONS.contains(&name) || ["If", "And", "Or", "Not", "Select"].contains(&name))
    }
}
