use rustc_hash::FxHashMap;
use yamlens_consumers::{Context, Idiom, Keys, Scalar};
use yamlens_model::wording::{code, described};
use yamlens_model::{Finding, RelatedKind, Severity};
use yamlens_readers::{Reader, Value, kubectl_key};
use yamlens_syntax::{Kind, Node, NodeId, Style};

use super::evidence::Spelling;
use super::reporting::Reporting;
use super::{ambiguity, first_finding};
use crate::rules::{Check, Entry};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "key-changes",
    summary: "A key becomes another key, or collides with one.",
    why: "Keys are resolved like values. kubectl turns `on` into `\"true\"` and `1.10` into `\"1.1\"`, so `yes` and `on` are one\n\
          key and one of their values is lost. It rejects a null key, and Kustomize and Compose any key that is not a string.\n\
          Where the parser is unknown, a key such as `on` or `y` is only a hint.",
    example: ["app.yaml", "releases:\n  1.10: old\n", "releases:\n  \"1.10\": old\n"],
    traits: &[Trait::JudgesFields],
    checks: &[Check::Scalar(check), Check::Entry(check_collision)],
};

/// The text that a plain key becomes, with the reader that changes it if any does. No text means a refusal.
fn resolved(text: &str, context: &Context) -> (Reader, Option<String>) {
    let printed = |reader: Reader| match (context.profile().keys, reader.read(text)) {
        (_, Value::Str) => Some(text.to_owned()),
        (Keys::Printed, _) if Some(reader) == context.profile().reader => kubectl_key(text),
        (Keys::Rejected, _) | (_, Value::Error) => None,
        (_, Value::Null) => Some(text.to_owned()),
        (_, value) => Some(super::lost_text::printed(&value, text, context)),
    };
    let readers = context.deciding_readers();
    let mut results = readers.iter().copied().chain(context.declared_readers()).map(|reader| (reader, printed(reader)));
    results.find(|(_, key)| key.as_deref() != Some(text)).unwrap_or((readers[0], Some(text.to_owned())))
}

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    if !scalar.is_key || !scalar.is_guessed() || scalar.text.is_empty() {
        return None;
    }
    let (context, idiom) = (scalar.context, scalar.idiom());
    let (reader, key) = resolved(&scalar.text, context);
    let is_unchanged = key.as_deref() == Some(&scalar.text);
    if matches!(idiom, Some(Idiom::Required | Idiom::KeptAsWritten))
        || (is_unchanged && idiom != Some(Idiom::Tolerated))
    {
        return None;
    }
    let value = scalar.read(reader);
    let reading = format!("{} reads the key {} as {}", context.name_of(reader), code(&scalar.text), described(&value));
    let is_known = context.profile().reader.is_some() || context.declared_readers().any(|declared| declared == reader);
    let (severity, consequence) = match key {
        _ if is_unchanged => (Severity::Hint, format!(", but {} asks for a string here", context.profile().label)),
        None if is_known && value == Value::Error => (Severity::Error, ": the file is rejected".into()),
        None if is_known => (Severity::Error, ": the file is rejected, since keys must be strings".into()),
        None => return ambiguity::report(&RULE, scalar),
        Some(key) if key.eq_ignore_ascii_case(&scalar.text) && context.profile().keys == Keys::Unknown => {
            return None;
        }
        Some(key) => {
            let severity = if is_harmful(scalar, &value) { Severity::Warning } else { Severity::Hint };
            (severity, format!(", so it becomes {}", code(&key)))
        }
    };
    // Whatever selects by a label that is accepted today goes by the changed key, and need not be in any file.
    let may_be_selected = severity < Severity::Error && is_label(scalar.node);
    let quote = scalar.quote(context.profile().keys != Keys::Unknown && !may_be_selected);
    Some(scalar.report(&RULE, severity, reading + &consequence).with_fixes(quote))
}

/// Whether a key stands under a field such as `labels`, `matchLabels` or `nodeSelector`.
fn is_label(key: Node<'_>) -> bool {
    let Some(field) = key.parent().and_then(|mapping| mapping.as_child()?.key) else { return false };
    let name = field.text().to_lowercase();
    name.ends_with("labels") || name.ends_with("selector")
}

/// Whether a key that is read as `value` was meant as text.
fn is_harmful(key: &Scalar<'_>, value: &Value) -> bool {
    let context = key.context;
    // A word is hardly ever meant as a boolean key. But without a known parser, the file may well have one that agrees.
    let is_changed_word = matches!(value, Value::Bool(_)) && context.is_reader_known();
    // `1.10`, unlike `1.0` and `0.50`, is hardly anything but a version.
    let is_version = key.text.split_once('.').is_some_and(|(whole, fraction)| {
        whole != "0" && fraction.len() > 1 && fraction.ends_with('0') && !fraction.starts_with('0')
    });
    context.profile().keys != Keys::Unknown || is_changed_word || is_version || ambiguity::text_evidence(key).is_some()
}

/// Names the keys of one mapping, grouped by the text that they become.
#[derive(Clone, PartialEq, Eq, Hash)]
struct KeysByText(NodeId);

/// Two keys for each text are enough to find another one for any key.
fn keys_by_text(mapping: Node<'_>, context: &Context) -> FxHashMap<String, Vec<NodeId>> {
    let mut keys: FxHashMap<String, Vec<NodeId>> = FxHashMap::default();
    for key in mapping.children().filter_map(|child| child.key).filter(|key| !key.is_opaque()) {
        let is_guessed = key.kind() == Kind::Scalar(Style::Plain) && key.tag_span().is_none();
        let text = if is_guessed { resolved(&key.text(), context).1 } else { Some(key.text().into_owned()) };
        if let Some(same) = text.map(|text| keys.entry(text).or_default()).filter(|same| same.len() < 2) {
            same.push(key.id());
        }
    }
    keys
}

/// Whether the consumer reads a key as something else than a string, and then makes a string of it.
fn is_printed(key: &Scalar<'_>) -> bool {
    key.context.profile().keys == Keys::Printed && key.is_guessed() && key.reading().1 != Value::Str
}

/// Reports a key that becomes the same text as another. It may keep its own text, as `1` does beside `"1"`.
fn check_collision(entry: &Entry<'_>) -> Option<Finding> {
    let key = entry.unusual_key()?;
    let change = first_finding(&key);
    if !change.as_ref().map_or_else(|| is_printed(&key), |finding| RULE.reported(finding)) {
        return None;
    }
    let (file, mapping) = (entry.walker.file, entry.whole_collection());
    let keys = file.cached(&KeysByText(mapping.id()), |_| keys_by_text(mapping, key.context));
    let mut same = keys.get(&resolved(&key.text, key.context).1?)?.iter().map(|id| file.source.node(*id));
    // The same key twice is a plain duplicate, as in the two branches of a template.
    let other = same.find(|other| other.written() != key.node.written())?;
    let mut finding = match change {
        Some(finding) => finding,
        // The other key changes, and has the finding.
        None if other.text() != key.text => return None,
        None => key.report(&RULE, Severity::Warning, format!("the key {} becomes a string", code(&key.text))),
    };
    // Hardly any parser makes booleans of lone letters.
    let is_letter = |text: &str| Spelling::of(text) == Spelling::Letter;
    if key.context.is_reader_known() || !(is_letter(&key.text) || is_letter(&other.text())) {
        finding.harm = finding.harm.max(Severity::Warning);
    }
    finding.statement += &format!(" and collides with {}: one of the two values is lost", code(other.written()));
    Some(finding.related_to(None, other.span(), RelatedKind::OtherKey))
}
