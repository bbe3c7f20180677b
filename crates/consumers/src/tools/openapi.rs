//! OpenAPI and Swagger descriptions, which tools in every language read.

use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::path::Path;
use yamlens_schema::Accepts;
use yamlens_syntax::Node;

use super::openapi_parts;
use crate::candidate::Candidate;
use crate::idioms::is_timestamp;
use crate::{Consumer, Idiom, Profile, Scalar};

const FLAGS: [&str; 6] = ["required", "deprecated", "nullable", "readOnly", "writeOnly", "uniqueItems"];
const BOUNDS: [&str; 3] = ["minimum", "maximum", "multipleOf"];

pub(super) struct OpenApi;

impl Consumer for OpenApi {
    fn profile(&self) -> &'static Profile {
        const { &Profile { types_by_path: true, ..Profile::new("openapi", "OpenAPI", None) } }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let is_version = |key: &&str| {
            candidate.get(key).is_some_and(|version| version.text().starts_with(|c: char| c.is_ascii_digit()))
        };
        ["openapi", "swagger"]
            .into_iter()
            .find(is_version)
            .map(|key| format!("it has `{key}`"))
            .or_else(|| openapi_parts::is_part(candidate).then(|| "a description refers to it with `$ref`".into()))
    }

    fn expectation(&self, path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        if ["openapi", "swagger", "info/version"].iter().any(|pattern| path.matches(pattern)) {
            return Some(Expectation::TEXT);
        }
        let converted = |accepts| Some(Expectation::new(accepts, Otherwise::Converted));
        let (step, otherwise) = match path.0 {
            [.., last] if FLAGS.iter().any(|flag| last.is(flag)) => return converted(Accepts::BOOLEAN),
            [.., last] if BOUNDS.iter().any(|bound| last.is(bound)) => return converted(Accepts::NUMBER),
            [.., list, item] if list.is("required") && item.key.is_none() => {
                return Some(Expectation::new(Accepts::STRING, Otherwise::Doubtful));
            }
            // These values have the type that their schema states beside them.
            [.., list, item] if list.is("enum") && item.key.is_none() => (list, Otherwise::Doubtful),
            [.., list, item] if list.is("examples") && item.key.is_none() => (list, Otherwise::Converted),
            [.., last] if last.is("default") || last.is("const") => (last, Otherwise::Doubtful),
            [.., last] if last.is("example") => (last, Otherwise::Converted),
            _ => return None,
        };
        Some(Expectation::new(stated_type(step.collection)?, otherwise))
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        if scalar.is_key {
            // The specification asks for quotes around a status code, and nearly every tool does without.
            let is_status = scalar.text.len() == 3 && scalar.text.bytes().all(|byte| byte.is_ascii_digit());
            return (is_status && scalar.path.matches("**/responses/*")).then_some(Idiom::Tolerated);
        }
        // An example is only shown, and a date or a number is shown as such whichever way it is read.
        let is_example = scalar.path.keys().any(|key| matches!(key, "example" | "examples"));
        let takes_number = scalar.expectation.is_some_and(|field| field.is_numeric());
        let is_exponent = takes_number && scalar.text.contains(['e', 'E']);
        (is_example && (is_timestamp(scalar) || is_exponent)).then_some(Idiom::Customary)
    }
}

/// A schema's one type, alone or as in `[string, "null"]`.
fn stated_type(schema: Node<'_>) -> Option<Accepts> {
    let names = schema.get("type")?.written().split(|c: char| !c.is_alphabetic());
    match names.filter(|name| !name.is_empty() && *name != "null").collect::<Vec<_>>()[..] {
        ["string"] => Some(Accepts::STRING),
        ["integer"] => Some(Accepts::INTEGER),
        ["number"] => Some(Accepts::NUMBER),
        ["boolean"] => Some(Accepts::BOOLEAN),
        _ => None,
    }
}
