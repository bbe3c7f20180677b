//! Between a `${NAME}` that Flux fills in and the keys that give it a value, and from a path to what Flux builds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_consumers::ChartPart;
use yamlens_deploy::flux::envsubst;
use yamlens_deploy::graph::{Deployment, users_of};
use yamlens_model::Span;
use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::file::{File, parse_once};
use yamlens_syntax::{Node, Source};
use yamlens_workspace::{FileId, Lookup, Query, joined};

use super::{Cursor, Location, Name, nodes_at};
use crate::symbols::searched_text;

const FLUX_GROUP: &str = "kustomize.toolkit.fluxcd.io/";

/// What one file has to do with variables.
#[derive(Default)]
struct Variables {
    /// Each `${NAME}`, with the span of its name.
    uses: Vec<(String, Span)>,
    holders: Vec<Holder>,
}

/// A Flux Kustomization, a ConfigMap or a Secret.
struct Holder {
    kind: String,
    name: String,
    keys: Vec<(String, Span)>,
    /// The kind and name of each entry of a Kustomization's `substituteFrom`.
    sources: Vec<(String, String)>,
}

impl Variables {
    fn in_source(source: &Source) -> Self {
        let mut variables = Self { uses: Vec::new(), holders: source.roots().filter_map(Holder::of).collect() };
        let leaves = source.segments().filter(|segment| segment.text().contains("${")).flat_map(|it| it.leaves());
        variables.uses.extend(leaves.flat_map(uses_in));
        variables
    }
}

fn uses_in(leaf: Node<'_>) -> impl Iterator<Item = (String, Span)> {
    envsubst::references(leaf.written()).into_iter().filter_map(move |reference| {
        let name = reference.name;
        let start = leaf.span().start + reference.span.start + leaf.written()[reference.span].find(name)?;
        (!name.is_empty()).then(|| (name.to_owned(), start..start + name.len()))
    })
}

impl Holder {
    fn of(object: Node<'_>) -> Option<Self> {
        let kind = object.get_within(MAX_KEYS, "kind")?.text().into_owned();
        let sections: &[&str] = match kind.as_str() {
            "Kustomization" => &["spec/postBuild/substitute"],
            "ConfigMap" | "Secret" => &["data", "stringData"],
            _ => return None,
        };
        let entries = sections.iter().flat_map(|section| nodes_at(object, section)).flat_map(Node::children);
        let text = |node: Node<'_>, key: &str| Some(node.get(key)?.resolved()?.text().into_owned());
        let sources = nodes_at(object, "spec/postBuild/substituteFrom/*").into_iter();
        Some(Self {
            name: text(object.get("metadata")?, "name")?,
            keys: entries.filter_map(|entry| entry.key).map(|key| (key.text().into_owned(), key.span())).collect(),
            sources: sources.filter_map(|source| text(source, "kind").zip(text(source, "name"))).collect(),
            kind,
        })
    }

    fn is_kustomization(&self) -> bool {
        self.kind == "Kustomization"
    }

    fn reads(&self, holder: &Self) -> bool {
        self.sources.iter().any(|(kind, name)| *kind == holder.kind && *name == holder.name)
    }
}

/// An object has few keys at its top.
const MAX_KEYS: usize = 16;

#[derive(Clone, PartialEq, Eq, Hash)]
struct VariablesIn(PathBuf);

impl Query for VariablesIn {
    type Value = Variables;

    fn compute(&self, lookup: &Lookup<'_>) -> Variables {
        let text = searched_text(&self.0, lookup).unwrap_or_default();
        let is_concerned = ["${", "postBuild", "ConfigMap", "Secret"].iter().any(|word| text.contains(word));
        if is_concerned { Variables::in_source(&parse_once(&text)) } else { Variables::default() }
    }
}

/// The names of the Flux Kustomizations that are known to build a file.
fn builders_of(path: &Path, file: File<'_>) -> Vec<String> {
    let name_of = |deployment: &Deployment| match deployment {
        Deployment::Declared(declaration) => Some(declaration.id.name.to_string()),
        Deployment::Root(_) => None,
    };
    users_of(FileId::new(path), file.lookup).iter().filter_map(|user| name_of(&user.deployment)).collect()
}

