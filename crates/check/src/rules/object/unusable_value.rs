use yamlens_model::path::Path;
use yamlens_model::wording::code;
use yamlens_model::{Finding, RelatedKind, Severity, Span};

use super::invalid_value::UnmetDemand;
use super::judgement::Judgement;
use super::layout::mark_of;
use super::{access, alert_labels, demands};
use crate::rules::Check;
use crate::{Rule, Trait};

pub(super) const RULE: Rule = Rule {
    name: "unusable-value",
    summary: "The value is accepted, but the program that has to use it cannot.",
    why: "The API server takes any text as an image, a PromQL expression, a template, a verb of a role, and many durations,\n\
          schedules and regular expressions. The mistake shows later, if at all: the pod does not start, the alert is never\n\
          loaded, or the role grants nothing. It also takes an `env` name twice, and then one of the values is lost.\n\
          An alert that prints a label which its expression has dropped gets a gap in its text.",
    example: [
        "app.yaml",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: till\nspec:\n  containers:\n    - name: till\n      image: shop/Till:1.4\n",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: till\nspec:\n  containers:\n    - name: till\n      image: shop/till:1.4\n",
    ],
    traits: &[Trait::JudgesFields, Trait::Structure],
    checks: &[
        Check::Value(demands::check_usable_values),
        Check::Value(access::check),
        Check::Value(alert_labels::check),
    ],
};

/// `severity` is what the consumer's own rejection would have at this place.
pub(super) fn finding(severity: Severity, span: Span, statement: &str, outcome: &str) -> Finding {
    Finding::new(RULE.name, severity.min(Severity::Warning), span, format!("{statement}: {outcome}"))
}

/// The finding for an item of the list at `path` that repeats an earlier one.
pub(super) fn repeated(
    unmet: &UnmetDemand<'_>,
    judgement: &Judgement<'_>,
    path: Path<'_>,
    outcome: &str,
) -> Option<Finding> {
    let severity = judgement.severity(judgement.strictness.values.evident)?;
    let statement = format!("{} has {} twice", path.shown(), code(&unmet.at.node.text()));
    let finding = finding(severity, mark_of(unmet.at.node), &statement, outcome);
    Some(finding.related_to(None, mark_of(unmet.other?), RelatedKind::Conflict))
}
