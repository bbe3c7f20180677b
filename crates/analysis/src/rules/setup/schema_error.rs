use super::Setup;
use crate::consumers::schemas::Schema;
use crate::model::wording::{printable, whole_code};
use crate::rules::Check;
use crate::{Finding, Rule, Severity, Span};

pub(crate) const RULE: Rule = Rule {
    name: "schema-error",
    summary: "The JSON Schema that is named for this file is missing or broken.",
    why: "The file is still checked, but without the schema's types. A path in a comment is relative to the file, and one in\n\
          `yamlens.toml` to that file. A URL is never fetched and is no error; `[schemas]` can map it to a local file.",
    example: ["app.yaml", "# yaml-language-server: $schema=missing.json\nname: shop\n", "name: shop\n"],
    checks: &[Check::Setup(check)],
};

fn check(setup: &Setup<'_>) -> Vec<Finding> {
    let broken_schema = |segment: usize| match (setup.context_of)(segment)?.schema.clone()? {
        (location, Schema::Broken(why)) => Some((location, why)),
        _ => None,
    };
    let mut findings = Vec::new();
    let mut is_named_at_top = false;
    for comment in setup.directives {
        let Some(named) = &comment.overrides.schema else { continue };
        let Some(segment) = setup.document_under(comment) else { continue };
        is_named_at_top |= segment == 0;
        if let Some((location, why)) = broken_schema(segment).filter(|(location, _)| location == named) {
            findings.push(report(comment.span.clone(), &location, &why));
        }
    }
    // A schema that the settings or the consumer name has no comment to point at.
    if let Some((location, why)) = broken_schema(0).filter(|_| !is_named_at_top) {
        let first_line = setup.file.source.rope().line(0).to_string();
        findings.push(report(0..first_line.trim_end().len(), &location, &why));
    }
    findings
}

fn report(span: Span, location: &str, why: &str) -> Finding {
    Finding::new(
        RULE.name,
        Severity::Warning,
        span,
        format!("the schema {} is not used: {}", whole_code(location), printable(why)),
    )
}
