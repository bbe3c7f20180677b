//! Tells a fault in rendered text at the place in the template that printed it.

use rustc_hash::FxHashSet;
use yamlens_deploy::helm::{Cure, ScalarFinding};
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, LeadIn, Span};

use super::judging::{blames_value, retold};
use super::scopes::Printed;
use super::{action_fixes, misprinted};

/// Tells the faults of one template.
#[derive(Default)]
pub(crate) struct Reporter {
    /// The scalars that have a finding, sure or not. One that several actions make is reported at the first.
    reported: FxHashSet<(Span, bool)>,
}

impl Reporter {
    pub(crate) fn finding(&mut self, printed: &Printed<'_>, fault: &ScalarFinding) -> Option<Finding> {
        let landing = printed.landing;
        if blames_value(landing, fault) {
            return None;
        }
        // A value that the chart leaves out, or keeps under `global`, is meant to come from elsewhere.
        let is_own_value =
            || printed.followed.name_of(landing).is_some_and(|name| !name.starts_with(".Values.global."));
        if misprinted::is_unset_ending(landing, fault) && !is_own_value() {
            return None;
        }
        if landing.extent.clone().is_some_and(|extent| !self.reported.insert((extent, landing.is_sure))) {
            return None;
        }
        let is_sure = landing.is_sure && printed.open.is_enabled;
        let span = landing.site.span.clone();
        let text = &printed.open.template.text;
        // An action that prints nothing today is a part of the scalar all the same.
        let touches_action = text[..span.start].ends_with("}}") || text[span.end..].starts_with("{{");
        let finding = if landing.site.is_literal && touches_action {
            retold(&fault.finding, is_sure, span, None)
        } else if landing.site.is_literal {
            retold(&fault.finding, is_sure, span.clone(), None).with_fixes(fixes_of_literal(&fault.finding, &span))
        } else {
            retold(&fault.finding, is_sure, span, Some(lead_in(printed))).with_fixes(fix_of_action(printed, fault))
        };
        Some(printed.linked(finding))
    }
}

/// The words before the rule's own message.
fn lead_in(printed: &Printed<'_>) -> LeadIn {
    let text = &printed.landing.text;
    match printed.followed.name_of(printed.landing) {
        Some(name) if text.is_empty() => LeadIn::Step(format!("{} is empty", code(&name))),
        Some(name) => LeadIn::Step(format!("{} is printed as {}", code(&name), code(text))),
        None => LeadIn::Output,
    }
}

/// The rule's own fixes, moved to where the scalar is written, if they change nothing else.
pub(super) fn fixes_of_literal(found: &Finding, written: &Span) -> Vec<Fix> {
    let rendered_start = found.span.start;
    let mut fixes = found.clone().moved(|offset| (offset + written.start).saturating_sub(rendered_start)).fixes;
    fixes.retain(|fix| fix.edits.iter().all(|edit| edit.span == *written));
    fixes
}

fn fix_of_action(printed: &Printed<'_>, fault: &ScalarFinding) -> Option<Fix> {
    let extent = printed.landing.extent.clone()?;
    match fault.cure? {
        Cure::Quote => action_fixes::quote(extent, &printed.open.template),
        Cure::Unquote => action_fixes::unquote(extent, &printed.open.template),
    }
}
