//! Gets charts from an OCI registry.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use url::Url;

use super::charts::Pulled;
use super::digest::Digest;
use super::download::{Downloader, Request, is_loopback};
use super::logins::{DOCKER_HUB, Login};
use super::registry_access::Access;
use super::versions;

const MANIFEST_TYPES: &str =
    "application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json";
/// The second is what Helm wrote before 3.7.
const CHART_TYPES: [&str; 2] = ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];
const MAX_TAG_PAGES: usize = 100;

/// One repository of a registry, which holds the versions of one chart.
pub(super) struct Registry<'a> {
    /// `https://host/v2/path/name/`
    url: Url,
    access: Access<'a>,
}

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    media_type: String,
    digest: String,
}

#[derive(Deserialize)]
struct Tags {
    tags: Option<Vec<String>>,
}

/// The URL of the registry's API for an `oci://` address, and the name of the repository.
pub(super) fn api_url(address: &str) -> Result<(Url, &str)> {
    let (host, name) = address.trim_start_matches("oci://").split_once('/').context("it names no chart")?;
    let is_part = |part: &str| !part.starts_with('.') && is_name(part);
    ensure!(name.split('/').all(is_part), "`{name}` is no name of a repository in a registry");
    let host = if matches!(host, "docker.io" | "index.docker.io") { DOCKER_HUB } else { host };
    Ok((Url::parse(&format!("https://{host}/v2/{name}/")).context("it is no valid URL")?, name))
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_'))
}

impl<'a> Registry<'a> {
    pub(super) fn open(address: &str, downloader: &'a Downloader) -> Result<Self> {
        let (mut url, name) = api_url(address)?;
        let login = Login::take_from(&mut url);
        if is_loopback(&url) {
            // A registry on this machine usually speaks plain http. One that does not answers 400, or hangs up.
            let plain = Url::parse(&url.as_str().replacen("https", "http", 1))?;
            if downloader.send(Request::to(&plain.join("/v2/")?)).is_ok_and(|answer| answer.status != 400) {
                url = plain;
            }
        }
        Ok(Self { access: Access::new(&url, name, login, downloader), url })
    }

    /// A `pinned` digest outranks the version. `stored` is the copy that there is already.
    pub(super) fn pull(&mut self, wanted: &str, pinned: Option<&str>, stored: Option<&[u8]>) -> Result<Pulled> {
        let pinned = pinned.map(Digest::parse).transpose()?;
        let version = match &pinned {
            Some(digest) => digest.to_string(),
            None => self.version(wanted)?,
        };
        let layer = self.chart_layer(&version, pinned.as_ref())?;
        if stored.is_some_and(|stored| layer.matches(stored)) {
            return Ok(Pulled { version, archive: None });
        }
        let url = self.url.join(&format!("blobs/{layer}"))?;
        let archive =
            self.access.get(&url, "*/*").and_then(|answer| answer.into_body()).context("cannot get its archive")?;
        layer.verify(&archive, "the archive", "its manifest")?;
        Ok(Pulled { version, archive: Some(archive) })
    }

    fn version(&mut self, wanted: &str) -> Result<String> {
        if !versions::is_range(wanted) {
            ensure!(is_name(&tag_for(wanted)), "`{wanted}` is neither a tag nor a range of versions");
            return Ok(wanted.into());
        }
        let tags: Vec<String> = self.tags()?.iter().map(|tag| tag.replace('_', "+")).collect();
        // A tag such as `20240101` or `1.2` is no version, though it would parse as one.
        let offered = tags.iter().map(String::as_str).filter(|tag| versions::is_exact(tag) || *tag == wanted);
        Ok(versions::best(wanted, &offered.collect::<Vec<_>>())?.into())
    }

    fn tags(&mut self) -> Result<Vec<String>> {
        let (mut tags, mut url) = (Vec::new(), self.url.join("tags/list")?);
        for _ in 0..MAX_TAG_PAGES {
            let answer = self.access.get(&url, "application/json")?;
            ensure!(answer.status != 404, "the registry has no chart of that name");
            let next = answer.header("link").and_then(|link| link.split(['<', '>']).nth(1)).map(|next| url.join(next));
            let page: Tags = serde_json::from_slice(&answer.into_body()?).context("its list of tags cannot be read")?;
            tags.extend(page.tags.unwrap_or_default());
            let Some(next) = next else { return Ok(tags) };
            url = next.context("its list of tags goes on at no valid URL")?;
        }
        bail!("its list of tags has more than {MAX_TAG_PAGES} pages; name one version")
    }

    /// The digest of the archive.
    fn chart_layer(&mut self, version: &str, pinned: Option<&Digest>) -> Result<Digest> {
        let answer = self.access.get(&self.url.join(&format!("manifests/{}", tag_for(version)))?, MANIFEST_TYPES)?;
        ensure!(answer.status != 404, "the registry has no such chart or version");
        let announced = answer.header("docker-content-digest").and_then(|digest| Digest::parse(digest).ok());
        let bytes = answer.into_body()?;
        match (pinned, announced) {
            (Some(pinned), _) => pinned.verify(&bytes, "its manifest", "the release")?,
            (None, Some(announced)) => announced.verify(&bytes, "its manifest", "the registry")?,
            (None, None) => {}
        }
        let manifest: Manifest = serde_json::from_slice(&bytes).context("its manifest cannot be read")?;
        let layer = manifest.layers.iter().find(|layer| CHART_TYPES.contains(&layer.media_type.as_str()));
        Digest::parse(&layer.context("it is no Helm chart, but an image or another kind of artifact")?.digest)
    }
}

/// A tag may hold no `+`.
fn tag_for(version: &str) -> String {
    version.replace('+', "_")
}
