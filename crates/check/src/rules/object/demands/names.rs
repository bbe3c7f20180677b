//! Judges the demands that a name refers to something in the same object, as a mount does to a volume.

use yamlens_languages::Language;
use yamlens_model::Finding;
use yamlens_model::validation::{Demand, Requirement};
use yamlens_model::wording::{code, listed};

use super::{Case, for_each};
use crate::rules::Visit;
use crate::rules::object::invalid_value;
use crate::rules::object::judgement::Judgement;
use crate::rules::object::layout::mark_of;
use crate::rules::object::missing_field::{self, is_excerpt};
use crate::rules::object::overview::Overview;
use crate::rules::object::selection::{Datum, Found, Selected, Selector, relocated};
use crate::rules::object::spelling::nearest;

pub(in crate::rules::object) fn check_references(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    if visit.walker.context.templated {
        return;
    }
    // Every place of one demand refers to the same names.
    let mut targets: Option<(&Demand, Option<Vec<String>>)> = None;
    for_each(
        visit,
        |demand| matches!(demand.requirement, Requirement::Among(_)),
        |case| {
            let (Selected::Present(found), Requirement::Among(paths)) = (case.selected, &case.demand.requirement)
            else {
                return;
            };
            if !targets.as_ref().is_some_and(|(demand, _)| std::ptr::eq(*demand, case.demand)) {
                targets = Some((case.demand, names_at(visit, paths)));
            }
            if let Some((_, Some(names))) = &targets {
                findings.extend(dangling_reference(visit, &case, found, paths, names));
            }
        },
    );
}

/// `None` if one of them is hidden, or lacking or malformed and so has a finding of its own.
fn names_at(visit: &Visit<'_>, paths: &[&'static str]) -> Option<Vec<String>> {
    let (selector, form) = (Selector::new(visit), Language::named("dns-subdomain")?);
    let mut names = Vec::new();
    for path in paths {
        selector.select(Found::at(visit.node), path, &mut Vec::new(), &mut |selected, _| match selected {
            Selected::Present(found) => names.push(match selector.datum(found.node) {
                Datum::Text(name) if form.holds(&name) => Some(name.into_owned()),
                _ => None,
            }),
            Selected::Absent { rest, .. } if rest.contains('*') => {}
            Selected::Absent { .. } | Selected::Unknown => names.push(None),
        });
    }
    names.into_iter().collect()
}

fn dangling_reference<'a>(
    visit: &Visit<'a>,
    case: &Case<'_, 'a>,
    found: Found<'a>,
    paths: &[&str],
    names: &[String],
) -> Option<Finding> {
    let Datum::Text(name) = Selector::new(visit).datum(found.node) else { return None };
    if name.is_empty() || names.iter().any(|known| *known == name) {
        return None;
    }
    let steps = [&visit.walker.steps[..], case.trail].concat();
    let judgement = Judgement::of(visit, &steps, found.node, case.authority)?;
    let severity = judgement.severity(judgement.strictness.missing_fields.evident)?;
    let overview = Overview::of(visit, &judgement);
    let lists: Vec<&str> = paths.iter().filter_map(|path| path.split("/*").next()?.rsplit('/').next()).collect();
    let is_explained = overview.has_repeated_keys || overview.explains(visit.node, lists.iter().copied());
    if !overview.is_whole || is_explained || is_excerpt(&judgement, &overview) {
        return None;
    }
    let meant = nearest(&name, names.iter().map(String::as_str));
    let lists = listed(&lists.into_iter().map(code).collect::<Vec<_>>(), "or");
    let message = format!("nothing in {lists} is named {}", code(&name));
    let finding = judgement.finding(missing_field::RULE.name, severity, mark_of(found.node), message).suggesting(meant);
    Some(relocated(finding.with_fixes(meant.and_then(|meant| invalid_value::rewrite(found.node, meant))), found))
}
