//! How Helm 4.2 lays the given values over the defaults of a chart and its subcharts. Helm calls this coalescing.

use std::sync::Arc;

use yamlens_model::value::{Content, Entries, Value};

use super::subcharts::Chart;
use crate::rendered::{Failure, HelmFailure};

const GLOBAL: &str = "global";

/// What becomes of a null.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nulls {
    /// A given one removes the default, and one among the defaults is dropped.
    Remove,
    Keep,
}

/// A later values file over an earlier one. A mapping that is laid over an unknown is itself unknown.
pub(super) fn layered(earlier: &Arc<Value>, later: &Arc<Value>) -> Arc<Value> {
    match (&earlier.content, &later.content) {
        (Content::Map(earlier_entries), Content::Map(later_entries)) => {
            let mut entries = earlier_entries.clone();
            for (name, value) in later_entries {
                entries.insert(name.clone(), earlier_entries.get(name).map_or(value.clone(), |it| layered(it, value)));
            }
            later.with_content(Content::Map(entries))
        }
        (Content::Unknown(_), Content::Map(_)) => earlier.clone(),
        _ => later.clone(),
    }
}

/// `.Values` of the top chart. Those of each subchart stand in it, under the subchart's name.
pub(super) fn final_values(chart: &Chart, given: &Arc<Value>, failures: &mut Vec<Failure>) -> Arc<Value> {
    let values = coalesced(chart, given, Nulls::Remove);
    check_subchart_entries(chart, &values, failures);
    values
}

fn check_subchart_entries(chart: &Chart, values: &Value, failures: &mut Vec<Failure>) {
    for subchart in &chart.subcharts {
        match values.get(&subchart.name) {
            Some(entry) if matches!(entry.content, Content::Map(_) | Content::Unknown(_)) => {
                check_subchart_entries(subchart, entry, failures);
            }
            Some(entry) => failures.push(HelmFailure::SubchartValues(subchart.name.clone()).at(entry.origin.range())),
            None => {}
        }
    }
}

pub(super) fn coalesced(chart: &Chart, given: &Arc<Value>, nulls: Nulls) -> Arc<Value> {
    let Some(mut entries) = given.entries().cloned() else { return given.clone() };
    let holder = if entries.is_empty() { &chart.defaults } else { given };
    for (name, default) in chart.defaults.entries().into_iter().flatten() {
        // The nulls that are meant for a subchart wait for its defaults.
        let is_for_subchart = chart.subcharts.iter().any(|subchart| subchart.name == *name);
        let inner_nulls = if is_for_subchart { Nulls::Keep } else { nulls };
        let value = match entries.remove(name) {
            Some(given) if given.content == Content::Null && nulls == Nulls::Remove => continue,
            Some(given) => over_defaults(&given, &cleaned(default, inner_nulls), inner_nulls),
            None if default.content == Content::Null && nulls == Nulls::Remove => continue,
            None => cleaned(default, nulls),
        };
        entries.insert(name.clone(), value);
    }
    for subchart in &chart.subcharts {
        let empty = || subchart.defaults.with_content(Content::Map(Entries::new()));
        let entry = entries.get(&subchart.name).cloned().unwrap_or_else(empty);
        let entry = with_globals(&entry, entries.get(GLOBAL));
        entries.insert(subchart.name.clone(), coalesced(subchart, &entry, nulls));
    }
    holder.with_content(Content::Map(entries))
}

pub(super) fn over_defaults(given: &Arc<Value>, defaults: &Value, nulls: Nulls) -> Arc<Value> {
    let (Some(given_entries), Some(default_entries)) = (given.entries(), defaults.entries()) else {
        return given.clone();
    };
    let mut entries = given_entries.clone();
    for (name, default) in default_entries {
        match given_entries.get(name) {
            Some(given) if given.content == Content::Null && nulls == Nulls::Remove => entries.remove(name),
            Some(given) => entries.insert(name.clone(), over_defaults(given, default, nulls)),
            None => entries.insert(name.clone(), default.clone()),
        };
    }
    given.with_content(Content::Map(entries))
}

/// A default without the nulls in its mappings. Those in lists stay.
fn cleaned(default: &Arc<Value>, nulls: Nulls) -> Arc<Value> {
    let Some(entries) = default.entries().filter(|_| nulls == Nulls::Remove) else { return default.clone() };
    let kept = entries.iter().filter(|(_, value)| value.content != Content::Null);
    default.with_content(Content::Map(kept.map(|(name, value)| (name.clone(), cleaned(value, nulls))).collect()))
}

/// A subchart's values, with its parent's `global` over its own.
fn with_globals(values: &Arc<Value>, parent: Option<&Arc<Value>>) -> Arc<Value> {
    let Some(mut entries) = values.entries().cloned() else { return values.clone() };
    let empty = values.with_content(Content::Map(Entries::new()));
    let (own, parent) = (entries.get(GLOBAL).unwrap_or(&empty), parent.unwrap_or(&empty));
    let global = match (&own.content, &parent.content) {
        (_, Content::Unknown(_)) => parent.clone(),
        (Content::Map(own_entries), Content::Map(parent_entries)) => {
            let mut merged = own_entries.clone();
            for (name, value) in parent_entries {
                match own_entries.get(name) {
                    // A mapping neither replaces anything else nor is replaced by it.
                    Some(own) if own.entries().is_some() != value.entries().is_some() => None,
                    Some(own) => merged.insert(name.clone(), over_defaults(value, own, Nulls::Keep)),
                    None => merged.insert(name.clone(), value.clone()),
                };
            }
            if parent_entries.is_empty() { own } else { parent }.with_content(Content::Map(merged))
        }
        _ => return values.clone(),
    };
    entries.insert(GLOBAL.into(), global);
    values.with_content(Content::Map(entries))
}
