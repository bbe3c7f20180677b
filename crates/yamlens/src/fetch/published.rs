//! Fetches SchemaStore's catalogue, which says what else there is to fetch for files without types.

use anyhow::{Context, Result, anyhow};
use url::Url;
use yamlens_analysis::{FetchedSchema, NamedSchema};
use yamlens_consumers::published::shortened_catalogue;

use super::download::{Request, host_of};
use super::{Fetcher, ensure_writable, no_cache, writing};
use crate::config::Configs;

/// `None` if the settings map it to a local file.
pub(crate) fn catalogue_host(catalogue: &NamedSchema) -> Option<String> {
    Some(host_of(&Url::parse(&catalogue.source_of(catalogue.url()?)).ok()?).to_owned())
}

impl Fetcher {
    pub(crate) fn catalogue(&self, catalogue: &NamedSchema, only_missing: bool, configs: &Configs) -> Result<()> {
        // The settings map it to a local file.
        let Some(url) = catalogue.url() else { return Ok(()) };
        let source = catalogue.source_of(url);
        let path = FetchedSchema::path(catalogue.fetched_folder().ok_or_else(no_cache)?, &source);
        if only_missing && path.exists() {
            return Ok(());
        }
        ensure_writable(&path, "fetched-schemas", configs)?;
        let body = self.downloader.send(Request::to(&Url::parse(&source)?))?.into_body()?;
        let text = shortened_catalogue(str::from_utf8(&body).context("it is not text")?).map_err(|why| anyhow!(why))?;
        let stored = FetchedSchema::new(&source, &source, &text).map_err(|why| anyhow!(why))?;
        writing::replace(&path, stored.to_text().as_bytes())?;
        self.log(&source);
        Ok(())
    }
}
