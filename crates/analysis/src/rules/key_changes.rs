use rustc_hash::FxHashMap;
use yamlens_readers::{Reader, Value, kubectl_key};
use yamlens_syntax::{Kind, Node, Style};

use super::ambiguity;
use crate::consumers::{Idiom, Keys as KeyHandling};
use crate::context::Context;
use crate::scalar::Scalar;
use crate::wording::{code, described};
use crate::{Finding, Rule, Severity};

pub(crate) const RULE: Rule = Rule {
    name: "key-changes",
    summary: "A key becomes another key, or collides with one.",
    why: "Keys are resolved like values. kubectl turns `on` into `\"true\"` and `1.10` into `\"1.1\"`, so `yes` and `on` are one\n\
          key and one of their values is lost. It rejects a null key, and Kustomize and Compose any key that is not a string.",
    example: ["app.yaml", "releases:\n  1.10: old\n", "releases:\n  \"1.10\": old\n"],
    check: Some(check),
};

/// A mapping's first two keys for each text that keys become.
pub(crate) type Keys<'a> = FxHashMap<String, Vec<Node<'a>>>;

/// The text that a plain key becomes, with the reader that changes it if any does. No text means a refusal.
fn resolved(text: &str, context: &Context) -> (Reader, Option<String>) {
    let printed = |reader: Reader| match (context.profile().keys, reader.read(text)) {
        (_, Value::Str) => Some(text.to_owned()),
        (KeyHandling::Printed, _) if reader == Reader::Kubectl => kubectl_key(text),
        (KeyHandling::Rejected, _) | (_, Value::Error) => None,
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
    let context = scalar.context;
    let (reader, key) = resolved(&scalar.text, context);
    if key.as_deref() == Some(&scalar.text) || context.consumer.idiom(scalar) == Some(Idiom::Required) {
        return None;
    }
    let reading =
        format!("{} reads the key {} as {}", reader.label(), code(&scalar.text), described(&scalar.read(reader)));
    let is_known = context.profile().reader.is_some() || context.declared_readers().any(|declared| declared == reader);
    let (severity, message) = match key {
        None if is_known => (Severity::Error, format!("{reading}: the file is rejected, since keys must be strings")),
        None => return ambiguity::report(&RULE, scalar),
        Some(key) if key.eq_ignore_ascii_case(&scalar.text) && context.profile().keys == KeyHandling::Unknown => {
            return None;
        }
        Some(key) => (Severity::Warning, format!("{reading}, so it becomes {}", code(&key))),
    };
    Some(
        scalar
            .report(&RULE, severity, message)
            .with_fixes(scalar.quote(context.profile().keys != KeyHandling::Unknown)),
    )
}

pub(crate) fn keys_of<'a>(mapping: Node<'a>, context: &Context) -> Keys<'a> {
    let mut keys = Keys::default();
    for key in mapping.children().filter_map(|child| child.key).filter(|key| !key.is_opaque()) {
        let is_guessed = key.kind() == Kind::Scalar(Style::Plain) && key.tag_span().is_none();
        let text = if is_guessed { resolved(&key.text(), context).1 } else { Some(key.text().into_owned()) };
        if let Some(same) = text.map(|text| keys.entry(text).or_default()).filter(|same| same.len() < 2) {
            same.push(key);
        }
    }
    keys
}

/// Whether the consumer reads a key as something else than a string, and then makes a string of it.
pub(crate) fn is_printed(key: &Scalar<'_>) -> bool {
    key.context.profile().keys == KeyHandling::Printed && key.is_guessed() && key.reading().1 != Value::Str
}

/// Adds the key that this one collides with. Without a `finding` the key keeps its text, as `1` does beside `"1"`.
pub(crate) fn with_collision(finding: Option<Finding>, scalar: &Scalar<'_>, keys: &Keys<'_>) -> Option<Finding> {
    let same = resolved(&scalar.text, scalar.context).1.and_then(|text| keys.get(&text));
    // The same key twice is a plain duplicate, as in the two branches of a template.
    let Some(other) = same.and_then(|same| same.iter().find(|other| other.written() != scalar.node.written())) else {
        return finding;
    };
    let mut finding = match finding {
        Some(finding) => finding,
        // The other key changes, and has the finding.
        None if other.text() != scalar.text => return None,
        None => scalar.report(&RULE, Severity::Warning, format!("the key {} becomes a string", code(&scalar.text))),
    };
    finding.message += &format!(" and collides with {}: one of the two values is lost", code(other.written()));
    Some(finding.related_to(None, other.span(), "the other key"))
}
