//! The JSON Schema that a comment, a setting or a consumer names for a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;
use yamlens_model::file::File;
use yamlens_model::mirrors::Mirrors;
use yamlens_model::settings::Settings;
use yamlens_schema::Field;
use yamlens_workspace::{Lookup, Query, joined};

use super::FetchedSchema;
use super::parsing::parse_schema;

/// A JSON Schema that a file names.
#[derive(Clone, Debug, PartialEq)]
pub enum Schema {
    Loaded(Field),
    /// It is a URL that was not fetched and that no setting maps to a file, or a path with nothing to count from.
    Remote,
    /// It is a file outside the workspace, and the settings do not name it.
    Outside,
    Broken(String),
}

/// The schema at a URL, or at a path that may be relative to `folder`.
pub fn load(location: &str, folder: Option<&Path>, file: File<'_>) -> Schema {
    SchemaRequest::new(location, folder, file)
        .map_or(Schema::Remote, |request| file.lookup.get(&request).schema.clone())
}

/// All that decides what a schema means. One schema means different things where its `$ref`s lead to different files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SchemaRequest {
    /// An absolute path or a URL, perhaps with a fragment.
    pub location: String,
    /// The settings name it, so it may be anywhere. Any other file may name only what is in the workspace.
    is_from_settings: bool,
    mapped_urls: Vec<(String, PathBuf)>,
    pub fetched_folder: Option<PathBuf>,
    pub mirrors: Arc<Mirrors>,
}

pub struct Compiled {
    pub schema: Schema,
    /// The URLs that it was read from, and that no setting maps.
    pub fetched_urls: BTreeSet<String>,
    /// Those that were looked for in vain. A `$ref` may be looked for at two.
    pub absent_urls: BTreeSet<String>,
}

impl SchemaRequest {
    /// `None` for a relative path without a folder.
    pub fn new(location: &str, folder: Option<&Path>, file: File<'_>) -> Option<Self> {
        Self::with_settings(location, folder, file.settings)
    }

    /// Like [`Self::new`], without a text that names it.
    pub fn with_settings(location: &str, folder: Option<&Path>, settings: &Settings) -> Option<Self> {
        let is_from_settings = settings.overrides.schema.as_deref() == Some(location);
        let location = location.strip_prefix("file://").unwrap_or(location);
        let (document, fragment) = location.split_at(location.find('#').unwrap_or(location.len()));
        let mapped_urls = settings.schema_urls.clone();
        let location = match local_file(document, folder.unwrap_or(Path::new("")), &mapped_urls) {
            Some(path) if folder.is_some() || path.is_absolute() => format!("{}{fragment}", path.display()),
            Some(_) => return None,
            None => location.to_owned(),
        };
        let (fetched_folder, mirrors) = (settings.fetched_schemas.clone(), settings.mirrors.clone());
        Some(Self { location, is_from_settings, mapped_urls, fetched_folder, mirrors })
    }

    /// The URL of the schema itself, unless it is a local file.
    pub fn url(&self) -> Option<&str> {
        self.location.split('#').next().filter(|document| document.contains("://"))
    }

    /// The schema's own file, unless it is behind a URL.
    fn file(&self) -> Option<&Path> {
        self.location.split('#').next().filter(|document| !document.contains("://")).map(Path::new)
    }

    /// Whether the settings have led to a file: they map a URL to it, or name it, or name a schema outside the
    /// workspace that refers to it.
    fn is_named(&self, path: &Path, lookup: &Lookup<'_>) -> bool {
        let is_mapped = |path: &Path| self.mapped_urls.iter().any(|(_, mapped)| path.starts_with(mapped));
        let is_named_root = |root: &Path| (self.is_from_settings || is_mapped(root)) && lookup.is_outside(root);
        is_mapped(path) || self.file().is_some_and(is_named_root)
    }

    /// The document itself, for one that is no schema: its fetched copy, or the file that the settings map it to.
    pub(crate) fn read_own_document(&self, lookup: &Lookup<'_>) -> Option<Json> {
        match self.file() {
            Some(path) => parse_schema(&lookup.read_named(path).ok()?).ok(),
            None => self.read_fetched(self.url()?, lookup)?.ok(),
        }
    }

    /// `None` if the URL was never fetched.
    fn read_fetched(&self, url: &str, lookup: &Lookup<'_>) -> Option<Result<Json, String>> {
        let url = &self.mirrors.source_of(url);
        let folder = self.fetched_folder.as_ref()?;
        let paths = [Some(FetchedSchema::path(folder, url)), FetchedSchema::path_with_credentials(folder, url)];
        let text = paths.iter().flatten().find_map(|path| lookup.read_named(path).ok())?;
        let damaged = |why| format!("its fetched copy is damaged ({why}); `yamlens schemas fetch` replaces it");
        Some(FetchedSchema::read(url, &text).map_err(damaged))
    }
}

impl Query for SchemaRequest {
    type Value = Compiled;

    fn compute(&self, lookup: &Lookup<'_>) -> Compiled {
        let (mut fetched_urls, mut absent_urls) = (BTreeSet::new(), BTreeSet::new());
        let (mut is_absent, mut is_outside) = (false, false);
        let mut read = |location: &str| {
            if let Some(path) = local_file(location, Path::new(""), &self.mapped_urls) {
                if self.is_named(&path, lookup) {
                    return parse_schema(&lookup.read_named(&path)?);
                }
                is_outside |= lookup.is_outside(&path);
                return parse_schema(&lookup.read(&path)?);
            }
            let copy = self.read_fetched(location, lookup);
            is_absent |= copy.is_none() && self.url() == Some(location);
            let urls = if matches!(copy, Some(Ok(_))) { &mut fetched_urls } else { &mut absent_urls };
            urls.insert(location.to_owned());
            copy.unwrap_or_else(|| Err("it has not been fetched".into()))
        };
        let schema = match yamlens_schema::json_schema(&self.location, &mut read) {
            Ok(field) => Schema::Loaded(field),
            Err(_) if is_absent => Schema::Remote,
            Err(_) if is_outside => Schema::Outside,
            Err(why) => Schema::Broken(why),
        };
        Compiled { schema, fetched_urls, absent_urls }
    }
}

impl Compiled {
    /// The URLs for lack of which the schema, or a part of it, is not applied.
    pub fn missing_urls(&self) -> Vec<&str> {
        let absent = self.absent_urls.iter().map(String::as_str);
        match &self.schema {
            // A URL that the settings map to a file that is not there is also missing, but is not for fetching.
            Schema::Loaded(field) => absent.filter(|url| field.missing_urls().contains(url)).collect(),
            Schema::Remote | Schema::Outside | Schema::Broken(_) => absent.collect(),
        }
    }
}

/// The file that a path or a URL stands for. `None` for a URL that the settings do not map.
fn local_file(location: &str, folder: &Path, urls: &[(String, PathBuf)]) -> Option<PathBuf> {
    if !location.contains("://") {
        return Some(joined(folder, location));
    }
    urls.iter().find_map(|(url, path)| match location.strip_prefix(url.as_str())? {
        "" => Some(path.clone()),
        rest => url.ends_with('/').then(|| joined(path, rest)),
    })
}
