//! The type of what each action prints.

use std::collections::BTreeMap;

use yamlens_readers::Value;

use super::landing::{Landing, Standing};
use super::printed::Printed;
use super::setting::Content;
use super::subject::Subject;
use super::text::{HOLE, Way};
use crate::model::file::File;
use crate::model::wording::{shown_value, type_word};
use crate::{InlayHint, InlayLevel};

pub(crate) fn inlay_hints(file: File<'_>, level: InlayLevel) -> Vec<InlayHint> {
    let subject = Subject::of(file);
    let printed = Printed::of(file);
    let outputs = printed.outputs.iter().filter(|_| level == InlayLevel::All);
    let collections: BTreeMap<usize, _> = outputs.map(|(end, output)| (*end, layout(output))).collect();
    let mut labels: BTreeMap<usize, Option<String>> = collections.keys().map(|end| (*end, None)).collect();
    for landing in printed.landings.iter().filter(|it| !it.is_literal) {
        let layout = collections.get(&landing.site.end).copied().flatten();
        let label = match level {
            InlayLevel::Surprising => surprise(landing, &subject),
            InlayLevel::All => surprise(landing, &subject).or_else(|| Some(format!(": {}", kind(landing, layout)?))),
        };
        let slot = labels.entry(landing.site.end).or_default();
        *slot = slot.take().or(label);
    }
    let labelled = labels.into_iter().filter_map(|(offset, label)| {
        let layout = collections.get(&offset).map(|layout| format!(": {}", layout.unwrap_or("unknown")));
        Some(InlayHint { offset, label: label.or(layout)? })
    });
    labelled.collect()
}

/// What an output is by its looks, if it is known in full.
fn layout(text: &str) -> Option<&'static str> {
    let first = text.lines().next().unwrap_or_default();
    Some(match () {
        () if text.lines().any(|line| line.trim() == HOLE) || first.starts_with(HOLE) => return None,
        () if text.is_empty() => "nothing",
        () if text.starts_with("- ") || text.starts_with('[') => "list",
        () if text.starts_with('{') || (!text.starts_with('"') && (first.contains(": ") || first.ends_with(':'))) => {
            "mapping"
        }
        () if text.contains(HOLE) => return None,
        () => "text",
    })
}

fn kind(landing: &Landing, layout: Option<&'static str>) -> Option<&'static str> {
    match (layout, &landing.reading) {
        _ if landing.standing == Standing::InBlock => Some("string"),
        (Some("list" | "mapping"), _) => layout,
        (_, Some(reading)) => Some(type_word(reading)),
        (None, None) if !landing.sure && matches!(landing.value, Some((_, Way::Unknown))) => Some("unset"),
        _ => None,
    }
}

/// The outcome, where a string turns into something else or a number is printed with other digits.
fn surprise(landing: &Landing, subject: &Subject) -> Option<String> {
    let (key, _) = landing.value.filter(|(_, way)| *way == Way::Printed && landing.inner_site.is_none())?;
    let setting = subject.values().get(key)?;
    match (&setting.content, &landing.reading) {
        (Content::Text(_), Some(reading)) if landing.standing == Standing::Whole && *reading != Value::Str => {
            Some(format!("→ {} {}", type_word(reading), shown_value(reading)?))
        }
        _ => (!setting.spelling.as_ref()?.eq_ignore_ascii_case(&landing.text)).then(|| format!("→ {}", landing.text)),
    }
}
