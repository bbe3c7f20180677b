use yamlens_consumers::Scalar;
use yamlens_model::expectation::Meaning;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};

use super::reporting::Reporting;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "quoted-port",
    summary: "A number is quoted in a field that takes a number or a name.",
    why: "Kubernetes takes a string in such a field for a port's name, or for a percentage in `maxSurge` and its like.\n\
          Digits alone are neither, so the API server rejects them.",
    example: [
        "app.yaml",
        "apiVersion: v1\nkind: Service\nspec:\n  ports:\n    - targetPort: \"8080\"\n",
        "apiVersion: v1\nkind: Service\nspec:\n  ports:\n    - targetPort: 8080\n",
    ],
    traits: &[Trait::JudgesFields, Trait::JudgesType, Trait::NeedsFieldType],
    checks: &[Check::Scalar(check)],
};

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    scalar.expectation.filter(|expectation| expectation.meaning == Meaning::NumberOrName)?;
    let number: i32 = scalar.text.parse().ok()?;
    if scalar.reading().1 != yamlens_readers::Value::Str {
        return None;
    }
    let taken_for = if scalar.path.last_key().to_lowercase().ends_with("port") {
        "a port's name, which needs a letter"
    } else {
        "a percentage, which needs a `%`"
    };
    let message =
        format!("{} is a string, so {} takes it for {taken_for}", code(&scalar.written()), scalar.path.shown());
    Some(
        scalar
            .report(&RULE, Severity::Error, message)
            .rejected_by("the API server")
            .with_fixes(scalar.write(&number.to_string(), true)),
    )
}
