use crate::wording::{printable, whole_code};
use crate::{Finding, Rule, Severity, Span};

pub(crate) const RULE: Rule = Rule {
    name: "schema-error",
    summary: "The JSON Schema that is named for this file is missing or broken.",
    why: "The file is still checked, but without the schema's types. A path in a comment is relative to the file, and one in\n\
          `yamlens.toml` to that file. A URL is never fetched and is no error; `[schemas]` can map it to a local file.",
    example: ["app.yaml", "# yaml-language-server: $schema=missing.json\nname: shop\n", "name: shop\n"],
    check: None,
};

pub(crate) fn report(span: Span, location: &str, why: &str) -> Finding {
    Finding::new(
        &RULE,
        Severity::Warning,
        span,
        format!("the schema {} is not used: {}", whole_code(location), printable(why)),
    )
}
