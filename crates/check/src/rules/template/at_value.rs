//! Tells a fault in rendered text at the value that was printed.

use yamlens_consumers::chart::layout::holds_defaults;
use yamlens_deploy::helm::{Cure, ScalarFinding, Use};
use yamlens_model::wording::code;
use yamlens_model::{Advice, Finding, Fix, LeadIn, Severity, Span};

use super::judging::{blames_value, retold};
use super::misprinted;
use super::scopes::UsedValue;
use crate::rules::scalar::reporting::Reporting;
use crate::rules::scalar::type_mismatch;

pub(crate) fn finding(value: &UsedValue<'_>) -> Option<Finding> {
    value.worst(|used| {
        let fault = fault_of(value, used)?;
        if blames_value(used.landing, fault) {
            handed_on(value, used, fault)
        } else if holds_defaults(value.file, used.chart()) {
            // A chart's own default that an action mishandles is reported at that action.
            None
        } else {
            Some(mishandled(value, used, fault))
        }
    })
}

/// The finding for a chart's own default that an action mishandles.
pub(crate) fn echo(value: &UsedValue<'_>) -> Option<Finding> {
    value.worst(|used| Some(mishandled(value, used, fault_of(value, used).filter(|_| used.is_sure())?)))
}

/// An empty value under `global` is meant to come from elsewhere.
fn fault_of<'a>(value: &UsedValue<'_>, used: &Use<'a>) -> Option<&'a ScalarFinding> {
    let is_global = || value.scalar.path.keys().next() == Some("global");
    used.landing.fault.as_ref().filter(|fault| !(misprinted::is_unset_ending(used.landing, fault) && is_global()))
}

/// Where any scalar rule would mark the value.
fn marked_span(value: &UsedValue<'_>) -> Span {
    value.scalar.report(&type_mismatch::RULE, Severity::Error, String::new()).span
}

/// The template has to change, so there is no fix here.
fn mishandled(value: &UsedValue<'_>, used: &Use<'_>, fault: &ScalarFinding) -> Finding {
    let printed = if used.landing.text.is_empty() { "nothing".into() } else { code(&used.landing.text) };
    let lead_in = LeadIn::Step(format!("{} prints this as {printed}", code(&used.template_name())));
    let advice = fault.cure.map(|cure| match cure {
        Cure::Quote => Advice::Aside("the action needs `| quote`"),
        Cure::Unquote => Advice::Aside("the action must not quote it"),
    });
    retold(&fault.finding, used.is_sure(), marked_span(value), Some(lead_in)).with_advice(advice)
}

fn handed_on(value: &UsedValue<'_>, used: &Use<'_>, fault: &ScalarFinding) -> Option<Finding> {
    let scalar = value.scalar;
    // Helm prints an octal mode in decimal, which is what a warning about a decimal mode would then be about.
    let is_octal = scalar.is_guessed() && scalar.text.starts_with('0');
    if is_octal && fault.finding.severity() < Severity::Error {
        return None;
    }
    let rendered_fixes = &fault.finding.fixes;
    let fixes: Vec<Fix> = if fault.cure == Some(Cure::Quote) {
        let is_safe = rendered_fixes.first().is_some_and(|fix| fix.safe);
        scalar.quote(is_safe).filter(|_| value.may_be_quoted()).into_iter().collect()
    } else if !is_octal && value.may_be_unquoted() {
        rendered_fixes.iter().filter_map(|fix| scalar.write(&fix.edits.last()?.text, fix.safe)).collect()
    } else {
        Vec::new()
    };
    let lead_in = LeadIn::Step(format!("{} hands this on as it is", code(&used.template_name())));
    Some(retold(&fault.finding, used.is_sure(), marked_span(value), Some(lead_in)).with_fixes(fixes))
}
