use yamlens_model::{Finding, Severity, Span};

use crate::{Rule, Trait};

pub const RULE: Rule = Rule {
    name: "not-checked",
    summary: "A region was skipped.",
    why: "yamlens could not make YAML of this part of a template, or of the lines inside a broken value. It may well be right.\n\
          The hint is there, and counted in the summary line, so that nothing is skipped in silence.",
    example: ["app.yaml", "name: shop\n{{ .prefix }}-extra\n", "name: shop\n{{ .prefix }}-extra: true\n"],
    // Whoever has to skip something says so through `report`.
    traits: &[Trait::Parsing, Trait::Layout],
    checks: &[],
};

pub(crate) fn report(span: Span, why: &str) -> Finding {
    Finding::new(RULE.name, Severity::Hint, span, format!("not checked: {why}"))
}
