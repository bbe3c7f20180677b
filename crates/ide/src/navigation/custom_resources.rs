//! Between a custom resource and its CustomResourceDefinition, and from a field to its place in that definition.

use std::path::{Path, PathBuf};

use yamlens_consumers::DEFINITION_KIND;
use yamlens_consumers::own_types::objects;
use yamlens_consumers::schemas::defined_kinds;
use yamlens_model::Span;
use yamlens_model::file::{File, parse_once};
use yamlens_syntax::{Node, Source};
use yamlens_workspace::{Lookup, Query};

use super::{Cursor, Location, Name, keys_to, nodes_at};
use crate::symbols::ObjectsIn;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Parsed(PathBuf);

impl Query for Parsed {
    type Value = Source;

    fn compute(&self, lookup: &Lookup<'_>) -> Source {
        parse_once(&lookup.read(&self.0).unwrap_or_default())
    }
}

pub(super) fn name(cursor: Cursor<'_>) -> Option<Name> {
    let leaf = cursor.leaf?;
    if !cursor.context.profile().structure.has_kinds() {
        return None;
    }
    let (object, keys) = object_around(leaf)?;
    let names: Vec<&str> = keys.iter().map(|key| key.as_deref().unwrap_or_default()).collect();
    let (version, kind) = (object.get_text("apiVersion")?, object.get_text("kind")?);
    if kind == DEFINITION_KIND {
        let is_naming =
            matches!(names[..], ["kind"] | ["metadata", "name"] | ["spec", "group"] | ["spec", "names", ..]);
        let (group, kind) = defined_by(object)?;
        if !is_naming {
            return None;
        }
        let uses = if cursor.wants_uses { resources(&group.text(), &kind.text(), cursor) } else { Vec::new() };
        return Some(Name {
            span: leaf.span(),
            declarations: vec![Location::here(kind.span())],
            uses,
            ..Name::default()
        });
    }
    let is_about_kind = matches!(names[..], ["kind" | "apiVersion"]);
    if !is_about_kind && (!leaf.is_key() || cursor.wants_uses) {
        return None;
    }
    let places = places_in_definitions(object, (!is_about_kind).then_some(&keys), cursor.file);
    let declarations: Vec<Location> = places.into_iter().map(|(location, _)| location).collect();
    let group = version.split('/').next()?;
    if declarations.is_empty() {
        return None;
    }
    let uses = if cursor.wants_uses { resources(group, &kind, cursor) } else { Vec::new() };
    Some(Name { span: leaf.span(), declarations, uses, leads_to_uses: false })
}

/// The object that holds a node, and the keys that lead from there to the node.
fn object_around(node: Node<'_>) -> Option<(Node<'_>, Vec<Option<String>>)> {
    let upwards: Vec<Node<'_>> = node.ancestors().collect();
    let object = objects(*upwards.last()?).into_iter().find(|object| upwards.contains(object))?;
    Some((object, keys_to(node).split_off(keys_to(object).len())))
}

/// The file and the line in which a CRD declares the field of a node, or else its object's kind.
pub(crate) fn place_of_definition(node: Node<'_>, file: File<'_>) -> Option<(PathBuf, usize)> {
    let (object, keys) = object_around(node)?;
    let first = |keys| places_in_definitions(object, keys, file).into_iter().next();
    let (location, line) = first(Some(&keys)).or_else(|| first(None))?;
    Some((location.path?, line))
}

/// Where each of the user's definitions declares the field at `keys`, or with none the kind. Lines count from 1.
fn places_in_definitions(object: Node<'_>, keys: Option<&[Option<String>]>, file: File<'_>) -> Vec<(Location, usize)> {
    let [version, kind] = ["apiVersion", "kind"].map(|key| object.get_text(key).unwrap_or_default());
    let Some((group, version_name)) = version.split_once('/').filter(|(group, _)| group.contains('.')) else {
        return Vec::new();
    };
    let place_in = |source: &Source| {
        let mut definitions = source.roots().flat_map(objects).filter_map(|it| Some((it, defined_by(it)?)));
        let (crd, (_, name)) =
            definitions.find(|(_, (its_group, name))| its_group.text() == group && name.text() == kind)?;
        let span = keys.map_or(Some(name.span()), |keys| property(crd, version_name, keys))?;
        Some((source.rope().byte_to_line(span.start) + 1, span))
    };
    let definitions = defined_kinds(file)
        .into_iter()
        .filter(|(its_version, its_kind, _)| *its_version == version && *its_kind == kind);
    let places = definitions.filter_map(|(_, _, path)| {
        let (line, span) = if Some(&*path) == file.path {
            place_in(file.source)
        } else {
            place_in(&file.lookup.get(&Parsed(path.clone())))
        }?;
        Some((Location::new(&path, span), line))
    });
    places.collect()
}

/// The group and the kind that an object defines.
fn defined_by(crd: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    crd.get_text("kind").filter(|kind| kind == DEFINITION_KIND)?;
    nodes_at(crd, "spec/group").pop().zip(nodes_at(crd, "spec/names/kind").pop())
}

/// The key that declares the field at a path.
fn property(crd: Node<'_>, version: &str, keys: &[Option<String>]) -> Option<Span> {
    let is_meant = |entry: &Node<'_>| entry.get_text("name").is_some_and(|name| name == version);
    let of_version = nodes_at(crd, "spec/versions/*").into_iter().find(is_meant);
    let own_schema = of_version.and_then(|entry| nodes_at(entry, "schema/openAPIV3Schema").pop());
    let top = own_schema.or_else(|| nodes_at(crd, "spec/validation/openAPIV3Schema").pop())?;
    let written = keys.iter().try_fold(top, |schema, key| {
        let schema = schema.resolved()?;
        let Some(key) = key else { return schema.get("items") };
        schema.get("properties").and_then(|all| all.resolved()?.get(key)).or_else(|| schema.get("additionalProperties"))
    })?;
    Some(written.as_child()?.key?.span())
}

/// The `kind` of each of the workspace's objects of one kind.
fn resources(group: &str, kind: &str, cursor: Cursor<'_>) -> Vec<Location> {
    let mut locations = Vec::new();
    for path in (cursor.workspace)().into_iter().chain(cursor.file.path.map(Path::to_path_buf)) {
        for object in cursor.file.lookup.get(&ObjectsIn(path.clone())).iter() {
            if object.kind == kind && object.api_version.split('/').next() == Some(group) {
                locations.push(Location::new(&path, object.kind_span.clone()));
            }
        }
    }
    locations
}
