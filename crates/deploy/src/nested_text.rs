//! Loads the YAML that a tool keeps as text, such as Helm values in a ConfigMap, as Helm and Argo CD read it.
//!
//! Another tool may have filled in parts of the text since it was written. Each value still leads back to its own key.

use std::sync::Arc;

use yamlens_model::file::parse_once;
use yamlens_model::scalar_text::ScalarText;
use yamlens_model::value::{Content, KeyNames, Loader, Origin, Reason, Value};
use yamlens_readers::Reader;
use yamlens_syntax::Style;
use yamlens_workspace::{FileId, Lookup};

use crate::edit;
use crate::parsed::parsed;

pub(crate) struct Loaded {
    /// The first document, or an empty mapping.
    pub value: Arc<Value>,
    /// Why it may have further keys, or lack some of these.
    pub unknown_part: Option<Reason>,
}

pub(crate) fn load_file(file: FileId, lookup: &Lookup<'_>) -> Loaded {
    match lookup.read(&file) {
        Ok(text) => parse(&text, loader(file), &Origin::new(file, 0..0)),
        Err(_) => Loaded { value: edit::mapping(&Origin::new(file, 0..0)), unknown_part: Some(Reason::Broken) },
    }
}

/// Whether a scalar's text is that of a whole file, as a generator of Kustomize takes it.
pub(crate) fn is_whole_file(scalar: &Value) -> bool {
    scalar.origin.span.start == 0 && scalar.origin.inside.is_none()
}

pub(crate) fn load(scalar: &Value, lookup: &Lookup<'_>) -> Loaded {
    let (origin, reason) = (&scalar.origin, edit::reason(scalar));
    let text = edit::written(scalar);
    if reason.is_some() && (text.is_empty() || reason == Some(Reason::Encrypted)) {
        return Loaded { value: edit::mapping(origin), unknown_part: reason };
    }
    let mut loaded = parse(text, loader(origin.file), origin);
    if let Some(reason) = reason {
        loaded.value = with_placeholders_unknown(&loaded.value, &["{{", "${"], reason);
    }
    loaded.value = with_origins_of(&loaded.value, as_written(scalar, lookup).as_ref(), origin);
    loaded
}

/// The same data, with each text that has one of these openers unknown.
pub(crate) fn with_placeholders_unknown(value: &Arc<Value>, openers: &[&str], reason: Reason) -> Arc<Value> {
    let mut hide = |scalar: &Arc<Value>| {
        let text = scalar.text().filter(|text| openers.iter().any(|opener| text.contains(opener)))?;
        Some(Arc::new(Value { content: Content::Unknown(reason), spelling: Some(text.into()), ..Value::clone(scalar) }))
    };
    edit::map_scalars(value, &mut hide).unwrap_or_else(|| value.clone())
}

/// Whether a template engine may print whole lines of a text, or leave some out.
pub(crate) fn has_template_lines(text: &str) -> bool {
    text.lines().any(|line| ["{{", "${", "{%"].iter().any(|opener| line.trim_start().starts_with(opener)))
}

fn loader<'a>(file: FileId) -> Loader<'a> {
    Loader::new(file, Reader::Kubectl, KeyNames::AsKubectl)
}

fn parse(text: &str, mut loader: Loader<'_>, origin: &Origin) -> Loaded {
    let source = parse_once(text);
    if source.refusal().is_some() || source.harmful_faults().next().is_some() {
        return Loaded { value: edit::mapping(origin), unknown_part: Some(Reason::Broken) };
    }
    let value = source.roots().next().map(|root| loader.load(root)).filter(|value| value.content != Content::Null);
    let value = value.unwrap_or_else(|| edit::mapping(origin));
    // A line that begins with an action may also be a part of a block scalar, where it is only text.
    let count = |text: &str| text.lines().filter(|line| has_template_lines(line)).count();
    let in_scalars: usize = value.descendants().filter_map(|value| value.text()).map(count).sum();
    let is_open = count(text) > in_scalars;
    Loaded { unknown_part: edit::reason(&value).or(is_open.then_some(Reason::Placeholder)), value }
}

/// The data in the text as it stands in the file.
fn as_written(scalar: &Value, lookup: &Lookup<'_>) -> Option<Arc<Value>> {
    let origin = &scalar.origin;
    if is_whole_file(scalar) {
        return Some(load_file(origin.file, lookup).value);
    }
    let source = parsed(origin.file, lookup);
    let node = Option::as_ref(&source)?.leaf_at(origin.span.start).filter(|node| node.span() == origin.span)?;
    let holder = ScalarText::of(node);
    Some(parse(&holder.text, loader(origin.file).inside(&holder, origin.span.start), origin).value)
}

/// Gives each part of `value` the origin of the same part of `written`. One that has no such part gets `fallback`.
fn with_origins_of(value: &Arc<Value>, written: Option<&Arc<Value>>, fallback: &Origin) -> Arc<Value> {
    let Some(written) = written else {
        let mut origin = fallback.clone();
        origin.inside = Some(Style::Plain);
        return edit::relocated(value, &origin);
    };
    let mut items = written.items().iter();
    let placed = edit::map_children(value, |key, child| {
        let counterpart = key.map_or_else(|| items.next(), |key| written.get(key));
        Some(with_origins_of(child, counterpart, &written.origin))
    });
    Arc::new(Value { origin: written.origin.clone(), ..Value::clone(placed.as_ref().unwrap_or(value)) })
}
