//! Applies a consumer's [validation table](yamlens_model::validation) to the value that is being visited.
//!
//! [`for_each`] finds the places that its demands are about. `values` and `names` judge what stands there.

mod names;
mod values;

use yamlens_model::key_filter::KeyFilter;
use yamlens_model::path::Step;
use yamlens_model::validation::{ABSENT, Condition, Demand};
use yamlens_model::wording::{code, listed};
use yamlens_schema::Source;

use super::judgement::Authority;
use super::layout::is_collection;
use super::selection::{Datum, Found, Selected, Selector};
use super::spelling::nearest;
use crate::rules::Visit;
pub(super) use names::check_references;
pub(super) use values::{check_usable_values, check_values, repeated_item};

/// One demand, at one of the places that its path leads to.
pub(super) struct Case<'c, 'a> {
    pub demand: &'static Demand,
    pub selected: Selected<'a>,
    /// The steps from the visited value to the selected one.
    pub trail: &'c [Step<'a>],
    pub authority: Authority<'a>,
}

impl Case<'_, '_> {
    /// " when `type` is `Exact`".
    pub(super) fn reason(&self) -> String {
        let described = |condition: &Condition| {
            let name = code(&condition.path.replace('/', "."));
            let values: Vec<String> = condition.values.split('|').filter(|value| *value != ABSENT).map(code).collect();
            match (values.is_empty(), condition.is_negated) {
                (true, _) if condition.path.ends_with("/1") => Some(" when there are several".to_owned()),
                (true, true) if !self.demand.path.starts_with(condition.path) => Some(format!(" when {name} is set")),
                (true, _) => None,
                (false, true) => Some(format!(" unless {name} is {}", listed(&values, "or"))),
                (false, false) => Some(format!(" when {name} is {}", listed(&values, "or"))),
            }
        };
        self.demand.conditions.first().and_then(described).unwrap_or_default()
    }
}

/// Calls `judge` for each place of each wanted demand whose conditions hold.
pub(super) fn for_each<'a>(
    visit: &Visit<'a>,
    is_wanted: impl Fn(&Demand) -> bool,
    mut judge: impl FnMut(Case<'_, 'a>),
) {
    let (Some(validation), Some(field)) = (visit.place.validation, &visit.place.field) else { return };
    let (selector, start) = (Selector::new(visit), Found::at(visit.node));
    let authority = Authority { field, is_schema: false };
    let mut demands = validation.demands.iter().filter(|demand| is_wanted(demand)).peekable();
    if demands.peek().is_none() {
        return;
    }
    if is_collection(visit.node) {
        visit.read_whole(visit.node);
    }
    let keys = KeyFilter::of_mapping(visit.node);
    let demands = demands.filter(|demand| demand.trigger.is_none_or(|trigger| trigger.may_share_a_key(keys)));
    let has_own_rules = || visit.place.schema.as_ref().is_some_and(|schema| !schema.cel_rules().is_empty());
    let needs_stand_ins = matches!(field.source(), Source::Catalogue { .. }) && !has_own_rules();
    let demands = demands.filter(|demand| needs_stand_ins || !demand.is_stand_in);
    let mut trail = Vec::new();
    for demand in demands.filter(|demand| demand.conditions.iter().all(|condition| holds(condition, start, selector))) {
        selector.select(start, demand.path, &mut trail, &mut |selected, trail| {
            judge(Case { demand, selected, trail, authority })
        });
    }
}

fn holds<'a>(condition: &Condition, start: Found<'a>, selector: Selector<'a>) -> bool {
    if !condition.path.contains('*') {
        return holds_for(condition, selector.select_one(start, condition.path), selector);
    }
    let mut holds_for_any = false;
    selector.select(start, condition.path, &mut Vec::new(), &mut |selected, _| {
        holds_for_any |= holds_for(condition, selected, selector);
    });
    holds_for_any
}

fn holds_for<'a>(condition: &Condition, selected: Selected<'a>, selector: Selector<'a>) -> bool {
    let value = match selected {
        Selected::Unknown => return false,
        Selected::Present(found) if !selector.is_empty(found.node) => match selector.datum(found.node) {
            Datum::Unknown => return false,
            Datum::Boolean(flag) => flag.to_string().into(),
            _ => found.node.text(),
        },
        Selected::Present(_) | Selected::Absent { .. } => ABSENT.into(),
    };
    if condition.lists(&value) == condition.is_negated {
        return false;
    }
    // A misspelt value has its own finding, and it is not known what was meant to hold.
    !condition.is_negated || nearest(&value, condition.values.split('|')).is_none()
}