pub(super) fn name(cursor: Cursor<'_>) -> Option<Name> {
    let (file, leaf, profile) = (cursor.file, cursor.leaf?, cursor.context.profile());
    let own_path = file.path?;
    let may_be_built = profile.structure.has_kinds()
        || profile.name == "kustomization"
        || profile.chart_part == Some(ChartPart::Values);
    let with_marks = |span: &Span| span.start - "${".len()..=span.end;
    let used = uses_in(leaf).find(|(_, span)| with_marks(span).contains(&cursor.offset));
    let declared = || Holder::of(super::root_of(leaf))?.keys.into_iter().find(|(_, span)| *span == leaf.span());
    let is_use = used.is_some();
    let (name, span) = used.or_else(declared).filter(|_| may_be_built)?;

    let others = (cursor.workspace)().into_iter().filter(|path| path != own_path);
    let mut files =
        vec![(own_path.to_path_buf(), file.cached(&VariablesIn(PathBuf::new()), |it| Variables::in_source(it.source)))];
    files.extend(others.map(|path| (path.clone(), file.lookup.get(&VariablesIn(path)))));
    let mut declarations = declarations_of(&name, &files);
    if is_use {
        // One name is often declared for many applications. Those that build this file are the ones that are meant.
        let builders = builders_of(own_path, file);
        let is_meant =
            |it: &Declaration<'_>| it.readers.iter().any(|reader| builders.iter().any(|name| name == reader));
        if declarations.iter().any(is_meant) {
            declarations.retain(is_meant);
        }
    } else {
        declarations.retain(|it| it.location == Location::new(own_path, span.clone()));
    }
    declarations.first()?;

    let mut uses = Vec::new();
    for (path, variables) in files.iter().filter(|_| cursor.wants_uses || !is_use) {
        let spans: Vec<&Span> = variables.uses.iter().filter(|(used, _)| *used == name).map(|(_, span)| span).collect();
        let builders = if spans.is_empty() { Vec::new() } else { builders_of(path, file) };
        let is_reader = |name: &String| declarations.iter().any(|it| it.readers.contains(&name.as_str()));
        if builders.is_empty() || builders.iter().any(is_reader) || (is_use && path == own_path) {
            uses.extend(spans.into_iter().map(|span| Location::new(path, span.clone())));
        }
    }
    let declarations = declarations.into_iter().map(|it| it.location).collect();
    Some(Name { span, declarations, uses, leads_to_uses: !is_use })
}

/// From the `path` or a component of a Flux Kustomization to the kustomization in that folder.
pub(super) fn built_folder(cursor: Cursor<'_>) -> Option<Name> {
    let (file, leaf) = (cursor.file, cursor.leaf?);
    let object = super::root_of(leaf);
    object.get_within(MAX_KEYS, "apiVersion").filter(|version| version.text().starts_with(FLUX_GROUP))?;
    let path = nodes_at(object, "spec/path").pop();
    let component = nodes_at(object, "spec/components/*").into_iter().find(|component| *component == leaf);
    if path != Some(leaf) && component.is_none() {
        return None;
    }
    // The path counts from the top of a source, which is taken to be the nearest folder from which it leads somewhere.
    let [path, component] = [path, component].map(|node| node.map(Node::text).unwrap_or_default());
    let mut folders = file.folder()?.ancestors().map(|top| joined(top, path.trim_start_matches('/')));
    let folder = joined(&folders.find(|folder| file.lookup.exists(folder))?, &*component);
    let mut targets: Vec<PathBuf> = KUSTOMIZATION_NAMES.iter().map(|name| folder.join(name)).collect();
    targets.retain(|target| file.lookup.exists(target));
    if targets.is_empty() {
        // Flux then builds the manifests that it finds there.
        targets = (cursor.workspace)().into_iter().filter(|target| target.starts_with(&folder)).collect();
    }
    let declarations = targets.iter().map(|target| Location::new(target, 0..0)).collect();
    Some(Name { span: leaf.span(), declarations, ..Name::default() })
}

struct Declaration<'a> {
    location: Location,
    /// The names of the Kustomizations that have it.
    readers: Vec<&'a str>,
}

/// The keys of this name that some Kustomization takes as a variable.
fn declarations_of<'a>(name: &str, files: &'a [(PathBuf, Arc<Variables>)]) -> Vec<Declaration<'a>> {
    let holders = || files.iter().flat_map(|(path, variables)| variables.holders.iter().map(move |it| (path, it)));
    let mut declarations = Vec::new();
    for (path, holder) in holders() {
        let Some((_, span)) = holder.keys.iter().find(|(key, _)| key == name) else { continue };
        let readers: Vec<&str> = match holder.is_kustomization() {
            true => vec![&holder.name],
            false => holders().filter(|(_, it)| it.reads(holder)).map(|(_, it)| it.name.as_str()).collect(),
        };
        if !readers.is_empty() {
            declarations.push(Declaration { location: Location::new(path, span.clone()), readers });
        }
    }
    declarations
}
