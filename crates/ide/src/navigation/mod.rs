//! Go to definition ([`definitions`]) and find references ([`references`]).

pub(crate) mod anchors;
mod chart;
mod custom_resources;
mod files;
mod flux;
mod gitlab;
mod objects;
mod sections;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use yamlens_syntax::Node;
use yamlens_workspace::archive_around;

pub(super) use self::custom_resources::place_of_definition;
use yamlens_consumers::Context;
use yamlens_model::Span;
use yamlens_model::file::File;
use yamlens_model::value::FileRange;

/// Lists the YAML files of the workspace. It is called only for a name that may be used anywhere.
pub type WorkspaceFiles<'a> = &'a dyn Fn() -> Vec<PathBuf>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// `None` is the document itself.
    pub path: Option<PathBuf>,
    pub span: Span,
}

/// Where a name leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definitions {
    /// The name at the cursor.
    pub origin: Span,
    /// The likeliest comes first.
    pub targets: Vec<Location>,
}

impl Location {
    fn here(span: Span) -> Self {
        Self { path: None, span }
    }

    fn of(range: FileRange) -> Self {
        Self::new(&range.file, range.span)
    }

    fn new(path: &Path, span: Span) -> Self {
        Self { path: Some(path.into()), span }
    }
}

/// What is asked about.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    file: File<'a>,
    context: &'a Context,
    offset: usize,
    /// The scalar or alias there.
    leaf: Option<Node<'a>>,
    /// Whether [`Name::uses`] is wanted. Those may take a search of the workspace.
    wants_uses: bool,
    workspace: WorkspaceFiles<'a>,
}

/// The name at a cursor.
#[derive(Default)]
struct Name {
    span: Span,
    declarations: Vec<Location>,
    uses: Vec<Location>,
    /// It gives a value, so its "definition" is the places that read it.
    leads_to_uses: bool,
}

/// They are asked in turn. The last takes any place in a file for the name of that file.
const FINDERS: [fn(Cursor<'_>) -> Option<Name>; 11] = [
    chart::in_action,
    anchors::name,
    flux::variable,
    flux::key,
    files::path,
    chart::in_values,
    gitlab::name,
    sections::name,
    custom_resources::name,
    objects::name,
    files::own_file,
];

fn name_at(file: File<'_>, offset: usize, wants_uses: bool, workspace: WorkspaceFiles<'_>) -> Option<Name> {
    let segment = file.source.segment_at(offset)?;
    if file.source.refusal().is_some() {
        return None;
    }
    let context = &Context::around(file, segment);
    let leaf = if context.profile().is_yaml() { file.source.leaf_at(offset) } else { None };
    FINDERS.iter().find_map(|find| find(Cursor { file, context, offset, leaf, wants_uses, workspace }))
}

pub fn definitions(file: File<'_>, offset: usize, workspace: WorkspaceFiles<'_>) -> Option<Definitions> {
    let name = name_at(file, offset, false, workspace)?;
    let targets = reachable(if name.leads_to_uses { name.uses } else { name.declarations }, file);
    (!targets.is_empty()).then_some(Definitions { origin: name.span, targets })
}

pub fn references(
    file: File<'_>,
    offset: usize,
    with_declarations: bool,
    workspace: WorkspaceFiles<'_>,
) -> Vec<Location> {
    let name = name_at(file, offset, true, workspace).unwrap_or_default();
    let mut places = if with_declarations { name.declarations } else { Vec::new() };
    places.extend(name.uses);
    reachable(places, file)
}

/// Each place once, but for those in a packed chart, which an editor cannot open.
fn reachable(mut locations: Vec<Location>, file: File<'_>) -> Vec<Location> {
    for location in &mut locations {
        location.path.take_if(|path| Some(&**path) == file.path);
    }
    let mut seen = FxHashSet::default();
    locations.retain(|it| it.path.as_deref().and_then(archive_around).is_none() && seen.insert(it.clone()));
    locations
}

/// The keys from a document's root down to a node, with `None` for an item. For a key it is the way to its value.
fn keys_to(node: Node<'_>) -> Vec<Option<String>> {
    let children = node.ancestors().filter_map(Node::as_child);
    let mut keys: Vec<_> = children.map(|child| child.key.map(|key| key.text().into_owned())).collect();
    keys.reverse();
    keys
}

/// The nodes at keys that are joined by `/`, with `*` for every child.
fn nodes_at<'a>(top: Node<'a>, pattern: &str) -> Vec<Node<'a>> {
    pattern.split('/').fold(vec![top], |nodes, key| match key {
        "*" => nodes.iter().flat_map(|node| node.children()).filter_map(|child| child.value.resolved()).collect(),
        _ => nodes.iter().filter_map(|node| node.get(key)?.resolved()).collect(),
    })
}

fn root_of(node: Node<'_>) -> Node<'_> {
    node.parent().map_or(node, root_of)
}
