//! Gets charts from a Helm repository: a web server with an `index.yaml` and archives.

use anyhow::{Context, Result, anyhow, bail, ensure};
use url::Url;
use yamlens_model::mirrors::{Mirrors, below};

use super::charts::Pulled;
use super::digest::Digest;
use super::download::{Downloader, Request, host_of};
use super::logins::{self, Login};
use super::{index, versions};
use crate::disk::text_file::TextFile;

/// The largest public indexes have half of this.
const MAX_INDEX_MEBIBYTES: u64 = 64;

pub(super) struct Repository<'a> {
    downloader: &'a Downloader,
    /// It ends in a slash, and has no login in it.
    url: Url,
    login: Option<Login>,
    index: String,
}

impl<'a> Repository<'a> {
    /// Downloads the index.
    pub(super) fn open(address: &str, downloader: &'a Downloader) -> Result<Self> {
        let mut url = Url::parse(address).context("it is no valid URL")?;
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        let login = match Login::take_from(&mut url) {
            Some(login) => Some(login),
            None => logins::for_repository(&url)?,
        };
        let mut repository = Self { downloader, url, login, index: String::new() };
        let index_url = repository.resolve("index.yaml")?;
        let request = Request { max_mebibytes: MAX_INDEX_MEBIBYTES, ..Request::to(&index_url) };
        let bytes = repository.get(request).context("cannot get its index.yaml")?;
        repository.index = TextFile::decode(&bytes).map_err(|_| anyhow!("its index.yaml is not text"))?.text;
        Ok(repository)
    }

    /// `stored` is the copy that there is already.
    pub(super) fn pull(&self, name: &str, wanted: &str, mirrors: &Mirrors, stored: Option<&[u8]>) -> Result<Pulled> {
        ensure!(!wanted.contains('@'), "it is pinned by a digest, which only a registry can verify");
        let entries = index::entries(&self.index, name)?;
        ensure!(!entries.is_empty(), "the repository has no chart of that name");
        let offered: Vec<&str> = entries.iter().map(|entry| entry.version.as_str()).collect();
        let version = versions::best(wanted, &offered)?;
        let entry = entries.iter().find(|entry| entry.version == version).expect("it is one of them");
        let digest = if entry.digest.is_empty() { None } else { Some(Digest::parse(&entry.digest)?) };
        if digest.as_ref().zip(stored).is_some_and(|(digest, stored)| digest.matches(stored)) {
            return Ok(Pulled { version: version.into(), archive: None });
        }

        let mut url = self.resolve(entry.urls.first().context("the index gives no URL for it")?)?;
        // A mirror's index may still name the archives of the original.
        let mut referrer = Some(&self.url);
        let mirrored = mirrors.source_of(url.as_str());
        if below(self.url.as_str().trim_end_matches('/'), url.as_str()).is_none() && mirrored != url.as_str() {
            (url, referrer) = (Url::parse(&mirrored).context("its mirror is no valid URL")?, None);
        }
        let request = Request { referrer, ..Request::to(&url) };
        let archive = self.get(request).with_context(|| format!("cannot get its archive from {}", host_of(&url)))?;
        if let Some(digest) = digest {
            digest.verify(&archive, "the archive", "the index")?;
        }
        Ok(Pulled { version: version.into(), archive: Some(archive) })
    }

    /// As in Helm, a relative URL gets the query of the repository's.
    fn resolve(&self, reference: &str) -> Result<Url> {
        let mut url = self.url.join(reference).context("the index gives no valid URL for it")?;
        if !reference.contains("//") && self.url.query().is_some() {
            url.set_query(self.url.query());
        }
        Ok(url)
    }

    fn get(&self, request: Request<'_>) -> Result<Vec<u8>> {
        let authorization = self.login.as_ref().map(|login| login.basic(&self.url)).transpose()?;
        let answer = self.downloader.send(Request { authorization: authorization.as_ref(), ..request })?;
        if !answer.is_refusal() {
            return answer.into_body();
        }
        let (host, status) = (host_of(&answer.url), answer.status);
        match &self.login {
            _ if answer.url.origin() != self.url.origin() => {
                bail!("{host} answered {status}; a login for {} is sent to no other host", host_of(&self.url))
            }
            Some(login) => bail!("{host} refused the login {} ({status})", login.found),
            None => bail!("{host} wants a login ({status}); store one with `helm repo add --username`"),
        }
    }
}
