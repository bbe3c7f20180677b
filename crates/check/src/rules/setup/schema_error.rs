use yamlens_consumers::schemas::Schema;
use yamlens_model::wording::{printable, whole_code};
use yamlens_model::{Finding, Severity};

use super::Setup;
use super::schema_naming::SchemaNaming;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "schema-error",
    summary: "The JSON Schema that is named for this file is missing or broken.",
    why: "The file is still checked, but without the schema's types. A path in a comment is relative to the file, and one in\n\
          `yamlens.toml` to that file. A URL that has not been fetched is no error: see `schema-not-fetched`.",
    example: ["app.yaml", "# yaml-language-server: $schema=missing.json\nname: shop\n", "name: shop\n"],
    traits: &[Trait::Setup],
    checks: &[Check::Setup(check)],
};

fn check(setup: &Setup<'_>) -> Vec<Finding> {
    let report = |naming: SchemaNaming| {
        if matches!(naming.context.schema, Some((_, Schema::Outside))) {
            let message = format!(
                "the schema {} is not used: it is, or refers to, a file outside the workspace; name that in `yamlens.toml`",
                whole_code(&naming.location)
            );
            return Some(Finding::new(RULE.name, Severity::Hint, naming.span, message));
        }
        let (location, why) = (whole_code(&naming.location), printable(naming.problem()?));
        let message = format!("the schema {location} is not used: {why}");
        Some(Finding::new(RULE.name, Severity::Warning, naming.span, message))
    };
    setup.schema_namings().into_iter().filter_map(report).collect()
}
