//! What a hover says of the field that a key or a value stands in.

use yamlens_consumers::chart::layout::holds_defaults;
use yamlens_consumers::{ChartPart, Context, Walker};
use yamlens_model::file::File;
use yamlens_model::merge::is_merge_key;
use yamlens_model::place::Place;
use yamlens_model::wording::{code, whole_code};
use yamlens_schema::{BuiltInKind, DescribedType, Source};
use yamlens_syntax::Node;

use crate::chart::{self, ValuePath};
use crate::fields::{Facts, Position};
use crate::markdown;

/// The facts of the field that a leaf is the key or the value of.
pub(super) fn facts(leaf: Node<'_>, file: File<'_>, context: &Context) -> Option<Facts> {
    let (collection, child) = (leaf.parent()?, leaf.as_child()?);
    let key = child.key.filter(|key| !is_merge_key(*key)).and_then(Node::resolved).map(Node::text);
    let is_chart_metadata = context.profile().chart_part == Some(ChartPart::Description);
    let root_field = if is_chart_metadata { chart::metadata::field() } else { None };
    let position = Position::inside(collection, root_field, file, context)?;
    if position.place.opaque || (key.is_none() && (child.key.is_some() || position.place.merged)) {
        return None;
    }
    let mut facts = position.facts_of(collection, key.clone(), child.index);
    if let Some(path) = ValuePath::of(leaf, file, context) {
        add_facts_of_chart(&mut facts, &path, leaf.is_key(), file);
    }
    // What the object is for says more than what `kind` is for.
    if key.as_deref() == Some("kind") && position.is_kubernetes_object() {
        facts.description = about_kind(collection).map(String::from);
    }
    Some(facts)
}

fn about_kind(object: Node<'_>) -> Option<&'static str> {
    let (api_version, kind) = (object.get_text("apiVersion")?, object.get_text("kind")?);
    let built_in = BuiltInKind::get(&api_version, &kind)?;
    DescribedType::of_kind(built_in.api_version, built_in.kind)?.summary()
}

fn add_facts_of_chart(facts: &mut Facts, path: &ValuePath, is_key: bool, file: File<'_>) {
    facts.fill_from(path.declared_facts(file).unwrap_or_default());
    // A default's type need not be the only one that the chart takes.
    let mut of_default = Facts { expectation: None, ..path.facts(file.lookup) };
    if holds_defaults(file, &path.chart) {
        of_default.default = None;
    }
    facts.fill_from(of_default);
    // This renders the chart, so it is the last resort.
    if is_key && facts.description.is_none() {
        facts.fill_from(path.landed_entry(file).unwrap_or_default());
    }
}

/// "`spec.replicas` takes an integer (Deployment, apps/v1)." A key's hover leads with it, so there the type is bold.
pub(super) fn type_sentence(walker: &Walker<'_>, place: &Place, facts: &Facts, is_key: bool) -> Option<String> {
    if place.merged || place.opaque {
        return None;
    }
    let checked = walker.expectation(place);
    let source = match (&walker.context.schema, checked) {
        (_, None) => None,
        (Some((location, _)), Some(expectation)) if expectation.is_from_schema => {
            Some(schema_link(location, walker.file))
        }
        _ => walker.context.consumer.owner(walker.path()),
    };
    let source = source.map(|source| format!(" ({source})")).unwrap_or_default();
    let (takes, mark) = (checked.or(facts.expectation)?.described(), if is_key { "**" } else { "" });
    Some(format!("{} takes {mark}{takes}{mark}{source}.", walker.path().shown()))
}

fn schema_link(location: &str, file: File<'_>) -> String {
    let name = location.split('#').next().filter(|name| !name.contains("://"));
    let path = name.zip(file.folder()).map(|(name, folder)| yamlens_workspace::joined(folder, name));
    path.map_or_else(|| code(location), |path| markdown::link(&code(location), &path, 1))
}

/// Names the source of a custom resource's types, which may differ from what the cluster has.
pub(super) fn about_source(leaf: Node<'_>, file: File<'_>, context: &Context) -> Option<String> {
    match Walker::new(file, context).go_to(leaf).ruling_field()?.source() {
        Source::Crd { name } => {
            let place = crate::navigation::place_of_definition(leaf, file);
            let name =
                place.map_or_else(|| whole_code(name), |(path, line)| markdown::link(&whole_code(name), &path, line));
            Some(format!("The types are those of your CRD {name}."))
        }
        Source::Catalogue { package, release, .. } => {
            Some(format!("The types are from the bundled catalogue, which took them from `{package}` {release}."))
        }
        _ => None,
    }
}
