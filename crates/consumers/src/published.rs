//! The schemas that others publish for documents that would otherwise have no types.
//!
//! SchemaStore's catalogue says which schema goes with which file name, and a collection of CRDs has one for each kind.
//! They count once `yamlens fetch` has stored them. A name is weak evidence, so their findings are mild.

use globset::GlobBuilder;
use serde_json::{Value as Json, json};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_schema::Field;
use yamlens_syntax::{Kind, Node};
use yamlens_workspace::{Lookup, Query};

use crate::Consumer;
use crate::candidate::sample;
use crate::schemas::{Schema, SchemaRequest, load};

const CATALOGUE_URL: &str = "https://www.schemastore.org/api/json/catalog.json";

/// Below this are the schemas `GROUP/KIND_VERSION.json`, in small letters.
const KINDS_URL: &str = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main";

/// Where the catalogue is looked for. `None` if the settings want no published schemas.
pub fn catalogue(file: File<'_>) -> Option<SchemaRequest> {
    if file.settings.ignores_published_schemas || file.nesting > 0 {
        return None;
    }
    SchemaRequest::new(CATALOGUE_URL, None, file)
}

/// The part of a downloaded catalogue that is stored: the patterns for YAML files, with their URLs.
pub fn shortened_catalogue(text: &str) -> Result<String, String> {
    let whole: Json = serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}"))?;
    let entries = entries(&whole).ok_or("it has no list of `schemas`")?;
    let schemas = entries.iter().map(|entry| json!({ "fileMatch": entry.patterns, "url": entry.url }));
    Ok(json!({ "schemas": schemas.collect::<Vec<_>>() }).to_string())
}

/// Whether a consumer has no types for a document, or only those of its `metadata`.
pub fn could_add_types(consumer: &dyn Consumer, root: Node<'_>, file: File<'_>) -> bool {
    let profile = consumer.profile();
    let is_typed_otherwise = profile.types_by_path || profile.chart_part.is_some() || !profile.is_yaml();
    !is_typed_otherwise
        && root.kind() == Kind::Mapping
        && consumer
            .field_of(root, Path(&[]), None, file)
            .is_none_or(|field| field == yamlens_schema::kubernetes_object())
}

/// The URL of the published schema for a document. There is none until the catalogue has been fetched.
pub fn location(consumer: &dyn Consumer, root: Node<'_>, file: File<'_>) -> Option<String> {
    let catalogue = file.lookup.get(&Catalogue(catalogue(file)?));
    let entries = catalogue.as_deref()?;
    if !could_add_types(consumer, root, file) {
        return None;
    }
    let by_kind = || url_of_kind(&root.get_text("apiVersion")?, &root.get_text("kind")?);
    let by_name = || entries.iter().find(|entry| entry.is_for(file)).map(|entry| entry.url.clone());
    by_kind().or_else(by_name)
}

/// The published schema for a document, if it is at hand and knows the document's keys.
pub(crate) fn schema(consumer: &dyn Consumer, root: Node<'_>, file: File<'_>) -> Option<(String, Schema)> {
    let url = location(consumer, root, file)?;
    match load(&url, None, file) {
        Schema::Loaded(field) if knows_most_keys(&field, root) => Some((url, Schema::Loaded(field))),
        _ => None,
    }
}

/// The catalogue gives names such as `cluster.yml` to one tool, though many use them.
fn knows_most_keys(field: &Field, root: Node<'_>) -> bool {
    let keys: Vec<_> = sample(Some(root), Kind::Mapping).filter_map(|value| value.as_child()?.key).collect();
    let known = keys.iter().filter(|key| field.child(&key.text()).known().is_some()).count();
    known > 0 && known * 2 >= keys.len()
}

fn url_of_kind(api_version: &str, kind: &str) -> Option<String> {
    let (group, version) = api_version.split_once('/')?;
    let is_word = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_custom_group = group.contains('.') && group.split(['.', '-']).all(is_word);
    let url = format!("{KINDS_URL}/{group}/{}_{version}.json", kind.to_ascii_lowercase());
    (is_custom_group && is_word(version) && is_word(kind)).then_some(url)
}

struct Entry {
    patterns: Vec<String>,
    url: String,
}

impl Entry {
    fn is_for(&self, file: File<'_>) -> bool {
        let Some(path) = file.path else { return false };
        // Only a few of the catalogue's patterns are worth compiling for any one file.
        let may_match = |pattern: &&String| {
            let mut literals = pattern.split(['*', '?', '/']);
            literals.all(|literal| path.to_str().is_some_and(|path| path.contains(literal)))
        };
        self.patterns.iter().filter(may_match).any(|pattern| {
            let anywhere = format!("**/{}", pattern.trim_start_matches("**/").trim_start_matches('/'));
            let glob = GlobBuilder::new(&anywhere).literal_separator(true).build();
            glob.is_ok_and(|glob| glob.compile_matcher().is_match(path))
        })
    }
}

/// Only URLs count, so that a catalogue cannot name a local file.
fn entries(catalogue: &Json) -> Option<Vec<Entry>> {
    let entry = |schema: &Json| {
        let url = schema["url"].as_str().filter(|url| url.starts_with("https://") || url.starts_with("http://"))?;
        let all = schema["fileMatch"].as_array()?.iter().filter_map(Json::as_str);
        let for_yaml = all.filter(|pattern| pattern.ends_with(".yaml") || pattern.ends_with(".yml"));
        let patterns: Vec<String> = for_yaml.map(String::from).collect();
        (!patterns.is_empty()).then(|| Entry { patterns, url: url.into() })
    };
    Some(catalogue["schemas"].as_array()?.iter().filter_map(entry).collect())
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Catalogue(SchemaRequest);

impl Query for Catalogue {
    type Value = Option<Vec<Entry>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        entries(&self.0.read_own_document(lookup)?)
    }
}
