//! Judges the demands on a value's form and range, and on which values go together.

use rustc_hash::FxHashMap;
use yamlens_languages::{Language, quantity};
use yamlens_model::Finding;
use yamlens_model::path::Path;
use yamlens_model::validation::{ABSENT, Condition, Demand, Requirement};
use yamlens_model::wording::{code, counted, listed};
use yamlens_syntax::Node;

use super::{Case, for_each};
use crate::rules::Visit;
use crate::rules::object::invalid_value::{self, UnmetDemand};
use crate::rules::object::judgement::Judgement;
use crate::rules::object::language::MistakeInScalar;
use crate::rules::object::layout::is_left_empty;
use crate::rules::object::missing_field::is_excerpt;
use crate::rules::object::overview::Overview;
use crate::rules::object::selection::{Datum, Found, Selected, Selector, relocated};
use crate::rules::object::spelling::nearest;
use crate::rules::object::unusable_value;

/// The demands that the consumer enforces.
pub(in crate::rules::object) fn check_values(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let is_about_values = |demand: &Demand| {
        let is_about_absence =
            matches!(demand.requirement, Requirement::Needs(_) | Requirement::Has(_) | Requirement::Among(_));
        !is_about_absence && demand.or_else.is_none()
    };
    for_each(visit, is_about_values, |case| findings.extend(judge(visit, &case)));
}

/// The demands that the consumer does not enforce itself.
pub(in crate::rules::object) fn check_usable_values(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    for_each(visit, |demand| demand.or_else.is_some(), |case| findings.extend(judge(visit, &case)));
}

fn judge<'a>(visit: &Visit<'a>, case: &Case<'_, 'a>) -> Option<Finding> {
    let Selected::Present(found) = case.selected else { return None };
    match case.demand.requirement {
        Requirement::Is(language) if language.gives_reasons() || case.demand.or_else.is_some() => {
            let mistake = MistakeInScalar::find(visit, found.node, language)?;
            let steps = [&visit.walker.steps[..], case.trail].concat();
            let judgement = Judgement::of(visit, &steps, found.node, case.authority)?;
            Some(relocated(mistake.report(&judgement, Path(&steps), case.demand.or_else.as_deref())?, found))
        }
        _ => report(visit, case, found, unmet(visit, case, found)?),
    }
}

fn report<'a>(visit: &Visit<'a>, case: &Case<'_, 'a>, found: Found<'a>, mut unmet: UnmetDemand<'a>) -> Option<Finding> {
    let steps = [&visit.walker.steps[..], case.trail].concat();
    let judgement = Judgement::of(visit, &steps, found.node, case.authority)?;
    let Demand { requirement, conditions, .. } = case.demand;
    let is_about_one_value = matches!(
        requirement,
        Requirement::Is(_) | Requirement::KeyIs(_) | Requirement::In(_) | Requirement::Between(..)
    );
    if !is_about_one_value || !conditions.is_empty() {
        // A template's branches seem to stand side by side, and so do two items that a lost dash has joined.
        let overview = Overview::of(visit, &judgement);
        let rests_on_absence = |condition: &Condition| condition.is_negated != condition.lists(ABSENT);
        let needs_all = matches!(requirement, Requirement::Selects(_)) || conditions.iter().any(rests_on_absence);
        let other_paths = conditions.iter().map(|condition| condition.path).chain(match requirement {
            Requirement::Selects(labels) => Some(*labels),
            _ => None,
        });
        let is_explained = overview.explains(visit.node, other_paths.flat_map(|path| path.split('/')));
        let has_all = overview.is_whole && !is_excerpt(&judgement, &overview) && !is_explained;
        if judgement.is_in_template || overview.has_repeated_keys || (needs_all && !has_all) {
            return None;
        }
    }
    unmet.demand += &case.reason();
    unmet.is_long_standing = case.demand.is_stand_in;
    let alias = unmet.at.alias;
    let finding = match &case.demand.or_else {
        Some(outcome) => unusable_value::repeated(&unmet, &judgement, Path(&steps), outcome)?,
        None => invalid_value::report(unmet, &judgement, Path(&steps))?,
    };
    Some(relocated(finding, Found { alias, ..found }))
}

