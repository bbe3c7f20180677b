//! Between a value and the actions that read it, an `include` and its `define`, and a variable and its declaration.

use std::path::Path;

use yamlens_check::rules::template::SCALAR_RULES;
use yamlens_consumers::ChartPart;
use yamlens_consumers::chart::layout::{self, CHART_FILE};
use yamlens_deploy::helm::Uses;
use yamlens_model::file::File;
use yamlens_model::value::{Content, Value};
use yamlens_syntax::{Kind, Node};

use super::{Cursor, Location, Name};
use crate::chart::defaults::ValuesFile;
use crate::chart::outline::{Subject, VALUES};
use crate::chart::{self, Key, ValuePath};
use crate::helm::all_actions;

pub(super) fn in_action(cursor: Cursor<'_>) -> Option<Name> {
    let Cursor { file, offset, .. } = cursor;
    let chart = layout::chart_of_template(file)?;
    let outline = chart::own_outline(file);
    let Some(mention) = outline.mention_at(offset) else { return printed_values(cursor) };
    let name = match &mention.subject {
        Subject::Include(name) | Subject::Define(name) => named_template(name, chart, cursor),
        Subject::Variable { declaration } => {
            let uses = outline.mentions.iter().filter(|it| it.subject == mention.subject && it.span != *declaration);
            let uses = uses.map(|it| Location::here(it.span.clone())).collect();
            Name { declarations: vec![Location::here(declaration.clone())], uses, ..Name::default() }
        }
        Subject::Field(path) => field(&outline.keys(*path), chart, cursor).or_else(|| printed_values(cursor))?,
    };
    Some(Name { span: mention.span.clone(), ..name })
}

fn named_template(name: &str, chart: &Path, cursor: Cursor<'_>) -> Name {
    let mut found = Name::default();
    for chart in chart::family(chart, cursor.file.lookup) {
        for (path, outline) in chart::templates(&chart, cursor.file) {
            let definitions = outline.definitions.iter().filter(|definition| definition.name == name);
            found.declarations.extend(definitions.map(|definition| Location::new(&path, definition.name_span.clone())));
            if cursor.wants_uses {
                let uses =
                    outline.mentions.iter().filter(|it| matches!(&it.subject, Subject::Include(it) if it == name));
                found.uses.extend(uses.map(|mention| Location::new(&path, mention.span.clone())));
            }
        }
    }
    found
}

/// `keys` lead from the top of the template's data.
fn field(keys: &[Key], chart: &Path, cursor: Cursor<'_>) -> Option<Name> {
    let (file, lookup) = (cursor.file, cursor.file.lookup);
    let (top, keys) = keys.split_first()?;
    if top.name() == Some("Chart") {
        let description = ValuesFile::at(chart.join(CHART_FILE), lookup);
        let is_meant = |name: &str| keys.first().and_then(Key::name).is_some_and(|it| it.eq_ignore_ascii_case(name));
        let span = description.entries_under(&[]).iter().find(|it| is_meant(&it.name)).map_or(0..0, |it| it.key.span());
        return Some(Name { declarations: vec![Location::new(&description.path, span)], ..Name::default() });
    }
    let path = Some(ValuePath { chart: chart.into(), keys: keys.to_vec() }).filter(|_| top.name() == Some(VALUES))?;
    let mut declarations = defaults_of(&path, file);
    if declarations.is_empty() || cursor.wants_uses {
        let overrides = layout::override_files(chart, lookup).into_iter().map(|file| ValuesFile::at(file, lookup));
        declarations.extend(overrides.flat_map(|values| keys_in(&values, keys)));
    }
    // A key without a default leads to the nearest mapping above it that has one, where it would be written.
    let mut above = path.clone();
    while declarations.is_empty() && above.keys.len() > 1 && !cursor.wants_uses {
        above.keys.pop();
        declarations = defaults_of(&above, file);
    }
    if keys.is_empty() {
        let defaults = chart.join(layout::VALUES_FILE);
        declarations.extend(lookup.exists(&defaults).then(|| Location::new(&defaults, 0..0)));
    }
    let uses = if cursor.wants_uses { mentions_of(&path, file) } else { Vec::new() };
    Some(Name { declarations, uses, ..Name::default() })
}

