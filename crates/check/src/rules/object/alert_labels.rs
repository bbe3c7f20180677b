//! Finds a label that an alert prints although its expression drops it.

use yamlens_languages::{dropped_labels, printed_labels};
use yamlens_model::Finding;
use yamlens_model::wording::code;

use super::judgement::{Authority, Judgement};
use super::language::{keeps_its_actions, place_of};
use super::selection::{Datum, Found, Selected, Selector, relocated};
use super::unusable_value;
use crate::rules::Visit;

pub(super) fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let Some(field) = &visit.place.field else { return };
    if visit.place.validation.is_none() || !visit.walker.path().matches("**/groups/*/rules/*") {
        return;
    }
    visit.read_whole(visit.node);
    let (selector, rule) = (Selector::new(visit), Found::at(visit.node));
    let Selected::Present(expression) = selector.get(rule, "expr") else { return };
    let Datum::Text(expression) = selector.datum(expression.node) else { return };
    let mut texts = Vec::new();
    for path in ["labels/*", "annotations/*"] {
        selector.select(rule, path, &mut Vec::new(), &mut |selected, trail| {
            if let Selected::Present(found) = selected
                && keeps_its_actions(visit, found.node)
            {
                texts.push((found, found.node.text(), trail.to_vec()));
            }
        });
    }
    let printed: Vec<&str> =
        texts.iter().flat_map(|(_, text, _)| printed_labels(text)).map(|(label, _)| label).collect();
    if printed.is_empty() {
        return;
    }
    let mut dropped = dropped_labels(&expression, &printed);
    for (found, text, trail) in &texts {
        for (label, span) in printed_labels(text) {
            if !dropped.contains(&label) {
                continue;
            }
            // It is one mistake, however often the label is printed.
            dropped.retain(|other| *other != label);
            let steps = [&visit.walker.steps[..], trail].concat();
            if let Some(judgement) = Judgement::of(visit, &steps, found.node, Authority { field, is_schema: false })
                && let Some(severity) = judgement.severity(judgement.strictness.values.evident)
            {
                let statement = format!("the result of this alert's `expr` has no label {}", code(label));
                let finding = unusable_value::finding(
                    severity,
                    place_of(&span, found.node),
                    &statement,
                    "nothing is printed here",
                );
                findings.push(relocated(finding, *found));
            }
        }
    }
}
