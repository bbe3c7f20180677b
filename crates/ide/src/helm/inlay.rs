//! The type of what each action prints.

use std::collections::BTreeMap;

use yamlens_deploy::helm::{Followed, Landing, Position};
use yamlens_gotemplate::{HOLE, Output};
use yamlens_model::file::File;
use yamlens_model::value::Content;
use yamlens_model::wording::{shown_value, type_word};
use yamlens_readers::Value;

use super::all_actions;
use crate::{InlayHint, InlayLevel};

pub(crate) fn inlay_hints(file: File<'_>, level: InlayLevel) -> Vec<InlayHint> {
    let followed = all_actions(file);
    // Both maps are by the offset at which an action ends.
    let looks: BTreeMap<usize, Look> = match level {
        InlayLevel::All => followed.outputs.iter().map(|(end, output)| (*end, Look::of(output))).collect(),
        InlayLevel::Surprising => BTreeMap::new(),
    };
    let mut labels: BTreeMap<usize, String> = BTreeMap::new();
    for landing in followed.landings.iter().filter(|landing| !landing.site.is_literal) {
        let end = landing.site.span.end;
        let look = looks.get(&end).copied().unwrap_or(Look::Unknown);
        let usual = || type_name(landing, look).filter(|_| level == InlayLevel::All).map(|name| format!("({name})"));
        if let Some(label) = surprise(landing, &followed).or_else(usual) {
            labels.entry(end).or_insert(label);
        }
    }
    for (end, look) in looks {
        labels.entry(end).or_insert_with(|| format!("({})", look.word()));
    }
    labels.into_iter().map(|(offset, label)| InlayHint { offset, label }).collect()
}

/// What an action's output is by its looks alone.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    Unknown,
    Nothing,
    List,
    Mapping,
    Text,
}

impl Look {
    fn of(output: &str) -> Self {
        let first_line = output.lines().next().unwrap_or_default();
        let begins_with_key = !output.starts_with('"') && (first_line.contains(": ") || first_line.ends_with(':'));
        if output.starts_with(HOLE) || output.lines().any(|line| line.trim() == HOLE) {
            Self::Unknown
        } else if output.is_empty() {
            Self::Nothing
        } else if output.starts_with("- ") || output.starts_with('[') {
            Self::List
        } else if output.starts_with('{') || begins_with_key {
            Self::Mapping
        } else if output.contains(HOLE) {
            Self::Unknown
        } else {
            Self::Text
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Nothing => "nothing",
            Self::List => "list",
            Self::Mapping => "mapping",
            Self::Text => "text",
        }
    }
}

fn type_name(landing: &Landing, look: Look) -> Option<&'static str> {
    let is_unset = !landing.is_sure && landing.output() == Some(Output::Unknown);
    match (look, &landing.reading) {
        _ if landing.position == Position::InBlock => Some("string"),
        (Look::List | Look::Mapping, _) => Some(look.word()),
        (_, Some(reading)) => Some(type_word(reading)),
        (Look::Unknown, None) if is_unset => Some("unset"),
        _ => None,
    }
}

/// The outcome, where a string turns into something else or a number is printed with other digits.
fn surprise(landing: &Landing, followed: &Followed) -> Option<String> {
    if landing.output() != Some(Output::Printed) || landing.site.inner.is_some() {
        return None;
    }
    let value = followed.value_of(landing)?;
    match (&value.content, &landing.reading) {
        (Content::Text(_), Some(reading)) if landing.position == Position::Whole && *reading != Value::Str => {
            Some(format!("→ {} {}", type_word(reading), shown_value(reading)?))
        }
        _ => (!value.spelling.as_ref()?.eq_ignore_ascii_case(&landing.text)).then(|| format!("→ {}", landing.text)),
    }
}