/// For an action whose text does not say which values it prints, such as one that has them from a helper.
fn printed_values(cursor: Cursor<'_>) -> Option<Name> {
    let is_in_action = cursor.context.profile().chart_part == Some(ChartPart::Template)
        && chart::own_outline(cursor.file).actions.iter().any(|action| action.contains(&cursor.offset));
    let followed = is_in_action.then(|| all_actions(cursor.file))?;
    let mut name = Name::default();
    for landing in followed.landings.iter().filter(|landing| landing.site.span.contains(&cursor.offset)) {
        name.span = landing.site.span.clone();
        name.declarations.extend(
            followed.value_of(landing).map(|value| Location::new(&value.origin.file, value.origin.span.clone())),
        );
    }
    Some(name)
}

pub(super) fn in_values(cursor: Cursor<'_>) -> Option<Name> {
    let (file, leaf) = (cursor.file, cursor.leaf?);
    let mut path = ValuePath::of(leaf, file, cursor.context)?;
    while path.keys.last() == Some(&Key::Any) {
        path.keys.pop();
    }
    let declarations = defaults_of(&path, file);
    // An override leads to the default that it replaces, and the default on to the actions.
    let leads_to_uses = declarations.first().is_none_or(|default| default.path.as_deref() == file.path);
    let mut uses = Vec::new();
    if leads_to_uses || cursor.wants_uses {
        uses = mentions_of(&path, file);
        if uses.is_empty() || cursor.wants_uses {
            add_landings(&mut uses, leaf, &path.chart, cursor);
        }
        // What is read only as a part of a mapping, as by `toYaml`, is used where that mapping is.
        while uses.is_empty() && path.keys.pop().is_some() {
            uses = whole_mentions_of(&path, file);
        }
    }
    Some(Name { span: leaf.span(), declarations, uses, leads_to_uses })
}

fn keys_in(values: &ValuesFile, keys: &[Key]) -> Vec<Location> {
    values.entries_at(keys).iter().map(|entry| Location::new(&values.path, entry.key.span())).collect()
}

fn defaults_of(path: &ValuePath, file: File<'_>) -> Vec<Location> {
    let paths = path.in_all_charts(file.lookup);
    paths.iter().flat_map(|path| keys_in(&ValuesFile::of_chart(&path.chart, file.lookup), &path.keys)).collect()
}

fn mentions_of(path: &ValuePath, file: File<'_>) -> Vec<Location> {
    mentions_where(path, file, |_| true)
}

/// Those that take the whole value, and do not go on to a field of it.
fn whole_mentions_of(path: &ValuePath, file: File<'_>) -> Vec<Location> {
    mentions_where(path, file, |mention| !mention.has_field)
}

fn mentions_where(path: &ValuePath, file: File<'_>, is_wanted: fn(&chart::outline::Mention) -> bool) -> Vec<Location> {
    let mut locations = Vec::new();
    for path in path.in_all_charts(file.lookup) {
        let Some((last, above)) = path.keys.split_last() else { continue };
        for (template, outline) in chart::templates(&path.chart, file) {
            let named = outline.entries_under(above).filter(|(name, it)| Some(*name) == last.name() && is_wanted(it));
            locations.extend(named.map(|(_, mention)| Location::new(&template, mention.span.clone())));
        }
    }
    locations
}

/// Adds the actions that were seen to print a value without naming it.
fn add_landings(uses: &mut Vec<Location>, leaf: Node<'_>, chart: &Path, cursor: Cursor<'_>) -> Option<()> {
    let node = leaf.as_child()?.value.resolved()?;
    let is_values_file = cursor.context.profile().chart_part == Some(ChartPart::Values);
    let is_collection = matches!(node.kind(), Kind::Mapping | Kind::Sequence);
    let is_meant = |value: &Value| {
        value.origin.span == node.span() && matches!(value.content, Content::Map(_) | Content::List(_)) == is_collection
    };
    let all = is_values_file.then(|| Uses::of(cursor.file, chart, SCALAR_RULES))??;
    let named = uses.len();
    for used in all.within(is_meant) {
        let site = &used.landing.site;
        let (path, span) = site.inner.as_ref().map_or((&used.template.path, &site.span), |(path, span)| (path, span));
        let is_inside = |it: &Location| it.path.as_deref() == Some(path) && span.contains(&it.span.start);
        if !uses[..named].iter().any(is_inside) {
            uses.push(Location::new(path, span.clone()));
        }
    }
    Some(())
}
