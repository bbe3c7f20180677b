//! The keys that a mapping may still get.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rustc_hash::FxHashSet;
use yamlens_consumers::chart::layout::holds_defaults;
use yamlens_model::merge;
use yamlens_model::wording::printable;
use yamlens_readers::{MergeOrder, Reader};
use yamlens_schema::Accepts;
use yamlens_syntax::{Kind, Node};

use super::line::Role;
use super::{Completion, CompletionKind, Slot, kinds, layout, probe, values};
use crate::chart::defaults::{ValuesFile, declared_under};
use crate::chart::{self, Key, ValuePath};
use crate::fields::{Facts, Position};

const DASH: &str = "- ";

/// What may begin where the probe stands as a key.
pub(super) fn in_mapping(slot: &Slot<'_>) -> Vec<Completion> {
    let (word, mapping) = (slot.site.word, slot.collection);
    let is_alone = word.role == Role::Start && !word.in_flow() && mapping.children().nth(1).is_none();
    let dash = if slot.site.probe.has_new_dash { DASH } else { "" };
    let mut items = offered(slot, &slot.position, &[], dash);
    items.extend(values::names_of_section(slot, &slot.position.below(mapping, Some("".into()), 0), true));
    if !is_alone {
        return items;
    }
    // Nothing shows yet that this is a mapping. It may be a scalar item, or the first item of a list.
    let is_item = mapping.parent().is_some_and(|parent| parent.kind() == Kind::Sequence);
    if is_item && has_no_value(slot.probe) {
        items.extend(behind(dash, scalar_items(slot, &slot.position, &[])));
    } else if word.begins_line && has_no_value(slot.probe) {
        let item = slot.position.below(mapping, None, 0);
        let takes_list = slot.position.facts().expectation.is_none_or(|expectation| expectation.accepts.sequence);
        if takes_list && items.is_empty() {
            items.extend(offered(slot, &item, &[Key::Any], DASH));
            items.extend(behind(DASH, scalar_items(slot, &item, &[Key::Any])));
        }
    }
    if mapping.is_root() && slot.position.is_kubernetes_object() && word.typed.starts_with(char::is_uppercase) {
        items.extend(kinds::objects(slot));
    }
    items
}

/// The scalars that the item at `position` takes, which is the probe's mapping or lies `further` below it.
fn scalar_items<'a>(slot: &Slot<'a>, position: &Position<'a>, further: &[Key]) -> Vec<Completion> {
    let mut facts = position.facts();
    if let Some(mut path) = ValuePath::of(slot.collection, slot.file, slot.context) {
        path.keys.extend_from_slice(further);
        facts.fill_from(path.declared_facts(slot.file).unwrap_or_default());
        facts.fill_from(path.landed_facts(slot.file));
    }
    values::at(slot, position, &facts, slot.collection)
}

fn behind(dash: &str, items: Vec<Completion>) -> impl Iterator<Item = Completion> {
    items.into_iter().map(move |item| Completion { text: format!("{dash}{}", item.text), ..item })
}

fn has_no_value(key: Node<'_>) -> bool {
    let is_empty = |value: Node<'_>| matches!(value.kind(), Kind::Scalar(_)) && value.written().is_empty();
    key.as_child().is_some_and(|entry| is_empty(entry.value))
}

