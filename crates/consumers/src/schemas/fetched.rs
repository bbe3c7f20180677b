//! How a downloaded schema is stored.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use yamlens_model::credentials::without_url_credentials;

use super::parsing::parse_schema;

/// The format's version. Each has a folder of its own, so that two releases of yamlens can share a cache.
const FORMAT: u64 = 1;

/// How many characters of a URL's host, and of its last part, go into a path.
const MAX_NAME_LENGTH: usize = 60;

/// A copy of the schema at a URL, as `yamlens schemas fetch` stores it.
#[derive(Clone, Debug, PartialEq)]
pub struct FetchedSchema {
    url: String,
    schema: Json,
}

impl FetchedSchema {
    /// Takes the text that a server gave for `url`, in JSON or YAML. `final_url` is where its redirects ended.
    /// The error is a sentence that says why the text is no schema.
    pub fn new(url: &str, final_url: &str, text: &str) -> Result<Self, String> {
        if text.trim_start().starts_with('<') {
            return Err("it is a web page and no schema".into());
        }
        let mut schema = parse_schema(text)?;
        match &mut schema {
            // Relative references count from where the schema was found.
            Json::Object(keywords) if final_url != url => {
                _ = keywords.entry("$id").or_insert(without_url_credentials(final_url).into())
            }
            Json::Object(_) | Json::Bool(_) => {}
            _ => return Err("it is no schema, since it is not a mapping".into()),
        }
        let fetched = Self { url: without_url_credentials(url), schema };
        // YAML may nest more deeply than JSON is read.
        Self::read(url, &fetched.to_text()).map(|_| fetched)
    }

    /// Where the copy of a URL is kept in a folder of fetched schemas. No URL leads out of that folder.
    pub fn path(folder: &Path, url: &str) -> PathBuf {
        Self::path_as_written(folder, &without_url_credentials(url))
    }

    /// Where version 0.1.0 kept the copy of a URL that has credentials, and the credentials with it.
    pub fn path_with_credentials(folder: &Path, url: &str) -> Option<PathBuf> {
        Some(Self::path_as_written(folder, url)).filter(|path| *path != Self::path(folder, url))
    }

    fn path_as_written(folder: &Path, url: &str) -> PathBuf {
        let address = url.split_once("://").map_or(url, |(_, address)| address);
        let address = address.split('?').next().unwrap_or_default().trim_end_matches('/');
        let (authority, path) = address.split_once('/').unwrap_or((address, ""));
        let host = authority.rsplit('@').next().unwrap_or_default();
        let name = path.rsplit('/').next().unwrap_or_default().trim_end_matches(".json");
        let file_name = format!("{}-{}-{:016x}.json", safe_name(host), safe_name(name), stable_hash(url));
        folder.join(format!("v{FORMAT}")).join(file_name)
    }

    /// The text of the stored file. It has no date, so fetching an unchanged schema changes nothing.
    pub fn to_text(&self) -> String {
        format!("{:#}\n", json!({ "format": FORMAT, "url": self.url, "value": self.schema }))
    }

    /// The schema in the text of a stored file.
    pub(super) fn read(url: &str, text: &str) -> Result<Json, String> {
        let mut stored: Json = serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}"))?;
        // Two URLs may have one hash.
        let stored_url = stored["url"].as_str().map(without_url_credentials);
        if stored["format"] != FORMAT || stored_url != Some(without_url_credentials(url)) {
            return Err("the file holds something else".into());
        }
        let mut schema = stored["value"].take();
        // After a redirect within one host, relative references need the credentials that were left out of `$id`.
        let origin = url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/") + "/";
        if let Some(Json::String(id)) = schema.get_mut("$id")
            && let Some(rest) = id.strip_prefix(&without_url_credentials(&origin))
        {
            *id = format!("{origin}{rest}");
        }
        Ok(schema)
    }
}

/// A part of a file's name that every file system takes.
fn safe_name(text: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c.to_ascii_lowercase() } else { '_' };
    text.chars().take(MAX_NAME_LENGTH).map(safe).collect()
}

/// FNV-1a. It is part of the format, so it cannot be a hasher whose results may change between releases.
fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_url_has_a_file_of_its_own_inside_the_folder() {
        let long = format!("https://example.com/{}", "é".repeat(500));
        let urls =
            ["https://example.com/a", "https://example.com/A", "https://example.com/a?b", "https://../..", &long];
        let mut paths = urls.map(|url| FetchedSchema::path(Path::new("cache"), url)).to_vec();
        assert!(paths.iter().all(|path| path.parent() == Some(Path::new("cache/v1")) && path.as_os_str().len() < 160));
        paths.sort();
        paths.dedup();
        assert_eq!(paths.len(), urls.len());
    }

    #[test]
    fn a_copy_serves_only_its_own_url() {
        let text = FetchedSchema::new("https://a.test/x", "https://a.test/x", "type: string").unwrap().to_text();
        assert_eq!(FetchedSchema::read("https://a.test/x", &text), Ok(json!({ "type": "string" })));
        assert!(FetchedSchema::read("https://a.test/y", &text).is_err());
        assert!(FetchedSchema::read("https://a.test/x", "[]").is_err());
    }
}