fn unmet<'a>(visit: &Visit<'a>, case: &Case<'_, 'a>, found: Found<'a>) -> Option<UnmetDemand<'a>> {
    let selector = Selector::new(visit);
    let text = || match selector.datum(found.node) {
        Datum::Text(text) if !text.is_empty() => Some(text),
        _ => None,
    };
    match &case.demand.requirement {
        // Go takes a null for an absent field, but in a list of texts for an empty one.
        Requirement::Is(form) if is_left_empty(found.node) && !visit.walker.context.templated => {
            let is_item = case.trail.last()?.key.is_none();
            if is_item { misshapen_text(found, "", form) } else { None }
        }
        Requirement::Is(form) => misshapen_text(found, &text()?, form),
        Requirement::KeyIs(form) => {
            let name = case.trail.last().or(visit.walker.steps.last())?.key.as_deref()?;
            if form.holds(name) {
                return None;
            }
            let key = found.key.or_else(|| found.node.as_child()?.key).filter(|key| key.text() == name)?;
            let is_text = matches!(selector.datum(key), Datum::Text(_));
            let unmet = misshapen_text(Found { node: key, ..found }, name, form)?;
            if !is_text {
                return None;
            }
            Some(UnmetDemand { is_key: true, ..unmet })
        }
        Requirement::In(words) => {
            let text = match selector.datum(found.node) {
                Datum::Boolean(flag) => flag.to_string().into(),
                _ => text()?,
            };
            if words.contains(&&*text) {
                return None;
            }
            let choices: Vec<String> = words.iter().copied().map(code).collect();
            let meant = nearest(&text, words.iter().copied()).map(str::to_owned);
            Some(UnmetDemand {
                meant,
                lists_choices: true,
                ..UnmetDemand::new(found, format!("must be {}", listed(&choices, "or")))
            })
        }
        Requirement::Between(min, max) => {
            let number = amount(found.node, selector).filter(|number| number < min || number > max)?;
            let demand = match (max.is_finite(), min == max) {
                (true, true) => "cannot be set".to_owned(),
                (true, false) => format!("must be from {min} to {max}"),
                (false, _) => format!("must be at least {min}"),
            };
            // Text that reads as a number is wrong for another reason, unless it is a quantity.
            let is_judged = text().is_none() || !max.is_finite();
            (is_judged && (number.fract() == 0.0 || number < 0.0)).then(|| UnmetDemand::new(found, demand))
        }
        Requirement::Forbidden => {
            let is_set = !selector.is_empty(found.node) && selector.datum(found.node) != Datum::Unknown;
            is_set.then(|| UnmetDemand::about_entry(found, "cannot be set".into()))
        }
        Requirement::AtMostOne(names) => {
            let mut set = names.iter().filter_map(|name| match selector.get(found, name) {
                Selected::Present(entry)
                    if !selector.is_empty(entry.node) && selector.datum(entry.node) != Datum::Unknown =>
                {
                    Some((name, entry))
                }
                _ => None,
            });
            let ((first, one), (second, other)) = (set.next()?, set.next()?);
            let later = if one.node.id() > other.node.id() { one } else { other };
            Some(UnmetDemand::about_entry(later, format!("cannot have both {} and {}", code(first), code(second))))
        }
        Requirement::MaxItems(max) => {
            let is_too_long = selector.datum(found.node) == Datum::List && found.node.children().nth(*max).is_some();
            is_too_long.then(|| UnmetDemand::about_entry(found, format!("must have at most {}", counted(*max, "item"))))
        }
        Requirement::NotAbove(path) => above_its_limit(visit, case, found, path),
        Requirement::Unique(keys) => repeated_item(found, keys, selector),
        Requirement::Selects(path) => {
            unmatched_label(found, selector.select_one(Found::at(visit.node), path), selector)
        }
        Requirement::Needs(_) | Requirement::Has(_) | Requirement::Among(_) => None,
    }
}

fn misshapen_text<'a>(found: Found<'a>, text: &str, language: &Language) -> Option<UnmetDemand<'a>> {
    let meant = language.check(text).err()?.mended(text);
    Some(UnmetDemand { meant, ..UnmetDemand::new(found, format!("must be {}", language.description)) })
}

/// The value of a number or of a quantity.
fn amount<'a>(node: Node<'a>, selector: Selector<'a>) -> Option<f64> {
    match selector.datum(node) {
        Datum::Number(number) => Some(number),
        Datum::Text(text) => quantity::value(&text),
        _ => None,
    }
}