/// The keys of the mapping at `position`, which is the probe's own or lies `further` below it.
fn offered<'a>(slot: &Slot<'a>, position: &Position<'a>, further: &[Key], dash: &str) -> Vec<Completion> {
    let (word, mapping) = (slot.site.word, slot.collection);
    let mut taken = written_keys(slot);
    let rivals: Vec<_> = position.exclusive_keys().filter(|keys| keys.iter().any(|key| taken.contains(*key))).collect();
    taken.extend(rivals.into_iter().flatten().map(|key| (*key).to_owned()));

    let mut entries = BTreeMap::from_iter(position.entries(mapping, |name| !taken.contains(name)));
    if let Some(mut path) = ValuePath::of(mapping, slot.file, slot.context) {
        path.keys.extend_from_slice(further);
        add_keys_of_chart(&mut entries, &path, slot);
        for (name, facts) in path.landed_entries(slot.file) {
            match entries.entry(name) {
                Entry::Occupied(known) => known.into_mut().fill_from(facts),
                Entry::Vacant(unknown) => _ = unknown.insert(facts),
            }
        }
        entries.retain(|name, _| !taken.contains(name));
    }
    // A key that a merge brings may be written again, but need not be.
    let merged: FxHashSet<_> = merge::entries(mapping, MergeOrder::OwnKeysWin).iter().map(|it| it.key.text()).collect();
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|(name, facts)| !facts.is_required || merged.contains(name.as_str()));

    // A workflow's `on` is bare by custom, so only the readers that count are asked.
    let own_readers: Vec<Reader> =
        slot.context.deciding_readers().iter().copied().chain(slot.context.declared_readers()).collect();
    let readers = match position.place.field.as_ref().map(|field| field.source()) {
        Some(yamlens_schema::Source::GitHubActions) => &[Reader::Yaml12],
        _ => &own_readers[..],
    };
    let column = word.column + word.space_before.len() + dash.len();
    let completion = |(name, facts): (String, Facts)| {
        let ending = after_key(&facts, column, slot);
        let has_choices = match ending.as_str() {
            ": " => facts.has_choices() || (matches!(&*name, "apiVersion" | "kind") && position.is_kubernetes_object()),
            _ if ending.ends_with(DASH) => {
                position.below(mapping, Some(name.clone().into()), 0).below(mapping, None, 0).facts().has_choices()
            }
            _ => false,
        };
        let text = format!("{dash}{}{ending}", layout::string(&name, word, readers));
        let item = Completion::new(CompletionKind::Key, printable(&name), text);
        Completion { detail: facts.summary(), documentation: facts.documentation(), has_choices, ..item }
    };
    entries.into_iter().map(completion).collect()
}

/// In a template, the keys in the other branches of a condition do not count.
fn written_keys(slot: &Slot<'_>) -> FxHashSet<String> {
    let mut other_branches = Vec::new();
    if slot.context.templated {
        let offset = slot.probe.span().start;
        for mut condition in yamlens_syntax::alternatives(&slot.file.source.rope().to_string()) {
            if let Some(own) = yamlens_syntax::alternative_at(offset, &condition) {
                condition.remove(own);
                other_branches.extend(condition.into_iter().flatten());
            }
        }
    }
    let keys = slot.collection.children().filter_map(|entry| entry.key);
    let in_force = keys.filter(|key| !other_branches.iter().any(|branch| branch.contains(&key.span().start)));
    in_force.filter_map(Node::resolved).map(|key| key.text().into_owned()).collect()
}

/// Adds the chart's schema, its defaults, its subcharts, and the keys that its templates read without a default.
fn add_keys_of_chart(entries: &mut BTreeMap<String, Facts>, path: &ValuePath, slot: &Slot<'_>) {
    let lookup = slot.file.lookup;
    // A values file has the chart's schema as its own types. The values inside a release do not.
    let is_inline = slot.context.profile().chart_part.is_none();
    for path in path.in_all_charts(lookup) {
        if is_inline {
            for (name, facts) in declared_under(&path, slot.file) {
                entries.entry(name).or_insert(facts);
            }
        }
        if !holds_defaults(slot.file, &path.chart) {
            let defaults = ValuesFile::of_chart(&path.chart, lookup);
            for entry in defaults.entries_under(&path.keys) {
                entries.entry(entry.name.to_string()).or_default().fill_from(defaults.facts(&entry, &path.keys));
            }
        }
        for (_, outline) in chart::templates(&path.chart, slot.file) {
            for (name, _) in outline.entries_under(&path.keys) {
                if !entries.contains_key(name) && !name.is_empty() && name != probe::WORD {
                    entries.insert(name.into(), Facts::default());
                }
            }
        }
        path.add_subchart_keys(entries, lookup);
    }
}

/// What follows a new key that stands in `column`, up to where its value begins.
fn after_key(facts: &Facts, column: usize, slot: &Slot<'_>) -> String {
    let (word, layout) = (slot.site.word, slot.site.layout);
    match facts.expectation.map(|expectation| expectation.accepts) {
        _ if word.role == Role::Key => String::new(),
        _ if word.in_flow() => ": ".into(),
        // The lines below are its value already.
        _ if !has_no_value(slot.probe) => ":".into(),
        Some(Accepts { string: false, integer: false, boolean: false, mapping, sequence, .. })
            if mapping || sequence =>
        {
            format!(":{}", if mapping { layout.first_entry(column) } else { layout.first_item(column) })
        }
        _ => ": ".into(),
    }
}
