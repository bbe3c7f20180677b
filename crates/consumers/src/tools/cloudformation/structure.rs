//! How strictly CloudFormation takes the structure of a template, where functions and macros may stand for any part.

use yamlens_model::Severity;
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_schema::{Field, Source};
use yamlens_syntax::{Kind, Node};

use super::functions::{is_call, is_function_key, is_loop, is_rewritten};
use super::{JUDGE, serverless_type};
use crate::structure::is_shelf_for_anchors;
use crate::{Grade, Strictness, Structure};

/// SAM's translator takes these, though its schema lacks them.
const GLOBALS_BEYOND_SCHEMA: [&str; 10] = [
    "Globals/Api/EndpointAccessMode",
    "Globals/CapacityProvider/LoggingConfig",
    "Globals/CapacityProvider/ManagedResourceTags",
    "Globals/Function/AutoPublishAliasAllProperties",
    "Globals/Function/CodeSigningConfigArn",
    "Globals/Function/FileSystemConfigs",
    "Globals/Function/FunctionUrlConfig",
    "Globals/MicroVMImage",
    "Globals/NetworkConnector",
    "Globals/WebSocketApi/FailOnWarnings",
];

/// org-formation takes these out of a resource before it hands the template on.
const ORGANIZATION_KEYS: [&str; 4] = ["OrganizationBinding", "ForeachAccount", "DependsOnAccount", "DependsOnRegion"];

pub(super) struct Service;

impl Structure for Service {
    fn strictness(&self, field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        let mut strictness = if is_rewritten(path) || file.nesting > 0 {
            Strictness { unknown_fields: Grade::GUESSED, ..Strictness::all(JUDGE, Grade::OFF) }
        } else {
            let (unknown_fields, values) = (grade_of_name(field, path), grade_of_value(field, path));
            Strictness { unknown_fields, values, ..Strictness::all(JUDGE, Grade::REJECTED) }
        };
        // SAM is lenient with much that its own schema refuses.
        if serverless_type(path).is_some() {
            strictness.shapes = Grade::LIKELY;
            strictness.missing_fields = if may_come_from_globals(field, path) { Grade::OFF } else { Grade::LIKELY };
        }
        // Amazon's schemas leave these open, and only its documentation says that they are text.
        if path.matches("**/Environment/Variables/*") || path.matches("**/Properties/Parameters/*") {
            strictness.shapes.evident = strictness.shapes.evident.min(Some(Severity::Warning));
        }
        let is_argument_list = path.0.last().is_some_and(|step| step.is("Fn::If"));
        if is_argument_list || path.value().is_some_and(is_call) {
            strictness = Strictness { unknown_fields: strictness.unknown_fields, ..Strictness::all(JUDGE, Grade::OFF) };
        }
        strictness
    }

    fn allows_key(&self, path: Path<'_>, value: Node<'_>, _file: File<'_>) -> bool {
        let is_global = GLOBALS_BEYOND_SCHEMA.iter().any(|pattern| path.matches(pattern));
        let is_for_organization = path.matches("Resources/*/*") && ORGANIZATION_KEYS.contains(&path.last_key());
        is_function_key(path.last_key()) || is_shelf_for_anchors(path, value) || is_global || is_for_organization
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        matches!(path.0.len(), 0 | 2)
    }

    fn type_names(&self, path: Path<'_>) -> Option<&'static [&'static str]> {
        let is_resource_type = match path.0 {
            [section, _, key] => section.is("Resources") && key.is("Type"),
            [section, .., each, _, _, key] => section.is("Resources") && is_loop(each) && key.is("Type"),
            _ => false,
        };
        (is_resource_type && !is_rewritten(path)).then(yamlens_schema::cloudformation_types)
    }
}

fn grade_of_name(field: &Field, path: Path<'_>) -> Grade {
    let is_section = path.0.len() == 1;
    let is_property = *field.source() == Source::CloudFormation;
    match serverless_type(path) {
        // A resource or a parameter that is indented too little.
        _ if is_section && path.value().is_some_and(|value| value.get("Type").is_some()) => Grade::LIKELY,
        // Tools that prepare a template add sections of their own.
        _ if is_section => Grade::GUESSED,
        // SAM drops a key that it does not know in most places. Deep down, its schema lacks some that it reads.
        Some(_) if path.0.len() > 4 => Grade::SNAPSHOT,
        Some(_) => Grade::LIKELY,
        // `DomainNameV2` is a new name, and no slip.
        None if is_property && path.last_key().ends_with(|c: char| c.is_ascii_digit()) => Grade::LIKELY,
        None if is_property => Grade::REJECTED_UNLESS_NEWER,
        None => Grade::REJECTED,
    }
}

/// The patterns and lengths in Amazon's schemas are often narrower than what the services take.
fn grade_of_value(field: &Field, path: Path<'_>) -> Grade {
    let Some(value) = path.value().filter(|value| matches!(value.kind(), Kind::Scalar(_))) else { return Grade::NOTED };
    let text = value.text();
    let is_choice = field.constraints().values.is_some();
    // Runtimes, engines and instance types gain new numbers every month, and many services mind no case.
    let has_number = text.contains(|c: char| c.is_ascii_digit());
    let differs_in_case =
        field.suggested_values().iter().filter_map(|word| word.as_str()).any(|word| word.eq_ignore_ascii_case(&text));
    match text.parse::<f64>() {
        Ok(_) if field.accepts().integer => Grade::LIKELY,
        _ if is_choice && !has_number && !differs_in_case => Grade::LIKELY,
        _ => Grade::NOTED,
    }
}

/// SAM merges `Globals` into each resource, so neither need be whole.
fn may_come_from_globals(field: &Field, path: Path<'_>) -> bool {
    let property = path.keys().skip_while(|key| *key != "Properties").nth(1);
    let section = serverless_type(path).and_then(|name| yamlens_schema::sam_globals().child(&name).known());
    let names = property.map_or_else(|| field.required(), |property| vec![property]);
    let is_shared = section.is_some_and(|section| names.iter().any(|name| section.child(name).known().is_some()));
    is_shared || path.keys().next() == Some("Globals")
}