fn above_its_limit<'a>(
    visit: &Visit<'a>,
    case: &Case<'_, 'a>,
    found: Found<'a>,
    path: &'static str,
) -> Option<UnmetDemand<'a>> {
    let selector = Selector::new(visit);
    let own = amount(found.node, selector)?;
    let mut unmet = None;
    selector.select(Found::at(visit.node), path, &mut Vec::new(), &mut |selected, trail| {
        let is_counterpart =
            !path.ends_with('*') || trail.last().map(|step| &step.key) == case.trail.last().map(|step| &step.key);
        // Quantities are rounded to thousandths, and the two may be written in different units.
        if let Selected::Present(limit) = selected
            && is_counterpart
            && amount(limit.node, selector).is_some_and(|limit| own > limit * (1.0 + 1e-12) + 1e-3 / 2.0)
        {
            let demand = format!("must be at most {}, which is {}", Path(trail).shown(), code(&limit.node.text()));
            unmet = Some(UnmetDemand { other: Some(limit.node), ..UnmetDemand::new(found, demand) });
        }
    });
    unmet
}

/// The first item of a list that agrees with an earlier one in all of `keys`. A key may have a default after `=`.
pub(in crate::rules::object) fn repeated_item<'a>(
    list: Found<'a>,
    keys: &[&'a str],
    selector: Selector<'a>,
) -> Option<UnmetDemand<'a>> {
    let items = selector.children(list).filter(|items| items.len() > 1 && selector.datum(list.node) == Datum::List)?;
    let identity = |item: Found<'a>| {
        let mut parts = Vec::new();
        let mut first_value = None;
        for key in keys {
            let (name, default) = key.split_once('=').map_or((*key, None), |(name, default)| (name, Some(default)));
            parts.push(match selector.select_one(item, name) {
                Selected::Present(value) if matches!(selector.datum(value.node), Datum::Text(_) | Datum::Number(_)) => {
                    first_value = first_value.or(Some(value));
                    Some(value.node.text()).filter(|text| !text.is_empty())?
                }
                Selected::Absent { .. } => default?.into(),
                _ => return None,
            });
        }
        Some((parts, first_value?))
    };
    let mut seen = FxHashMap::default();
    items.into_iter().filter_map(identity).find_map(|(parts, value)| {
        let earlier = seen.insert(parts, value.node)?;
        let names: Vec<String> = keys.iter().filter_map(|key| key.split('=').next()).map(code).collect();
        let demand = match keys {
            ["."] => format!("cannot have {} twice", code(&value.node.text())),
            _ => format!("cannot have two items with the same {}", listed(&names, "and")),
        };
        Some(UnmetDemand { other: Some(earlier), quotes_value: false, ..UnmetDemand::new(value, demand) })
    })
}

/// The first entry of a selector that the labels lack.
fn unmatched_label<'a>(wanted: Found<'a>, labels: Selected<'a>, selector: Selector<'a>) -> Option<UnmetDemand<'a>> {
    let entries = |mapping: Found<'a>| match selector.datum(mapping.node) {
        Datum::Mapping => selector.children(mapping),
        other => (other == Datum::Null).then(Vec::new),
    };
    let (labels, place) = match labels {
        Selected::Present(labels) => (entries(labels)?, Some(labels.node)),
        // Without a template there is another finding.
        Selected::Absent { rest, .. } if !rest.starts_with("template") => (Vec::new(), None),
        _ => return None,
    };
    let wanted = entries(wanted)?;
    let (key_form, value_form) = (Language::named("qualified-name")?, Language::named("label-value")?);
    let is_sound = |entry: &Found<'a>| {
        let is_value = match selector.datum(entry.node) {
            Datum::Text(text) => text.is_empty() || value_form.holds(&text),
            _ => is_left_empty(entry.node),
        };
        is_value && entry.key.is_some_and(|key| key_form.holds(&key.text()))
    };
    if !wanted.iter().chain(&labels).all(is_sound) {
        return None;
    }
    wanted.into_iter().find_map(|entry| {
        let name = entry.key?.text();
        let label = labels.iter().rfind(|label| label.key.is_some_and(|key| key.text() == name));
        let demand = match label {
            Some(label) if label.node.text() == entry.node.text() => return None,
            Some(label) => {
                format!("must match the pod template's labels, where {} is {}", code(&name), code(&label.node.text()))
            }
            None => format!("must match the pod template's labels, which lack {}", code(&name)),
        };
        let other = label.map(|label| label.node).or(place);
        Some(UnmetDemand { other, quotes_value: false, ..UnmetDemand::new(entry, demand) })
    })
}
