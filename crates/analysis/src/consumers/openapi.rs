//! OpenAPI and Swagger descriptions, which tools in every language read.

use yamlens_schema::Accepts;

use super::{Candidate, Consumer, Profile};
use crate::expectation::{Expectation, Otherwise};
use crate::place::Path;

const FLAGS: [&str; 6] = ["required", "deprecated", "nullable", "readOnly", "writeOnly", "uniqueItems"];

pub(super) struct OpenApi;

impl Consumer for OpenApi {
    fn profile(&self) -> &'static Profile {
        const { &Profile { types_by_path: true, ..Profile::new("openapi", "OpenAPI", None) } }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let root = candidate.root?;
        let is_version =
            |key: &&str| root.get_text(key).is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit()));
        ["openapi", "swagger"].into_iter().find(is_version).map(|key| format!("it has `{key}`"))
    }

    fn expectation(&self, path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        if ["openapi", "swagger", "info/version"].iter().any(|pattern| path.matches(pattern)) {
            return Some(Expectation::TEXT);
        }
        if path.0.last().is_some_and(|last| FLAGS.iter().any(|flag| last.is(flag))) {
            return Some(Expectation::new(Accepts::BOOLEAN, Otherwise::Converted));
        }
        // These values have the type that their schema states beside them.
        let (step, otherwise) = match path.0 {
            [.., list, item] if list.is("enum") && item.key.is_none() => (list, Otherwise::Doubtful),
            [.., last] if last.is("default") || last.is("const") => (last, Otherwise::Doubtful),
            [.., last] if last.is("example") => (last, Otherwise::Converted),
            _ => return None,
        };
        let accepts = match &*step.collection.get_text("type")? {
            "string" => Accepts::STRING,
            "integer" => Accepts::INTEGER,
            "number" => Accepts::NUMBER,
            "boolean" => Accepts::BOOLEAN,
            _ => return None,
        };
        Some(Expectation::new(accepts, otherwise))
    }
}
