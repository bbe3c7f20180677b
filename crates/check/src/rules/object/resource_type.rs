//! The part of `unknown-kind` that is about the `Type` of a CloudFormation resource.

use yamlens_model::wording::code;
use yamlens_model::{Consequence, Finding, Severity};

use super::invalid_value::rewrite;
use super::layout::mark_of;
use super::selection::{Datum, Selector};
use super::spelling::{is_same_word, nearest};
use super::unknown_kind::RULE;
use crate::rules::Visit;

pub(super) fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    findings.extend(check_type(visit));
}

fn check_type(visit: &Visit<'_>) -> Option<Finding> {
    let known = visit.walker.context.profile().structure.type_names(visit.walker.path())?;
    let Datum::Text(name) = Selector::new(visit).datum(visit.node) else { return None };
    // Anyone may register a type or a module under a name of their own.
    let is_users_own = name.starts_with("Custom::") || name.ends_with("::MODULE");
    if is_users_own || known.binary_search(&&*name).is_ok() {
        return None;
    }
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    // `DomainNameV2` is a new type, and no mistake for `DomainName`.
    let is_likely = |other: &&str| digits(last_part(other)) == digits(last_part(&name));
    let fact = format!("there is no resource type {}", code(&name));
    let Some(meant) = nearest(&name, known.iter().copied().filter(is_likely)) else {
        let message = format!("{fact} in the built-in CloudFormation types, so its properties are not checked");
        return name
            .starts_with("AWS::")
            .then(|| Finding::new(RULE.name, Severity::Hint, mark_of(visit.node), message));
    };
    // A new service may differ from an old one by a letter, as PCS does from ECS.
    let service = |text: &str| text.split(':').filter(|part| !part.is_empty()).nth(1).unwrap_or_default().to_owned();
    let (severity, consequence) = if is_same_word(&service(&name), &service(meant)) && name.starts_with("AWS:") {
        (Severity::Error, Some(Consequence::RejectedBy("CloudFormation")))
    } else {
        (Severity::Warning, None)
    };
    let finding = Finding::new(RULE.name, severity, mark_of(visit.node), fact).with_consequence(consequence);
    Some(finding.suggesting(Some(meant)).with_fixes(rewrite(visit.node, meant)))
}

fn last_part(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}
