use yamlens_deploy::helm::Position;
use yamlens_gotemplate::Output;
use yamlens_model::{Finding, Severity};
use yamlens_readers::Value;
use yamlens_schema::Format;

use super::action_fixes;
use super::scopes::Printed;
use crate::Rule;
use crate::rules::Check;

pub(super) const RULE: Rule = Rule {
    name: "unquoted-action",
    summary: "A Helm action prints a value bare into a field that takes a string.",
    why: "Quotes in a values file do not reach the manifest: the string `\"8080\"` is printed as `8080`, which is a number\n\
          again. Today's value is harmless, so this is a hint. One that is not harmless is a `type-mismatch`.",
    example: [
        "templates/settings.yaml",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  region: {{ .Values.region }}\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  region: {{ .Values.region | quote }}\n",
    ],
    traits: &[],
    checks: &[Check::Printed(check)],
};

fn check(printed: &Printed<'_>) -> Option<Finding> {
    let landing = printed.landing;
    let site = &landing.site;
    let takes_any_string =
        landing.expectation.is_some_and(|it| it.is_string_only() && it.accepts.format == Format::Plain);
    let is_bare = landing.position == Position::Whole && !landing.text.starts_with(['"', '\'']);
    let is_one_own_action = landing.extent.as_ref() == Some(&site.span) && site.inner.is_none();
    let is_harmless = landing.reading == Some(Value::Str) || landing.text.is_empty();
    if !(takes_any_string && is_bare && is_one_own_action && is_harmless && landing.output() == Some(Output::Printed)) {
        return None;
    }
    let message = format!(
        "{} takes a string, but this prints its value bare: one such as `8080` or `no` would be rejected",
        landing.field
    );
    let fix = action_fixes::quote(site.span.clone(), &printed.open.template);
    Some(printed.linked(Finding::new(RULE.name, Severity::Hint, site.span.clone(), message).with_fixes(fix)))
}
