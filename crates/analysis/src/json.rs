//! Schemas and definitions that are written in YAML, as the JSON that they mean.

use std::path::Path;

use serde_json::{Map, Value as Json};
use yamlens_readers::{Reader, Value};
use yamlens_schema::{CustomResources, Field};
use yamlens_syntax::{Kind, MAX_DEPTH, Node, Options, Source, Style};

use crate::Settings;
use crate::project::{Lookup, joined};

pub(crate) const DEFINITION_KIND: &str = "CustomResourceDefinition";

/// Aliases may add this many nodes to a schema, which stops an alias bomb.
const MOST_ALIASED_NODES: usize = 1_000_000;

/// Parses a file that is only looked at, never reported on.
pub(crate) fn parse_other(text: &str) -> Source {
    Source::new(text, Options { sketch: true, ..Options::default() })
}

struct Conversion {
    reader: Reader,
    budget: usize,
}

impl Conversion {
    fn json(&mut self, node: Node<'_>, depth: usize, aliased: bool) -> Json {
        let aliased = aliased || node.kind() == Kind::Alias;
        self.budget = self.budget.saturating_sub(usize::from(aliased));
        let Some(node) = node.resolved().filter(|_| depth < MAX_DEPTH && (self.budget > 0 || !aliased)) else {
            return Json::Null;
        };
        match node.kind() {
            Kind::Sequence => node.children().map(|item| self.json(item.value, depth + 1, aliased)).collect(),
            Kind::Mapping => {
                let mut entries = Map::new();
                for (key, value) in node.children().filter_map(|child| Some((child.key?, child.value))) {
                    match (key.written(), self.json(value, depth + 1, aliased)) {
                        ("<<", Json::Array(maps)) => maps.into_iter().for_each(|map| merge(&mut entries, map)),
                        ("<<", map) => merge(&mut entries, map),
                        (_, value) => _ = entries.insert(key.text().into_owned(), value),
                    }
                }
                entries.into()
            }
            Kind::Scalar(Style::Plain) => match self.reader.read(&node.text()) {
                Value::Null => Json::Null,
                Value::Bool(truth) => truth.into(),
                value => match value.as_f64() {
                    Some(number) if number.fract() == 0.0 => (number as i64).into(),
                    Some(number) => number.into(),
                    None => node.text().into(),
                },
            },
            _ => node.text().into(),
        }
    }
}

fn merge(entries: &mut Map<String, Json>, merged: Json) {
    if let Json::Object(merged) = merged {
        for (key, value) in merged {
            entries.entry(key).or_insert(value);
        }
    }
}

/// The definitions in a text: whole documents, or the items of a `List` as `kubectl get crd -o yaml` prints it.
pub fn custom_resources(text: &str) -> CustomResources {
    let mut resources = CustomResources::default();
    if !text.contains(DEFINITION_KIND) {
        return resources;
    }
    let source = parse_other(text);
    for root in source.roots() {
        let items = root.get("items").into_iter().flat_map(Node::children).map(|item| item.value);
        for object in items.chain([root]) {
            if object.get_text("kind").is_some_and(|kind| kind == DEFINITION_KIND) {
                resources
                    .add(&Conversion { reader: Reader::Kubectl, budget: MOST_ALIASED_NODES }.json(object, 0, false));
            }
        }
    }
    resources
}

/// A JSON Schema that a file names.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Schema {
    Loaded(Field),
    /// It is a URL that no setting maps to a file.
    Remote,
    Broken(String),
}

pub(crate) fn schema(location: &str, folder: Option<&Path>, settings: &Settings, lookup: &Lookup<'_>) -> Schema {
    let location = location.strip_prefix("file://").unwrap_or(location);
    let local = |location: &str| {
        if !location.contains("://") {
            return Some(joined(folder.unwrap_or(Path::new("")), location));
        }
        settings.schema_urls.iter().find_map(|(url, path)| match location.strip_prefix(url.as_str())? {
            "" => Some(path.clone()),
            rest => url.ends_with('/').then(|| joined(path, rest)),
        })
    };
    let (file, fragment) = location.split_at(location.find('#').unwrap_or(location.len()));
    let Some(path) = local(file).filter(|path| folder.is_some() || path.is_absolute()) else { return Schema::Remote };
    let whole = format!("{}{fragment}", path.display());
    let compiled = lookup.cached(Path::new(&whole), |lookup| {
        let mut load = |location: &str| document(&lookup.read(&local(location).ok_or("a URL is never fetched")?)?);
        yamlens_schema::json_schema(&whole, &mut load).map_or_else(Schema::Broken, Schema::Loaded)
    });
    (*compiled).clone()
}

fn document(text: &str) -> Result<Json, String> {
    let as_json = serde_json::from_str(text);
    if as_json.is_ok() || text.trim_start().starts_with("{\"") {
        return as_json.map_err(|error| format!("it is not JSON: {error}"));
    }
    let source = parse_other(text);
    if let Some((refusal, _)) = source.refusal() {
        return Err(refusal.to_string());
    }
    let mut faults = source.segments().flat_map(|segment| segment.faults());
    if let Some(fault) = faults.find(|fault| fault.problem.harms_tree()) {
        return Err(format!("line {} is neither JSON nor YAML", source.rope().byte_to_line(fault.span.start) + 1));
    }
    let root = source.roots().next().ok_or("it is empty")?;
    Ok(Conversion { reader: Reader::Yaml12, budget: MOST_ALIASED_NODES }.json(root, 0, false))
}
