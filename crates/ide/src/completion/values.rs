//! The scalars that a field takes: its listed values, booleans, its default, and names from elsewhere in the document.

use serde_json::Value as Json;
use yamlens_model::merge::is_merge_key;
use yamlens_model::wording::printable;
use yamlens_syntax::{Kind, Node};

use super::{Completion, CompletionKind, Slot, anchors, kinds, layout, probe};
use crate::chart::ValuePath;
use crate::fields::{Facts, Position};

/// What may stand where the probe is the value of an entry, or an item between brackets.
pub(super) fn of_child(slot: &Slot<'_>) -> Vec<Completion> {
    let Some(child) = slot.probe.as_child() else { return Vec::new() };
    if child.key.map_or(slot.position.place.merged, is_merge_key) {
        return anchors::aliases(slot, "*");
    }
    let key = child.key.and_then(Node::resolved).map(Node::text);
    let mut facts = slot.position.facts_of(slot.collection, key.clone(), child.index);
    if facts.values.is_empty()
        && let Some(items) = key.as_deref().and_then(|key| kinds::for_key(key, slot))
    {
        return items;
    }
    if let Some(path) = ValuePath::of(slot.probe, slot.file, slot.context) {
        facts.fill_from(path.declared_facts(slot.file).unwrap_or_default());
        let is_own_default = yamlens_consumers::chart::layout::holds_defaults(slot.file, &path.chart);
        if !is_own_default || path.in_all_charts(slot.file.lookup).len() > 1 {
            let mut defaults = path.facts(slot.file.lookup);
            // The chart's own file has the half-typed word there.
            if is_own_default && defaults.default.as_ref().is_some_and(Json::is_string) {
                defaults = Facts::default();
            }
            facts.fill_from(defaults);
        }
        if facts.values.is_empty() {
            facts.fill_from(path.landed_facts(slot.file));
        }
    }
    at(slot, &slot.position.below(slot.collection, key, child.index), &facts, slot.probe)
}

/// `stand_in` is the node that stands at `position` in the copy.
pub(super) fn at<'a>(slot: &Slot<'a>, position: &Position<'a>, facts: &Facts, stand_in: Node<'a>) -> Vec<Completion> {
    let mut values = facts.values.clone();
    let takes_boolean = facts.expectation.is_some_and(|expectation| expectation.is_boolean());
    if takes_boolean && !values.iter().any(Json::is_boolean) {
        values.extend([Json::Bool(true), Json::Bool(false)]);
    }
    let type_names = slot.context.profile().structure.type_names(position.walker.path());
    values.extend(type_names.into_iter().flatten().map(|name| Json::from(*name)));
    let default = facts.default.as_ref().filter(|default| !default.is_null() && default.as_str() != Some(""));
    if values.is_empty() {
        values.extend(default.cloned());
    }
    let description = Facts { description: facts.description.clone(), ..Facts::default() }.documentation();
    let mut items: Vec<Completion> = Vec::new();
    for value in &values {
        let detail = if Some(value) == default { "the default" } else { "" };
        items.push(Completion { detail: detail.into(), documentation: description.clone(), ..of_scalar(value, slot) });
    }
    items.extend(names_of_section(slot, position, false));
    if let Some(list) = stand_in.parent().filter(|parent| parent.kind() == Kind::Sequence && !items.is_empty()) {
        let listed: Vec<_> = list.children().map(|item| item.value.text()).collect();
        items.retain(|item| !listed.iter().any(|text| *text == item.label));
    }
    items
}

pub(super) fn of_scalar(value: &Json, slot: &Slot<'_>) -> Completion {
    let text = layout::scalar(value, slot.site.word);
    Completion::new(CompletionKind::Value, value.as_str().map_or_else(|| text.clone(), |it| printable(it).into()), text)
}

/// Where a text names something that the document defines, as `needs` does a job: those names.
pub(super) fn names_of_section<'a>(slot: &Slot<'a>, position: &Position<'a>, is_key: bool) -> Vec<Completion> {
    let path = position.walker.path();
    let Some(reference) = slot.context.profile().structure.reference(path, is_key, slot.file) else {
        return Vec::new();
    };
    let section = path.0.first().and_then(|top| top.collection.get(reference.section));
    let is_own = |name: &str| matches!(path.0, [top, own, ..] if top.is(reference.section) && own.is(name));
    let names = section.into_iter().flat_map(Node::children).filter_map(|entry| entry.key).map(Node::text);
    let others = names.filter(|name| name != probe::WORD && !is_own(name) && slot.collection.get(name).is_none());
    // As a key, it is offered where the mapping shows that the long form is meant.
    let is_long_form = || slot.collection.children().nth(1).is_some();
    let colon = match slot.site.word.role {
        super::Role::Start if is_key && !is_long_form() => return Vec::new(),
        super::Role::Start if is_key => ": ",
        _ => "",
    };
    let completion = |name: &str| {
        let item = of_scalar(&Json::from(name), slot);
        Completion { text: item.text + colon, detail: format!("in {}", reference.section), ..item }
    };
    others.map(|name| completion(&name)).collect()
}
